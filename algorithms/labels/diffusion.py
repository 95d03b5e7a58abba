"""Methods in which a node's scores are a positive mix of its neighbours' and its own label: F ← PF + B."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel, ratio
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.solver import TOLERANCE, solve
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.spectrum.banded_solver import band_order, band_solver

# Within so many tolerances of 0, the solver's error could change which class wins. A test of a method, with
# its loose tolerance, can bear that in a near tie.
_FAINT = 1e4
_FAINT_IN_A_TEST = 10
_FEW_NODES = 200  # among so few, sweeps are quick on any graph
_SMALLEST = 1e-280
_NOTHING = 1e-300  # sums of still smaller numbers are slow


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
            scores[node, code] = row[code] * lift if row[code] * lift > _NOTHING else 0
    return change


class Diffusion:
    """A subclass says what P and B are, and how its fixed point is a system for ``solve``."""

    def __init__(self, adjacency: Adjacency, seeds: Seeds) -> None:
        self._adjacency = adjacency
        self._seeds = seeds

    def _step(self) -> tuple[sparse.csr_array, Array | float]:
        """Return P, and the factor that turns Y's rows into B's."""
        raise NotImplementedError

    def _solved(self, tolerance: float) -> Array:
        raise NotImplementedError

    def iterates(self) -> Iterator[Array]:
        """Yield the scores F(0) = Y, F(1), and so on without end."""
        scores = self._seeds.one_hot(self._adjacency.n)
        step, own = self._step()
        while True:
            yield scores
            scores = step @ scores
            scores[self._seeds.nodes] += own * self._seeds.rows()

    def limit(self, tolerance: float = TOLERANCE) -> Array:
        """Return the scores at the fixed point. A row is all 0 exactly if no label can reach its node."""
        scores = self._solved(tolerance)
        np.maximum(scores, 0, out=scores)
        margin = _FAINT if tolerance <= TOLERANCE else _FAINT_IN_A_TEST
        is_faint = scores.max(axis=1) < margin * tolerance * min(scores.max(), 1)
        is_faint[self._seeds.nodes] = False
        if is_faint.any():
            hops = csgraph.dijkstra(
                self._adjacency.matrix(), indices=self._seeds.nodes, unweighted=True, min_only=True
            )
            faint = np.flatnonzero(is_faint & np.isfinite(hops))
            faint = faint[np.argsort(hops[faint], kind="stable")]
            scores[is_faint] = 0
            self._recompute(faint, scores, tolerance)
        return scores

    def _recompute(self, faint: Array, scores: Array, tolerance: float) -> None:
        """Recompute the ``faint`` rows of ``scores`` in place.

        Along a chain, sweeps need a round for each step, so a thin graph is solved by elimination, which too
        adds only positive terms.
        """
        matrix = self._step()[0]
        step = Adjacency.from_matrix(matrix)
        among = matrix[faint][:, faint]
        if len(faint) > _FEW_NODES and (order := band_order(among)) is not None:
            # The trace keeps it from being singular, where rounding has lost the only edge out of a group.
            system = (1 + 1e-13) * sparse.eye_array(len(faint), format="csr") - among
            solved = band_solver(system, order)(matrix[faint] @ scores)
            is_lost = ~(solved.max(axis=1) >= _SMALLEST)
            scores[faint[~is_lost]] = solved[~is_lost]
            sweep_faint(*step, faint[is_lost], scores)
            return
        for _ in range(1000):
            progress.report()
            if sweep_faint(*step, faint, scores) < np.sqrt(tolerance):
                break

    def shares(self, scores: Array, settled: bool = True) -> Array:
        totals = scores.sum(axis=1, keepdims=True)
        return scores / np.where(totals > 0, totals, 1)


class Harmonic(Diffusion):
    """Zhu, Ghahramani and Lafferty (2003): seeds are fixed, and any other node is its neighbours' mean."""

    def _free(self) -> Array:
        strengths = self._adjacency.strengths()
        strengths[self._seeds.nodes] = 0
        return ratio(1, strengths)

    def _step(self) -> tuple[sparse.csr_array, float]:
        return (sparse.diags_array(self._free()) @ self._adjacency.matrix()).tocsr(), 1.0

    def _solved(self, tolerance: float) -> Array:
        pulls = self._adjacency.matrix()[self._seeds.nodes].T @ self._seeds.rows()
        scores = solve(self._adjacency, self._free(), pulls, tolerance)
        scores[self._seeds.nodes] = self._seeds.rows()
        return scores


class SoftHarmonic(Diffusion):
    """(C + L + γI) F = CY, so a seed can be overruled, and labels fade with distance."""

    def __init__(
        self, adjacency: Adjacency, seeds: Seeds, c_labelled: float, c_unlabelled: float, gamma: float
    ) -> None:
        super().__init__(adjacency, seeds)
        trust = np.full(adjacency.n, c_unlabelled)
        trust[seeds.nodes] = self._trust = c_labelled
        diagonal = adjacency.strengths() + trust + gamma
        self._inverse = ratio(1, diagonal)

    def _step(self) -> tuple[sparse.csr_array, Array]:
        step = sparse.diags_array(self._inverse) @ self._adjacency.matrix()
        return step.tocsr(), self._trust * self._inverse[self._seeds.nodes, None]

    def _solved(self, tolerance: float) -> Array:
        sources = self._trust * self._seeds.one_hot(self._adjacency.n)
        return solve(self._adjacency, self._inverse, sources, tolerance)
