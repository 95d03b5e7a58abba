"""Boosted trees, for every prediction that learns."""

from typing import Any, Self

import numpy as np
from scipy import special

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.runtime.threads import one_thread

_SAMPLED_ROWS = 30_000
_ROWS_IN_A_CHUNK = 20_000


@kernel
def _in_bins(table: Array, cuts: Array) -> Array:
    """Return each value's bin. A gap stays one. There are 2ᵏ − 1 cuts for each column."""
    bins = np.empty(table.shape)
    for row in range(len(table)):
        for column in range(table.shape[1]):
            value = table[row, column]
            found = 0
            step = (cuts.shape[1] + 1) >> 1
            while step:
                found += step * (cuts[column, found + step - 1] < value)
                step >>= 1
            bins[row, column] = np.nan if np.isnan(value) else found
    return bins


def _cuts(column: Array, count: int) -> Array:
    """Return ``count`` cuts.

    Half go by the rows and half by the distinct values, so that a tail keeps detail.
    """
    known = np.sort(column[~np.isnan(column)])
    distinct = np.unique(known)
    if len(distinct) > count:
        shares = np.arange(1, count // 2 + 1) / (count // 2 + 1)
        distinct = np.union1d(*(one[(shares * len(one)).astype(int)] for one in (known, distinct)))
    return np.r_[distinct, np.full(count - len(distinct), np.inf)]


class Trees:
    """scikit-learn's histogram boosting, on values that are in bins already.

    With weights, its own binning would take longer than the trees. ``settings`` are its own.
    """

    def __init__(self, seed: int, bins: int = 128, **settings: Any) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier  # slow to import

        self._bins = bins
        self._trees = HistGradientBoostingClassifier(
            l2_regularization=10, early_stopping=False, max_bins=bins, random_state=seed % 2**32, **settings
        )

    def fit(self, table: Array, truth: Array, weights: Array | None = None) -> Self:
        some = table[:: 1 + len(table) // _SAMPLED_ROWS]
        self._cuts = np.array([_cuts(column, self._bins - 1) for column in some.T])
        bins = _in_bins(table, self._cuts)
        bins[:, np.isnan(bins).all(axis=0)] = 0
        with one_thread():
            self._trees.fit(bins, truth, weights)
        return self

    def log_odds_here(self, table: Array) -> Array:
        """Do as ``log_odds`` does, on the calling thread alone."""
        with one_thread():
            return self._trees.decision_function(_in_bins(table, self._cuts))

    def log_odds(self, table: Array) -> Array:
        chunks = [table[start:end] for start, end in spans(len(table), _ROWS_IN_A_CHUNK)]
        with progress.aside():
            return np.concatenate([np.empty(0), *map_chunks(self.log_odds_here, chunks)])

    def chances(self, table: Array) -> Array:
        return special.expit(self.log_odds(table))
