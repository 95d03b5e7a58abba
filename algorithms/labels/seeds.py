"""The labels that are known at the start."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.errors import InputError, quote, whole_number
from nodelens.algorithms.graph import Graph


class Seeds(NamedTuple):
    """A number is treated as a blend of two classes: the lowest label and the highest."""

    nodes: Array  # positions in the graph
    codes: Array  # positions in ``classes``
    classes: pd.Index
    blend: Array | None = None  # for numbers, the share of the highest

    @classmethod
    def of(cls, graph: Graph, labels: Labels, numeric: bool = False) -> "Seeds":
        known = labels_by_id(graph, labels).dropna()
        if known.empty:
            raise InputError("No node has a label yet. Label at least one.")
        nodes = graph.positions(known.index)
        repeated = pd.Index(nodes).duplicated()
        if repeated.any():
            raise InputError(f"The node {quote(known.index[repeated][0])} is labelled twice.")
        if numeric:
            values = pd.to_numeric(known, errors="coerce").to_numpy(np.float64, na_value=np.nan)
            if not np.isfinite(values).all():
                raise InputError(
                    f"The label {quote(known[~np.isfinite(values)].iloc[0])} is not a finite number."
                )
            blend = (values - values.min()) / (np.ptp(values) or 1)
            return cls(nodes, np.zeros(len(nodes), int), pd.Index([values.min(), values.max()]), blend)
        codes, classes = pd.factorize(known.astype(object), sort=True)
        limits.check("classes", len(classes), limits.CLASSES)
        limits.check("scores (nodes × classes)", graph.n * len(classes), limits.CLASS_SCORES)
        return cls(nodes, codes, classes)

    def take(self, kept: Array) -> "Seeds":
        blend = None if self.blend is None else self.blend[kept]
        return Seeds(self.nodes[kept], self.codes[kept], self.classes, blend)

    def rows(self) -> Array:
        """Return y's rows for the seeds."""
        if self.blend is None:
            return np.eye(len(self.classes))[self.codes]
        return np.c_[1 - self.blend, self.blend]

    def one_hot(self, n: int) -> Array:
        table = np.zeros((n, len(self.classes)))
        table[self.nodes] = self.rows()
        return table

    def numbers(self, blend: Array) -> Array:
        return self.classes[0] + blend * (self.classes[1] - self.classes[0])


def sample_labels(truth: pd.Series, per_class: int, seed: int = 0) -> pd.Series:
    """Return the labels of up to ``per_class`` nodes of each class, at random.

    Asking for more keeps those already drawn.

    Parameters
    ----------
    truth : Series
        All the labels, by id.
    per_class : int
        How many of each.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Series
        The labels that were drawn.

    Examples
    --------
    >>> sample_labels(pd.Series(list("aaabb")), 1).sort_values().tolist()
    ['a', 'b']
    """
    known = truth.dropna()
    shuffled = known.iloc[np.random.default_rng(whole_number("seed", seed)).permutation(len(known))]
    return shuffled.groupby(shuffled.to_numpy()).head(whole_number("per_class", per_class))
