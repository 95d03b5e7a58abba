"""What a page says about negative weights."""

from collections.abc import Callable
from typing import Any

from dash import html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.sections import laid_out
from nodelens.components.text import hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph


def signs_note(graph: Graph, weighted: bool = True) -> html.P | None:
    """Return what a method that reads weights as strengths does with negative ones, or None without any.

    Without ``weighted``, it counts every edge as 1.
    """
    if not graph.signed:
        return None
    negative = int(((graph.weights < 0) & (graph.sources != graph.targets)).sum())
    if weighted:
        return hint(f"This used the positive edges alone, and left out {counted(negative, 'negative one')}.")
    return hint(f"Signs are ignored here: {counted(negative, 'negative edge')} counted like any other.")


def with_signs(*parts: Any) -> Callable[[OpenGraph], list[Any]]:
    """Return a tab's layout, or what the graph lacks for it. A part may be a function that lays some out."""

    def lay_out(opened: OpenGraph) -> Children:
        if not opened.graph.signed:
            return [
                reading(
                    "This needs hostile ties as well as friendly ones, "
                    "and no edge here has a negative weight."
                )
            ]
        return laid_out(parts, opened)

    return lay_out
