"""From a graph to files."""

import os
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

import pandas as pd

from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.tables import by_id
from nodelens.formats import drafts
from nodelens.formats.documents import gexf_writer, gml, graphml, json_writer
from nodelens.formats.documents.pajek import writer as pajek_writer
from nodelens.formats.listing import merged, not_kept
from nodelens.formats.project import Project
from nodelens.formats.project_file import write_project
from nodelens.formats.tables import parquet, saving, workbook

Write = Callable[[Graph, BinaryIO], object]


def _by_lines(lines_of: Callable[[Graph], Iterator[str]], ending: str = "\n") -> Write:
    def write(graph: Graph, file: BinaryIO) -> None:
        lines = lines_of(graph)
        while some := list(islice(lines, 5_000)):
            file.write((ending.join(some) + ending).encode())

    return write


@dataclass(frozen=True)
class Writer:
    title: str
    write: Write
    write_nodes: Write | None = None  # where the nodes need a file of their own
    y_up: bool = False  # how other programs read the format's positions


WRITERS = {
    ".gexf": Writer("GEXF, for Gephi", _by_lines(gexf_writer.lines), y_up=True),
    ".graphml": Writer("GraphML", _by_lines(graphml.lines)),
    ".gml": Writer("GML", _by_lines(gml.lines)),
    ".net": Writer("Pajek", _by_lines(pajek_writer.lines, "\r\n")),
    ".json": Writer("JSON, node-link", _by_lines(json_writer.lines)),
    ".xlsx": Writer("Excel", workbook.write, y_up=True),
    ".csv": Writer("CSV", saving.edges_as_text(","), saving.nodes_as_text(","), y_up=True),
    ".tsv": Writer("TSV", saving.edges_as_text("\t"), saving.nodes_as_text("\t"), y_up=True),
    ".parquet": Writer("Parquet", parquet.write_edges, parquet.write_nodes, y_up=True),
    ".nodelens": Writer("nodelens", lambda graph, file: file.write(write_project(Project(graph)))),
}


def writer_for(name: str) -> Writer:
    return WRITERS[one_of("The suffix of the file to write", Path(name).suffix.lower(), WRITERS)]


def node_file_name(name: str) -> str:
    return f"{Path(name).stem}-nodes{Path(name).suffix}"


def files_of(graph: Graph, name: str) -> dict[str, Callable[[BinaryIO], object]]:
    """What writes each file, a piece at a time."""
    writer = writer_for(name)
    files: dict[str, Callable[[BinaryIO], object]] = {name: partial(writer.write, graph)}
    if writer.write_nodes and saving.needs_node_table(graph):
        files[node_file_name(name)] = partial(writer.write_nodes, graph)
    return files


def one_file_of(graph: Graph, name: str) -> tuple[str, Callable[[BinaryIO], object]]:
    """A name, and what writes the file. Two files come as a zip, which reads back as one graph."""
    files = files_of(graph, name)
    if len(files) == 1:
        return name, files[name]

    def write_zip(file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for member, write in files.items():
                with archive.open(member, "w", force_zip64=True) as packed:
                    write(cast(BinaryIO, packed))

    return f"{Path(name).stem}.zip", write_zip


def with_columns(graph: Graph, columns: pd.DataFrame) -> Graph:
    """A column of the graph that would be overwritten with other values stays, as "original NAME"."""
    nodes = graph.nodes
    graph.positions(columns.index)
    for name, column in by_id(columns, graph.ids).rename(columns=str).items():
        if name in nodes and not nodes[name].equals(column):
            kept = f"original {name}"
            while kept in nodes:
                kept = f"original {kept}"
            nodes = nodes.rename(columns={name: kept})
        nodes[name] = column
    return graph.with_nodes(nodes)


def write(
    graph: Graph,
    path: str | os.PathLike[str],
    columns: pd.DataFrame | pd.Series | None = None,
    *,
    records: bool = True,
) -> list[Path]:
    """Save in the format that the suffix names, with further node ``columns`` that are indexed by id.

    The file has a row for each record, or without ``records`` one for each edge. A UserWarning says what
    the format can't hold.

    Returns the files written: for .csv, .tsv and .parquet, node attributes and lone nodes go to a second
    one, such as NAME-nodes.csv. A failure leaves earlier files of those names as they were.

    Parameters
    ----------
    graph : Graph
        The network.
    path : path
        Its suffix names the format.
    columns : DataFrame or Series, optional
        Further node columns, by id.
    records : bool, default True
        Whether a row is a record, or a merged edge.

    Returns
    -------
    list[Path]
        The files that were written.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> [file.name for file in nl.write(alg.example("karate"), "club.csv")]
    ['club.csv', 'club-nodes.csv']
    """
    path, graph = Path(path), graph if records else merged(graph)
    files = files_of(graph if columns is None else with_columns(graph, pd.DataFrame(columns)), path.name)
    placed = {path.with_name(name): content for name, content in files.items()}
    drafts.save(placed)
    for loss in not_kept(graph, path.suffix.lower()):
        warnings.warn(loss, stacklevel=2)
    return list(placed)
