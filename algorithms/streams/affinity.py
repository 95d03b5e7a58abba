"""Gaussian weights that end at a distance ε, and a width that suits the points."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from nodelens.algorithms.core.arrays import Array

_NEIGHBOURS = 5
_SHARPNESS = 3.0  # a fifth neighbour's weight is e^−3 of a first's
_CONTRAST = 9.0  # and a first's is at least e^−9
_REACH = 8.0  # ε lies where the weight is e^−8 of a first's


class Affinity(NamedTuple):
    sigma: float
    epsilon: float

    @classmethod
    def suiting(cls, points: Array, sigma: float | None = None, epsilon: float | None = None) -> "Affinity":
        """Return an affinity that suits the points.

        A ``sigma`` or ``epsilon`` that isn't given comes from how much further a fifth neighbour usually is
        than a first. In many dimensions all distances are alike, so the distances themselves would give equal
        weights.
        """
        distinct = np.unique(points, axis=0)
        first = 0.0
        fifth = 0.0
        if len(distinct) > 1 and None in (sigma, epsilon):
            squares = np.sort(cdist(distinct, distinct, "sqeuclidean"), axis=1)
            first, fifth = np.median(squares[:, [1, min(_NEIGHBOURS, len(distinct) - 1)]], axis=0)
        spread = 2 * sigma**2 if sigma else max((fifth - first) / _SHARPNESS, first / _CONTRAST, 1e-300)
        return cls(float(np.sqrt(spread / 2)), epsilon or float(np.sqrt(first + _REACH * spread)))

    def of_squares(self, squares: Array) -> Array:
        near = squares <= self.epsilon**2
        return np.exp(np.where(near, squares, 0) / (-2 * self.sigma**2)) * near

    def among(self, points: Array) -> Array:
        weights = self.of_squares(cdist(points, points, "sqeuclidean"))
        np.fill_diagonal(weights, 0)
        return weights
