"""Files that are parts of one table: they have the same columns, or one is the header of the others."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.tables import with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.options import AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.matrix_layout import is_matrix
from nodelens.formats.tables.rows import Rows, has_repeats
from nodelens.formats.tables.stacked_dates import in_one_order
from nodelens.formats.tables.typed_rows import rows_from_frame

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


class Columns(NamedTuple):
    """A table's columns, as far as they tell whether another has the same."""

    names: tuple[str, ...]  # without letter case, spaces and punctuation
    has_header: bool
    could_be_a_log: bool  # its first column repeats, as that of a table of nodes doesn't


def columns_of(part: Source, options: ReadOptions) -> Columns | None:
    """Return None for what is no table, and for a matrix, which is a network of its own."""
    with suppress(InputError):  # it is raised again when the part is read
        trial = replace(part, notes=[], report=ReadReport())
        if not format_of(trial).is_table or is_matrix(rows_of(trial, sample=True)):
            return None
        table = _table_in(part, options, sample=True)
        names = tuple(column_names.distinct([_plain(name) for name in table.names()], 0))
        is_a_log = has_repeats(table.body.column(0)) and not table.body.comments
        return Columns(names, bool(table.header), is_a_log and not column_names.NODE_FILE.search(part.name))
    return None


def _plain(name: str) -> str:
    return column_names.plain(name) or name


def _is_a_file(part: Source) -> bool:
    """Return True unless the part is one of several sheets, which are more often networks of their own."""
    return part.rows is None or bool(part.sheet or part.rows.typed) or not part.container


def _lacks_a_header_only(one: Columns, other: Columns, names: list[str], options: ReadOptions) -> bool:
    """Return True if two tables without headers look like parts of one log.

    Two columns may as well list each node's groups, so their files must also be named alike.
    """
    if len(one.names) != len(other.names) or not (one.could_be_a_log and other.could_be_a_log):
        return False
    stems = {re.sub(r"\d+|(?<=[\W_x])a[a-z]\b", "", name) for name in names}
    return len(one.names) > 2 or len(stems) == 1 or bool(options.source and options.target)


def _have_same_columns(one: Columns, other: Columns, options: ReadOptions) -> bool:
    """Return True if two tables have the same columns, apart from any that the reading doesn't rest on."""
    shared = set(one.names) & set(other.names)
    if len(shared) == len(one.names) == len(other.names):
        return True
    roles = (
        options.source,
        options.target,
        options.weight,
        options.time,
        options.end,
        options.kind,
        options.by,
    )
    has_roles = {_plain(str(name)) for name in (*roles, *(options.link or ())) if name} <= shared
    if options.source and options.target and options.weight is not None:
        return has_roles
    if options.link:
        return has_roles and 2 * len(shared) > max(len(one.names), len(other.names))
    short, long = sorted((one.names, other.names), key=len)
    starts_alike = len(short) >= _FEWEST_IN_COMMON and long[: len(short)] == short
    return starts_alike and bool(column_names.find_ends(list(short)))  # one kind of tie may have more


def _groups(parts: list[Source], options: ReadOptions) -> list[list[Source]]:
    groups: list[tuple[Columns | None, list[Source]]] = []
    for part in parts:
        own = columns_of(part, options) if _is_a_file(part) else None
        for columns, members in groups:
            if not own or not columns:
                continue
            if own.has_header and columns.has_header:
                fits = _have_same_columns(own, columns, options)
            else:  # a file that was cut up has its header in the first piece
                names = [members[0].name, part.name]
                fits = not own.has_header and _lacks_a_header_only(own, columns, names, options)
            if fits:
                members.append(part)
                break
        else:
            groups.append((own, [part]))
    return [members for _, members in groups]


def _headers(tables: list[Table]) -> list[list[str]]:
    """Return each table's names for its columns, spelled as the first table that has each spells it."""
    spelled: dict[str, str] = {}
    headers: list[list[str]] = []
    for table in tables:
        own = table.names()
        if headers and not table.header:
            own = [*headers[0], *own[len(headers[0]) :]]
        keys = column_names.distinct([_plain(name) for name in own], 0)
        headers.append([spelled.setdefault(key, name) for key, name in zip(keys, own, strict=True)])
    return headers


def _typed_rows(tables: list[Table], headers: list[list[str]], origins: list[str], names: list[str]) -> Rows:
    frames = [
        with_gaps_allowed(pd.DataFrame(dict(zip(own, table.body.typed, strict=True)))).assign(
            **{names[-1]: origin}
        )
        for table, own, origin in zip(tables, headers, origins, strict=True)
    ]
    return rows_from_frame(pd.concat(frames)[names].rename(columns={"column 1": ""}))


