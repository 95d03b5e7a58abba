"""One method's predictions, with what hiding the given labels showed about them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.calibration import FEWEST_TO_CALIBRATE, Calibration, binned, standings_of
from nodelens.algorithms.labels.evaluate import TrackRecord, cross_validate
from nodelens.algorithms.labels.intervals import Intervals
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Propagation, Solution
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.runtime import progress

_SMALL_FOLDS = 20


@dataclass(frozen=True)
class Tested:
    result: Propagation
    confidence: Array  # for each node
    record: TrackRecord | None = None  # None with a single label
    outcomes: pd.DataFrame | None = None  # if calibrated: each hidden label's confidence, and if it was right
    intervals: Intervals | None = None
    ends: Array | None = None  # with intervals: a row of low ends, and one of high ends

    @property
    def reliability(self) -> pd.DataFrame | None:
        if self.outcomes is None:
            return None
        return binned(self.outcomes["confidence"].to_numpy(), self.outcomes["right"].to_numpy())

    def completed_by(self, other: "Tested") -> "Tested":
        """Return the predictions with another method's, for the nodes that this one can't reach."""
        left = self.result.labels.isna().to_numpy()
        scores = self.result.scores.copy()
        scores.loc[left] = other.result.scores.loc[left]
        result = replace(
            self.result,
            labels=self.result.labels.fillna(other.result.labels),
            scores=scores,
            confidence=self.result.confidence.mask(left, other.result.confidence),
        )
        record = self.record
        if record and other.record:
            record = replace(record, predicted=record.predicted.fillna(other.record.predicted))
        # A share of the scores must not stand among chances of being right.
        are_alike = (self.outcomes is None) == (other.outcomes is None)
        other_confidence = other.confidence if are_alike else np.nan
        confidence = np.where(left, other_confidence, self.confidence)
        outcomes = self.outcomes
        if outcomes is not None and other.outcomes is not None:
            outcomes = outcomes.combine_first(other.outcomes)
        ends = self.ends
        if ends is not None and other.ends is not None:
            ends = np.where(left, other.ends, ends)
        return Tested(result, confidence, record, outcomes, self.intervals, ends)


def predict_and_test(graph: Graph, seeds: Seeds, choice: Choice, weighted: bool) -> Tested:
    """Return the method's predictions, with confidences or intervals that rest on hidden labels."""
    with progress.stage(0, 0.4):
        result = Solution.of(graph, seeds, choice, weighted).result
    final = Choice(result.method, result.parameters)
    result = replace(result, parameters=final.settings)
    shares = result.confidence.to_numpy()
    if len(seeds.nodes) < 2:
        return Tested(result, shares)
    # Where that is quick, the method is chosen again in each fold, so as not to flatter its own test.
    is_cheap = len(seeds.nodes) < 1000 and graph.m * len(seeds.classes) < 1e6
    stage_ends = 0.9 if is_cheap else 1
    in_each_fold = choice if is_cheap else final
    with progress.stage(0.4, stage_ends):
        record, standings = cross_validate(graph, seeds, in_each_fold, weighted)
    if record.numeric:
        intervals = Intervals.fit(record.truth.to_numpy(), record.predicted.to_numpy())
        ends = intervals.around(result.labels.to_numpy(float, na_value=np.nan)) if intervals else None
        return Tested(result, shares, record, intervals=intervals, ends=ends)
    if np.isfinite(standings).sum() < FEWEST_TO_CALIBRATE:
        return Tested(result, shares, record)
    trial = record
    if is_cheap:  # small folds leave nearly all labels in, as the final run does
        with progress.stage(0.9, 1):
            trial, standings = cross_validate(graph, seeds, final, weighted, folds=_SMALL_FOLDS)
    degrees = graph.strength_adjacency(weighted, "Labelling").degrees() * final.uses_edges
    hidden = graph.positions(trial.truth.index)
    calibration = Calibration.fit(standings, trial.right, degrees[hidden])
    outcomes = pd.DataFrame(
        {"confidence": calibration.chances(standings, degrees[hidden]), "right": trial.right}, hidden
    )
    confidence = calibration.chances(standings_of(np.nan_to_num(shares), seeds.nodes), degrees)
    return Tested(result, confidence, record, outcomes.dropna())
