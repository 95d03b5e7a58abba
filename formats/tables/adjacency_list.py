"""Adjacency lists: a row a node, followed by its neighbours. Also as on a blackboard, "1: 2 -> 3"."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms.core.merging import is_mirrored
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.column_names import find_ends, numbered_groups
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.arrows import has_arrows
from nodelens.formats.tables.headers import Table, occurs_in
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.rows import Rows, has_repeats, is_empty
from nodelens.formats.tables.values import is_number

_LISTED = re.compile(r"([^:,;\t]+?)\s*:(?!//)(.*)")
_LINKS = r"->|→|[,;]"


def _content_lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and line[0] not in "#%"]


def has_colons(text: str) -> bool:
    """Return True if each of the first lines is a name, a colon and a list.

    Ids such as GO:0001 have no space after the colon.
    """
    head = text if len(text) <= 20_000 else text[:20_000].rpartition("\n")[0]
    lines = [line for _, line in _content_lines(head)][:20]
    found = [_LISTED.fullmatch(line) for line in lines]
    return bool(found) and all(
        match and ":" not in match[2] and (not match[2][:1].strip() or match[1].isdigit()) for match in found
    )


def colon_rows(source: Source) -> Rows:
    rows = []
    lines = _content_lines(source.text)
    spaces_separate = not any(
        re.search(_LINKS, line) or " " in line.partition(":")[0].strip() for _, line in lines
    )
    for number, line in lines:
        match = _LISTED.fullmatch(line)
        if not match:
            raise InputError("Expected a node, a colon and its neighbours, as on the other lines.", number)
        listed = match[2].strip().strip("[]{}")
        neighbours = listed.split() if spaces_separate else re.split(_LINKS, listed)
        rows.append([match[1], *neighbours])
    return replace(Rows.from_lists(rows, (number for number, _ in lines)), separator=" ")


def _pairs(rows: Rows) -> tuple[pd.Index, Records]:
    cells, row, column = rows.flat()
    filled = ~is_empty(cells)
    if not filled[column == 0].all():
        raise InputError("This list has no node at its start.", int(rows.lines[filled[column == 0].argmin()]))
    ids, codes = number_ids(cells, np.flatnonzero(filled))
    row = row[filled]
    heads = column[filled] == 0
    return ids, Records(codes[heads][row[~heads]], codes[~heads], pd.DataFrame(index=range((~heads).sum())))


def are_whole_lists(rows: Rows) -> bool:
    """Return True if each neighbour has a row of its own and no row names one twice, unlike a matrix."""
    if rows.width < 3 or len(rows) < 3 or has_repeats(rows.take(slice(1000)).column(0)):
        return False
    sample = rows.head(50)
    if any(len(set(row[1:])) < len(row) - 1 or "" in row for row in sample):
        return False
    if not pc.all(pc.is_in(rows.flat()[0], rows.column(0))).as_py():
        return False
    return bool((rows.widths != rows.width).any()) or is_mirrored(_pairs(rows)[1])


def without_title(rows: Rows, table: Table, source: Source) -> Table:
    """Return the table without its first row, if that is a title above adjacency lists.

    Whole lists have no header, so a row above them that names none of their nodes is a title.
    """
    first = rows.row(table.skipped)
    rest = rows.take(slice(table.skipped + 1, None))
    if source.options.header is not None or rows.typed or len(first) < 2 or find_ends(first):
        return table
    names_each_column = table.header and rows.separator != " " and len(first) == rest.width > 2
    if occurs_in(rest, first) or (names_each_column and not numbered_groups(first)):
        return table
    ragged = len(rest) > 2 and rest.widths.min() < rest.width
    lone_nodes = rest.width == 2 and ragged and is_adjacency_list(rest)
    return Table(None, rest, table.skipped + 1) if lone_nodes or are_whole_lists(rest) else table


def is_adjacency_list(rows: Rows) -> bool:
    """Return True if rows without a header list neighbours, and not an edge and its attributes."""
    if rows.width < 3 and (rows.widths == rows.width).all():
        return False
    heads = rows.column(0)
    if has_arrows(rows) or is_empty(heads).any() or has_repeats(heads[:1000]) or has_repeats(heads):
        return False
    distinct_widths = len(np.unique(rows.widths))
    if distinct_widths == 1:
        return is_mirrored(_pairs(rows)[1])
    if rows.width < 3:  # one-cell rows are lone nodes only if the lists mention them
        return bool(pc.all(pc.is_in(rows.column(1).filter(rows.widths == 2), heads)).as_py())
    if distinct_widths > 2:
        return True
    cells, _, column = rows.flat()
    beyond = cells.filter((column >= 2) & ~is_empty(cells))
    nodes = pc.is_in(beyond, cells.filter(column < 2)).to_numpy(zero_copy_only=False)
    numeric = is_number(beyond).all()
    if (nodes.all() and not numeric) or is_mirrored(_pairs(rows)[1]):
        return True
    if numeric and not (is_number(heads).all() and all(map(str.isdigit, beyond[:1000].to_pylist()))):
        return False
    raise AmbiguousInput(
        "The rows differ in length, so this could be an adjacency list or an edge list with gaps.",
        "format",
        "adjlist or edgelist",
        int(rows.lines[(rows.widths != rows.widths[0]).argmax()]),
    )


def read_adjacency_list(rows: Rows, source: Source) -> Graph:
    source.notes.append("Read as an adjacency list: each row is a node and then its neighbours.")
    ids, edges = _pairs(rows)
    return source.graph(ids, *edges, False)
