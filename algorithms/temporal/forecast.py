"""Whom a source will reach next, learned from the log's own past, and tested on its future."""

from collections.abc import Hashable
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.trees import Trees
from nodelens.algorithms.core.windows import Timeline
from nodelens.algorithms.errors import InputError, quote, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal.history import History, simple_scores
from nodelens.algorithms.times.dates import time_text

SCORES = {
    "learned": "Learned",
    "recency": "The pairs that met most lately",
    "memory": "Every pair that has met",
    "activity": "The most active targets",
}
_LEAST_RECORDS = 100
_MOST_EXAMPLES = 36_000  # the latest records, that the trees learn from
_MOST_TESTED = 50_000
_RANDOM_TARGETS = 2  # wrong targets for each record learned from, beside one that its source has had before
_KNOWN_WEIGHT = 0.05  # of the latter: enough to tell a source's contacts apart, which random ones don't teach


class _Log(NamedTuple):
    """Records in the order of their times. Nodes are numbered as they appear, so the future changes none."""

    tails: Array
    heads: Array
    times: Array
    ids: pd.Index

    @classmethod
    def of(cls, graph: Graph) -> "_Log":
        graph.roles.check_own_times("The forecast")
        rows, starts, _ = graph.timeline.chronology
        records = graph.record_arrays
        rows = rows[np.isfinite(starts)]
        starts = starts[np.isfinite(starts)]
        if len(rows) < _LEAST_RECORDS:
            raise InputError(
                f"A forecast needs {_LEAST_RECORDS} records with a time, and there are {len(rows):,}."
            )
        if starts[0] == starts[-1]:
            raise InputError("All the records have the same time, so there is no future to forecast.")
        ends, nodes = pd.factorize(np.c_[records.sources[rows], records.targets[rows]].ravel())
        return cls(ends[::2].copy(), ends[1::2].copy(), starts, graph.ids[nodes])

    def part(self, first: int, last: int) -> tuple[Array, Array, Array]:
        return self.tails[first:last], self.heads[first:last], self.times[first:last]

    def start_of_its_moment(self, row: int | Array) -> Array:
        """Return the first record that has this one's time."""
        return np.searchsorted(self.times, self.times[row])

    def batch_starts(self, first: int, last: int, size: int) -> Array:
        """Return, for each record from ``first`` up to ``last``, the first record of its batch.

        Records with one time are in one batch, so that each knows only of strictly earlier ones. Batches are
        smaller than ``size`` in a short log, of which one would be a large part.
        """
        size = min(size, max((first or last) // 20, 10))
        starts = np.maximum(self.start_of_its_moment(np.arange(first, last, size)), first)
        return starts[np.searchsorted(starts, np.arange(first, last), "right") - 1]

    def described(self, history: History, first: int, starts: Array, asked: Array) -> Array:
        """Return the features of the ``asked`` targets of the records from ``first`` on, and add those."""
        bounds = np.r_[np.unique(starts) - first, len(starts)]
        return history.walk_through(*self.part(first, first + len(starts)), bounds, asked)

    def known_targets(self, rows: Array, before: Array, draws: Array) -> Array:
        """Return, for each row, another target that its source had ``before`` a row, or −1 without any."""
        firsts = np.flatnonzero(~pd.Index(self.tails << 32 | self.heads).duplicated())
        keys = np.sort(self.tails[firsts] << 32 | firsts)
        low, high = (np.searchsorted(keys, self.tails[rows] << 32 | bound) for bound in (0, before))
        counts = np.maximum(high - low, 1)
        picks = (draws * counts).astype(int)
        first, second = (
            self.heads[keys[np.minimum(low + at % counts, len(keys) - 1)] & 0xFFFFFFFF]
            for at in (picks, picks + 1)
        )
        found = np.where(first == self.heads[rows], second, first)
        return np.where((high > low) & (found != self.heads[rows]), found, -1)


def _learn(log: _Log, last: int, seed: int, batch: int = 1) -> tuple[Trees, History]:
    """Return the fitted trees, and the history, of the records before ``last``.

    The past is walked through as the future will be, so that the trees learn from news as fresh.
    """
    rng = np.random.default_rng(seed)
    history = History()
    first = max(last - _MOST_EXAMPLES, 0)
    history.observe(*log.part(0, first))
    before = log.batch_starts(first, last, batch)
    rows = np.arange(first, last)
    heads = np.c_[
        log.heads[rows],
        rng.choice(np.unique(log.heads[:last]), (len(rows), _RANDOM_TARGETS)),
        log.known_targets(rows, before, rng.random(len(rows))),
    ]
    counts = (heads >= 0) & (heads != heads[:, :1])
    counts[:, 0] = True
    features = log.described(history, first, before, np.where(counts, heads, -1))
    progress.report(0.2)
    records, columns = np.nonzero(counts)
    if not columns.any():
        raise InputError("All the records have the same target, so there is nothing to forecast.")
    weights = np.array([1, *[1 / _RANDOM_TARGETS] * _RANDOM_TARGETS, _KNOWN_WEIGHT])[columns] * 0.5 ** (
        2 * (1 - records / len(rows))
    )
    trees = Trees(
        seed,
        bins=64,
        learning_rate=0.12,
        max_iter=90,
        min_samples_leaf=int(np.clip(len(rows) // 300, 10, 200)),
        max_features=0.3,
    )
    trees.fit(features, columns == 0, weights)
    progress.report(1)
    return trees, history


class Forecaster:
    """Boosted trees on how lately and how much a pair, its two ends and their contacts have been active.

    ``fit`` learns from a graph's records. ``score`` then rates later pairs from the records so far, and
    ``observe`` adds records as they come, without learning anew.

    Parameters
    ----------
    seed : int, default 0
        The same seed gives the same result.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> day = alg.school_day()
    >>> len(alg.Forecaster().fit(day).next_targets("A1", top=3))
    3
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = whole_number("seed", seed)
        self._timeline: Timeline | None = None

    def fit(self, graph: Graph) -> Self:
        log = _Log.of(graph := as_graph(graph))
        self._trees, self._history = _learn(log, len(log.times), self.seed)
        self._ids = log.ids
        self._timeline = graph.timeline
        return self

    def _read(self, table: pd.DataFrame) -> tuple[Array, Array, Array, pd.Index]:
        """Return a table's ends as numbers, its times as ticks, and the ids with any that are new."""
        if self._timeline is None:
            raise InputError("Fit the forecaster to a graph first.")
        for name in ("source", "target", "time"):
            if name not in getattr(table, "columns", ()) or table[name].isna().any():
                raise InputError(f"The table needs a column {quote(name)}, with no gaps.")
        codes, moments = pd.factorize(table["time"])
        times = self._timeline.ticks(pd.Series(moments))[codes]
        if (times < self._history.latest).any():
            latest = time_text(self._timeline.moments(np.array([self._history.latest])).iloc[0])
            raise InputError(f"A time lies before {latest}, up to which the forecaster has seen the records.")
        ends = pd.Index(table[["source", "target"]].astype(str).to_numpy().ravel(), dtype="str")
        new = ends[self._ids.get_indexer(ends) < 0].unique()
        ids = self._ids.append(new) if len(new) else self._ids
        numbers = ids.get_indexer(ends)
        return numbers[::2].copy(), numbers[1::2].copy(), times, ids

    def score(self, pairs: pd.DataFrame) -> pd.Series:
        """Return a score for each row of source, target and time.

        A score is the chance that this target is the true one, of two. The other is a random target, so the
        scores rank targets, and aren't chances that a record will come.
        """
        tails, heads, times, _ = self._read(pairs)
        scores = self._trees.chances(self._history.features(tails, heads, times))
        return pd.Series(scores, pairs.index, float, "score")

    def observe(self, records: pd.DataFrame | Graph) -> Self:
        """Add records to the history, as rows of source, target and time.

        They may be in any order, but none may lie before those that the forecaster has seen.
        """
        table = records.records if isinstance(records, Graph) else records
        tails, heads, times, self._ids = self._read(table)
        order = np.argsort(times, kind="stable")
        self._history.observe(tails[order], heads[order], times[order])
        return self

    def next_targets(self, source: Hashable, top: int = 10) -> pd.Series:
        """Return the ``top`` scores by id, among all the nodes seen so far, at the latest time."""
        if self._timeline is None:
            raise InputError("Fit the forecaster to a graph first.")
        others = self._ids[self._ids != str(source)]
        now = self._timeline.moments(np.array([self._history.latest])).iloc[0]
        pairs = pd.DataFrame({"source": str(source), "target": others, "time": now}, others)
        return self.score(pairs).nlargest(whole_number("top", top, 1))


def forecast_trial(graph: Graph, seed: int = 0, batch: int = 1) -> pd.DataFrame:
    """Return the pairs that ``evaluate_forecast`` scores.

    The columns are ``batch``, source, target, time, ``case``, and each score. A case is "true", "random" or
    "known". In a very long log, evenly spaced records stand for the rest.
    """
    log = _Log.of(graph)
    rng = np.random.default_rng([whole_number("seed", seed), 1])
    batch = whole_number("batch", batch, 1)
    first = int(log.start_of_its_moment(int(0.85 * len(log.times))))
    if first < _LEAST_RECORDS // 2:  # one moment holds most of the log, and is learned from
        first = int(np.searchsorted(log.times, log.times[first], "right"))
    if first == len(log.times):
        raise InputError("Nearly all the records have the same time, so there is no past to learn from.")
    last = len(log.times)
    with progress.stage(0, 0.85):
        trees, history = _learn(log, first, seed, batch)
    before = log.batch_starts(first, last, batch)
    rows = np.arange(first, last)
    heads = np.c_[
        log.heads[rows],
        rng.choice(np.unique(log.heads), len(rows)),
        log.known_targets(rows, before, rng.random(len(rows))),
    ]
    heads[rows % -(-len(rows) // _MOST_TESTED) > 0] = -1
    features = log.described(history, first, before, heads)
    record, column = np.nonzero(heads >= 0)
    target = heads[record, column]
    numbers = pd.factorize(before)[0][record]
    record = record + first
    return pd.DataFrame(
        {
            "batch": numbers,
            "source": log.ids[log.tails[record]],
            "target": log.ids[target],
            "time": graph.timeline.moments(log.times[record]),
            "case": np.array(["true", "random", "known"])[column],
            "learned": trees.chances(features),
            **simple_scores(features, graph.directed),
        }
    )


def evaluate_forecast(graph: Graph, seed: int = 0, batch: int = 1) -> pd.DataFrame:
    """Return how well each score finds the last 15% of the records, each from all strictly earlier ones.

    The trees learn from the first 85%. A larger ``batch`` shows what staler news would cost.

    ``ap`` and ``auc`` set each record against one with a random target. ``ap_known`` and ``auc_known`` set it
    against another target that its source has had before, which is harder. Chance gives 0.5. ``gain_p_value``
    is that of the learned score's lead in ``auc``, from how it varies over time, and
    ``chance_p_value`` that of a score's lead over 0.5.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.
    batch : int, default 1
        How many records are scored before any of them is seen.

    Returns
    -------
    DataFrame
        A row a score.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.evaluate_forecast(alg.school_day()).index.tolist()
    ['learned', 'recency', 'memory', 'activity']
    """
    from sklearn.metrics import average_precision_score, roc_auc_score

    trial = forecast_trial(graph, seed, batch)
    table = pd.DataFrame(index=pd.Index(SCORES, name="score"))
    is_true = trial["case"] == "true"
    is_known = trial["case"] == "known"
    usual = trial[~is_known]
    hard = trial[is_known | (is_true & is_known.shift(-2, fill_value=False))]
    for suffix, pairs in (("", usual), ("_known", hard)):
        for name, measure in (("ap", average_precision_score), ("auc", roc_auc_score)):
            if len(pairs):
                table[name + suffix] = [measure(pairs["case"] == "true", pairs[score]) for score in SCORES]
            else:
                table[name + suffix] = np.nan
    parts = np.array_split(np.arange(len(usual)).reshape(-1, 2), min(20, len(usual) // 2))
    by_part = pd.DataFrame(
        [
            {
                score: roc_auc_score(is_true[usual.index[part.ravel()]], usual[score].iloc[part.ravel()])
                for score in SCORES
            }
            for part in parts
        ]
    )
    table["gain_p_value"] = [
        Comparison.of_gains(by_part["learned"] - by_part[score]).p_value for score in SCORES
    ]
    table["chance_p_value"] = [Comparison.of_gains(by_part[score] - 0.5).p_value for score in SCORES]
    table["records"] = int(is_true.sum())
    return table
