"""Repeated rows of an edge table become one edge."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import counted

REPEATS = {
    "sum": "added up",
    "mean": "averaged",
    "max": "the largest",
    "min": "the smallest",
    "first": "the first",
}


class Edges(NamedTuple):
    """Both ends as node positions, and a row of attributes for each edge."""

    sources: Array
    targets: Array
    data: pd.DataFrame

    def take(self, rows: Array) -> "Edges":
        return Edges(self.sources[rows], self.targets[rows], self.data.iloc[rows].reset_index(drop=True))

    def pair_keys(self, directed: bool) -> Array:
        """A number for each row, the same for rows that join the same nodes."""
        first, second = self.sources, self.targets
        if not directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        return first.astype(np.int64) << 32 | second


def is_mirrored(edges: Edges) -> bool:
    """Whether every edge is also listed the other way round, with the same weight."""
    links = edges.sources != edges.targets
    forward = (edges.sources < edges.targets)[links]
    if not forward.any() or 2 * forward.sum() != len(forward):
        return False
    pair = pd.factorize(edges.pair_keys(directed=False)[links])[0]
    if np.bincount(pair, np.where(forward, 1, -1)).any():
        return False
    weights = edges.data["weight"].to_numpy()[links] if "weight" in edges.data else np.ones(len(pair))
    return np.allclose(np.bincount(pair, weights * forward), np.bincount(pair, weights * ~forward), 1e-12, 0)


def merge_repeats(edges: Edges, directed: bool, repeats: str) -> tuple[Edges, list[str]]:
    """One edge a pair, in order of first appearance, with a note for each kind of merge."""
    keys = edges.pair_keys(directed)
    if np.diff(np.sort(keys)).all():
        return edges, []
    pair = pd.factorize(keys)[0]
    first_rows = np.flatnonzero(np.diff(np.maximum.accumulate(pair), prepend=-1))

    if not directed and is_mirrored(edges):
        one_way = edges.take(np.flatnonzero(edges.sources == edges.sources[first_rows][pair]))
        merged, notes = merge_repeats(one_way, directed, repeats)
        return merged, ["Every edge is listed both ways, so each counts once.", *notes]

    merged = edges.take(first_rows)
    note = f"Merged {counted(len(pair) - len(first_rows), 'repeated edge')}"
    if "weight" in edges.data:
        merged.data["weight"] = edges.data["weight"].groupby(pair).agg(repeats).to_numpy()
        return merged, [f"{note}; their weights are {REPEATS[repeats]}."]
    column = "count"
    while column in edges.data:
        column += "_rows"
    merged.data[column] = np.bincount(pair)
    return merged, [f"{note}; the column '{column}' holds how often each was listed."]
