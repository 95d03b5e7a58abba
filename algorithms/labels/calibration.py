"""Confidences as chances of being right.

A method's raw confidence changes its scale with the method and the number of labels, so it differs between
the folds of a test and the final run. Its rank among the unlabelled nodes doesn't, and is calibrated instead.
The degree enters too, as gaps are often at nodes with fewer edges than the labelled ones have.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from scipy import special

from nodelens.algorithms.core.arrays import Array

FEWEST_TO_CALIBRATE = 30
# Before any test: even odds for the middle node, and better ones for a surer, whatever its degree.
# It steadies a small fit.
_PRIOR = np.array([0.0, 1.0, 0.0])
_PRIOR_SPREAD = np.array([3.0, 0.5, 0.5])
_LABELS_PER_BIN = 25
_MOST_BINS = 8


def standings_among(values: Array, others: Array) -> Array:
    """Return each value's rank among ``others``, as a normal score."""
    values, others = values.round(6), np.sort(others.round(6))  # or a solver's last digits would break ties
    places = np.searchsorted(others, values) + np.searchsorted(others, values, "right") + 1
    return special.ndtri(places / (2 * len(others) + 2))


def standings_of(confidence: Array, labelled: Array) -> Array:
    """Return each node's standing among the unlabelled nodes that are reached, or NaN out of reach."""
    others = np.delete(confidence, labelled)
    return np.where(confidence > 0, standings_among(confidence, others[others > 0]), np.nan)


class Calibration(NamedTuple):
    """A logistic curve (Platt's scaling) through the standings and outcomes of hidden labels."""

    curve: Array  # its offset, its slope by standing, and its slope by the logarithm of the degree
    usual_degree: float  # the mean of that logarithm among the hidden labels

    @classmethod
    def fit(cls, standings: Array, right: Array, degrees: Array | int = 0) -> "Calibration":
        reached = np.isfinite(standings)
        degrees = np.broadcast_to(degrees, len(standings))[reached]
        usual_degree = float(np.log1p(degrees).mean())
        signs = np.where(right[reached], 1, -1)

        def loss(curve: Array) -> float:
            log_odds = cls(curve, usual_degree).log_odds(standings[reached], degrees)
            misfit = np.logaddexp(0, -signs * log_odds).sum()
            return misfit + (((curve - _PRIOR) / _PRIOR_SPREAD) ** 2).sum() / 2

        return cls(scipy.optimize.minimize(loss, _PRIOR).x, usual_degree)

    def log_odds(self, standings: Array, degrees: Array | int) -> Array:
        offset, by_standing, by_degree = self.curve
        return offset + by_standing * standings + by_degree * (np.log1p(degrees) - self.usual_degree)

    def chances(self, standings: Array, degrees: Array | int = 0) -> Array:
        return special.expit(self.log_odds(standings, degrees))


def binned(chances: Array, right: Array) -> pd.DataFrame:
    """Return hidden labels in bins of equal size: their mean confidence, their accuracy and their number."""
    bins = np.array_split(np.argsort(chances), np.clip(len(chances) // _LABELS_PER_BIN, 2, _MOST_BINS))
    rows = [(chances[one].mean(), right[one].mean(), len(one)) for one in bins if len(one)]
    return pd.DataFrame(rows, columns=["confidence", "accuracy", "labels"])
