"""Eigenfunctions beside the eigenvectors that tend to them."""

from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.scale.eigenfunctions import Eigenfunctions

COMPARED_SIZES = (30, 100, 300, 1000, 2000)


class Matches(NamedTuple):
    functions: Array  # a column each, at the points
    vectors: Array  # for each, the true eigenvector most like it
    correlations: Array


def compare_eigenfunctions(points: Array, count: int = 3, width: float = 0.25) -> dict[int, Matches]:
    """Set the eigenvectors of ever more points beside the eigenfunctions that they approach.

    For the first n points, they solve Lv = λDv on the full Gaussian graph. The eigenfunctions come from all
    the points, and stand for the limit.

    Parameters
    ----------
    points : Array
        A row for each point.
    count : int, default 3
        How many eigenvectors to compare.
    width : float, default 0.25
        The width of the Gaussian.

    Returns
    -------
    dict
        The matched pairs, by the number of points.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> points, _ = alg.point_cloud("bars", 300)
    >>> matches = alg.compare_eigenfunctions(points)
    """
    basis = Eigenfunctions.of(points, count, 80, width)
    found = {}
    for n in sorted({min(size, len(points)) for size in COMPARED_SIZES}):
        progress.report(n / COMPARED_SIZES[-1])
        weights = np.exp(cdist(points[:n], points[:n], "sqeuclidean") / (-2 * basis.width**2))
        root = np.sqrt(weights.sum(axis=1))
        vectors = (
            linalg.eigh(weights / root / root[:, None], subset_by_index=[max(n - 12, 0), n - 1])[1][:, :-1]
            / root[:, None]
        )
        functions = basis.look_up(points[:n], basis.tables(np.eye(count)))
        with np.errstate(all="ignore"):
            alike = np.nan_to_num(np.corrcoef(functions.T, vectors.T)[:count, count:])
        best = abs(alike).argmax(axis=1)
        signed = alike[range(count), best]
        found[n] = Matches(
            functions, vectors[:, best] * np.sign(signed) / vectors[:, best].std(axis=0), abs(signed)
        )
    return found
