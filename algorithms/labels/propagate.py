"""From a few labelled nodes to a label for every node that they reach."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, unit_of
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.choosing import choose
from nodelens.algorithms.labels.methods import Choice, Problem
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.tidying import known_labels
from nodelens.algorithms.runtime import progress

_MANY_SCORES = 1_000_000


def decide(scores: Array) -> tuple[Array, Array]:
    """Return each row's best class (-1 if all score 0), and that class's share of the row."""
    best = scores.argmax(axis=1)
    top = np.take_along_axis(scores, best[:, None], axis=1)[:, 0]
    return np.where(top > 0, best, -1), top / np.where(top > 0, scores.sum(axis=1), 1)


@dataclass(frozen=True, repr=False)
class Propagation(Shown):
    labels: pd.Series  # NA where no label reaches
    scores: pd.DataFrame  # a column a class
    confidence: pd.Series  # the winning class's share of a node's scores; NaN for numbers
    method: str = "spreading"  # for "auto", the one that it chose
    parameters: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what was assumed about the given labels

    @classmethod
    def from_scores(cls, graph: Graph, classes: pd.Index, scores: Array) -> "Propagation":
        codes, confidence = decide(scores)
        labels = pd.Series(classes).convert_dtypes().array.take(codes, allow_fill=True)
        table = pd.DataFrame(scores, graph.ids, classes, copy=False)
        return cls(graph.series(labels, "predicted"), table, graph.series(confidence, "confidence"))

    def _headline(self) -> str:
        return f"{self.labels.count():,} of {counted(len(self.labels), 'node')} labelled by {self.method}"

    def _table(self) -> pd.DataFrame:
        return pd.concat([self.labels, self.confidence], axis=1)


@dataclass(frozen=True)
class Solution:
    """A propagation, with what is needed to play it."""

    graph: Graph
    seeds: Seeds
    problem: Problem
    result: Propagation

    @classmethod
    def of(cls, graph: Graph, seeds: Seeds, choice: Choice, weighted: bool) -> "Solution":
        start = 0.8 if choice.method == "auto" else 0
        if start:
            with progress.stage(0, start):
                choice = choose(graph, seeds, weighted)
        with progress.stage(start, 1):
            problem = choice.problem(graph, seeds, weighted)
            limit = problem.limit()
        shares = problem.shares(limit)
        if seeds.blend is None:
            decided = Propagation.from_scores(graph, seeds.classes, shares)
            labels = decided.labels
            confidence = decided.confidence
        else:
            labels = graph.series(
                np.where(shares.any(axis=1), seeds.numbers(shares[:, 1]), np.nan), "predicted"
            )
            confidence = graph.series(np.nan, "confidence")
        scores = pd.DataFrame(limit, graph.ids, seeds.classes, copy=False)
        return cls(graph, seeds, problem, Propagation(labels, scores, confidence, *choice))

    def lightened(self) -> "Solution":
        """Return a copy to keep, with a large table of scores in single precision.

        A film needs the scores only for a step's distance, and half the digits will do.
        """
        scores = self.result.scores
        if scores.size < _MANY_SCORES or self.seeds.blend is not None or unit_of(scores.to_numpy()) > 1:
            return self
        return replace(self, result=replace(self.result, scores=scores.astype(np.float32)))


def propagate(
    graph: Graph,
    labels: Labels,
    method: str = "spreading",
    alpha: float = 0.9,
    weighted: bool = True,
    *,
    numeric: bool = False,
    **parameters: Any,
) -> Propagation:
    """Spread ``labels`` (id to class) over the undirected view, and give each node its best class.

    - "spreading": (1 − α)(I − αS)⁻¹Y with S = D^(−1/2) W D^(−1/2). A high ``alpha`` trusts the graph more and
      the given labels less, so even a labelled node can end in another class.
    - "harmonic": labelled nodes are fixed, and each other node is its neighbours' mean.
    - "soft_harmonic": (C⁻¹(L + γI) + I)⁻¹Y. Takes ``c_labelled=1``, ``c_unlabelled=0.01`` and ``gamma=0.01``.
    - "poisson": LF = Y less its mean. It does well with very few labels.
    - "spectral": a fit on L's smoothest ``eigenvectors=20``, with ``c_labelled=100``.
    - "auto": the one that does best on the labels themselves.

    With ``numeric``, the labels are numbers, and each node gets one between the lowest and the highest.
    ``labels`` may also be a column's name or a list of sets. Where all nodes have one, −1 beside classes that
    count up from 0 or 1 is a gap, and ``.notes`` says so.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The known labels: a column's name, values by id, or a list of sets.
    method : str, default "spreading"
        One of those above.
    alpha : float, default 0.9
        How far "spreading" trusts the graph.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    numeric : bool, default False
        Whether the labels are amounts, and not classes.
    **parameters
        The method's own.

    Returns
    -------
    Propagation
        Each node's label, scores and confidence.

    References
    ----------
    Zhou, Bousquet, Lal, Weston and Schölkopf (2003). Learning with local and global consistency.

    Examples
    --------
    >>> path = Graph("abcde", [0, 1, 2], [1, 2, 3])
    >>> propagate(path, {"a": "left", "d": "right"}).labels.fillna("?").tolist()
    ['left', 'left', 'right', 'right', '?']
    >>> propagate(path, {"a": 0, "d": 30}, "harmonic", numeric=True).labels.round().tolist()
    [0.0, 10.0, 20.0, 30.0, nan]
    """
    choice = Choice.of(method, alpha=alpha, **parameters)
    known, notes = known_labels(graph, labels, numeric)
    result = Solution.of(graph, Seeds.of(graph, known, numeric), choice, weighted).result
    return replace(result, notes=tuple(notes))
