"""Intervals around predicted numbers, from the errors on hidden ones (conformal prediction; Vovk 2015)."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms.core.arrays import Array

LEVEL = 0.9
FEWEST = 40  # each half of them then has a lowest and a highest twentieth


def _margins(errors: Array) -> Array:
    """Return the margins of error below and above a prediction.

    They differ, since amounts such as incomes err mostly upward.
    """
    ordered = np.sort(errors)
    beyond = int((len(errors) + 1) * (1 - LEVEL) / 2 + 1e-9)
    return ordered[[beyond - 1, -beyond]]


class Intervals(NamedTuple):
    below: float  # what is added to a prediction for the low end
    above: float
    coverage: float  # the share of hidden numbers within intervals that were made without them
    tested: int
    level: float = LEVEL

    @classmethod
    def fit(cls, truth: Array, predicted: Array) -> "Intervals | None":
        """Return the intervals that fit these errors, or None if too few hidden numbers were reached."""
        errors = (truth - predicted)[np.isfinite(predicted)]
        if len(errors) < FEWEST:
            return None
        first, second = np.array_split(np.random.default_rng(0).permutation(errors), 2)
        inside = 0
        for shown, hidden in ((first, second), (second, first)):
            low, high = _margins(shown)
            inside += int(((low <= hidden) & (hidden <= high)).sum())
        below, above = _margins(errors)
        return cls(min(float(below), 0), max(float(above), 0), inside / len(errors), len(errors))

    def around(self, predicted: Array) -> Array:
        """Return the intervals around the predictions: a row of low ends, and one of high ends."""
        return predicted + np.array([[self.below], [self.above]])
