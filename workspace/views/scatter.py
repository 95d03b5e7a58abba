"""The points of a scatter plot. All stay on the server, and only those that can be told apart are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array

_ALL_UP_TO = 1500
_CELLS = 90  # along each axis: about the size of a dot


class Scatter(NamedTuple):
    x: Array  # for each node
    y: Array
    nodes: Array  # those that have a place
    logarithmic: bool

    @classmethod
    def of(cls, x: pd.Series, y: pd.Series, axes: str) -> "Scatter":
        """``axes`` is "linear", "log" or "rank"."""
        both = pd.concat([x, y], axis=1).astype(float).replace([np.inf, -np.inf], np.nan)
        points = (100 * both.rank(pct=True) if axes == "rank" else both).to_numpy()
        placed = points > 0 if axes == "log" else np.isfinite(points)
        return cls(points[:, 0], points[:, 1], np.flatnonzero(placed.all(axis=1)), axes == "log")

    def thinned(self, wanted: Sequence[int] | Array) -> Array:
        """Of many nodes, one in each cell of a fine grid, so that no outlier is lost."""
        nodes = np.intersect1d(self.nodes, wanted).astype(int)
        if len(nodes) <= _ALL_UP_TO:
            return nodes
        points = np.c_[self.x[nodes], self.y[nodes]]
        points = np.log(points) if self.logarithmic else points
        spans = np.ptp(points, axis=0)
        cells = ((points - points.min(axis=0)) / np.where(spans > 0, spans, 1) * (_CELLS - 1)).astype(int)
        return nodes[np.unique(cells @ [_CELLS, 1], return_index=True)[1]]

    def within(self, x: Sequence[float], y: Sequence[float]) -> Array:
        across, up = self.x[self.nodes], self.y[self.nodes]
        return self.nodes[(min(x) <= across) & (across <= max(x)) & (min(y) <= up) & (up <= max(y))]
