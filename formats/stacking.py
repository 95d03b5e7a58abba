"""Files that are parts of one table: they have the same columns, or one is the header of the others."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from nodelens.algorithms import column_names
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.formats.options import ReadOptions, ReadReport
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.matrix_layout import is_matrix
from nodelens.formats.tables.rows import Rows

_HEADER_FILE = re.compile(r"[\W_]*headers?[\W_]*", re.IGNORECASE)
_FEWEST_IN_COMMON = 4
_LONGEST_HEADER = 100_000  # bytes
# Network Canvas writes a file for each interview and each kind of tie.
_KIND_IN_A_NAME = re.compile(r"_edgeList_(.+)\.csv$")


def _stem_of_a_header(part: Source) -> str | None:
    """Return what the names of the files start with whose header this is, as neo4j-admin allows."""
    stem = PurePath(part.name).stem
    if not _HEADER_FILE.search(stem) or len(part.data) > _LONGEST_HEADER or len(part.data.splitlines()) != 1:
        return None
    return _HEADER_FILE.sub("", stem)


def with_their_headers(parts: list[Source]) -> list[Source]:
    """Return the parts, where a file such as films-header.csv now heads films.csv and films-part2.csv."""
    headers = {stem: part for part in parts if (stem := _stem_of_a_header(part)) is not None}
    others = [part for part in parts if _stem_of_a_header(part) is None]
    if not headers or not others:
        return parts
    headed = []
    for part in others:
        stems = [stem for stem in headers if part.name.startswith(stem)]
        if stems and part.rows is None:
            part = replace(part, data=headers[max(stems, key=len)].data.rstrip() + b"\n" + part.data)
        headed.append(part)
    return headed


def _table_in(part: Source, options: ReadOptions, sample: bool) -> Table:
    trial = replace(part, options=options, notes=[], report=ReadReport())
    return find_table(rows_of(trial, sample), trial)


def _columns_of(part: Source, options: ReadOptions) -> tuple[str, ...] | None:
    """Return the header of a table in a text. Sheets and matrices are more often networks of their own."""
    with suppress(InputError):  # it is raised again when the part is read
        trial = replace(part, notes=[], report=ReadReport())
        if part.rows is not None or not format_of(trial).is_table or is_matrix(rows_of(trial, sample=True)):
            return None
        header = _table_in(part, options, sample=True).header
        return tuple(header) if header else None
    return None


def _stacked(parts: list[Source], options: ReadOptions) -> Source:
    """Return one table, whose last column says which file each row is from."""
    tables = [_table_in(part, options, sample=False) for part in parts]
    header = list(dict.fromkeys(name for table in tables for name in table.names()))
    kinds = [_KIND_IN_A_NAME.search(part.name) for part in parts]
    origins = [kind[1] for kind in kinds if kind] if all(kinds) else [part.name for part in parts]
    names = column_names.distinct([*header, "kind" if all(kinds) else "file"], 0)
    titles = [name if name != "column 1" else "" for name in names]  # as pandas heads its row numbers
    blocks = [pa.array(titles, pa.large_string())]
    for part, table, origin in zip(parts, tables, origins, strict=True):
        try:
            table.check_widths()
        except InputError as error:
            raise error.detached(f"{part.name}: ") from error
        own = table.names()
        columns = [table.body.column(own.index(name) if name in own else len(own)) for name in header]
        by_column = pa.concat_arrays(
            [column.cast(pa.large_string()) for column in (*columns, pa.repeat(origin, len(table.body)))]
        )
        blocks.append(by_column.take(np.arange(len(by_column)).reshape(len(names), -1).T.ravel()))
    lines = np.concatenate([[1], *(table.body.lines for table in tables)])
    count = len(lines)
    cells = pa.concat_arrays(blocks).cast(pa.string())
    rows = Rows(
        cells, len(names) * np.arange(count), np.full(count, len(names)), lines, tables[0].body.separator
    )
    note = (
        f"Stacked {counted(len(parts), 'file')} with the same columns, such as {quote(parts[0].name)}. "
        f"The column '{names[-1]}' tells their rows apart."
    )
    name = f"{parts[0].name} and {len(parts) - 1:,} more"
    return replace(parts[0], name=name, data=b"", rows=rows, notes=[note], members=parts)


def _shared_start(header: tuple[str, ...], others: list[tuple[str, ...] | None]) -> tuple[str, ...]:
    """Tables of edges that start with the same columns are stacked, though one kind of tie has more."""
    if len(header) < _FEWEST_IN_COMMON or not column_names.find_ends(list(header)):
        return header
    starts = [
        other
        for other in others
        if other and other == header[: len(other)] and len(other) >= _FEWEST_IN_COMMON
    ]
    return min(starts, key=len)


def stacked(parts: list[Source], options: ReadOptions) -> list[Source]:
    """Return the parts, with one in the place of all that have the same columns."""
    if len(parts) < 2 or options.sheet or options.header is not None:
        return parts
    headers = [_columns_of(part, options) for part in parts]
    groups: dict[object, list[Source]] = {}
    for place, (part, header) in enumerate(zip(parts, headers, strict=True)):
        groups.setdefault(_shared_start(header, headers) if header else place, []).append(part)
    return [group[0] if len(group) == 1 else _stacked(group, options) for group in groups.values()]
