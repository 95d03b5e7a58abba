"""An edge column as moments in time, however its dates are spelled."""

import re

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.tables import column_of

_NAMED = re.compile(r"date|time|year|\bday|month|when|since|created|^start$|datum|jahr|fecha", re.IGNORECASE)
_DAY_AND_MONTH = r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d{2})\b"
_LIKE_A_DATE = rf"{_DAY_AND_MONTH}|^\d{{4}}[./-]\d\d?[./-]\d"
_MISSING = r"(?i)|na|n/a|#n/a|nan|nat|null|none|unknown|-|\?"


def date_columns(graph: Graph) -> list[str]:
    """The edge columns that hold dates, or are named so."""
    return [
        name
        for name, column in graph.edge_data.drop(columns="weight", errors="ignore").items()
        if column.count()
        and (
            column.dtype.kind == "M"
            or _NAMED.search(name)
            or (column.dtype.kind == "O" and column.dropna()[:50].astype(str).str.match(_LIKE_A_DATE).all())
        )
    ]


def _day_comes_first(texts: pd.Series, name: str) -> bool:
    fields = texts.str.extract(_DAY_AND_MONTH).dropna()
    first, second = (fields[place].astype(int) for place in (0, 2))
    if (first > 12).any() and (second > 12).any():
        one, other = (quote(texts[(field > 12).idxmax()]) for field in (first, second))
        raise InputError(f"In the column {quote(name)}, {one} puts the day first and {other} the month.")
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).any())
    if (fields[1] != ".").any() and (first != second).any():
        raise InputError(
            f"In the column {quote(name)}, {quote(texts[(first != second).idxmax()])} could put the day "
            "or the month first. Write the dates as year-month-day."
        )
    return True


def _parsed(texts: pd.Series, name: str) -> pd.Series:
    texts = texts.str.strip()
    texts = texts.mask(texts.str.fullmatch(_MISSING))
    if (numbers := pd.to_numeric(texts, errors="coerce")).count() == texts.count():
        return numbers
    month_first = r"\3/\1/\4" if _day_comes_first(texts, name) else r"\1/\3/\4"
    dates = pd.to_datetime(texts, errors="coerce", format="ISO8601", utc=True).dt.as_unit("us")
    others = texts[dates.isna()].str.replace(_DAY_AND_MONTH, month_first, regex=True)
    dates = dates.fillna(pd.to_datetime(others, errors="coerce", format="mixed", utc=True).dt.as_unit("us"))
    if (bad := (dates.isna() & texts.notna()) | (dates.dt.year == 1)).any():  # year 1 stands for none
        raise InputError(f"In the column {quote(name)}, {quote(texts[bad.idxmax()])} is not a full date.")
    return dates


def edge_dates(graph: Graph, name: str) -> pd.Series:
    """For each row of the edge table a date, or a number such as a year. Gaps stay gaps."""
    column = column_of(graph.edge_data.assign(weight=graph.weights), name, "The edges have no")
    if column.dtype.kind in "iufM":
        return column
    codes, spellings = pd.factorize(column.astype(str))
    return pd.Series(_parsed(pd.Series(spellings), name).array.take(np.asarray(codes), allow_fill=True))
