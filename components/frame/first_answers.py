"""On a large graph, a rough answer that shows while the full one is computed."""

from collections.abc import Callable
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.job_card import job_card
from nodelens.components.text import hint
from nodelens.workspace.jobs import Pending

LARGE = 300_000  # nodes and edges

Draw = Callable[[], list[Any]]


def rough_first(graph: Graph, rough: Draw, full: Draw, how: str) -> Children:
    """Return the full answer, or a rough one while that is computed.

    ``how`` says what makes it rough. The two must keep their jobs in different slots.
    """
    if graph.n + graph.m < LARGE:
        return full()
    first = rough()  # the full job starts only after this one, which so has the cores to itself
    try:
        return full()
    except Pending as pending:
        return [job_card(pending.job), hint(f"A first answer, {how}."), *first]
