"""A column with gaps goes in, and comes back filled, with a track record."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.evidence import DOUBTFUL, Comparison
from nodelens.algorithms.given_labels import Labels, labels_by_id
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.calibration import FEWEST_TO_CALIBRATE, Calibration, standings_of
from nodelens.algorithms.labels.evaluate import TrackRecord, cross_validate
from nodelens.algorithms.labels.intervals import Intervals
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Propagation, Solution
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.tidying import holds_numbers, tidy_labels
from nodelens.algorithms.labels.with_features import Features, feature_rows, spread_rows
from nodelens.algorithms.shown import Shown
from nodelens.algorithms.tables import column_of

_SMALL_FOLDS, _FEWEST_TO_CHOOSE = 20, 10
_REACHES = (0.9, 0.5, 0)


@dataclass(frozen=True, repr=False)
class Filled(Shown):
    table: pd.DataFrame  # by id: the label, its confidence, and its origin: given, predicted or unreachable
    held_out: TrackRecord | None  # None with a single label
    propagation: Propagation
    calibrated: bool  # whether a confidence is the chance of being right, and not just a share of the scores
    notes: list[str]
    reliability: pd.DataFrame | None = (
        None  # if calibrated: how often hidden labels were right, by confidence
    )
    intervals: Intervals | None = None  # for numbers, given enough of them. The table then has low and high

    @property
    def unreachable(self) -> int:
        return int((self.table["origin"] == "unreachable").sum())

    def without_scores(self) -> "Filled":
        """The same with only their headings, since a score for each node and class takes the most memory."""
        return replace(self, propagation=replace(self.propagation, scores=self.propagation.scores[:0].copy()))

    def _headline(self) -> str:
        filled = counted(int((self.table["origin"] == "predicted").sum()), "gap")
        said = f"{filled} by {self.propagation.method}, {self.unreachable:,} out of reach"
        return f"{said}; {self.held_out._headline()}" if self.held_out else said

    def _table(self) -> pd.DataFrame:
        return self.table


def with_labels(column: pd.Series, given: Mapping[str, Any]) -> pd.Series:
    """The column with other labels for some ids. A text stands for the column's value that is spelled so.

    >>> with_labels(pd.Series([True, None], ["a", "b"]), {"b": "True"}).tolist()
    [True, True]
    """
    labels = column.astype(object)
    spelled = {str(value): value for value in labels.dropna().unique()}
    for node, label in given.items():
        if node in labels.index:
            labels.loc[node] = spelled.get(label, label)
    return labels


def _with_features(graph: Graph, seeds: Seeds, rows: Array, alone: Choice, weighted: bool) -> Choice:
    """The features spread far, unless less of that, or the graph ``alone``, does clearly better."""
    far, *rivals = (
        Choice("features", {"alpha": alpha, "rows": spread_rows(graph, rows, alpha, weighted)})
        for alpha in _REACHES
    )
    if len(seeds.nodes) < _FEWEST_TO_CHOOSE:
        return far
    with progress.aside():
        usual = cross_validate(graph, seeds, far, weighted)[0].gains
        leads = [
            (Comparison.of_gains(cross_validate(graph, seeds, one, weighted)[0].gains - usual), one)
            for one in (*rivals, alone)
        ]
    better = [(lead.observed, one) for lead, one in leads if lead.observed > 0 and lead.p_value < DOUBTFUL]
    return max(better, key=lambda pair: pair[0])[1] if better else far


def fill_labels(
    graph: Graph,
    column: Hashable | Labels,
    method: str = "auto",
    weighted: bool = True,
    *,
    numeric: bool | None = None,
    missing: Iterable[str] | None = None,
    merge_spellings: bool | None = None,
    features: Features | None = None,
    **parameters: Any,
) -> Filled:
    """Predict the gaps of a node column, or of a Series by id. Given labels stay as they are.

    ``missing`` and ``merge_spellings`` are as for ``tidy_labels``. ``numeric=None`` tells numbers from
    classes by looking. ``.notes`` says what was assumed, and ``.held_out.score`` how the method did on hidden
    labels. Numbers get the columns ``low`` and ``high``, which hold nine true values in ten.

    ``features`` are names of other columns (numbers, categories, lists of words), or a dense or sparse matrix
    in the order of the nodes. They are used together with the graph, unless that does clearly better without
    them.

    Parameters
    ----------
    graph : Graph
        The network.
    column : id or str, Series, dict or list
        Its name, or the known labels by id.
    method : str, default "auto"
        As for ``propagate``.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    numeric : bool, optional
        Whether the labels are amounts, and not classes.
    missing : Iterable[str], optional
        Texts that stand for a gap.
    merge_spellings : bool, optional
        Whether labels that differ in case or spacing are one.
    features : list of str, DataFrame or matrix, optional
        What else is known of the nodes.
    **parameters
        The method's own.

    Returns
    -------
    Filled
        The filled table, with its track record.

    Examples
    --------
    >>> graph = Graph(pd.DataFrame({"party": ["Red", "?", None, "red"]}, list("abcd")), [0], [1])
    >>> fill_labels(graph, "party").table["origin"].tolist()
    ['given', 'predicted', 'unreachable', 'given']
    """
    if isinstance(column, Hashable):
        column = column_of(graph.nodes, column, "The nodes have no")
    column = labels_by_id(graph, column)
    labels, notes = tidy_labels(column, missing, merge_spellings)
    if numeric is None:
        numeric = holds_numbers(labels, graph)
        notes += ["Took the labels for amounts, and not for classes."] * numeric
    seeds, choice = Seeds.of(graph, labels, numeric), Choice.of(method, **parameters)
    with progress.stage(0, 0.4):
        if features is not None:
            if any(
                isinstance(one, str) and one == column.name
                for one in (
                    [features]
                    if isinstance(features, str)
                    else features
                    if isinstance(features, list | tuple | pd.DataFrame)
                    else ()
                )
            ):
                raise InputError("The column to fill can't be one of its own features.")
            choice = _with_features(graph, seeds, feature_rows(graph, features), choice, weighted)
            notes += ["The graph alone did better on the given labels, so the features are not used."] * (
                choice.method != "features"
            )
        result = Solution.of(graph, seeds, choice, weighted).result
    record, confidence, reliability, intervals = None, result.confidence.to_numpy(), None, None
    if len(seeds.nodes) > 1:
        # Where that is quick, the method is chosen again in each fold, so as not to flatter its own test.
        is_cheap = len(seeds.nodes) < 1000 and graph.m * len(seeds.classes) < 1e6
        final = Choice(result.method, result.parameters)
        with progress.stage(0.4, 0.9 if is_cheap else 1):
            record, standings = cross_validate(graph, seeds, choice if is_cheap else final, weighted)
        if numeric:
            intervals = Intervals.fit(record.truth.to_numpy(), record.predicted.to_numpy())
        elif np.isfinite(standings).sum() >= FEWEST_TO_CALIBRATE:
            tested = record
            if is_cheap:  # small folds leave nearly all labels in, as the final run does
                with progress.stage(0.9, 1):
                    tested, standings = cross_validate(graph, seeds, final, weighted, folds=_SMALL_FOLDS)
            calibration = Calibration.fit(standings, tested.right)
            confidence = calibration.chances(standings_of(np.nan_to_num(confidence), seeds.nodes))
            reliability = calibration.reliability
    result = replace(
        result, parameters={name: value for name, value in result.parameters.items() if name != "rows"}
    )
    filled, given = result.labels.copy(), np.isin(np.arange(graph.n), seeds.nodes)
    filled.iloc[seeds.nodes] = (
        pd.to_numeric(labels.dropna()).astype(float) if numeric else labels.dropna()
    ).to_numpy()
    origin = np.where(given, "given", np.where(filled.isna(), "unreachable", "predicted"))
    table = {
        "label": filled,
        "confidence": np.where(origin == "predicted", confidence, np.nan),
        "origin": origin,
    }
    if intervals:
        ends = intervals.around(filled.to_numpy(float, na_value=np.nan))
        table |= dict(zip(("low", "high"), np.where(origin == "predicted", ends, np.nan), strict=True))
    return Filled(pd.DataFrame(table), record, result, reliability is not None, notes, reliability, intervals)