def _text_rows(
    tables: list[Table], headers: list[list[str]], origins: list[str], names: list[str], dayfirst: bool | None
) -> Rows:
    titles = [name if name != "column 1" else "" for name in names]  # as pandas heads its row numbers
    first_row = titles if tables[0].header else names
    blocks = [pa.array(first_row, pa.large_string())]
    cells = []
    for name in names[:-1]:
        by_file = []
        for table, own in zip(tables, headers, strict=True):
            place = own.index(name) if name in own else len(own)  # beyond the last, the cells are empty
            by_file.append(table.body.column(place))
        cells.append(in_one_order(name, by_file, origins, dayfirst))
    for table, origin, *columns in zip(tables, origins, *cells, strict=True):
        by_column = pa.concat_arrays(
            [column.cast(pa.large_string()) for column in (*columns, pa.repeat(origin, len(table.body)))]
        )
        blocks.append(by_column.take(np.arange(len(by_column)).reshape(len(names), -1).T.ravel()))
    lines = np.concatenate([[1], *(table.body.lines for table in tables)])
    separators = [table.body.separator for table in tables]
    separator = ";" if ";" in separators else separators[0]  # with semicolons, 1.234 may be a thousand
    return Rows(
        pa.concat_arrays(blocks).cast(pa.string()),
        len(names) * np.arange(len(lines)),
        np.full(len(lines), len(names)),
        lines,
        separator,
    )


def _stacked(parts: list[Source], options: ReadOptions) -> Source:
    """Return one table, whose last column says which file each row is from."""
    tables = [_table_in(part, options, sample=False) for part in parts]
    for part, table in zip(parts, tables, strict=True):
        try:
            table.check_widths()
        except InputError as error:
            raise error.detached(f"{part.name}: ") from error
    headers = _headers(tables)
    kinds = [_KIND_IN_A_NAME.search(part.name) for part in parts]
    origins = [kind[1] for kind in kinds if kind] if all(kinds) else [part.name for part in parts]
    header = list(dict.fromkeys(name for own in headers for name in own))
    origin_column = "kind" if all(kinds) else "file"
    names = column_names.distinct([*header, origin_column], 0)
    if all(table.body.typed for table in tables):
        rows = _typed_rows(tables, headers, origins, names)
    else:
        rows = _text_rows(tables, headers, origins, names, options.dayfirst)
    note = (
        f"Stacked {counted(len(parts), 'file')} with the same columns, such as {quote(parts[0].name)}. "
        f"The column '{names[-1]}' tells their rows apart."
    )
    return replace(
        parts[0],
        name=f"{parts[0].name} and {len(parts) - 1:,} more",
        data=b"",
        rows=rows,
        notes=[note],
        members=parts,
        has_made_up_header=not tables[0].header,
    )


def are_pieces(parts: list[Source], options: ReadOptions) -> bool:
    """Return True if all the parts would be stacked into one table."""
    return not options.sheet and len(_groups(parts, options)) == 1


def stacked(parts: list[Source], options: ReadOptions) -> list[Source]:
    """Return the parts, with one in the place of all that have the same columns."""
    if len(parts) < 2 or options.sheet:
        return parts
    return [group[0] if len(group) == 1 else _stacked(group, options) for group in _groups(parts, options)]


def options_for_stack(stack: Source, options: ReadOptions) -> ReadOptions:
    """Return the options for the stacked table, whose header is its first row whatever the files had.

    A made-up header says nothing, so the columns get the roles that they have in the first file alone.
    """
    if not stack.has_made_up_header:
        return options if options.header is None else replace(options, header=1)
    first = replace(stack.members[0], options=options, notes=[], report=ReadReport())
    format_of(first).read(first)
    chosen = first.report.chosen
    if chosen["format"] != "edgelist":
        doubt = f"Each of {column_names.listed([one.name for one in stack.members])} holds a network."
        raise AmbiguousInput(doubt, "sheet", "one of them")
    roles: dict[str, Any] = {
        role: chosen.get(role) for role in ("network", "source", "target", "weight", "time", "end", "kind")
    }
    if roles["network"] != "edges":
        return replace(options, header=1)
    roles["kind"] = roles["kind"] or options.kind  # or else the files may be the kinds
    return replace(options, header=1, **roles)
