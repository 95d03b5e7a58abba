"""From a few labelled nodes to a label for every node that they reach."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.seeds import Labels, Seeds
from nodelens.algorithms.labels.spreading import Spreading
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure, Parameter


def decide(scores: Array) -> tuple[Array, Array]:
    """Each row's best class (-1 if all score 0), and that class's share of the row."""
    best = scores.argmax(axis=1)
    top = np.take_along_axis(scores, best[:, None], axis=1)[:, 0]
    return np.where(top > 0, best, -1), top / np.where(top > 0, scores.sum(axis=1), 1)


@dataclass(frozen=True)
class Propagation:
    labels: pd.Series  # NA where no label reaches
    scores: pd.DataFrame  # a column a class
    confidence: pd.Series  # the winning class's share of a node's scores

    @classmethod
    def from_scores(cls, graph: Graph, classes: pd.Index, scores: Array) -> "Propagation":
        codes, confidence = decide(scores)
        labels = pd.Series(classes).convert_dtypes().array.take(codes, allow_fill=True)
        table = pd.DataFrame(scores, graph.ids, classes, copy=False)
        return cls(graph.series(labels, "predicted"), table, graph.series(confidence, "confidence"))


def propagate(
    graph: Graph, labels: Labels, method: str = "spreading", alpha: float = 0.9, weighted: bool = True
) -> Propagation:
    """Spread ``labels`` (id to class) over the undirected view, and give each node its best class.

    The scores are (1 − α)(I − αS)⁻¹Y with S = D^(−1/2) W D^(−1/2). A high ``alpha`` trusts the graph more and
    the given labels less, so even a labelled node can end in another class.

    >>> path = Graph("abcde", [0, 1, 2], [1, 2, 3])
    >>> propagate(path, {"a": "left", "d": "right"}).labels.fillna("?").tolist()
    ['left', 'left', 'right', 'right', '?']
    """
    one_of("method", method, ("spreading",))
    seeds = Seeds.of(graph, labels)
    return Propagation.from_scores(graph, seeds.classes, Spreading(graph, seeds, alpha, weighted).limit())


MEASURE = Measure(
    "predicted",
    "Label spreading",
    "At each step every node takes in its neighbours' labels, and the seeds repeat their own.",
    "F(t + 1) = α S F(t) + (1 − α) Y,  with S = D^(−½) W D^(−½)",
    propagate,
    (
        Parameter(
            "alpha",
            "Reach, α",
            0.9,
            "Higher values trust the graph more, the seeds less.",
            (0.05, 0.99, 0.01),
        ),
        WEIGHTS_AS_STRENGTHS,
    ),
)
