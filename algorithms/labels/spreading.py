"""Label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf 2003): F ← αSF + (1 − α)Y."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.errors import real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.seeds import Seeds

_TOLERANCE = 1e-12
_FAINT = 1e-8  # below this, the solver's absolute error could change which class wins
_SMALLEST = 1e-280


@kernel
def sweep_faint(starts: Array, neighbours: Array, weights: Array, faint: Array, scores: Array) -> float:
    """Recompute faint rows from their neighbours, nearest to a seed first.

    Only positive terms are added, so scores keep their precision however small they are. Returns the
    largest relative change.
    """
    row = np.empty(scores.shape[1])
    change = 0.0
    for node in faint:
        row[:] = 0
        for edge in range(starts[node], starts[node + 1]):
            for code in range(len(row)):
                row[code] += weights[edge] * scores[neighbours[edge], code]
        top = row.max()
        lift = _SMALLEST / top if 0 < top < _SMALLEST else 1.0  # or the end of a long chain would underflow
        for code in range(len(row)):
            if top >= _SMALLEST:
                change = max(change, abs(row[code] - scores[node, code]) / top)
            scores[node, code] = row[code] * lift
    return change


class Spreading:
    """One problem: its iterates, to watch, and its limit (1 − α)(I − αS)⁻¹Y."""

    def __init__(self, graph: Graph, seeds: Seeds, alpha: float, weighted: bool) -> None:
        self._alpha = real_number("alpha", alpha, 0.001, 0.999)
        self._seeds = seeds
        self._adjacency = graph.strength_adjacency(weighted, "Label spreading")
        strengths = self._adjacency.strengths()
        scale = sparse.diags_array(1 / np.sqrt(np.where(strengths > 0, strengths, 1)))
        self._step = (self._alpha * scale @ self._adjacency.matrix() @ scale).tocsr()

    def iterates(self) -> Iterator[Array]:
        """F(0) = Y, F(1), ... without end."""
        scores = self._seeds.one_hot(self._adjacency.n)
        while True:
            yield scores
            scores = self._step @ scores
            scores[self._seeds.nodes, self._seeds.codes] += 1 - self._alpha

    def limit(self) -> Array:
        """The fixed point. A row is all 0 exactly if no label can reach its node."""
        scores = np.maximum(self._conjugate_gradients(), 0)
        is_faint = scores.max(axis=1) < _FAINT
        if is_faint.any():
            hops = csgraph.dijkstra(
                self._adjacency.matrix(), indices=self._seeds.nodes, unweighted=True, min_only=True
            )
            faint = np.flatnonzero(is_faint & np.isfinite(hops))
            faint = faint[np.argsort(hops[faint], kind="stable")]
            scores[is_faint] = 0
            step = Adjacency.from_matrix(self._step)
            for _ in range(1000):
                progress.report()
                if sweep_faint(*step, faint, scores) < 1e-6:
                    break
        return scores

    def _conjugate_gradients(self) -> Array:
        """All classes side by side, so that each pass over the edges serves them all."""
        residual = (1 - self._alpha) * self._seeds.one_hot(self._adjacency.n)
        scores, direction = np.zeros_like(residual), residual.copy()
        size = start = np.einsum("ij,ij->j", residual, residual)
        while (left := (size / start).max()) > _TOLERANCE**2:
            progress.report(max(float(np.log(left) / np.log(_TOLERANCE**2)), 0))
            pushed = direction - self._step @ direction
            stride = size / np.maximum(np.einsum("ij,ij->j", direction, pushed), _SMALLEST)
            scores += stride * direction
            residual -= stride * pushed
            size, previous = np.einsum("ij,ij->j", residual, residual), size
            direction *= size / np.maximum(previous, _SMALLEST)
            direction += residual
        return scores
