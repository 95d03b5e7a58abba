"""``nodelens.report``. It imports the web framework only when it is called."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nodelens.algorithms.accepting import as_graph
from nodelens.algorithms.columns import addable, recipes_of
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.tables import column_of
from nodelens.formats import drafts

if TYPE_CHECKING:
    from nodelens.workspace.documents.document import Document


def _write(
    document: "Document",
    out: Path,
    sections: Sequence[str] | None,
    columns: Sequence[str] | None,
    add: Sequence[str],
) -> Path:
    from nodelens.pages.report import report_of
    from nodelens.workspace.documents.open_graph import OpenGraph
    from nodelens.workspace.documents.reading import Reading

    try:
        if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
            raise InputError("The report's name must end in .html, and its folder must exist.")
        if columns is not None:
            whole = document.whole
            kept = [column_of(whole.graph.nodes, name, "The nodes have no").name for name in columns]
            graph = whole.graph.with_nodes(whole.graph.nodes[kept])
            document.replace_graph(
                OpenGraph(graph, Reading(graph), replace(whole.read_report)), "choose columns"
            )
        offered = addable(document.shown.graph)
        recipes = [
            recipe
            for name in add
            for recipe in recipes_of(offered[one_of("A measure to add", name, offered)])
        ]
        document.store("add columns", map(document.shown.columns.column_of, recipes))
        drafts.save({out: report_of(document, sections)})
    finally:
        document.close()
    return out


def write_report(
    files: Sequence[Path],
    out: Path,
    nodes: Sequence[Path] | None = None,
    sections: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    add: Sequence[str] = (),
    **options: Any,
) -> Path:
    """Of a .nodelens file, it is for what the filters leave, in the saved look."""
    from nodelens.workspace.documents.from_files import document_from

    return _write(document_from(files, nodes, **options), out, sections, columns, add)


def report(
    network: Any,
    path: str | os.PathLike[str],
    sections: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    add: Sequence[str] = (),
) -> Path:
    """Write one HTML file that works offline, with the picture, the findings and the main analyses.

    Parameters
    ----------
    network : object
        A Graph, a graph of NetworkX or igraph, a DataFrame of edges, a matrix or a path.
    path : path
        It ends in .html.
    sections : Sequence[str], optional
        Only these, such as "findings", "size" or "communities". A wrong name lists them all.
    columns : Sequence[str], optional
        Only these of the nodes' columns go into the file.
    add : Sequence[str], default ()
        Measures to add, such as "betweenness".

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> nl.report(alg.example("karate"), "club.html", sections=["size"]).name
    'club.html'
    """
    from nodelens.workspace.documents.from_files import document_of

    if isinstance(network, str | os.PathLike):
        return write_report([Path(network)], Path(path), None, sections, columns, add)
    return _write(document_of(as_graph(network)), Path(path), sections, columns, add)
