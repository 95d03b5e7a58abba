"""Finding a column by its name, naming its categories, and matching a caller's values to the nodes."""

from collections.abc import Hashable
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, MissingColumn, quote

_Values = TypeVar("_Values", pd.Series, pd.DataFrame)


def column_of(table: pd.DataFrame, name: Hashable, lack: str = "There is no") -> pd.Series:
    if name not in table:
        raise MissingColumn(f"{lack} column {quote(name)}.")
    return table[name]


def category_texts(values: pd.Series) -> tuple[Array, list[str]]:
    """Return a code for each value, and each code's text. A gap is the empty text."""
    codes, found = pd.factorize(values, use_na_sentinel=False)
    return codes, ["" if pd.isna(value) is True else str(value) for value in found]


def with_text_ids(values: _Values) -> _Values:
    """Return the values with their ids as text. A graph's ids are text, so the caller's 7 is the node "7"."""
    ids = values.index.astype(str)
    if not ids.is_unique:
        raise InputError(f"The id {quote(ids[ids.duplicated()][0])} is given twice.")
    return values.set_axis(ids)


def by_id(values: _Values, ids: pd.Index) -> _Values:
    """Return the values in the order of ``ids``, with a gap for each id that is missing."""
    return values if values.index.equals(ids) else with_text_ids(values).reindex(ids)


def compact(column: pd.Series) -> pd.Series:
    """Return the column with a plain NumPy type, if it has a nullable type and no missing value.

    Integers and booleans need pandas' nullable types only where a value is missing.
    """
    if column.dtype in ("Int64", "boolean") and not column.hasnans:
        return column.astype(column.dtype.numpy_dtype)
    return column


def with_gaps_allowed(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with types that survive added empty rows, which would turn integers into floats."""
    kinds = {"i": "Int64", "b": "boolean"}
    return table.astype({name: kinds[kind.kind] for name, kind in table.dtypes.items() if kind.kind in kinds})


def compacted(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: compact(column) for name, column in table.items()}, table.index)


def in_one_column(first: pd.Series, second: pd.Series) -> tuple[pd.Series, int] | None:
    """Return both in one column and the number of rows on which they agree, or None if they ever differ."""
    in_both = first.notna() & second.notna()
    if first.dtype.kind != second.dtype.kind and not {first.dtype.kind, second.dtype.kind} <= set("iuf"):
        return None
    if (first[in_both].astype(object) != second[in_both].astype(object)).any():
        return None
    both = pd.concat([first.dropna(), second[first.isna()].dropna()]).to_frame()
    return compact(with_gaps_allowed(both).iloc[:, 0].reindex(first.index)), int(in_both.sum())


def is_among(texts: pd.Index | pd.Series, others: pd.Index | pd.Series) -> Array:
    """Return whether each text is among ``others``.

    pandas' own ``isin`` would, for texts, make a Python object of each of the ``others``.
    """
    if texts.dtype != "str" or others.dtype != "str":
        return np.asarray(texts.isin(others))
    return pc.is_in(pa.array(texts.array), pa.array(others.array)).to_numpy(zero_copy_only=False)
