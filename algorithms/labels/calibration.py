"""Confidences as chances of being right."""

import numpy as np
from scipy.special import logit

from nodelens.algorithms.arrays import Array

FEWEST_TO_CALIBRATE = 30


def chance_of_being_right(confidence: Array, tested: Array, right: Array) -> Array:
    """Platt's scaling. One miss at each end and one hit keep it from certainty."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    def odds(shares: Array) -> Array:
        return logit(np.clip(shares, 0.01, 0.99))[:, None]

    ends = [tested.min(), tested.max()] * 2
    model = LogisticRegression(C=10).fit(
        odds(np.r_[tested, ends]), np.r_[right, [0, 0, 1, 1]], np.r_[np.ones(len(right)), [0.5] * 4]
    )
    return model.predict_proba(odds(confidence))[:, 1]
