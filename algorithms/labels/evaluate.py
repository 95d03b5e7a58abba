"""How good predicted labels are, on labels that the method did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.calibration import standings_of
from nodelens.algorithms.labels.choosing import FOLDS, held_out, rough_shares
from nodelens.algorithms.labels.methods import METHODS, Choice
from nodelens.algorithms.labels.propagate import decide
from nodelens.algorithms.labels.seeds import Seeds, sample_labels
from nodelens.algorithms.labels.tidying import known_labels
from nodelens.algorithms.runtime import progress


@dataclass(frozen=True, repr=False)
class TrackRecord(Shown):
    """Predictions beside the truth. A node out of reach counts as wrong, or is given the ``guess``."""

    truth: pd.Series
    predicted: pd.Series
    guess: float | None = None  # for numbers, the mean of the labels that were shown

    @classmethod
    def beyond(cls, seeds: Seeds, truth: pd.Series, predicted: pd.Series) -> "TrackRecord | None":
        """Return the record on the nodes that aren't seeds and whose truth is known, or None without any."""
        tested = np.setdiff1d(np.flatnonzero(truth.notna()), seeds.nodes)
        guess = None if seeds.blend is None else float(seeds.numbers(seeds.blend).mean())
        return cls(truth.iloc[tested], predicted.iloc[tested], guess) if len(tested) else None

    @property
    def numeric(self) -> bool:
        return self.guess is not None

    @property
    def right(self) -> Array:
        return self.predicted.to_numpy(object, na_value=None) == self.truth.to_numpy(object)

    @property
    def score(self) -> float:
        """The accuracy, or for numbers the root of the mean squared error."""
        if self.numeric:
            return float(np.sqrt(((self.predicted.fillna(self.guess) - self.truth) ** 2).mean()))
        return float(self.right.mean())

    @property
    def baseline(self) -> float:
        """The score of always guessing the commonest class, or the mean."""
        if self.numeric:
            return float(np.sqrt(((self.guess - self.truth) ** 2).mean()))
        return float(self.truth.value_counts().max() / len(self.truth))

    @property
    def gains(self) -> Array:
        """For each node, by how much its prediction did better than the guess of ``baseline``."""
        if self.numeric:
            errors = self.predicted.fillna(self.guess) - self.truth
            return ((self.guess - self.truth) ** 2 - errors**2).to_numpy(float)
        return self.right - (self.truth == self.truth.value_counts().idxmax()).to_numpy(float)

    def confusion(self) -> pd.DataFrame:
        """Return counts, with a row for each true class and a column for each predicted one, or NA."""
        both = pd.concat([self.truth.astype(object), self.predicted.astype(object)])
        codes, classes = pd.factorize(both, sort=True)
        counts = np.zeros((len(classes), len(classes) + 1), int)
        np.add.at(counts, tuple(np.split(codes, 2)), 1)
        table = pd.DataFrame(counts, classes.rename("truth"), pd.Index([*classes, pd.NA], name="predicted"))
        return table if counts[:, -1].any() else table.iloc[:, :-1]

    def _headline(self) -> str:
        kind = "error" if self.numeric else "accuracy"
        return (
            f"{kind} {self.score:.3g} on {counted(len(self.truth), 'hidden label')}, "
            f"and {self.baseline:.3g} by guessing"
        )


def _track_record(graph: Graph, tested: Seeds, shares: Array, shown: Seeds) -> TrackRecord:
    ids = graph.ids[tested.nodes]
    if tested.blend is None or shown.blend is None:
        predicted = tested.classes.astype(object).array.take(decide(shares)[0], allow_fill=True)
        return TrackRecord(pd.Series(tested.classes[tested.codes], ids), pd.Series(predicted, ids, object))
    numbers = np.where(shares.any(axis=1), tested.numbers(shares[:, 1]), np.nan)
    guess = float(shown.numbers(shown.blend).mean())
    return TrackRecord(pd.Series(tested.numbers(tested.blend), ids), pd.Series(numbers, ids), guess)


