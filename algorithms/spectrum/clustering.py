"""Spectral clustering: k-means on the lowest solutions of Lv = λDv."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime.threads import one_thread
from nodelens.algorithms.spectrum.eigenvalues import TOLERANCE, checked
from nodelens.algorithms.spectrum.embedding import main_components
from nodelens.algorithms.spectrum.solver import lowest_eigenpairs, null_space
from nodelens.algorithms.structure.components import number_by_size

_RIPPLE = 0.05  # of the eigenvalue after a jump
_FITTED_POINTS = 30_000  # more would hardly move the means


@dataclass(frozen=True)
class SpectralClusters:
    labels: pd.Series  # numbered from 0 by falling size; each small component is a cluster beyond the k
    k: int
    eigenvalues: pd.Series  # of the main components' L_sym, numbered from 1
    error: float = 0.0  # each eigenvalue is within this share of a true one


@dataclass(frozen=True)
class SpectralBasis:
    """The slow part of spectral clustering, which serves every k."""

    component: pd.Series
    main: int
    eigenvalues: pd.Series
    points: Array  # a row for each node of a main component
    error: float

    @property
    def least(self) -> int:
        return max(self.main, 2)

    @property
    def eigengap(self) -> int:
        """The k, from 2 up, after which the eigenvalues make their largest jump."""
        jumps = self.eigenvalues.diff().shift(-1).loc[self.least :].dropna().round(9)
        return int(jumps.idxmax()) if len(jumps) else self.least

    @property
    def gap_is_clear(self) -> bool:
        """Whether that jump is at least half as large again as any other, and no mere ripple."""
        jumps = self.eigenvalues.diff().loc[self.least + 1 :].nlargest(2)
        if len(jumps) < 2:
            return True
        return bool(jumps.iloc[0] > max(1.5 * jumps.iloc[1], _RIPPLE * self.eigenvalues[jumps.index[0]]))

    def clusters(self, k: int | None = None, seed: int = 0, unit_rows: bool = False) -> SpectralClusters:
        from sklearn.cluster import KMeans  # slow to import, and seldom needed
        from sklearn.exceptions import ConvergenceWarning

        k = self.eigengap if k is None else whole_number("k", k, self.main, len(self.eigenvalues))
        group = k + self.component.to_numpy()
        points = self.points[:, :k]
        if unit_rows:
            points = points / np.linalg.norm(points, axis=1, keepdims=True)
        # It warns where twins share a point.
        with one_thread(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            means = KMeans(k, n_init=10, random_state=whole_number("seed", seed, 0, 2**32 - 1))
            some = np.random.default_rng(seed).permutation(len(points))[:_FITTED_POINTS]
            group[self.component < self.main] = means.fit(points[np.sort(some)]).predict(points)
        labels = pd.Series(number_by_size(group), self.component.index, name="spectral_cluster")
        return SpectralClusters(labels, k, self.eigenvalues, self.error)


def spectral_basis(
    graph: Graph, count: int = 15, weighted: bool = True, tolerance: float = TOLERANCE
) -> SpectralBasis:
    """Return the Laplacian's lowest eigenvectors, from which clusters of any number can then be made.

    Parameters
    ----------
    graph : Graph
        The network.
    count : int, default 15
        How many eigenvectors to find.
    weighted : bool, default True
        Whether a heavier edge is a stronger tie.
    tolerance : float, default 1e-08
        The solver's precision.

    Returns
    -------
    SpectralBasis
        The eigenvalues and eigenvectors.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> basis = alg.spectral_basis(alg.example("karate"), 5)
    """
    count, tolerance = checked(count, tolerance)
    adjacency = graph.strength_adjacency(weighted, "The Laplacian")
    component, main = main_components(adjacency)
    part = adjacency.among(np.flatnonzero(component < main)).rescaled()[0]
    found = lowest_eigenpairs(part, True, count, tolerance)
    values = pd.Series(
        np.r_[np.zeros(main), found.values], 1 + np.arange(main + len(found.values)), name="eigenvalue"
    )
    points = np.hstack([null_space(part, True).toarray(), found.vectors]) / np.sqrt(part.strengths())[:, None]
    return SpectralBasis(graph.series(component, "component"), main, values, points, found.error)


def spectral_clustering(
    graph: Graph,
    k: int | None = None,
    weighted: bool = True,
    seed: int = 0,
    tolerance: float = TOLERANCE,
    unit_rows: bool = False,
) -> SpectralClusters:
    """Cluster the nodes by k-means on the k lowest solutions of Lv = λDv (Shi and Malik 2000).

    Without ``k``, the largest gap among the lowest 16 eigenvalues sets it. A component with under 5% of the
    nodes is a cluster of its own, beyond the k, unless it is the largest. ``unit_rows`` first scales each
    node's point to length 1 (Ng, Jordan and Weiss 2002), so that a few remote nodes weigh less.

    Parameters
    ----------
    graph : Graph
        The network.
    k : int, optional
        How many.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    seed : int, default 0
        The same seed gives the same result.
    tolerance : float, optional
        The error at which the solver stops, as a share of the eigenvalue.
    unit_rows : bool, default False
        Whether to scale each node's point to length 1.

    Returns
    -------
    SpectralClusters
        The clusters.

    References
    ----------
    Shi and Malik (2000). Normalized cuts and image segmentation.

    Examples
    --------
    >>> spectral_clustering(Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3])).labels.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    count = 15 if k is None else max(whole_number("k", k, 1) - 1, 1)
    return spectral_basis(graph, count, weighted, tolerance).clusters(k, seed, unit_rows)
