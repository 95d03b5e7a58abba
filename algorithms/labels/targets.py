"""The labels of a semi-supervised scikit-learn estimator, where −1 stands for none."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, whole_number

if TYPE_CHECKING:
    from sklearn.utils import Tags

RandomState = int | np.random.RandomState | None
_SHARPNESS = 4  # a lead of 1, which a label has, then gives 98%


def _has_label(given: Array) -> Array:
    return given != -1 if given.dtype.kind in "biuf" else ~np.isin(given.astype(str), ["-1", "-1.0"])


def seed_of(random_state: RandomState) -> int:
    """Return a seed for whatever scikit-learn takes as a ``random_state``."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    return whole_number("random_state", random_state)


def dense(points: Any) -> Array:
    """Return the points as a dense array. The methods measure distances, for which they need every cell."""
    if not sparse.issparse(points):
        return points
    limits.check("features (rows × columns)", points.shape[0] * points.shape[1], limits.FEATURE_CELLS)
    return points.toarray()


class SemiSupervisedClassifier(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self) -> "Tags":
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return probabilities, a column a class, from the softmax of the scores. They aren't calibrated."""
        scores = self.decision_function(X)
        if scores.ndim == 1:
            scores = np.c_[-scores, scores] / 2
        return special.softmax(_SHARPNESS * scores, axis=1)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the accuracy on the points that have a label. Those with −1 are left out."""
        given = np.ravel(y)
        if not (labelled := _has_label(given) | np.isin(given, self.classes_)).any():
            raise InputError("No point has a label to score: y is −1 for all.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labelled]
        return float(accuracy_score(given[labelled], self.predict(X)[labelled], sample_weight=weights))


def labelled_points(given: Array) -> tuple[Array, Array]:
    """Return a flag for each point that has a label, and the classes, of which there must be two."""
    labelled = _has_label(given)
    if given.dtype.kind in "if" and set(np.unique(given)) == {-1, 1}:
        warnings.warn(
            "y holds only −1 and 1, so −1 is taken for a class, and not for no label.", stacklevel=3
        )
        labelled = np.ones(len(given), bool)
    if not labelled.any():
        raise InputError("No point has a label.")
    check_classification_targets(given[labelled])
    classes = np.unique(given[labelled])
    if len(classes) < 2:
        raise InputError("The labels hold one class, and two are needed. −1 stands for no label.")
    return labelled, classes
