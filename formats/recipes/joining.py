"""Joining a node table to a graph that is open already, and telling when one table succeeds another."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from nodelens.algorithms.core.tables import is_among
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.assembling import join_parts, parts_of
from nodelens.formats.options import ReadOptions, ReadReport, options_from
from nodelens.formats.parts import Evidence, weigh
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.registry import format_of
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.node_table import keyed_table
from nodelens.formats.values import looks

_FEWEST_MATCHES = 3
_FEWEST_UNNAMED_COLUMNS = 5


def join_file(graph: Graph, file: SourceFile, options: ReadOptions, report: ReadReport) -> Graph:
    parts = parts_of([file.load()], options)
    for part in parts:
        part.is_newer = True
    if len(parts) == 1:
        parts[0].options, parts[0].report = options, report
    joined = join_parts(graph, parts)
    is_placed_now = looks.has_positions(joined.nodes) and not looks.has_positions(graph.nodes)
    return joined.with_y_up(True) if is_placed_now else joined  # in a table, y grows upward


def join_table(graph: Graph, table: str | os.PathLike[str] | SourceFile, **options: Any) -> Graph:
    """Return the graph with a file's columns joined to its nodes. Its values replace those that they have.

    The options are those of ``nodelens.read`` that apply to a node table, such as ``key`` and ``on``.
    """
    file = table if isinstance(table, SourceFile) else SourceFile.at(Path(table))
    return join_file(graph, file, options_from(options), ReadReport())


def could_list_nodes(file: SourceFile) -> bool:
    """Return True if the file is one table, and nothing in it speaks for a list of edges."""
    with suppress(InputError):
        parts = weigh(parts_of([file.load()], ReadOptions()))
        return len(parts) == 1 and parts[0].evidence <= Evidence.NONE
    return False


def _table_for(graph: Graph, file: SourceFile) -> pd.DataFrame | None:
    """Return the file by the keys of the graph's nodes, or None if it isn't one table of nodes."""
    with suppress(InputError):
        part, *others = parts_of([file.load()], ReadOptions())
        if not others and format_of(part, as_a_table=True).is_table:
            return keyed_table(graph, rows_of(part), part)[0]
    return None


def column_matched(graph: Graph, file: SourceFile) -> dict[str, str]:
    """Return the option that keeps matching the table with the same column of the nodes, if it has one."""
    with suppress(InputError):  # the step reports it
        part, *others = parts_of([file.load()], ReadOptions())
        if not others and format_of(part, as_a_table=True).is_table:
            keyed_table(graph, rows_of(part), part)
            return {"on": part.report.chosen["on"]} if "on" in part.report.chosen else {}
    return {}


def nodes_described(graph: Graph, file: SourceFile) -> int:
    """Return how many nodes have a row in the file, or 0 unless that is most of them or most of its rows."""
    table = _table_for(graph, file) if could_list_nodes(file) else None
    if table is None or not len(table.columns):
        return 0
    if len(table.columns) == 1 and is_among(table.iloc[:, 0].astype(str), table.index).any():
        return 0  # a list of edges, in which each source happens to stand once
    matched = int(is_among(graph.ids, table.index).sum())
    return matched if matched >= _FEWEST_MATCHES and 2 * matched >= min(len(table), graph.n) else 0


def _stem(file: SourceFile) -> str:
    """Return the file's name without the dates and numbers that tell its versions apart."""
    return re.sub(r"[\W\d_]+", "", Path(file.name).stem.lower())


def is_like(newer: SourceFile, older: SourceFile) -> bool:
    """Return True if a file has the name of an older table, or all its columns."""
    if newer.name == older.name:
        return True
    if older.columns[:1] == ("column1",):  # without a header, a few columns could hold anything
        is_telling = len(older.columns) >= _FEWEST_UNNAMED_COLUMNS or _stem(newer) == _stem(older)
        return is_telling and newer.columns == older.columns
    return bool(older.columns) and set(older.columns) <= set(newer.columns)


def succeeds(graph: Graph, newer: SourceFile, older: SourceFile) -> bool:
    """Return True if the newer table is a version of the older, and not a table of other nodes."""
    if not is_like(newer, older):
        return False
    if not older.is_present:
        return True
    new = _table_for(graph, newer)
    old = _table_for(graph, older)
    if new is None or old is None:
        return newer.name == older.name
    return bool(2 * is_among(old.index, new.index).sum() > len(old))
