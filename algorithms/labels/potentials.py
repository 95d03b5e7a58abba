"""Methods whose scores have a sign: Poisson learning, and a fit on the smoothest eigenvectors."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from scipy import linalg, sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, ratio, unit_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.solver import TOLERANCE, solve
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.spectrum.eigenvalues import affordable_tolerance
from nodelens.algorithms.spectrum.solver import Eigenpairs, lowest_eigenpairs
from nodelens.algorithms.structure.components import component_numbers

_DAMPING = 0.8  # an undamped iteration swings for ever on a graph with two modes
_bases: WeakKeyDictionary[Graph, tuple[tuple[bool, int], Eigenpairs]] = WeakKeyDictionary()


class Potential:
    """Each component is a problem of its own, among the classes of its own seeds."""

    def __init__(self, adjacency: Adjacency, seeds: Seeds) -> None:
        self._adjacency = adjacency
        self._seeds = seeds
        self._component = component_numbers(adjacency)
        self._mean_label = self._means(seeds.rows(), seeds.nodes)

    def _means(self, values: Array, nodes: Array, weights: Array | None = None) -> Array:
        """Return a row a component: the mean of the ``values`` of its ``nodes``, or 0."""
        component = self._component[nodes]
        count = self._component.max() + 1
        weights = np.ones(len(nodes)) if weights is None else weights
        totals = np.bincount(component, weights, count)
        shares = weights / np.where(totals > 0, totals, 1)[component]
        return sparse.csr_array((shares, (component, np.arange(len(nodes)))), (count, len(nodes))) @ values

    def _centred(self, values: Array) -> Array:
        """Return the seeds' rows, less their component's mean."""
        return values - self._means(values, self._seeds.nodes)[self._component[self._seeds.nodes]]

    def _blend(self, scores: Array) -> Array:
        return scores[:, 1]

    def shares(self, scores: Array, settled: bool = True) -> Array:
        """Return a softmax of the scores, in units of the usual spread of a node's scores.

        Until ``settled``, a node whose scores are all 0 counts as unreached.
        """
        allowed = (self._mean_label > 0)[self._component]
        evidence = allowed if settled else scores
        reached = np.count_nonzero(evidence, axis=1) > 0
        reached[self._seeds.nodes] = True
        if self._seeds.blend is not None:
            blend = np.clip(self._blend(scores), 0, 1)
            return np.c_[1 - blend, blend] * reached[:, None]
        powers = scores / unit_of(scores)  # the rest is done in place, as this may be a large array
        spreads = np.concatenate([powers[slice(*rows)].std(axis=1) for rows in spans(len(powers), 10_000)])
        if spreads.any():
            powers /= np.median(spreads[spreads > 0])
        powers[~allowed] = -1e300
        powers -= powers.max(axis=1, keepdims=True)
        np.exp(powers, out=powers)
        powers *= (reached / powers.sum(axis=1))[:, None]
        return powers


class Poisson(Potential):
    """Calder, Cook, Thorpe and Slepčev (2020): seeds are sources and sinks, LF = Y − its mean."""

    def __init__(self, adjacency: Adjacency, seeds: Seeds, unit: float = 1.0) -> None:
        """Set up the problem for a graph whose own weights are ``unit`` times those of ``adjacency``."""
        super().__init__(adjacency, seeds)
        self._unit = unit

    def _system(self) -> tuple[Array, Array]:
        strengths = self._adjacency.strengths()
        sources = np.zeros((self._adjacency.n, len(self._seeds.classes)))
        centred = self._centred(self._seeds.rows())
        sources[self._seeds.nodes] = np.where(abs(centred) > 1e-13, centred, 0)
        return ratio(1, strengths), sources

    def iterates(self) -> Iterator[Array]:
        inverse, sources = self._system()
        scores = _DAMPING * inverse[:, None] * sources
        while True:
            yield scores / self._unit
            scores = (1 - _DAMPING) * scores + _DAMPING * inverse[:, None] * (
                self._adjacency.matrix() @ scores + sources
            )

    def limit(self, tolerance: float = TOLERANCE) -> Array:
        scores = solve(self._adjacency, *self._system(), max(tolerance, 1e-10))
        everyone = np.arange(self._adjacency.n)
        scores -= self._means(scores, everyone, self._adjacency.strengths())[self._component]
        scores /= self._unit
        return scores

    def _blend(self, scores: Array) -> Array:
        """Return each node's number, as a share of the way from the lowest label to the highest.

        The potential has no scale of its own, so it takes the mean and the spread of the labels.
        """
        everyone = np.arange(self._adjacency.n)
        seeds = self._seeds
        scores = scores / unit_of(scores)
        heights = scores[:, 1:] - self._means(scores[:, 1:], everyone)[self._component]
        wanted = self._means(self._centred(seeds.rows()[:, 1:]) ** 2, seeds.nodes)
        stretch = np.sqrt(wanted / np.maximum(self._means(heights**2, everyone), 1e-200))
        return (self._mean_label[self._component, 1:] + stretch[self._component] * heights)[:, 0]


class Spectral(Potential):
    """F = Uα with (Λ + UᵀCU)α = UᵀCY. Each component's constant costs nothing, and counts as the first."""

    def __init__(
        self, graph: Graph, seeds: Seeds, eigenvectors: int, c_labelled: float, weighted: bool
    ) -> None:
        super().__init__(graph.strength_adjacency(weighted, "The spectral method"), seeds)
        self._trust = c_labelled
        asked, basis = _bases.get(graph, (None, None))
        if basis is None or asked != (weighted, eigenvectors):
            basis = lowest_eigenpairs(self._adjacency, False, eigenvectors - 1, affordable_tolerance(graph))
            _bases[graph] = (weighted, eigenvectors), basis  # the slow part, which no label changes
        self._basis = basis

    def iterates(self) -> Iterator[Array]:
        return iter(())

    def limit(self, tolerance: float = TOLERANCE) -> Array:
        values, vectors, _ = self._basis
        seeds = self._seeds
        at_seeds = self._centred(vectors[seeds.nodes])
        normal = np.diag(values / self._trust) + at_seeds.T @ at_seeds
        mix = linalg.lstsq(normal, at_seeds.T @ self._centred(seeds.rows()))[0]
        constants = self._mean_label - self._means(vectors[seeds.nodes], seeds.nodes) @ mix
        has_seeds = self._mean_label.sum(axis=1, keepdims=True) > 0
        return (vectors @ mix + constants[self._component]) * has_seeds[self._component]
