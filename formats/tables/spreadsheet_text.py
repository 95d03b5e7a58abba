"""CSV in which a name such as =1+1 stays text when a spreadsheet opens it."""

import csv
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.times.dates import date_texts
from nodelens.formats.tables.rows import Cells

_FORMULA = r"^'*[=+\-@\t\r]"


def _guard(texts: pd.Series) -> pd.Series:
    return pd.Series(
        pd.array(guard(pa.array(texts.astype(str), pa.large_string())), dtype="str"), texts.index
    )


def guard(cells: Cells) -> Cells:
    """Return the cells, with an apostrophe before each would-be formula."""
    risky = pc.and_not(
        pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, r"^-[0-9]+(\.[0-9]+)?$")
    )
    if not pc.any(risky).as_py():
        return cells
    return pc.if_else(risky, pc.binary_replace_slice(cells, 0, 0, "'"), cells)


def unguard(cells: Cells) -> Cells:
    """Drop the apostrophe that ``to_csv`` puts before a would-be formula."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"^'('*[=+\-@])", r"\1")


def csv_pieces(table: pd.DataFrame, separator: str = ",") -> Iterator[bytes]:
    """Yield a table as CSV, in pieces.

    It is UTF-8 with a byte-order mark, without which Excel garbles accents.
    """
    safe = table.reset_index(drop=True)
    for index, (_, column) in enumerate(safe.items()):
        if column.dtype.kind == "M":
            safe.isetitem(index, date_texts(column))
        elif not pd.api.types.is_numeric_dtype(column):
            safe.isetitem(index, _guard(column))
    header = _guard(pd.Series(table.columns)).tolist()
    like_comments = (
        len(header) and safe.iloc[:, 0].dtype == "str" and safe.iloc[:, 0].str.match(r"\s*[#%]").any()
    )
    quoting = csv.QUOTE_NONNUMERIC if like_comments else csv.QUOTE_MINIMAL
    style = {"sep": separator, "index": False, "lineterminator": "\r\n", "quoting": quoting}
    yield safe.iloc[:0].to_csv(header=header, **style).encode("utf-8-sig")
    for start, end in spans(len(safe), 50_000):
        progress.report(start / len(safe))
        yield safe.iloc[start:end].to_csv(header=False, **style).encode()


def to_csv(table: pd.DataFrame, separator: str = ",") -> bytes:
    return b"".join(csv_pieces(table, separator))
