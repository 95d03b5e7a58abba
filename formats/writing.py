"""From a graph to files."""

import os
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, cast

import pandas as pd

from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import gexf_writer, gml, graphml, json_writer
from nodelens.formats.documents.pajek import writer as pajek_writer
from nodelens.formats.listing import merged, not_kept
from nodelens.formats.options import ReadOptions
from nodelens.formats.projects.file import write_project
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.withholding import for_a_copy
from nodelens.formats.storage import drafts
from nodelens.formats.storage.overwriting import are_written_together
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
    ".nodelens": Writer("nodelens", lambda graph, file: file.write(write_project(Project.of_graph(graph)))),
}


def writer_for(name: str) -> Writer:
    return WRITERS[one_of("The suffix of the file to write", Path(name).suffix.lower(), WRITERS)]


def node_file_name(name: str) -> str:
    return f"{Path(name).stem}-nodes{Path(name).suffix}"


def paths_written(path: Path) -> list[Path]:
    """Return every file that saving a network at ``path`` may write."""
    writer = WRITERS.get(path.suffix.lower())
    if writer and writer.write_nodes:
        return [path, path.with_name(node_file_name(path.name))]
    return [path]


def files_of(
    graph: Graph, name: str, with_node_file: bool = False
) -> dict[str, Callable[[BinaryIO], object]]:
    """Return what writes each file, by its name. ``with_node_file`` asks for one that would add nothing."""
    writer = writer_for(name)
    files: dict[str, Callable[[BinaryIO], object]] = {name: partial(writer.write, graph)}
    if writer.write_nodes and (with_node_file or saving.needs_node_table(graph)):
        files[node_file_name(name)] = partial(writer.write_nodes, graph)
    return files


def one_file_of(graph: Graph, name: str) -> tuple[str, Callable[[BinaryIO], object]]:
    """Return a file's name, and the function that writes it.

    Two files come as a zip, which reads back as one graph.
    """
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
    """Return the graph with further node columns.

    A column of the graph that would be overwritten with other values stays, as "original NAME".
    """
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


def _files_at(graph: Graph, path: Path) -> dict[Path, Callable[[BinaryIO], object]]:
    """Return what writes each file. An earlier output's node table is replaced, and any other is spared."""
    writer_for(path.name)
    node_file = path.with_name(node_file_name(path.name))
    is_earlier_output = are_written_together(path, node_file)
    files = files_of(graph, path.name, with_node_file=is_earlier_output)
    if node_file.name in files and os.path.lexists(node_file) and not is_earlier_output:
        raise InputError(
            f"The nodes would go to {quote(node_file)}, but that file exists and was not written with "
            f"{quote(path.name)}, or has been changed since. Move it, or give the output another name."
        )
    return {path.with_name(name): content for name, content in files.items()}


def _as_written(graph: Any, columns: pd.DataFrame | pd.Series | None, records: bool) -> Graph:
    graph = as_graph(graph) if records else merged(as_graph(graph))
    return graph if columns is None else with_columns(graph, pd.DataFrame(columns))


def write_as_read(
    graph: Graph, path: Path, columns: pd.DataFrame, records: bool, options: ReadOptions
) -> list[Path]:
    """Do as ``write`` does.

    A .nodelens file also gets the options, so that ``run`` reads other files alike.
    """
    if path.suffix.lower() != ".nodelens" or options == ReadOptions():
        return write(graph, path, columns, records=records)
    work = Project.of_graph(_as_written(graph, columns, records))
    read = Recipe(replace(work.recipe.reading, options=options))
    drafts.save({path: write_project(replace(work, recipe=for_a_copy(read, work.graph)))})
    return [path]


def write(
    graph: Any,
    path: str | os.PathLike[str],
    columns: pd.DataFrame | pd.Series | None = None,
    *,
    records: bool = True,
) -> list[Path]:
    """Save in the format that the suffix names, with further node ``columns`` that are indexed by id.

    The file has a row for each record, or without ``records`` one for each edge. A UserWarning says what
    the format can't hold.

    Returns the files written: for .csv, .tsv and .parquet, node attributes and lone nodes go to a second
    one, such as NAME-nodes.csv. A file of that name is replaced only if it was written with the first.
    A failure leaves earlier files of those names as they were.

    Parameters
    ----------
    graph : object
        A Graph, a graph of NetworkX or igraph, a DataFrame of edges or a matrix.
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
    path = Path(path)
    graph = _as_written(graph, columns, records)
    placed = _files_at(graph, path)
    drafts.save(placed)
    for loss in not_kept(graph, path.suffix.lower()):
        warnings.warn(loss, stacklevel=2)
    return list(placed)
