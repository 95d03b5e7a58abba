"""The online harmonic solution (Valko, Kveton, Huang and Ting 2010)."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, bad_parameter, quote, real_number, whole_number
from nodelens.algorithms.streams.affinity import Affinity
from nodelens.algorithms.streams.centres import UNLABELLED, Centres
from nodelens.algorithms.streams.tracking import Tracker, system_matrix

_GROWTH_TO_REFIT = 1.2


class OnlineHarmonic:
    """Labels each point of a stream as it arrives, from a few labels and the unlabelled points so far.

    It keeps every labelled point, and at most ``max_centres`` others with counts. When they overflow, their
    radius grows by the factor ``m``. On those it solves (C + L + ``gamma_g`` I) ℓ = C y, where C holds
    ``c_l`` for labelled points and ``c_u`` for the rest. Weights are exp(−distance² / 2 ``sigma``²) up to the
    distance ``epsilon``, and both follow the spacing of the centres unless they are given.

    A class's *strength* is its score over its mean score on all points. The strongest class is the answer,
    unless it is below ``unknown_below``. The small default ``c_l`` makes each label a source of equal flow:
    with 1, a label that has many neighbours would outshout the others.

    Parameters
    ----------
    max_centres : int, default 200
        The most unlabelled points that it keeps.
    m : float, default 1.2
        The factor by which their radius grows.
    gamma_g : float, default 0.001
        How much of a label each step loses.
    sigma : float, optional
        The width of the weights.
    epsilon : float, optional
        The distance beyond which a weight is 0.
    c_l : float, default 1e-05
        How firmly a labelled point holds its label.
    c_u : float, default 0.0
        How firmly the others hold 0.
    unknown_below : float, default 0.001
        The strength under which there is no answer.

    References
    ----------
    Valko, Kveton, Huang and Ting (2010). Online semi-supervised learning on quantized graphs.

    Examples
    --------
    >>> learner = OnlineHarmonic(sigma=1, epsilon=1.5)
    >>> [learner.observe([x], label) for x, label in [(0, "a"), (9, "b"), (1, None), (2, None), (5, None)]]
    ['a', 'b', 'a', 'a', None]
    """

    def __init__(
        self,
        max_centres: int = 200,
        m: float = 1.2,
        gamma_g: float = 0.001,
        sigma: float | None = None,
        epsilon: float | None = None,
        c_l: float = 1e-5,
        c_u: float = 0.0,
        unknown_below: float = 0.001,
    ) -> None:
        self.max_centres = whole_number("max_centres", max_centres, 1, limits.STREAM_CENTRES)
        self.m = real_number("m", m, 1)
        if self.m == 1:
            raise bad_parameter("m", "must be above 1, or the radius would never grow.")
        self.gamma_g = real_number("gamma_g", gamma_g, 1e-6)
        self.sigma = None if sigma is None else real_number("sigma", sigma, 1e-150, 1e150)
        self.epsilon = None if epsilon is None else real_number("epsilon", epsilon, 1e-150, 1e150)
        self.c_l = real_number("c_l", c_l, 1e-12)
        self.c_u = real_number("c_u", c_u)
        self.unknown_below = real_number("unknown_below", unknown_below)
        self.classes: list[Hashable] = []
        self.centres = Centres(0, self.max_centres, self.m)
        self.affinity = Affinity(self.sigma or 1.0, self.epsilon or 1.0)
        self.home = -1  # the row of the centre that holds the latest point
        self.scores = self.strengths = np.empty(0)  # the latest point's, for each class
        self._weights = np.empty((0, 0))
        self._leaks = np.empty(0)
        self._targets = np.empty((0, 0))
        self._label_counts = np.empty(0)
        self._tracker = Tracker()
        self._fitted_to = 0

    def _checked(self, x: ArrayLike, label: Hashable) -> tuple[Array, Hashable]:
        try:
            point = np.array(x, np.float64).reshape(-1)
        except (TypeError, ValueError) as error:
            raise InputError(f"A point is a row of numbers, not {quote(x)}.") from error
        wanted = self.centres.points.shape[1] if self.centres.seen else max(len(point), 1)
        if len(point) != wanted:
            raise InputError(f"This point has {len(point)} coordinates, and needs {wanted}.")
        if not abs(point).max() < 1e150:
            raise InputError("A coordinate of this point is missing, infinite or too large to square.")
        if label is None or pd.isna(label) is True:
            return point, None
        limits.check("labelled points", self.centres.labelled + 1, limits.STREAM_LABELS)
        limits.check("classes", len({*self.classes, label}), limits.CLASSES)
        return point, label

    def _follow_centres(self) -> None:
        """Bring the weights, leaks and targets up to date with the centres.

        A new centre adds a row of weights. After merging, or much growth, the width is chosen afresh.
        """
        centres = self.centres
        is_outgrown = None in (self.sigma, self.epsilon) and len(centres) > _GROWTH_TO_REFIT * self._fitted_to
        if centres.merged or not self._fitted_to or is_outgrown:
            self.affinity = Affinity.suiting(centres.points, self.sigma, self.epsilon)
            self._weights, self._fitted_to = self.affinity.among(centres.points), len(centres)
            self._tracker.forget()
        else:
            self._weights = np.pad(self._weights, (0, 1))
            self._weights[-1, :-1] = self._weights[:-1, -1] = self.affinity.of_squares(centres.squares)
        self._leaks = self.gamma_g + np.where(centres.classes < 0, self.c_u, self.c_l)
        self._targets = self.c_l * (centres.classes[:, None] == np.arange(len(self.classes)))
        self._label_counts = self._targets.sum(axis=0)

    def _strengths_of(self, scores: Array) -> Array:
        """Return each class's score over its mean score on all points.

        Summing the equations gives each class's mean score, weighted by the leaks, without a solve.
        """
        return scores * (self._leaks @ self.centres.counts) / self._label_counts

    def observe(self, x: ArrayLike, label: Hashable = None) -> Hashable | None:
        """Learn from a point, and return its class, or None for unknown.

        A point that is refused changes nothing.
        """
        point, label = self._checked(x, label)
        if not self.centres.seen:
            self.centres = Centres(len(point), self.max_centres, self.m)
        if label is not None and label not in self.classes:
            self.classes.append(label)
        code = UNLABELLED if label is None else self.classes.index(label)
        self.home = self.centres.add(point, code)
        if self.centres.merged or len(self.centres) != len(self._weights):
            self._follow_centres()
        if not self.classes:
            return None
        # The system is symmetric, so one solve from the point gives its score for every class.
        response = self._tracker.response(self._weights, self.centres.counts, self._leaks, self.home)
        self.scores = response @ self._targets
        self.strengths = self._strengths_of(self.scores)
        if label is not None:
            return label
        best = self.strengths.argmax()
        return self.classes[best] if self.strengths[best] > self.unknown_below else None

    def solution(self) -> Array:
        """Return ℓ on every centre: a row for each centre, and a column for each of ``classes``."""
        return np.linalg.solve(system_matrix(self._weights, self.centres.counts, self._leaks), self._targets)

    def centre_classes(self) -> Array:
        """Return what each centre would answer now, as a place in ``classes``, or −1 for unknown."""
        if not self.classes:
            return self.centres.classes
        strengths = self._strengths_of(self.solution())
        guessed = np.where(strengths.max(axis=1) > self.unknown_below, strengths.argmax(axis=1), UNLABELLED)
        return np.where(self.centres.classes < 0, guessed, self.centres.classes)