def cross_validate(
    graph: Graph, seeds: Seeds, choice: Choice, weighted: bool, seed: int = 0, folds: int = FOLDS
) -> tuple[TrackRecord, Array]:
    """Return the record over the folds, and the standing of each prediction's confidence within its fold."""
    if len(seeds.nodes) < 2:
        raise InputError("A test needs at least two labels: one to hide, and one to show.")

    def shares_and_standings(shown: Seeds) -> Array:
        shares = rough_shares(graph, shown, choice, weighted)
        return np.c_[shares, standings_of(shares.max(axis=1), shown.nodes)]

    tested, found = held_out(seeds, shares_and_standings, seed, folds)
    return _track_record(graph, seeds.take(tested), found[:, :-1], seeds), found[:, -1]


def evaluate_labels(
    graph: Graph,
    labels: Labels,
    methods: Sequence[str] = tuple(METHODS),
    weighted: bool = True,
    *,
    numeric: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Hide a fifth of the labels at a time, predict them from the rest, and return a row a method.

    The columns are ``accuracy`` (or ``rmse``), the ``baseline`` of always guessing the commonest class (or
    the mean), and how many labels were ``tested``. With many labels, folds stop once 2,000 are tested.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The known labels: a column's name, or values by id.
    methods : Sequence[str], optional
        The methods to try, by name.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    numeric : bool, default False
        Whether the labels are amounts, and not classes.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a method.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> list(alg.evaluate_labels(alg.example("karate"), "club", ["harmonic"]))
    ['accuracy', 'baseline', 'tested']
    """
    seeds = Seeds.of(graph, known_labels(graph, labels, numeric)[0], numeric)
    rows = {}
    for done, method in enumerate(methods):
        with progress.part(done, len(methods)):
            found, _ = cross_validate(graph, seeds, Choice.of(method), weighted, whole_number("seed", seed))
        rows[method] = found.score, found.baseline, len(found.truth)
    score_name = "rmse" if numeric else "accuracy"
    columns = [score_name, "baseline", "tested"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("method")


def label_curve(
    graph: Graph,
    truth: Labels,
    counts: Sequence[int] = (1, 2, 5, 10, 20),
    methods: Sequence[str] = tuple(METHODS),
    repeats: int = 5,
    weighted: bool = True,
    *,
    numeric: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Show each method so many labels a class (for numbers, in all), and test it on the rest of ``truth``.

    A row for each count and method: the mean ``accuracy`` (or ``rmse``) over the draws, its ``sd``, and the
    ``baseline``. All methods get the same draws, from the nodes that have a link.

    Parameters
    ----------
    graph : Graph
        The network.
    truth : str, Series, dict or list
        All the labels: a column's name, or values by id.
    counts : Sequence[int], default (1, 2, 5, 10, 20)
        The numbers of labels to show.
    methods : Sequence[str], optional
        The methods to try, by name.
    repeats : int, default 5
        How many draws of each.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    numeric : bool, default False
        Whether the labels are amounts, and not classes.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row for each count and method.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.label_curve(alg.example("karate"), "club", [1, 2], ["harmonic"]).shape
    (2, 3)
    """
    everything = Seeds.of(graph, known_labels(graph, truth, numeric)[0], numeric)
    repeats = whole_number("repeats", repeats, 1)
    classes = pd.Series(everything.codes)[graph.adjacency().degrees()[everything.nodes] > 0]
    runs = [(count, draw, method) for count in counts for draw in range(repeats) for method in methods]
    rows = []
    for done, (count, draw, method) in enumerate(runs):
        shown = sample_labels(classes, whole_number("A count", count, 1), seed + draw).index.to_numpy()
        rest = everything.take(np.delete(np.arange(len(everything.nodes)), shown))
        if len(shown) and len(rest.nodes):
            with progress.part(done, len(runs)):
                shares = rough_shares(graph, everything.take(shown), Choice.of(method), weighted)
            found = _track_record(graph, rest, shares[rest.nodes], everything.take(shown))
            rows.append((count, method, found.score, found.baseline))
    if not rows:
        raise InputError("There are too few labelled nodes with links to show some and test on the rest.")
    groups = pd.DataFrame(rows, columns=["labels", "method", "score", "baseline"]).groupby(
        ["labels", "method"], sort=False
    )
    score_name = "rmse" if numeric else "accuracy"
    scores = {score_name: groups["score"].mean(), "sd": groups["score"].std()}
    return pd.DataFrame({**scores, "baseline": groups["baseline"].mean()})
