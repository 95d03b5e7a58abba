"""What a page says about negative weights."""

from dash import html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.components.text import hint


def signs_note(graph: Graph, weighted: bool = True) -> html.P | None:
    """For a method that reads weights as strengths. Without ``weighted``, it counts every edge as 1."""
    if not graph.signed:
        return None
    negative = int(((graph.weights < 0) & (graph.sources != graph.targets)).sum())
    if weighted:
        return hint(f"This used the positive edges alone, and left out {counted(negative, 'negative one')}.")
    return hint(f"Signs are ignored here: {counted(negative, 'negative edge')} counted like any other.")
