"""Label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf 2003): F ← αSF + (1 − α)Y."""

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.diffusion import Diffusion
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.solver import solve


class Spreading(Diffusion):
    """One problem: its iterates, to watch, and its limit (1 − α)(I − αS)⁻¹Y."""

    def __init__(self, graph: Graph, seeds: Seeds, alpha: float, weighted: bool) -> None:
        self._alpha = real_number("alpha", alpha, 0.001, 0.999)
        super().__init__(graph.strength_adjacency(weighted, "Label spreading").rescaled()[0], seeds)
        strengths = self._adjacency.strengths()
        self._roots = np.sqrt(np.where(strengths > 0, strengths, 1))

    def _step(self) -> tuple[sparse.csr_array, float]:
        scale = sparse.diags_array(1 / self._roots)
        return (self._alpha * scale @ self._adjacency.matrix() @ scale).tocsr(), 1 - self._alpha

    def _solved(self, tolerance: float) -> Array:
        """Return the limit, using that I − αS is α D^(−½) (D/α − W) D^(−½)."""
        sources = self._seeds.one_hot(self._adjacency.n)
        sources *= (1 / self._alpha - 1) * self._roots[:, None]
        scores = solve(self._adjacency, self._alpha / self._roots**2, sources, tolerance)
        scores *= self._roots[:, None]
        return scores
