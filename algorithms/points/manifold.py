"""Manifold regularisation (Belkin, Niyogi and Sindhwani 2006): kernel machines that follow the data.

Both minimise the labels' mean loss + ambient · ‖f‖² + intrinsic · fᵀLf / n², for f = Σ α k(·, centre) + b.
In the kernel's own coordinates that is a linear machine, whose penalty becomes ‖weights‖² once whitened.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.labels.targets import (
    RandomState,
    SemiSupervisedClassifier,
    dense,
    labelled_points,
    seed_of,
)
from nodelens.algorithms.points.similarity import Points
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.spectrum.laplacian import laplacian_of

_ROWS_A_BLOCK = 5_000
_USUAL_WEIGHT = 10
_EXACT_LABELS = 3_000  # with more, liblinear stands in for libsvm, whose kernel is labels × labels


class _ManifoldClassifier(SemiSupervisedClassifier):
    def __init__(
        self,
        intrinsic: float | None = None,
        ambient: float | None = None,
        gamma: float | None = None,
        n_neighbors: int = 7,
        max_centres: int = 500,
        random_state: RandomState = 0,
    ) -> None:
        self.intrinsic = intrinsic
        self.ambient = ambient
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.max_centres = max_centres
        self.random_state = random_state

    def _fit_linear(self, features: Array, signs: Array) -> tuple[Array, Array]:
        """Return the weights and offsets that minimise the mean loss + ‖weights‖², for each column of ±1."""
        raise NotImplementedError

    def _through_kernel(self, points: Array, weights: Array) -> Array:
        blocks = spans(len(points), _ROWS_A_BLOCK)
        return np.vstack([rbf_kernel(points[a:b], self.centres_, self.gamma_) @ weights for a, b in blocks])

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the classifier to the points ``X``. ``y`` is −1 where a point has no label."""
        points, given = validate_data(self, X, y, dtype=np.float64, accept_sparse="csr")
        points = dense(points)
        labelled, self.classes_ = labelled_points(given)
        n = len(points)
        intrinsic = None if self.intrinsic is None else real_number("intrinsic", self.intrinsic)
        if self.ambient is None:
            ambient = max(0.1 / n**2, 1e-9)
        else:
            ambient = real_number("ambient", self.ambient, 1e-12)
        most = whole_number("max_centres", self.max_centres, 2)
        limits.check("points × centres", n * min(n, most), limits.FEATURE_CELLS)
        spread = points.var(axis=0).sum() or 1.0
        self.gamma_ = 4 / spread if self.gamma is None else real_number("gamma", self.gamma, 1e-300)

        order = np.random.default_rng(seed_of(self.random_state)).permutation(n)
        kept_first = np.cumsum(labelled[order]) * labelled[order]
        self.centres_ = points[
            order[np.argsort((kept_first == 0) | (kept_first > most // 2), kind="stable")][:most]
        ]
        sizes, axes = linalg.eigh(rbf_kernel(self.centres_, gamma=self.gamma_))
        to_features = axes[:, sizes > 1e-10] / np.sqrt(sizes[sizes > 1e-10])
        features = self._through_kernel(points, to_features)
        penalty = ambient * np.eye(features.shape[1])
        if intrinsic != 0:
            k = min(whole_number("n_neighbors", self.n_neighbors, 1), n - 1)
            graph = Points(points).graph("knn", k)
            weight = _USUAL_WEIGHT / graph.m if intrinsic is None else intrinsic / n**2
            penalty += weight * (features.T @ (laplacian_of(graph.adjacency(), False) @ features))
        progress.report()
        sizes, axes = linalg.eigh(penalty)
        whiten = axes / np.sqrt(np.maximum(sizes, ambient))
        signs = np.where(given[labelled][:, None] == self.classes_, 1.0, -1.0)
        if len(self.classes_) == 2:
            signs = signs[:, 1:]
        weights, self.intercept_ = self._fit_linear(features[labelled] @ whiten, signs)
        self.dual_coef_ = to_features @ (whiten @ weights)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the points' scores.

        With two classes, a score is positive for the second. With more, there is a column a class, each
        against the rest.
        """
        check_is_fitted(self)
        values = self._through_kernel(
            dense(validate_data(self, X, dtype=np.float64, reset=False, accept_sparse="csr")), self.dual_coef_
        )
        values += self.intercept_
        return values[:, 0] if len(self.classes_) == 2 else values

    def predict(self, X: ArrayLike) -> Array:
        values = self.decision_function(X)
        codes = (values > 0).astype(int) if values.ndim == 1 else values.argmax(axis=1)
        return self.classes_[codes]


class LaplacianRLS(_ManifoldClassifier):
    """Regularised least squares that also uses the unlabelled points, and predicts on unseen ones.

    ``intrinsic`` weighs smoothness on the graph of ``n_neighbors``, and 0 gives the plain supervised machine.
    By default the term is ten times the mean of (f_i − f_j)² over the edges.
    ``ambient`` weighs smoothness in space, by default with 0.1 / n². The kernel is exp(−``gamma`` ·
    distance²), by default with 4 over the total variance. Of more than ``max_centres`` points, a sample
    carries the kernels.

    Parameters
    ----------
    intrinsic : float, optional
        The weight of smoothness on the graph. With 0, unlabelled points have no say.
    ambient : float, optional
        The weight of smoothness in space.
    gamma : float, optional
        How fast the kernel falls with distance.
    n_neighbors : int, default 7
        Each point's neighbours in the graph.
    max_centres : int, default 500
        The most points that carry a kernel.
    random_state : int, RandomState or None, default 0
        The same number gives the same result.

    References
    ----------
    Belkin, Niyogi and Sindhwani (2006). Manifold regularization: a geometric framework for learning from
    labeled and unlabeled examples.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> rows = [[0], [1], [2], [8], [9], [10]]
    >>> alg.LaplacianRLS(n_neighbors=2).fit(rows, [0, -1, -1, -1, -1, 1]).predict([[3], [7]]).tolist()
    [0, 1]
    """

    def _fit_linear(self, features: Array, signs: Array) -> tuple[Array, Array]:
        centred = features - features.mean(axis=0)
        normal = centred.T @ centred + len(signs) * np.eye(features.shape[1])
        weights = np.linalg.solve(normal, centred.T @ signs)
        return weights, signs.mean(axis=0) - features.mean(axis=0) @ weights


class LaplacianSVM(_ManifoldClassifier):
    """A support vector machine that also uses the unlabelled points: ``LaplacianRLS`` with the hinge loss.

    Parameters
    ----------
    intrinsic : float, optional
        The weight of smoothness on the graph. With 0, unlabelled points have no say.
    ambient : float, optional
        The weight of smoothness in space.
    gamma : float, optional
        How fast the kernel falls with distance.
    n_neighbors : int, default 7
        Each point's neighbours in the graph.
    max_centres : int, default 500
        The most points that carry a kernel.
    random_state : int, RandomState or None, default 0
        The same number gives the same result.

    References
    ----------
    Belkin, Niyogi and Sindhwani (2006). Manifold regularization: a geometric framework for learning from
    labeled and unlabeled examples.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> rows = [[0], [1], [2], [8], [9], [10]]
    >>> alg.LaplacianSVM(n_neighbors=2).fit(rows, [0, -1, -1, -1, -1, 1]).predict([[3], [7]]).tolist()
    [0, 1]
    """

    def _fit_linear(self, features: Array, signs: Array) -> tuple[Array, Array]:
        cost = 1 / (2 * len(signs))
        middle = features.mean(axis=0)
        if len(signs) <= _EXACT_LABELS:
            machine = SVC(kernel="linear", C=cost, tol=1e-6, max_iter=1_000_000)
        else:
            machine = LinearSVC(loss="hinge", C=cost, intercept_scaling=100, max_iter=20_000, random_state=0)
        fits = [
            (machine.fit(features - middle, one).coef_[0].copy(), machine.intercept_[0]) for one in signs.T
        ]
        weights, offsets = (np.array(one) for one in zip(*fits, strict=True))
        return weights.T, offsets - weights @ middle
