"""Every format, and the two functions that choose among them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import edge_table, gexf, gml, graphml, tables
from nodelens.formats.delimited import split_rows
from nodelens.formats.node_table import indexed_by_id, join_nodes, parse_node_table
from nodelens.formats.source import ReadOptions, Source

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Graph]
    recognises: Callable[[str], bool] | None = None  # from the start of the text
    write: Callable[[Graph], bytes] | None = None


FORMATS = {
    **{kind: Format(title, (), tables.read_text_table) for kind, title in tables.KINDS.items()},
    "graphml": Format("GraphML", (".graphml",), graphml.read, graphml.recognises, graphml.write),
    "gexf": Format("GEXF", (".gexf",), gexf.read, gexf.recognises, gexf.write),
    "gml": Format("GML", (".gml",), gml.read, gml.recognises, gml.write),
}
# Starts of files that would otherwise pass for a table of nonsense.
_FOREIGN = (
    r"\s*(<[?!a-z]\S*[\s>]|[\[{]\s*[\[{\"]|\*(vertices|network)|%%matrixmarket|"
    r"%pdf|dl\s|(strict\s+)?(di)?graph\b[^\n,;]*\s*\{)"
)


def _format_of(source: Source) -> Format:
    if source.options.format:
        return FORMATS[one_of("format", source.options.format, FORMATS)]
    head = source.text[:20_000]
    for format in FORMATS.values():
        if format.recognises and format.recognises(head):
            return format
    for format in FORMATS.values():
        if source.suffix in format.suffixes:
            return format
    if re.match(_FOREIGN, head, re.IGNORECASE) and not re.match(r"<\w+>[^\n]*[,\t;]", head):
        known = ", ".join(format.title for format in FORMATS.values())
        raise InputError(f"A file that starts with {quote(head[:30])} is none of these: {known}.", 1)
    return FORMATS["edgelist"]


def load(path: FilePath, options: ReadOptions | None = None, name: str | None = None) -> Source:
    path = Path(path)
    try:
        limits.check("bytes in the file", path.stat().st_size, limits.FILE_BYTES)
        return Source(name or path.name, path.read_bytes(), options or ReadOptions())
    except OSError as error:
        raise InputError(f"Can't open {quote(name or path)}: {error.strerror}.") from error


def read_source(source: Source) -> Graph:
    if not source.data.strip():
        raise InputError("The file is empty.")
    return _format_of(source).read(source)


def add_node_table(graph: Graph, source: Source) -> Graph:
    return join_nodes(graph, parse_node_table(graph, split_rows(source), source), source.notes)


def read(
    path: FilePath, nodes: FilePath | pd.DataFrame | None = None, directed: bool | None = None, **options: Any
) -> Graph:
    """Open an edge list, an adjacency list or matrix, GML, GraphML or GEXF, recognised by its content.

    ``nodes`` is a table to join by id. ``directed=None`` does as the file says. The other options are those
    of ``ReadOptions``. The graph's ``notes`` say what was assumed, merged or skipped.
    """
    graph = read_source(load(path, ReadOptions(directed, **options)))
    if isinstance(nodes, pd.DataFrame):
        return join_nodes(graph, indexed_by_id(graph, nodes), [])
    return graph if nodes is None else add_node_table(graph, load(nodes))


def write(graph: Graph, path: FilePath) -> None:
    """Save in the format that the suffix names.

    For .csv and .tsv, node attributes and lone nodes go to a second file, NAME-nodes.csv.
    """
    path = Path(path)
    writers = {
        suffix: format.write for format in FORMATS.values() for suffix in format.suffixes if format.write
    }
    suffix = one_of("The file's suffix", path.suffix.lower(), [".csv", ".tsv", *writers])
    files = {path: writers[suffix](graph)} if suffix in writers else edge_table.write_csv(graph, path)
    for destination, content in files.items():
        try:
            destination.write_bytes(content)
        except OSError as error:
            raise InputError(f"Can't write {quote(destination)}: {error.strerror}.") from error
