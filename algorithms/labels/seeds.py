"""The labels that are known at the start."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, quote, whole_number
from nodelens.algorithms.graph import Graph

Labels: TypeAlias = pd.Series | Mapping[Hashable, Hashable]


class Seeds(NamedTuple):
    nodes: Array  # positions in the graph
    codes: Array  # positions in ``classes``
    classes: pd.Index

    @classmethod
    def of(cls, graph: Graph, labels: Labels) -> "Seeds":
        known = pd.Series(labels).dropna()
        if known.empty:
            raise InputError("No node has a label yet. Label at least one.")
        nodes = graph.positions(known.index)
        repeated = pd.Index(nodes).duplicated()
        if repeated.any():
            raise InputError(f"The node {quote(known.index[repeated][0])} is labelled twice.")
        codes, classes = pd.factorize(known.astype(object), sort=True)
        limits.check("classes", len(classes), limits.CLASSES)
        limits.check("scores (nodes × classes)", graph.n * len(classes), limits.CLASS_SCORES)
        return cls(nodes, codes, classes)

    def one_hot(self, n: int) -> Array:
        table = np.zeros((n, len(self.classes)))
        table[self.nodes, self.codes] = 1
        return table


def sample_labels(truth: pd.Series, per_class: int, seed: int = 0) -> pd.Series:
    """Up to ``per_class`` nodes of each class, at random. Asking for more keeps those already drawn.

    >>> sample_labels(pd.Series(list("aaabb")), 1).sort_values().tolist()
    ['a', 'b']
    """
    known = truth.dropna()
    shuffled = known.iloc[np.random.default_rng(whole_number("seed", seed)).permutation(len(known))]
    return shuffled.groupby(shuffled.to_numpy()).head(whole_number("per_class", per_class))
