"""A table with typed columns, as rows. Its ids and headers are then found just as in a text."""

import decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.tables import compact
from nodelens.formats.tables.rows import Cells, Rows

_PLAIN = {"integer": "Int64", "boolean": "boolean", "floating": "float64", "mixed-integer-float": "float64"}


def plainly_typed(column: pd.Series) -> pd.Series:
    """Return a column as numbers, booleans or dates if all its values are of one such kind, or as text."""
    if column.dtype == "category":
        column = column.astype(object)
    if column.dtype != object:
        return compact(column)
    if isinstance(next(iter(column.dropna()), None), decimal.Decimal):
        return column.astype(np.float64)
    try:
        return compact(column.astype(_PLAIN[pd.api.types.infer_dtype(column)]))
    except (KeyError, OverflowError, TypeError):  # text, mixed values, or integers beyond 64 bits
        return column.map(str, na_action="ignore").astype(str)


def _texts(column: pd.Series) -> Cells:
    if column.dtype.kind not in "iuf":
        column = column.astype(str)
    cells = pa.array(column, from_pandas=True)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    return cells.cast(pa.large_string()).fill_null("")


def rows_from_frame(frame: pd.DataFrame) -> Rows:
    """Return a DataFrame as rows of text that keep its typed columns. The header is line 1."""
    columns = tuple(plainly_typed(column) for _, column in frame.reset_index(drop=True).items())
    height = len(frame)
    width = len(columns)
    header = pa.array([str(name) for name in frame.columns], pa.large_string())
    by_column = pa.concat_arrays([header, *map(_texts, columns)])
    order = np.r_[np.arange(width), (width + np.arange(height)[:, None] + height * np.arange(width)).ravel()]
    row_count = height + 1 if width else 0
    lines = np.arange(1, row_count + 1)
    return Rows(by_column.take(order), width * (lines - 1), np.full(len(lines), width), lines, typed=columns)
