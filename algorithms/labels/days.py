"""Dates as labels. They are amounts, so they are predicted as numbers of days."""

import pandas as pd

_DAY = pd.Timedelta(days=1)


def as_dates(labels: pd.Series) -> pd.Series | None:
    """Return the labels with a type of dates, or None if they are something else."""
    kind = pd.api.types.infer_dtype(labels.dropna().astype(object))
    if kind not in ("datetime", "datetime64", "date"):
        return None
    return labels if labels.dtype.kind == "M" else pd.to_datetime(labels)


def as_days(dates: pd.Series) -> pd.Series:
    """Return the days since the earliest of the dates."""
    return (dates - dates.min()) / _DAY


def from_days(days: pd.Series, known: pd.Series) -> pd.Series:
    """Return the dates so many days after the earliest known one. They are whole days if those are."""
    unit = "D" if (as_days(known).dropna() % 1 == 0).all() else "s"
    return known.min() + pd.to_timedelta(days.astype(float), unit="D").dt.round(unit)
