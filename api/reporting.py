"""``nodelens.report``. It imports the web framework only when it is called."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.declarations.columns import addable, recipes_of
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.filters.kinds import (
    OfNodeColumn,
    RecordFilter,
    Selection,
)
from nodelens.formats.storage import drafts

if TYPE_CHECKING:
    from nodelens.workspace.documents.document import Document


def _keep_only(document: "Document", columns: Sequence[str]) -> None:
    """Remove the nodes' other columns. What a filter on one of them hides stays hidden."""
    whole = document.whole
    filters = document.state.filters
    if any(isinstance(step, OfNodeColumn) and step.column not in columns for step in filters):
        on_show = Selection(nodes=document.shown.graph.ids)
        document.filter([*(step for step in filters if isinstance(step, RecordFilter)), on_show], "filter")
    graph = whole.graph.with_nodes(whole.graph.nodes[list(columns)])
    document.start_from(graph, "choose columns")


def _write(
    document: "Document",
    out: Path,
    sections: Sequence[str] | None,
    columns: Sequence[str] | None,
    add: Sequence[str],
) -> list[str]:
    """Return the titles of the columns of which the report holds no node's value."""
    from nodelens.pages.report import report_of
    from nodelens.workspace.views.disclosure import IDS, Disclosure, withheld_columns

    try:
        if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
            raise InputError("The report's name must end in .html, and its folder must exist.")
        if columns is not None:
            nodes = document.whole.graph.nodes
            own = [name for name in columns if name != IDS or name in nodes]
            _keep_only(document, [column_of(nodes, name, "The nodes have no").name for name in own])
        offered = addable(document.shown.graph, "nodes")
        recipes = [
            recipe
            for name in add
            for recipe in recipes_of(offered[one_of("A measure to add", name, offered)])
        ]
        computed = list(map(document.shown.columns.column_of, recipes))
        document.store("add columns", computed)
        added = (*(columns or ()), *(column.key for column in computed))
        drafts.save({out: report_of(document, Disclosure(added), sections)})
        return list(withheld_columns(document.shown, added).values())
    finally:
        document.close()


def write_report(
    files: Sequence[Path | str],
    out: Path,
    nodes: Sequence[Path] | None = None,
    sections: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    add: Sequence[str] = (),
    **options: Any,
) -> list[str]:
    """Write a report of files, and return the columns that it withholds.

    Of a .nodelens file, it is for what the filters leave, in the saved look.
    """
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
        The nodes' columns that go into the file, and no others; "id" adds the ids of nodes that have names.
        By default it holds those that the picture shows, and its analyses count the nodes by category.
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
        write_report([Path(network)], Path(path), None, sections, columns, add)
    else:
        _write(document_of(as_graph(network)), Path(path), sections, columns, add)
    return Path(path)
