"""Cutting a long text with quotes in its cells, such as an export of papers, by Arrow's CSV reader.

It gives up where Arrow could read a row otherwise than delimited.py does, or would lose count of the lines.
"""

import numpy as np
import pyarrow as pa
import pyarrow.csv as csv

from nodelens.formats.tables.rows import Rows, matches
from nodelens.formats.tables.spreadsheet_text import unguard

_BLOCK = 4 << 20  # bytes; no row may be longer


def cut_quoted_rows(data: bytes, separator: str, first_line: int) -> Rows | None:
    """The rows of UTF-8 text from ``first_line`` on, if each is one line and all have as many cells."""
    if separator == " " or not separator.isascii() or b'"' not in data:
        return None
    as_text = {
        f"f{place}": pa.string() for place in range(data.count(separator.encode(), 0, 50_000) + 1)[:2000]
    }
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(autogenerate_column_names=True, skip_rows=first_line - 1, block_size=_BLOCK),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=as_text, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    height, width = table.shape
    is_whole = (
        data.count(b'"') % 2 == 0 and height == data.count(b"\n") + (data[-1:] != b"\n") - first_line + 1
    )
    if not is_whole or width > len(as_text) or matches(table.column(0).combine_chunks(), r"^\s*[#%]").any():
        return None
    by_column = pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks])
    if matches(by_column, '^ +"').any():  # a quote after a space, which Arrow takes for text
        return None
    order = (np.arange(height)[:, None] + height * np.arange(width)).ravel()
    rows = pa.ListArray.from_arrays(
        width * np.arange(height + 1, dtype=np.int32), unguard(by_column).take(order)
    )
    return Rows.from_arrow(rows, np.arange(first_line, first_line + height))
