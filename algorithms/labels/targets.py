"""The labels of a semi-supervised scikit-learn estimator, where −1 stands for none."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError


def _has_label(given: Array) -> Array:
    return given != -1 if given.dtype.kind in "biuf" else ~np.isin(given.astype(str), ["-1", "-1.0"])


class SemiSupervisedClassifier(ClassifierMixin, BaseEstimator):
    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the points that have a label. Those with −1 are left out."""
        given = np.ravel(y)
        if not (labelled := _has_label(given)).any():
            raise InputError("No point has a label to score: y is −1 for all.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labelled]
        return float(accuracy_score(given[labelled], self.predict(X)[labelled], sample_weight=weights))


def labelled_points(given: Array) -> tuple[Array, Array]:
    """A flag for each point that has a label, and the classes, of which there must be two."""
    labelled = _has_label(given)
    if not labelled.any():
        raise InputError("No point has a label.")
    check_classification_targets(given[labelled])
    classes = np.unique(given[labelled])
    if len(classes) < 2:
        raise InputError("The labels hold one class, and two are needed. −1 stands for no label.")
    return labelled, classes
