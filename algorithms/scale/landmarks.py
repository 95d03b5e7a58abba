"""Smooth functions from an anchor graph (Liu, He and Chang 2010), for coordinates that depend on each other.

Each point is a mix Z of its nearest landmarks. The graph Z Λ⁻¹ Zᵀ is never built: its eigenvectors are
Z times those of a matrix with a row a landmark.
"""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.runtime.threads import one_thread

_NEAREST = 3
_ROWS_A_BLOCK = 512  # so that their distances stay in the cache
_POINTS_A_LANDMARK = 40  # in the sample that places them


@kernel
def mix_nearest(products: Array, squares: Array, chosen: Array, shares: Array) -> None:
    """Fill in each row's nearest landmarks in ``chosen``, and their weights in ``shares``.

    The weights fall to 0 at the next landmark, so the mix never jumps.
    """
    kept = chosen.shape[1]
    best = np.empty(kept + 1)
    which = np.zeros(kept + 1, np.int64)
    for row in range(len(products)):
        best[:] = np.inf
        for landmark in range(len(squares)):
            far = squares[landmark] - 2 * products[row, landmark]  # the row's own square is left out
            if far < best[kept]:
                place = kept
                while place and far < best[place - 1]:
                    best[place], which[place] = best[place - 1], which[place - 1]
                    place -= 1
                best[place], which[place] = far, landmark
        total = 0.0
        for place in range(kept):
            chosen[row, place], shares[row, place] = which[place], (best[kept] - best[place]) ** 2 + 1e-300
            total += shares[row, place]
        for place in range(kept):
            shares[row, place] /= total


def _mixes(points: Array, landmarks: Array) -> sparse.csr_array:
    middle = landmarks.mean(axis=0)
    kept = min(_NEAREST, len(landmarks) - 1)
    centred = landmarks - middle
    chosen = np.empty((len(points), kept), np.int32)
    shares = np.empty((len(points), kept))
    squares = (centred**2).sum(axis=1)
    for start, end in spans(len(points), _ROWS_A_BLOCK):
        mix_nearest((points[start:end] - middle) @ centred.T, squares, chosen[start:end], shares[start:end])
    starts = kept * np.arange(len(points) + 1)
    return sparse.csr_array((shares.ravel(), chosen.ravel(), starts), (len(points), len(landmarks)))


@dataclass(frozen=True)
class Landmarks:
    landmarks: Array
    eigenvalues: Array
    functions: Array  # a row each, at the landmarks

    @classmethod
    def of(cls, points: Array, count: int, landmarks: int, seed: int) -> Self:
        size = max(min(landmarks, len(points) // 3), 2)
        drawn = np.random.default_rng(seed).choice(
            len(points), min(_POINTS_A_LANDMARK * size, len(points)), False
        )
        # It warns of repeated points.
        with one_thread(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            places = (
                KMeans(size, init="random", max_iter=8, n_init=1, random_state=seed % 2**32)
                .fit(points[drawn].astype(float))
                .cluster_centers_
            )
        progress.report()
        shared = sum(
            map_chunks(
                lambda span: (mix := _mixes(points[slice(*span)], places)).T @ mix, spans(len(points), 20_000)
            )
        )
        overlaps = sparse.csr_array(shared).toarray() / len(points)
        masses = np.maximum(overlaps.sum(axis=1), 1e-12)
        values, functions = linalg.eigh(overlaps, np.diag(masses))
        kept = np.flatnonzero(values > 1e-6)[::-1][: count + 1]
        return cls(places, np.maximum(1 - values[kept], 0), (functions[:, kept] / np.sqrt(values[kept])).T)

    def tables(self, weights: Array) -> Array:
        """Return the functions' weighted sums, in the form that ``look_up`` takes."""
        return self.functions.T @ weights

    def look_up(self, points: Array, tables: Array) -> Array:
        return _mixes(points, self.landmarks) @ tables
