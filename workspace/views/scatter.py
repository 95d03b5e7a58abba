"""The points of a scatter plot. All stay on the server, and only those that can be told apart are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.kinds import categories_of, largest_categories
from nodelens.algorithms.core.arrays import Array

_MOST_BANDS = 14
_ALL_UP_TO = 1500
_CELLS = 90  # along each axis: about the size of a dot


def _on_a_scale(column: pd.Series, axes: str) -> Array:
    values = column.astype(float).replace([np.inf, -np.inf], np.nan)
    return (
        100 * values.rank(pct=True)
        if axes == "rank"
        else values.where(values > 0)
        if axes == "log"
        else values
    ).to_numpy()


def _in_bands(column: pd.Series, seed: int) -> tuple[Array, list[str]]:
    """Return each node's place in a band, and the bands' names.

    The largest categories get one each, and the rest share the last.
    """
    codes, names = categories_of(column.astype("category"))
    largest = largest_categories(codes, _MOST_BANDS)
    bands = np.where(np.isin(codes, largest), np.searchsorted(largest, codes), len(largest))
    places = np.where(codes < 0, np.nan, bands + np.random.default_rng(seed).uniform(-0.3, 0.3, len(codes)))
    return places, [*map(str, names[largest]), *(["others"] if len(names) > len(largest) else [])]


class Scatter(NamedTuple):
    x: Array  # for each node
    y: Array
    nodes: Array  # those that have a place
    logarithmic: tuple[bool, bool]
    categories: tuple[list[str], list[str]]  # the names at 0, 1 and so on, along an axis that has such

    @classmethod
    def of(
        cls, x: pd.Series, y: pd.Series, axes: str, grouped: tuple[bool, bool] = (False, False)
    ) -> "Scatter":
        """Return the scatter of two columns.

        ``axes`` is "linear", "log" or "rank". The nodes of a category are strewn across its band.
        """
        (across, x_names), (up, y_names) = (
            _in_bands(column, side) if grouped[side] else (_on_a_scale(column, axes), [])
            for side, column in enumerate((x, y))
        )
        logarithmic = axes == "log" and not grouped[0], axes == "log" and not grouped[1]
        return cls(across, up, np.flatnonzero(np.isfinite(across + up)), logarithmic, (x_names, y_names))

    def thinned(self, wanted: Sequence[int] | Array) -> Array:
        """Return the nodes to draw: of many, one in each cell of a fine grid, so that no outlier is lost."""
        nodes = np.intersect1d(self.nodes, wanted).astype(int)
        if len(nodes) <= _ALL_UP_TO:
            return nodes
        points = np.c_[self.x[nodes], self.y[nodes]]
        points = np.log(points, out=points, where=self.logarithmic)
        spans = np.ptp(points, axis=0)
        cells = ((points - points.min(axis=0)) / np.where(spans > 0, spans, 1) * (_CELLS - 1)).astype(int)
        return nodes[np.unique(cells @ [_CELLS, 1], return_index=True)[1]]

    def within(self, x: Sequence[float], y: Sequence[float]) -> Array:
        across = self.x[self.nodes]
        up = self.y[self.nodes]
        return self.nodes[(min(x) <= across) & (across <= max(x)) & (min(y) <= up) & (up <= max(y))]
