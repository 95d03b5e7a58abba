"""How a result shows itself: in a line, and in a notebook with a small table."""

from collections.abc import Sequence
from dataclasses import fields
from html import escape

import pandas as pd

_MOST_ROWS = 10
_MOST_COLUMNS = 10


def as_html(headline: str, table: pd.DataFrame | None, notes: Sequence[str]) -> str:
    parts = [f"<strong>{escape(headline)}</strong>"]
    if table is not None:
        parts.append(
            table.to_html(max_rows=_MOST_ROWS, max_cols=_MOST_COLUMNS, float_format="{:.4g}".format, border=0)
        )
    return (
        f"<div>{''.join(parts)}{''.join(f'<div><small>{escape(note)}</small></div>' for note in notes)}</div>"
    )


class Shown:
    """For a dataclass with ``repr=False``."""

    def _headline(self) -> str:
        raise NotImplementedError

    def _table(self) -> pd.DataFrame | None:
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self) -> str:
        members = "It has " + ", ".join(f".{field.name}" for field in fields(self))  # type: ignore[arg-type]
        return as_html(f"{type(self).__name__}: {self._headline()}", self._table(), [members])


def group_sizes(labels: pd.Series) -> pd.DataFrame:
    return labels.value_counts().to_frame("nodes").T
