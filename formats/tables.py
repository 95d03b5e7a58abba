"""Which kind of table a text or a sheet holds: edges, adjacency lists or a matrix."""

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats import adjacency_list, networkx_edgelist
from nodelens.formats.column_names import find_ends
from nodelens.formats.delimited import split_rows
from nodelens.formats.edge_table import read_edge_table
from nodelens.formats.headers import find_table
from nodelens.formats.matrix import is_matrix, read_matrix
from nodelens.formats.rows import Rows
from nodelens.formats.source import Source

KINDS = {"edgelist": "Edge list", "adjlist": "Adjacency list", "matrix": "Matrix"}


def read_rows(rows: Rows, source: Source) -> Graph:
    if not len(rows):
        raise InputError("The file holds no rows, only comments or empty lines.")
    options = source.options
    kind = options.format if options.format in KINDS else None
    if not kind and (options.source or options.target or options.weight):
        kind = "edgelist"
    if kind == "adjlist" or (not kind and source.suffix in (".adjlist", ".adj")):
        return adjacency_list.read_adjacency_list(rows.take(rows.lines > (options.header or 0)), source)
    table = find_table(rows, source)
    whole = rows.take(slice(table.skipped, None)).without_margin()
    if kind == "matrix" or (not kind and is_matrix(whole)):
        table.note_skipped(source)
        return read_matrix(whole, source)
    if not kind and not find_ends(table.header or []) and not table.header:
        # A leading row of one word is a lone node in a list, but a sentence is a title.
        lone = rows.take(
            slice(table.skipped, None)
            if any(len(" ".join(row).split()) > 1 for row in rows.head(table.skipped))
            else slice(None)
        )
        if adjacency_list.is_adjacency_list(table.body):
            if len(lone) < len(rows):
                table.note_skipped(source)
            return adjacency_list.read_adjacency_list(lone, source)
    return read_edge_table(table, source)


def read_text_table(source: Source) -> Graph:
    if not source.options.separator:
        if networkx_edgelist.recognises(source.text):
            return networkx_edgelist.read(source)
        if source.options.format in (None, "adjlist") and adjacency_list.has_colons(source.text):
            return adjacency_list.read_adjacency_list(adjacency_list.colon_rows(source), source)
    return read_rows(split_rows(source), source)
