"""A table without edges: a row a point, and a column a feature."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.node_table import has_sums
from nodelens.formats.tables.rows import Cells, Rows, has_repeats, is_empty, matches
from nodelens.formats.tables.values import is_missing, is_number, numbers, typed_column

_SEARCHED = 30
ALSO_MISSING = r"(?i)^(\?|\.|–|—|--|n\.a\.|unknown|missing|#div/0!|#value!|[+-]?inf)$"


def table_in(rows: Rows, source: Source) -> Table:
    """Return the table of features below any titles, which are narrower than it.

    Its header is the first row, if that has text above numbers.
    """
    if rows.typed or source.options.header is not None:
        return find_table(rows, source, of_nodes=True)
    filled = [sum(map(bool, row)) for row in rows.head(_SEARCHED + 50)]
    usual = np.median(filled[len(filled) // 2 :])
    start = next(index for index, count in enumerate(filled) if count > min(usual / 2, usual - 1))
    whole = rows.take(slice(start, None)).without_margin()
    first = whole.row(0)
    below = whole.take(slice(1, None))
    sample = below.take(slice(200))
    is_text = ~(is_number(first) | is_missing(whole.cells[whole.starts[0] :][: len(first)]))
    is_text &= ~matches(whole.cells[whole.starts[0] :][: len(first)], ALSO_MISSING)
    of_numbers = np.array(
        [2 * is_number(sample.column(index)).sum() > len(sample) for index in range(len(first))]
    )
    numbered = [cell for cell, named in zip(first, is_text, strict=True) if cell and not named]
    counts_off = len(first) > 2 and len(numbered) > 1 and numbered == [str(n) for n in range(len(numbered))]
    counts_off &= not any(
        first[at] in below.column(at).to_pylist() for at in np.flatnonzero(is_text).tolist()
    )
    if counts_off and not (is_text & of_numbers).any():
        source.notes.append("Took the first row for a header, since it counts from 0 as pandas' does.")
    if (is_text & of_numbers).any() or (is_text.all() and not of_numbers.any()) or counts_off:
        if len(below) and (below.widths == len(first) + 1).all():  # the first column has no name
            first = ["", *first]
        return Table(first, below, start)
    return Table(None, whole, start)


def holds_amounts(cells: Cells, name: str) -> bool:
    """Return True if the cells are mostly numbers, and neither ids nor codes such as 007."""
    is_code = matches(cells, r"^0\d+$").any() or column_names.find([name], column_names.IDS) is not None
    return not is_code and is_number(cells).sum() > 0.8 * (~is_missing(cells)).sum()


def _column(body: Rows, index: int, name: str, source: Source) -> pd.Series:
    """Return a column with its type.

    A stray word among numbers is refused, or the column would silently drop out of the features.
    """
    if body.typed:
        return typed_column(body, index, name, source)
    cells = body.column(index)
    cells = pc.if_else(matches(cells, ALSO_MISSING), "", cells)
    if not holds_amounts(cells, name):
        return typed_column(body, index, name, source)
    values = pd.Series(
        numbers(cells, body.lines, f"value in the column {quote(name)},", source, body.separator)
    )
    whole = (values.dropna() % 1 == 0).all() and values.abs().max() < 2**53
    if not whole:
        return values
    return values.astype("Int64") if values.hasnans else values.astype(np.int64)


def parse_feature_table(rows: Rows, source: Source) -> pd.DataFrame:
    if len(rows) < 2:
        raise InputError("The table needs at least two rows.")
    table = table_in(rows, source)
    table.note_skipped(source)
    table.check_widths()
    names = table.names()
    body = table.body
    limits.check("features (rows × columns)", len(body) * len(names), limits.FEATURE_CELLS)
    if (
        len(body) > 2
        and column_names.plain(last := body.row(len(body) - 1)[0]) in column_names.TOTALS
        and has_sums(body)
    ):
        source.notes.append(f"Skipped the row {quote(last)} at the end of the table.")
        body = body.take(slice(-1))
    cells, row, _ = body.flat()
    body = body.take(np.bincount(row, ~is_missing(cells), len(body)) > 0)
    key = 0 if table.header and not table.header[0] else column_names.find(names, column_names.IDS)
    if key is not None and (has_repeats(body.column(key)) or is_empty(body.column(key)).any()):
        source.notes.append(
            f"The column {quote(names[key])} has gaps or repeats, so rows go by their numbers."
        )
        key = None
    columns = {
        name: _column(body, index, name, source)
        for index, name in enumerate(names)
        if index != key and not is_empty(body.column(index)).all()
    }
    if key is None:
        ids = pd.RangeIndex(1, len(body) + 1)
    else:
        ids = pd.Index(pd.array(body.column(key), dtype="str"))
    return pd.DataFrame(columns, index=range(len(body))).set_axis(ids.astype(str).rename("id"))
