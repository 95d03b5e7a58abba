"""A graph as a table of records and a table of nodes, laid out as Gephi reads them."""

from collections.abc import Callable
from typing import BinaryIO

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.listing import listed
from nodelens.formats.tables.spreadsheet_text import csv_pieces


def _headed(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(column_names.distinct(list(table.columns), 0), axis=1)


def edge_table(graph: Graph) -> pd.DataFrame:
    """Return a table with a row for each record, and a column that says whether it is directed."""
    edges = listed(graph).with_ids(graph)
    name = "Direction" if column_names.find(list(edges), ("type",)) is not None else "Type"
    direction = "Directed" if graph.directed else "Undirected"
    edges.insert(2, name, direction, allow_duplicates=True)
    return _headed(edges)


def is_own_layout(header: list[str]) -> bool:
    """Return True for the header that ``edge_table`` gives. In such a table, every row is an edge."""
    return header[:3] in (["source", "target", "Type"], ["source", "target", "Direction"])


def node_table(graph: Graph) -> pd.DataFrame:
    return _headed(graph.nodes.reset_index(allow_duplicates=True))


def needs_node_table(graph: Graph) -> bool:
    degrees = np.bincount(np.r_[graph.sources, graph.targets], minlength=graph.n)
    return bool(len(graph.nodes.columns) or not degrees.all())


def check_ids_survive(graph: Graph) -> None:
    """Raise InputError if an id would not be read back from a table.

    Reading trims a cell, and takes a line break in an id for a stray quote.
    """
    trimmed = graph.ids.str.strip()
    lost = trimmed.duplicated() | (trimmed == "") | trimmed.str.contains("[\r\n\0]")
    if lost.any():
        raise InputError(
            f"A table would not keep the id {graph.ids[lost][0][:40]!r}: it is blank, has a line break, or "
            "differs from another only by spaces around it. Write JSON or GraphML."
        )


def edges_as_text(separator: str) -> Callable[[Graph, BinaryIO], None]:
    def write(graph: Graph, file: BinaryIO) -> None:
        check_ids_survive(graph)
        file.writelines(csv_pieces(edge_table(graph), separator))

    return write


def nodes_as_text(separator: str) -> Callable[[Graph, BinaryIO], None]:
    return lambda graph, file: file.writelines(csv_pieces(node_table(graph), separator))
