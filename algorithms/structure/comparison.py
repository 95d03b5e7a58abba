"""A measure beside its value in a random graph of the same size."""

from collections.abc import Callable
from typing import Any, TypeVar

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import null_graph
from nodelens.algorithms.runtime import progress

_Value = TypeVar("_Value")


def beside_random(graph: Graph, measure: Callable[..., _Value], **settings: Any) -> tuple[_Value, _Value]:
    """``measure`` of the graph, and of one random graph like it."""
    with progress.stage(0, 0.5):
        observed = measure(graph, **settings)
    with progress.stage(0.5, 1):
        return observed, measure(null_graph(graph, "random"), **settings)
