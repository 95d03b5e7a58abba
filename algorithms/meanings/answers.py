"""The columns that say who answered a survey. To give no answer is not the same as to name nobody."""

import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.meanings.column_names import plain

ANSWERED = "answered"
NAMEABLE = "could be named"
_NAMES = (ANSWERED, "responded")
_YES = ("true", "yes", "y", "t", "1", "1.0")
_NO = ("false", "no", "n", "f", "0", "0.0")


def answer_flags(values: pd.Series) -> Array | None:
    """Return a column of yes and no as flags, or None if it holds anything else. A gap counts as no."""
    texts = values.astype("str").str.strip().str.lower()
    return texts.isin(_YES).to_numpy() if texts.dropna().isin((*_YES, *_NO)).all() else None


def answer_column(nodes: pd.DataFrame, kind: str = "") -> str | None:
    """Return the column that says who answered about this kind of tie, or else about all."""
    names = [name for name in nodes if name == f"{ANSWERED} {kind}"]
    names += [name for name in nodes if plain(name) in _NAMES]
    return next((name for name in names if answer_flags(nodes[name]) is not None), None)


def is_about_answers(name: str) -> bool:
    return plain(name) in _NAMES or name == NAMEABLE or name.startswith(f"{ANSWERED} ")
