"""The meanings of a table's columns. Each is worked out once, and then holds under every filter and edit."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionDtype

from nodelens.algorithms.meanings.rules import Ends, Meaning, work_out

_MOST_CATEGORY_COLUMNS = 60  # a table with more columns of numbers holds features, such as counts of words


def _sort_of(dtype: np.dtype | ExtensionDtype) -> str:
    if dtype.kind in "iuf":
        return "numbers"
    return "dates" if dtype.kind == "M" else "others"


class _Origin:
    """A table as it was when some columns first appeared. Most meanings are never asked for, so they wait."""

    def __init__(self, table: pd.DataFrame, ends: Ends | None, of_records: bool) -> None:
        self._table = table
        self._ends = ends
        self._of_records = of_records
        self._holds_features = sum(dtype.kind in "iuf" for dtype in table.dtypes) > _MOST_CATEGORY_COLUMNS
        self._found: dict[str, Meaning] = {}

    def meaning(self, name: str) -> Meaning:
        if name not in self._found:
            column = self._table.iloc[:, list(self._table.columns).index(name)]
            found = work_out(column, self._ends, self._of_records)
            if self._holds_features and found == "category" and _are_counts(column):
                found = "quantity"
            self._found[name] = found
        return self._found[name]


def _are_counts(column: pd.Series) -> bool:
    """Return True for numbers that are mostly 0, and no mere flags."""
    return column.dtype.kind in "iuf" and column.nunique() > 2 and (column == 0).mean() > 0.5


class _Entry(NamedTuple):
    sort: str  # a column that is replaced by one of another sort needs a new meaning
    source: Meaning | _Origin


class Meanings(Mapping[str, Meaning]):
    """The meaning of each column of a table, by the column's name."""

    def __init__(self, entries: Mapping[str, _Entry] | None = None) -> None:
        self._entries = dict(entries or {})

    def __getitem__(self, name: str) -> Meaning:
        source = self._entries[name].source
        return source.meaning(name) if isinstance(source, _Origin) else source

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))

    def describes(self, column: pd.Series) -> bool:
        """Return True if there is a meaning for a column of this name and this sort of values."""
        entry = self._entries.get(column.name)
        return entry is not None and entry.sort == _sort_of(column.dtype)

    def for_table(
        self, table: pd.DataFrame, ends: Ends | None = None, of_records: bool = False
    ) -> "Meanings":
        """Return the meanings of this table's columns: these, and new ones for columns that are new."""
        if table.columns.empty:
            return Meanings()
        origin = _Origin(table, ends, of_records)
        entries = {}
        for name, dtype in table.dtypes.items():
            known = self._entries.get(name)
            if known and known.sort == _sort_of(dtype):
                entries[name] = known
            else:
                entries[name] = _Entry(_sort_of(dtype), origin)
        return Meanings(entries)

    def with_given(self, given: Mapping[str, Meaning]) -> "Meanings":
        """Return these meanings, overruled by the ``given`` ones for some of their columns."""
        changed = {name: self._entries[name]._replace(source=meaning) for name, meaning in given.items()}
        return Meanings(self._entries | changed)
