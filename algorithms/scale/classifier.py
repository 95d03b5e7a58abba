"""Semi-supervised classes in time that grows with the rows, and no faster."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, real_number, whole_number
from nodelens.algorithms.labels.targets import (
    RandomState,
    SemiSupervisedClassifier,
    dense,
    labelled_points,
    seed_of,
)
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.scale.eigenfunctions import Eigenfunctions
from nodelens.algorithms.scale.landmarks import Landmarks

Basis = Eigenfunctions | Landmarks
METHODS = ("eigenfunctions", "landmarks")
_ROWS_A_CHUNK = 20_000
_LEAST_PENALTY = 1e-7  # a function that marks a separate piece has the eigenvalue 0


class EigenfunctionClassifier(SemiSupervisedClassifier):
    """Fits the labels with the smoothest functions of the data: (Λ + UᵀCU) α = UᵀCy. y = −1 is no label.

    With ``method="eigenfunctions"``, each function depends on one principal coordinate, and comes from its
    histogram of so many ``bins``, with a Gaussian affinity whose ``width`` is a share of the data's spread.
    That fails where coordinates depend on each other, as on concentric circles. ``method="landmarks"`` then
    takes the functions from a graph of ``n_landmarks``. U holds ``n_components`` functions, by default 100
    or four a class, and a constant. C holds ``label_weight``.

    Parameters
    ----------
    n_components : int, optional
        The number of functions.
    method : str, default "eigenfunctions"
        "eigenfunctions" or "landmarks".
    bins : int, default 80
        Of each coordinate's histogram.
    width : float, default 0.1
        Of the affinity, as a share of the data's spread.
    n_landmarks : int, default 500
        How many points stand for the rest.
    label_weight : float, default 0.001
        How firmly a label holds.
    random_state : int, RandomState or None, default 0
        The same number gives the same result.

    References
    ----------
    Fergus, Weiss and Torralba (2009). Semi-supervised learning in gigantic image collections.

    Examples
    --------
    >>> points = np.r_[np.linspace(0, 1, 50), np.linspace(2, 3, 50)][:, None]
    >>> EigenfunctionClassifier().fit(points, [7] + [-1] * 98 + [8]).predict([[0.9], [2.1]]).tolist()
    [7, 8]
    """

    def __init__(
        self,
        n_components: int | None = None,
        method: str = "eigenfunctions",
        bins: int = 80,
        width: float = 0.1,
        n_landmarks: int = 500,
        label_weight: float = 0.001,
        random_state: RandomState = 0,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.bins = bins
        self.width = width
        self.n_landmarks = n_landmarks
        self.label_weight = label_weight
        self.random_state = random_state

    def basis_for(self, points: Array, classes: int) -> Basis:
        """Return the smooth functions of the points.

        This is the first half of fitting, which needs no labels.
        """
        if float(max(points.max(), -points.min())) > 1e100:
            raise InputError("Some values are too large to square. Scale the columns.")
        wanted = max(100, 4 * classes) if self.n_components is None else self.n_components
        count = whole_number("n_components", wanted, 1, 4 * limits.CLASSES)
        if one_of("method", self.method, METHODS) == "landmarks":
            landmarks = whole_number("n_landmarks", self.n_landmarks, 2, limits.LANDMARKS)
            return Landmarks.of(points, count, landmarks, seed_of(self.random_state))
        bins = whole_number("bins", self.bins, 2, limits.BINS)
        return Eigenfunctions.of(points, count, bins, real_number("width", self.width))

    def fit_basis(self, basis: Basis, points: Array, labels: Array) -> Self:
        """Fit the labels with the functions of ``basis``.

        This is the second half of fitting, on the labelled points alone.
        """
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self.basis_, self.n_features_in_ = basis, points.shape[1]
        each = basis.tables(np.eye(len(basis.eigenvalues)))
        weight = real_number("label_weight", self.label_weight, 1e-12)

        def sums(span: tuple[int, int]) -> Array:
            values = np.c_[basis.look_up(points[slice(*span)], each), np.ones(span[1] - span[0])]
            return values.T @ np.c_[values, codes[slice(*span), None] == np.arange(len(self.classes_))]

        both = weight * np.asarray(sum(map_chunks(sums, spans(len(points), _ROWS_A_CHUNK // 4))))
        penalty = np.diag(np.r_[basis.eigenvalues + _LEAST_PENALTY, 0])
        weights = np.linalg.solve(penalty + both[:, : len(both)], both[:, len(both) :])
        self.tables_, self.intercept_ = basis.tables(weights[:-1]), weights[-1]
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, given = validate_data(self, X, y, dtype=[np.float64, np.float32], accept_sparse="csr")
        points = dense(points)
        labelled, classes = labelled_points(given)
        limits.check("classes", len(classes), limits.CLASSES)
        with progress.stage(0, 0.8):
            basis = self.basis_for(points, len(classes))
        with progress.stage(0.8, 1):
            return self.fit_basis(basis, points[labelled], given[labelled])

    def scores(self, points: Array) -> Array:
        """Return the points' scores, a column a class, computed on the caller's thread.

        The points must be finite.
        """
        return self.basis_.look_up(points, self.tables_) + self.intercept_

    def _in_chunks(self, X: ArrayLike) -> Iterator[Array]:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=[np.float64, np.float32], reset=False, accept_sparse="csr")
        return map_chunks(
            lambda span: self.scores(dense(points[slice(*span)])), spans(points.shape[0], _ROWS_A_CHUNK)
        )

    def decision_function(self, X: ArrayLike) -> Array:
        """Return the points' scores.

        With two classes, a score is positive for the second. With more, there is a column a class.
        """
        scores = np.vstack(list(self._in_chunks(X)))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        codes = np.concatenate([scores.argmax(axis=1) for scores in self._in_chunks(X)])
        return self.classes_[codes]
