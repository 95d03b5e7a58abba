"""Logistic regression on rows that come in blocks, since there may be one for every pair of nodes.

scikit-learn's needs all the rows at once, gives no standard errors, and doesn't tell of separation.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.algorithms.ties import failures

_MOST_STEPS = 60
_SETTLED = 1e-6  # the most that any pair's log-odds may still move
_LONGEST_STEP = 5.0
_DEPENDENT = 1e-11  # an eigenvalue of the terms' correlations that counts as 0


class Rows(NamedTuple):
    values: Array  # a column a term
    pairs: Array  # how many pairs each row stands for
    ties: Array  # and how many of those are tied


Blocks = Sequence[Callable[[], Rows]]


class Regression(NamedTuple):
    estimates: Array
    information: Array
    log_likelihood: float


def inverse(matrix: Array) -> Array:
    """Return a covariance's inverse.

    It is scaled first, as one column may be in millions and one in tenths.
    """
    scales = np.outer(*[np.sqrt(np.diag(matrix))] * 2)
    return np.linalg.inv(matrix / scales) / scales


def redundant_terms(products: Array) -> Array:
    """Return the places of columns that are 0 or follow from each other, given their inner products."""
    sizes = np.sqrt(np.diag(products).clip(0))
    if not sizes.all():
        return np.flatnonzero(sizes == 0)[:1]
    values, vectors = np.linalg.eigh(products / np.outer(sizes, sizes))
    return np.flatnonzero((values[0] < _DEPENDENT) & (abs(vectors[:, 0]) > 1e-4))


def _sums(blocks: Blocks, estimates: Array, step: Array) -> tuple[float, Array, Array, float]:
    """Return the log-likelihood, its slope, the information, and how far ``step`` moves any log-odds."""

    def of_block(block: Callable[[], Rows]) -> tuple[float, Array, Array, float]:
        values, pairs, ties = block()
        odds = values @ estimates
        chances = special.expit(odds)
        against = special.expit(-odds)
        likelihood = ties @ odds - pairs @ np.logaddexp(0, odds)
        slope = (ties * against - (pairs - ties) * chances) @ values
        return (
            likelihood,
            slope,
            (values.T * (pairs * chances * against)) @ values,
            abs(values @ step).max(initial=0),
        )

    likelihoods, slopes, informations, moves = zip(*map_chunks(of_block, blocks), strict=True)
    return sum(likelihoods), np.sum(slopes, axis=0), np.sum(informations, axis=0), max(moves)


def regress(blocks: Blocks, labels: Sequence[str], start: Array, penalty: float = 0) -> Regression:
    """Return the most likely coefficients, by Newton's method.

    Raises NoEstimates if there are none. A ``penalty`` pulls them towards ``start``, so that there always
    are.
    """
    estimates = start
    step = np.zeros(len(start))
    likelihood, slope, information, _ = _sums(blocks, estimates, step)
    if len(places := redundant_terms(information)):
        raise failures.redundant([labels[place] for place in places])
    at_the_start = information
    prior = penalty * information
    for _ in range(_MOST_STEPS):
        if len(redundant_terms(information + prior)):
            break
        step = inverse(information + prior) @ (slope - prior @ (estimates - start))
        while True:
            trial = estimates + step
            reached, slope, information, moved = _sums(blocks, trial, step)
            reached -= (trial - start) @ prior @ (trial - start) / 2
            if reached >= likelihood - 1e-9 * abs(likelihood) or moved < _SETTLED:
                break
            step = step * min(0.5, _LONGEST_STEP / moved)
        estimates = trial
        likelihood = reached
        if moved < _SETTLED:
            return Regression(estimates, information + prior, likelihood)
    # Along a direction that separates the ties, the steps never shrink.
    moving = abs(step) * np.sqrt(np.diag(at_the_start))
    named = [label for label, size in zip(labels, moving, strict=True) if size > 1e-3 * moving.max()]
    raise failures.separated([label for label in named if label != "Baseline"] or named)
