"""Chance for a network whose ties differ by design: in their kind, their sign, or their modes."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.shuffling import ClassedEdges

_FEWEST_IN_A_CLASS = 10  # fewer could hardly move, and would pass for what chance gives


def _numbered(*columns: Array) -> Array:
    """Return a number from 0 for each row, the same for rows that agree in all the columns."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        numbers = pd.factorize(numbers << 32 | pd.factorize(column)[0])[0]
    return numbers


def _has_two_sides(ends: Array, classes: Array) -> Array:
    """Return for each edge whether no node is both a first and a second end in its class."""
    firsts, seconds = (classes.astype(np.int64) << 32 | side for side in ends.T)
    return ~np.isin(classes, np.intersect1d(firsts, seconds) >> 32)


class ClassRewiring:
    """Each edge is shuffled among those that are like it.

    A pair that has several kinds of tie moves with all of them, so the kinds overlap as much as before. With
    ``keep_returned``, an arc likewise moves together with the one that returns it.
    """

    def __init__(self, graph: Graph, modes: pd.Series | None, keep_returned: bool) -> None:
        self._graph = graph
        self._links = graph.sources != graph.targets
        ends = np.c_[graph.sources, graph.targets][self._links]
        mode = np.zeros(graph.n, int) if modes is None else pd.factorize(modes)[0]
        if not graph.directed:
            is_turned = mode[ends[:, 0]] > mode[ends[:, 1]]
            ends[is_turned] = ends[is_turned, ::-1]
        likeness = _numbered(self._kinds(), graph.weights[self._links] < 0, mode[ends[:, 0]])

        # A tie is what moves as one: an edge, or an arc with the one that returns it.
        self._tie_of_edge = np.arange(len(ends))
        self._runs_back = np.zeros(len(ends), bool)
        forth = likeness
        back = np.full(len(ends), -1)
        if graph.directed and keep_returned:
            ends, forth, back = self._join_returned(ends, likeness)

        is_returned = back >= 0
        classes = _numbered(forth, back)
        is_rare = np.bincount(classes)[classes] < _FEWEST_IN_A_CLASS
        classes = _numbered(np.where(is_rare, -1, classes), is_returned, mode[ends[:, 0]])
        self._is_two_sided = _has_two_sides(ends, classes)
        is_oriented = self._is_two_sided.copy()
        if graph.directed:
            is_oriented |= ~is_returned | ((forth != back) & ~is_rare)
        self._ties = ClassedEdges(ends, classes, is_oriented, graph.directed and not keep_returned)

    def _kinds(self) -> Array:
        """Return a number for each edge's set of kinds."""
        graph = self._graph
        if graph.roles.kind is None:
            return np.zeros(graph.m, int)
        return pd.factorize(graph.edge_data[graph.roles.kind])[0][self._links]

    def _join_returned(self, ends: Array, likeness: Array) -> tuple[Array, Array, Array]:
        """Return each pair's ends, and the likeness of its arc forth and of its arc back, or −1 for none."""
        self._tie_of_edge = _numbered(ends.min(axis=1), ends.max(axis=1))
        # The arc with the higher number leads, so that like pairs all point the same way.
        order = np.argsort(-likeness, kind="stable")
        leading = order[np.unique(self._tie_of_edge[order], return_index=True)[1]]
        self._runs_back = leading[self._tie_of_edge] != np.arange(len(ends))
        back = np.full(len(leading), -1)
        back[self._tie_of_edge[self._runs_back]] = likeness[self._runs_back]
        return ends[leading], likeness[leading], back

    def shuffled(self, seed: int, keep_degrees: bool) -> Graph:
        """Return a graph with as many ties of each class, among the same nodes."""
        graph = self._graph
        ties = self._ties
        rng = np.random.default_rng(seed)
        if keep_degrees:
            ends = ties.swapped(rng)
        else:
            ends = ties.scattered(np.c_[2 * ties.classes, 2 * ties.classes + self._is_two_sided], rng)
        ends = ends[self._tie_of_edge]
        ends[self._runs_back] = ends[self._runs_back, ::-1]
        weights = pd.DataFrame({"weight": graph.weights[self._links]}) if graph.weighted else None
        return Graph(graph.ids, ends[:, 0], ends[:, 1], weights, directed=graph.directed)
