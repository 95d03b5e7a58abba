"""A table that stays on the server, and goes to the browser a block of rows at a time."""

import copy
import secrets
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array

Sorting = tuple[int, bool] | None  # a column's place, and whether it ascends


class Table:
    """``keys`` says what each row stands for, such as a node's position, and ``hues`` gives its colour."""

    def __init__(
        self, frame: pd.DataFrame, keys: Sequence[int | str] | Array, hues: Array | None = None
    ) -> None:
        self.version = secrets.token_hex(4)
        self.frame = frame.reset_index(drop=True)
        self.keys = pd.Index(keys)
        self.hues = np.zeros(len(frame), np.uint8) if hues is None else hues
        self.as_given: Collection[str] = ()  # the headings of the columns that are never rounded
        self.shown: Array | None = None  # the rows that pass the user's tests, in order; a download has these
        self._sorted: tuple[Sorting, Array] | None = None

    def showing(self, rows: Array) -> "Table":
        part = copy.copy(self)
        part.shown = rows
        return part

    def order(self, sorting: Sorting) -> Array:
        if not sorting:
            return np.arange(len(self.frame))
        known = self._sorted
        if known is None or known[0] != sorting:
            column = self.frame.iloc[:, sorting[0]]
            order = column.sort_values(ascending=sorting[1], kind="stable", key=_natural).index.to_numpy()
            known = self._sorted = sorting, order
        return known[1]

    def place_of(self, key: int | str, sorting: Sorting) -> int | None:
        found = np.flatnonzero((self.keys == key)[self.order(sorting)])
        return int(found[0]) if len(found) else None


def _natural(column: pd.Series) -> pd.Series:
    """Return the values by which a column sorts.

    Ids are text, but 9 should still come before 10, and "ann" before "Bob".
    """
    if pd.api.types.is_numeric_dtype(column) or column.dtype.kind == "M":
        return column
    if column.dtype == "category":
        ranks = _natural(pd.Series(column.cat.categories)).rank().to_numpy()
        return pd.Series(np.append(ranks, np.nan)[column.cat.codes], column.index)
    texts = column.astype(str)
    if texts.dropna().str.fullmatch(r"-?[0-9]{1,18}").all():
        return pd.to_numeric(texts)
    return texts.str.lower()
