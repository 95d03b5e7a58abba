"""A classifier fitted to samples of a table, with its track record, that then labels any chunk of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.neighbors import kneighbors_graph

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.labels.calibration import FEWEST_TO_CALIBRATE, Calibration, standings_among
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.threads import one_thread
from nodelens.algorithms.scale.classifier import METHODS, EigenfunctionClassifier

_FOLDS = 5
_MARGINS = np.linspace(0, 1, 1001)


@kernel
def winners(scores: Array) -> tuple[Array, Array]:
    """Return each row's best column, and its lead over the next, up to 1."""
    best = np.zeros(len(scores), np.int32)
    leads = np.empty(len(scores))
    for row in range(len(scores)):
        first = second = -np.inf
        for column in range(scores.shape[1]):
            if scores[row, column] > first:
                first, second, best[row] = scores[row, column], first, column
            elif scores[row, column] > second:
                second = scores[row, column]
        leads[row] = min(first - second, 1.0) if first - second >= 0 else 0.0
    return best, leads


@kernel
def standardise(values: Array, means: Array, spreads: Array) -> tuple[Array, Array]:
    """Return the points as standard scores, and each point's number of gaps.

    ``values`` has a row a column, as tables do. A gap takes the mean.
    """
    points = np.empty(values.shape)
    gaps = np.zeros(values.shape[1], np.int32)
    for column in range(len(values)):
        for row in range(values.shape[1]):
            known = np.isfinite(values[column, row])
            points[column, row] = (values[column, row] - means[column]) / spreads[column] if known else 0.0
            gaps[row] += not known
    return points.T, gaps


@dataclass(frozen=True)
class _Trial:
    classifier: EigenfunctionClassifier
    right: Array  # for each label that could be hidden
    leads: Array

    @classmethod
    def of(cls, method: str, sample: Array, points: Array, codes: Array, seed: int) -> Self:
        """Fit a classifier by ``method``, and test it on hidden labels.

        Each class is spread evenly over the folds. The only label of a class can't be hidden.
        """
        classifier = EigenfunctionClassifier(method=method, random_state=seed)
        basis = classifier.basis_for(sample, codes.max() + 1)
        folds = np.empty(len(codes), int)
        right = [np.empty(0, bool)]
        leads = [np.empty(0)]
        folds[np.lexsort((np.random.default_rng(seed).random(len(codes)), codes))] = (
            np.arange(len(codes)) % _FOLDS
        )
        folds[np.bincount(codes)[codes] < 2] = -1
        for fold in np.unique(folds[folds >= 0]):
            hidden = folds == fold
            best, lead = winners(
                classifier.fit_basis(basis, points[~hidden], codes[~hidden]).scores(points[hidden])
            )
            right.append(best == codes[hidden])
            leads.append(lead)
        return cls(classifier.fit_basis(basis, points, codes), np.concatenate(right), np.concatenate(leads))

    @property
    def is_tested(self) -> bool:
        return len(self.right) >= FEWEST_TO_CALIBRATE

    def chances(self, leads: Array) -> Array:
        calibration = Calibration.fit(standings_among(self.leads, self.leads), self.right)
        return calibration.chances(standings_among(leads, self.leads))

    def faults(self, sample: Array) -> float:
        """Return the held-out error or, with too few labels, how often neighbours get different classes."""
        if self.is_tested:
            return float(1 - self.right.mean())
        few = sample[np.random.default_rng(0).permutation(len(sample))[:3000]]
        with one_thread():
            one, other = kneighbors_graph(few, min(5, len(few) - 1)).nonzero()
        classes = self.classifier.scores(few).argmax(axis=1)
        return float((classes[one] != classes[other]).mean())

    def to_beat(self, sample: Array) -> float:
        """Return the ``faults`` that landmarks must stay below.

        Landmarks are slower, so they must be clearly better.
        """
        return self.faults(sample) - 0.005 if self.is_tested else self.faults(sample) / 2


@dataclass(frozen=True)
class Filler:
    means: Array
    spreads: Array
    classifier: EigenfunctionClassifier
    tested: int
    accuracy: float | None
    chances: Array | None  # of being right, at each lead from 0 to 1; None with too few labels

    @classmethod
    def of(cls, sample: Array, labelled: Array, codes: Array, method: str, scale: bool, seed: int) -> Self:
        """Fit a Filler to a sample of a table and its labelled points.

        ``sample`` and ``labelled`` have a row a column, and NaN for gaps. Every code from 0 up occurs.
        """
        known = np.ma.masked_invalid(sample)
        means = known.mean(axis=1).filled(0)
        spreads = known.std(axis=1).filled(0)
        spreads = np.where(scale & (spreads > 1e-12 * abs(means)), spreads, 1)
        sample, points = (
            standardise(np.ascontiguousarray(one), means, spreads)[0] for one in (sample, labelled)
        )
        with progress.aside():
            chosen = one_of("method", method, ("auto", *METHODS)) != "auto"
            first_method = method if chosen else METHODS[0]
            trial = _Trial.of(first_method, sample, points, codes, seed)
            if not chosen and (to_beat := trial.to_beat(sample)) > 0:
                rival = _Trial.of(METHODS[1], sample, points, codes, seed)
                if rival.faults(sample) < to_beat:
                    trial = rival
        tested = len(trial.right)
        chances = trial.chances(_MARGINS) if trial.is_tested else None
        accuracy = float(trial.right.mean()) if tested else None
        return cls(means, spreads, trial.classifier, tested, accuracy, chances)

    def label(self, values: Array) -> tuple[Array, Array, Array]:
        """Return each point's code (−1 if it has no value at all), its confidence and its number of gaps."""
        points, gaps = standardise(values, self.means, self.spreads)
        codes, leads = winners(self.classifier.scores(points))
        by_lead = _MARGINS if self.chances is None else self.chances
        confidences = by_lead.round(3)
        return np.where(gaps < len(values), codes, -1), confidences[(1000 * leads).astype(int)], gaps
