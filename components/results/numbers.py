"""Numbers as people read them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import date_texts

_LONGEST_TEXT = 300


def number(value: float) -> str:
    """Return a number as text: a whole one in full, and any other to three significant digits."""
    if not math.isfinite(value) or abs(value) >= 1e15:
        return f"{value:.3g}"
    if value == round(value) or abs(value) >= 100:
        return f"{round(value):,}"
    if abs(value) >= 1e-4:
        return f"{value:#.3g}".rstrip(".")
    return f"{value:.2e}"


def percent(share: float) -> str:
    """Return a share as a percentage, which is never 0% or 100% unless it is exactly so."""
    share = round(share, 12)  # a sum of shares can miss 1 by rounding
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def number_as_given(value: Any) -> str:
    """Return a number in full, without marks that group digits or the noise of a sum such as 0.1 + 0.2."""
    if isinstance(value, np.float32):
        return str(value).removesuffix(".0")
    if isinstance(value, int | np.integer):
        return str(value)
    short = f"{value:.15g}"
    if len(short) <= 12:
        return short
    return repr(float(value)).removesuffix(".0")


def _shortened(value: object) -> str:
    text = str(value)
    if len(text) <= _LONGEST_TEXT:
        return text
    return f"{text[:_LONGEST_TEXT]}…"


def cell_texts(column: pd.Series, as_given: bool = False) -> list[str]:
    """Return each cell as text. A file's values show ``as_given``. Computed ones are rounded."""
    if column.dtype.kind == "M":
        return date_texts(column).fillna("").tolist()
    show: Callable[[Any], str] = str if as_given else _shortened
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        show = number_as_given if as_given else number
    return [
        show(value) if present else "" for value, present in zip(column.array, column.notna(), strict=True)
    ]


def given_columns(graph: Graph) -> set[str]:
    """Return the headings under which tables list the file's own values."""
    return {
        "id",
        "weight",
        "time",
        "start",
        "end",
        "arrival",
        *graph.nodes.columns,
        *graph.record_arrays.data.columns,
    }


def signed(z: float) -> str:
    """Return a z-score with its sign. It is infinite if no member of the ensemble differs from the others."""
    size = "∞" if math.isinf(z) else f"{abs(z):,.{1 if abs(z) < 100 else 0}f}"
    if size == "0.0":
        return size
    return ("+" if z > 0 else "−") + size


def chance(share: float) -> str:
    """Return a probability as text. A small one is given as odds, which are easier to picture."""
    if 0 < share < 0.005:
        return f"1 in {1 / share:,.0f}"
    return percent(share)
