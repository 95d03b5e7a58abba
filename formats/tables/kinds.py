"""Which kind of table a text or a sheet holds: edges, adjacency lists or a matrix."""

import numpy as np

from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.formats.linking.from_tables import read_table_as_network
from nodelens.formats.linking.shape import Shape, with_numbered_header
from nodelens.formats.options import MATRIX_NETWORKS, NETWORKS, PAPER_NETWORKS, AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables import adjacency_list, networkx_edgelist
from nodelens.formats.tables.delimited import split_rows
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.matrix import read_matrix
from nodelens.formats.tables.matrix_layout import is_matrix, with_names_on_the_left
from nodelens.formats.tables.rows import Rows

KINDS = {"edgelist": "Edge list", "adjlist": "Adjacency list", "matrix": "Matrix"}
_SHOWN = 30


def rows_of(source: Source, sample: bool = False) -> Rows:
    rows = split_rows(source, sample) if source.rows is None else source.rows
    if len(rows) > 2 and not rows.typed and (second := rows.row(1))[0] == "" and set(second) == {"", "-"}:
        return rows.take(np.delete(np.arange(len(rows)), 1))  # the row for units, in a table without any
    return rows


def _kind_of(table: Table, whole: Rows, source: Source) -> str:
    options = source.options
    if options.format:
        return options.format
    if options.network in MATRIX_NETWORKS or options.threshold is not None:
        return "matrix"
    asked = (
        options.source,
        options.target,
        options.weight,
        options.time,
        options.kind,
        options.link,
        options.by,
    )
    if any(asked) or options.network:
        return "edgelist"
    if source.suffix == ".adjlist" or (not table.header and adjacency_list.are_whole_lists(whole)):
        return "adjlist"
    if is_matrix(whole):
        return "matrix"
    return "adjlist" if not table.header and adjacency_list.is_adjacency_list(table.body) else "edgelist"


def _adjacency_rows(rows: Rows, table: Table, source: Source) -> Rows:
    """Return the rows that are adjacency lists, without a header or a title.

    Above adjacency lists, a row that looks like the other ids is a lone node, and no title.
    """
    if source.options.header:
        return rows.take(rows.lines > source.options.header)
    above = [" ".join(row) for row in rows.head(table.skipped)]
    first = table.body.row(0)[0] if len(table.body) else ""
    alike = all(len(line.split()) == 1 and line.isdigit() == first.isdigit() for line in above)
    apart = rows.lines[table.skipped] > rows.lines[0] + table.skipped
    if source.suffix == ".adjlist" or (alike and not apart):
        return rows
    table.note_skipped(source)
    return rows.take(slice(table.skipped, None))


def read(source: Source) -> Graph:
    report = source.report
    options = source.options
    report.y_up = True
    if source.rows is None and not options.separator:
        if networkx_edgelist.recognises(source.text):
            return networkx_edgelist.read(source)
        if options.format in (None, "adjlist") and adjacency_list.has_colons(source.text):
            report.record("format", "adjlist")
            return adjacency_list.read_adjacency_list(adjacency_list.colon_rows(source), source)
    rows = with_names_on_the_left(rows_of(source))
    source.let_go_of_text()
    if not len(rows):
        raise InputError("The file holds no rows, only comments or empty lines.")
    report.rows = list(zip(rows.lines[:_SHOWN].tolist(), rows.head(_SHOWN), strict=True))
    report.record("header", None, [0, *rows.lines[:_SHOWN].tolist()])
    table = find_table(rows, source)
    table = with_numbered_header(table, source)
    header_line = int(rows.lines[table.skipped]) if table.header else 0
    report.record("header", header_line)
    table = adjacency_list.without_title(rows, table, source)
    whole = rows.take(slice(table.skipped, None)).without_margin()
    report.margin = int(whole.starts[0] - rows.starts[table.skipped])
    report.record("format", None)
    if options.network and one_of("network", options.network, NETWORKS) in PAPER_NETWORKS:
        doubt = "This is no export of papers that nodelens knows, so say which column to link."
        raise AmbiguousInput(doubt, "link", "a column, such as Authors")
    shape = Shape(table)
    report.networks = shape.networks_in_words()
    kind = _kind_of(table, whole, source)
    report.record("format", kind)
    if kind == "adjlist":
        report.networks = {name: said for name, said in report.networks.items() if name == "values"}
        report.record("header", options.header or 0)
        return adjacency_list.read_adjacency_list(_adjacency_rows(rows, table, source), source)
    if kind == "edgelist":
        return read_table_as_network(shape, source)
    table.note_skipped(source)
    return read_matrix(whole, source)
