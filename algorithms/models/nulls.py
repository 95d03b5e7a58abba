"""Which random graphs stand for chance. They must keep whatever the making of the network forces."""

from functools import cached_property

import pandas as pd

from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.class_rewiring import ClassRewiring
from nodelens.algorithms.models.rewiring import rewired
from nodelens.algorithms.models.row_shuffles import Rows, is_made_from_rows, rows_to_shuffle
from nodelens.algorithms.models.uniform import random_dyads, random_like
from nodelens.algorithms.models.weight_shuffles import is_dense_and_weighted, with_shuffled_weights
from nodelens.algorithms.structure.degrees import reciprocity
from nodelens.algorithms.structure.two_mode import sides

MODELS = ("random", "rewired", "dyads", "returned")


class NullModel:
    """One of the ``MODELS``, fitted to a graph once so that many graphs can be drawn from it."""

    def __init__(self, graph: Graph, model: str) -> None:
        self._graph = graph
        self._keeps_degrees = one_of("A null model", model, MODELS) in ("rewired", "returned")
        self._keeps_returned = model in ("dyads", "returned") and graph.directed
        self.shuffles_rows = is_made_from_rows(graph)
        self._has_kinds = len(graph.kinds) > 1

    @cached_property
    def _modes(self) -> pd.Series | None:
        return sides(self._graph)

    @cached_property
    def shuffles_weights(self) -> bool:
        return self._keeps_degrees and not self.shuffles_rows and is_dense_and_weighted(self._graph)

    @property
    def is_plain(self) -> bool:
        """Whether any edge could be anywhere, as in G(n, m)."""
        return not (self.shuffles_rows or self._has_kinds or self._modes is not None)

    @cached_property
    def _rows(self) -> Rows:
        return rows_to_shuffle(self._graph)

    @cached_property
    def _classes(self) -> ClassRewiring:
        return ClassRewiring(self._graph, self._modes, self._keeps_returned)

    def _edges(self, seed: int) -> Graph:
        graph = self._graph
        if not graph.m:
            return random_like(graph, seed)
        if self.shuffles_rows:
            return self._rows.shuffled(seed, self._keeps_degrees)
        if self.is_plain and not self._keeps_degrees:
            return random_dyads(graph, seed) if self._keeps_returned else random_like(graph, seed)
        if self.is_plain and not graph.signed and not self._keeps_returned:
            return rewired(graph, seed)
        return self._classes.shuffled(seed, self._keeps_degrees)

    def draw(self, seed: int) -> Graph:
        """Return one random graph."""
        drawn = self._edges(seed)
        return with_shuffled_weights(drawn, self._graph, seed) if self.shuffles_weights else drawn

    @property
    def name(self) -> str:
        """What a sentence calls the model's graphs."""
        if self.shuffles_rows:
            return "graphs of shuffled rows" if self._keeps_degrees else "graphs of random rows"
        if self.shuffles_weights:
            return "rewired graphs with shuffled weights"
        return "rewired graphs" if self._keeps_degrees else "random graphs"

    @property
    def keeps(self) -> str:
        """What the model's graphs have in common with the real one, to follow "they keep"."""
        if self.shuffles_rows:
            rows = "the size of each row that links its members, such as a paper"
            return f"{rows}, and each node's number of rows" if self._keeps_degrees else rows
        kept = "every node's degree" if self._keeps_degrees else "the number of edges"
        if self._has_kinds:
            kept += " in each kind of tie"
        if self._has_kinds and not self._keeps_degrees:
            kept += ", among the nodes that have that kind"
        if self._modes is not None:
            kept += ", and the two modes"
        if self._keeps_returned:
            kept += ", and the ties that are returned"
        if self.shuffles_weights and not self._graph.signed:
            kept += ", and about each node's strength"
        return kept


def keeping_returned(graph: Graph, model: str) -> str:
    """Return the model that is like this one, but keeps the graph's returned ties if it has any.

    Chance seldom returns an arc, so it would link more pairs than the graph does. That alone gives shorter
    paths, fewer pieces and shallower cores.
    """
    if is_made_from_rows(graph) or not reciprocity(graph):
        return model
    return {"random": "dyads", "rewired": "returned"}.get(model, model)


def null_graph(graph: Graph, model: str = "rewired", seed: int = 0) -> Graph:
    """Return a random graph that keeps what the making of this one forces.

    For a plain graph, "random" is ``random_like`` and "rewired" is ``rewired``. "dyads" and "returned" are
    as those two, but an arc moves together with the one that returns it.

    In a network that was made from rows, such as co-authors, the members are dealt out to the rows anew.
    With several kinds of tie or two modes, edges are shuffled among their like. In a dense weighted graph,
    rewiring also shuffles the weights, and keeps each node's strength about the same.

    Parameters
    ----------
    graph : Graph
        The network.
    model : str, default "rewired"
        "random", "rewired", "dyads" or "returned".
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The random graph.

    Examples
    --------
    >>> null_graph(Graph("abcd", [0, 1, 2], [1, 2, 3])).adjacency().degrees().tolist()
    [1, 2, 2, 1]
    """
    return NullModel(graph, model).draw(whole_number("seed", seed))
