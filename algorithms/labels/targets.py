"""The labels of a semi-supervised scikit-learn estimator, where −1 stands for none."""

import numpy as np
from sklearn.utils.multiclass import check_classification_targets

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError


def labelled_points(given: Array) -> tuple[Array, Array]:
    """A flag for each point that has a label, and the classes, of which there must be two."""
    labelled = given != -1 if given.dtype.kind in "biuf" else ~np.isin(given.astype(str), ["-1", "-1.0"])
    if not labelled.any():
        raise InputError("No point has a label: y is −1 for all.")
    check_classification_targets(given[labelled])
    classes = np.unique(given[labelled])
    if len(classes) < 2:
        raise InputError("The labels hold one class, and two are needed. −1 stands for no label.")
    return labelled, classes
