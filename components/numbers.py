"""Numbers as people read them."""

import math

import pandas as pd

from nodelens.algorithms.dates import date_texts


def number(value: float) -> str:
    """Whole numbers in full, and others to three significant digits."""
    if not math.isfinite(value) or abs(value) >= 1e15:
        return f"{value:.3g}"
    if value == round(value) or abs(value) >= 100:
        return f"{round(value):,}"
    return f"{value:#.3g}".rstrip(".") if abs(value) >= 1e-4 else f"{value:.2e}"


def percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def cell_texts(column: pd.Series) -> list[str]:
    if column.dtype.kind == "M":
        return date_texts(column).fillna("").tolist()
    numeric = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    show = number if numeric else lambda value: str(value)[:300]
    return [
        show(value) if present else "" for value, present in zip(column.tolist(), column.notna(), strict=True)
    ]


def signed(z: float) -> str:
    """A z-score. It is infinite if no member of the ensemble differs from the others."""
    size = "∞" if math.isinf(z) else f"{abs(z):,.{1 if abs(z) < 100 else 0}f}"
    return size if size == "0.0" else ("+" if z > 0 else "−") + size


def chance(share: float) -> str:
    """A small one as odds, which are easier to picture."""
    return f"1 in {1 / share:,.0f}" if 0 < share < 0.005 else percent(share)
