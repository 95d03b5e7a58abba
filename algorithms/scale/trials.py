"""The two kinds of smooth function against each other, over several draws of the labels."""

from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.streams.sources import first_labels_per_class

_DRAWS = 10
_TESTED = 3000


def accuracies_by_draw(points: Array, classes: Array, per_class: int, bases: dict[str, Any]) -> pd.DataFrame:
    """Return accuracies, with a row a draw, and a column for each basis and for "guessing".

    The labels' draw matters most.
    """
    from nodelens.algorithms.scale.classifier import EigenfunctionClassifier  # slow to import

    random = np.random.default_rng(0)
    known = np.flatnonzero(classes >= 0)
    rows = []
    for _ in range(_DRAWS):
        drawn = random.choice(known, min(len(known), _TESTED + 10 * per_class), replace=False)
        is_given = first_labels_per_class(classes[drawn], per_class) >= 0
        given = drawn[is_given]
        tested = drawn[~is_given]
        if not len(tested) or len(set(classes[given])) < 2:
            continue
        row = {"guessing": np.bincount(classes[tested]).max() / len(tested)}
        for name, basis in bases.items():
            fitted = EigenfunctionClassifier().fit_basis(basis, points[given], classes[given])
            row[name] = (fitted.predict(points[tested]) == classes[tested]).mean()
        rows.append(row)
    return pd.DataFrame(rows, columns=["guessing", *bases])
