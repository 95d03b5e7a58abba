"""Scores from the nodes' features, alone or mixed with structure."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, vector_kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.links import top_pairs
from nodelens.algorithms.links.known import Known, Ranked, Reason
from nodelens.algorithms.links.neighbours import Paths
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

_SCORES_A_BLOCK = 8_000_000


@vector_kernel
def row_products(rows: Array, sources: Array, targets: Array) -> Array:
    products = np.zeros(len(sources), np.float32)
    for pair in range(len(sources)):
        first = rows[sources[pair]]
        second = rows[targets[pair]]
        total = np.float32(0)
        for column in range(len(first)):
            total += first[column] * second[column]
        products[pair] = total
    return products


class Likeness:
    """``mix`` times the cosine. The rest is ``structure``, squeezed below 1 so that the two compare."""

    def __init__(self, known: Known, structure: Paths | None = None, mix: float = 1.0) -> None:
        if known.features is None:
            raise InputError(
                "This score needs features: node columns with numbers, or categories that repeat."
            )
        self._known = known
        self._features = known.features
        self._structure = structure
        self._mix = mix

    def _mixed(self, cosines: Array, paths: Array) -> Array:
        return self._mix * cosines + (1 - self._mix) * paths / (1 + paths)

    def pairs(self, sources: Array, targets: Array) -> Array:
        cosines = row_products(self._features.values, sources.astype(np.int64), targets.astype(np.int64))
        cosines = cosines.astype(np.float64).round(6)  # or rounding would break ties
        if self._structure:
            return self._mixed(cosines, self._structure.pairs(sources, targets))
        return cosines

    def best(self, top: int, floor: float) -> Ranked:
        """Return the ``top`` absent pairs that score above ``floor``.

        Every pair is compared, a block of rows at a time.
        """
        known = self._known
        rows = self._features.values
        limits.check("nodes to compare by their features", known.n, limits.COMPARED_POINTS)
        best = top_pairs.empty_heap(top, max(floor - 1e-5, 1e-6))
        side = np.empty(0, np.int8) if known.side is None else known.side
        for first, last in spans(known.n, _SCORES_A_BLOCK // max(known.n, 1)):
            progress.report((first / known.n) ** 2)
            block = rows[first:last] @ rows[:last].T
            if self._structure:
                block = self._mixed(block, self._structure.block(first, last))
            top_pairs.rank_block(*known.adjacency[:2], side, first, block, best)
        sources, targets, _ = top_pairs.kept_pairs(best, np.arange(known.n))
        scores = self.pairs(sources, targets)
        return sources[scores > floor], targets[scores > floor], scores[scores > floor]

    def reasons(self, source: int, target: int) -> list[Reason]:
        rows, columns = self._features
        parts = pd.Series(self._mix * rows[source].astype(np.float64) * rows[target]).groupby(columns).sum()
        found = []
        for name, adds in parts.items():
            if adds:
                likeness = "alike" if adds > 0 else "unlike"
                found.append(Reason(adds, f"{likeness} in {name}"))
        paths = self._structure.reasons(source, target) if self._structure and self._mix < 1 else []
        share = (1 - self._mix) / (1 + sum(path.adds for path in paths))
        found += [path._replace(adds=share * path.adds) for path in paths]
        return sorted(found, key=lambda reason: -reason.adds)
