"""Telling the parts of a log from the tables of nodes that came with it."""

from collections.abc import Sequence
from functools import partial

from nodelens.algorithms import limits
from nodelens.formats.logs.log import Log, NamedPath, first_rows
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import could_list_nodes


def node_tables_among(tables: Sequence[NamedPath]) -> list[NamedPath]:
    if not 1 < len(tables) <= limits.PARTS:
        return []
    starts = {table: SourceFile(table[1], partial(first_rows, *table)) for table in tables}
    largest = starts[max(tables, key=lambda table: table[0].stat().st_size)]
    return [
        table
        for table, start in starts.items()
        if set(start.columns) != set(largest.columns) and could_list_nodes(start)
    ]


def copied_log(files: Sequence[SourceFile]) -> tuple[Log, tuple[SourceFile, ...]]:
    """Return the log in files that are only in memory, such as uploads, and those that list nodes."""
    whole = Log.copy_of([file.load() for file in files])
    of_nodes = node_tables_among(whole.files)
    parts = [table for table in whole.files if table not in of_nodes]
    names = [name for _, name in parts]
    tables = tuple(file for file, table in zip(files, whole.files, strict=True) if table in of_nodes)
    return Log.of(", ".join(names), parts, names, scratch=whole.scratch), tables
