"""The positions, colours and sizes that a graph brings with it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.maps import are_degrees, on_a_map, projected
from nodelens.formats.values import looks


def on_screen(points: Array, y_up: bool) -> Array | None:
    """Return the points centred, and about as large as a layout of our own.

    Nodes without a place go in a row beneath.
    """
    placed = np.isfinite(points).all(axis=1)
    if 2 * placed.sum() <= len(points):
        return None
    low = points[placed].min(axis=0) / 2
    high = points[placed].max(axis=0) / 2
    if not (high > low).any():
        return None
    shown = (points / 2 - (low + high) / 2) / (high - low).max() * [1, -1 if y_up else 1]
    shown[~placed, 0] = np.linspace(-0.5, 0.5, (~placed).sum() + 2)[1:-1]
    shown[~placed, 1] = shown[placed, 1].max() + 0.08
    return (3.5 * np.sqrt(len(points)) * shown).astype(np.float32)


def _is_scattered(graph: Graph, positions: Array) -> bool:
    """Return True if the positions look random.

    Gephi saves random positions until a layout has run: an even square, with edges as long as chance.
    """
    links = graph.sources != graph.targets
    if graph.n < 30 or links.sum() < 30:
        return False
    spread = positions.std(axis=0) * np.sqrt(12) / np.ptp(positions, axis=0).max()
    length = np.hypot(*(positions[graph.sources[links]] - positions[graph.targets[links]]).T).mean()
    by_chance = np.hypot(*(positions - np.random.default_rng(0).permutation(positions)).T).mean()
    return bool((abs(spread - 1) < 0.12).all() and length > 0.88 * by_chance)


def _fitted(points: Array, target: Array) -> Array | None:
    """Return the points, scaled and shifted onto the target, or None unless most of them then meet it."""
    rows = np.flatnonzero(np.isfinite(points).all(axis=1) & np.isfinite(target).all(axis=1))
    partners = np.roll(rows, len(rows) // 2)
    lengths = np.hypot(*(points[rows] - points[partners]).T)
    wanted = np.hypot(*(target[rows] - target[partners]).T)
    if np.count_nonzero(lengths) < 3:
        return None
    # Medians, so that the few nodes that were dragged elsewhere don't count.
    scaled = points * np.median(wanted[lengths > 0] / lengths[lengths > 0])
    fitted = scaled + np.median(target[rows] - scaled[rows], axis=0)
    if _is_near(fitted[rows], target[rows]).mean() > 0.5:
        return fitted
    return None


def _is_near(points: Array, target: Array) -> Array:
    extent = (np.nanmax(target, axis=0) - np.nanmin(target, axis=0)).max()
    return abs(points - target).max(axis=1) < 1e-4 * extent


def _is_map_of(places: Array, points: Array) -> bool:
    """Return True if the points, with y upward, are these longitudes and latitudes as a map of ours has them.

    The map may have been of a larger graph, and so in the other projection.
    """
    if not are_degrees(places):
        return False
    maps = on_a_map(places), projected(places, worldwide=True)
    return any(_fitted(points, one) is not None for one in maps)


def _with_dragged(on_map: Array, places: Array, points: Array) -> Array:
    """Return the positions on the map, but for the nodes that the points, with y upward, have elsewhere."""
    target = np.where(np.isfinite(places).all(axis=1, keepdims=True), on_map, np.nan)
    fitted = _fitted(points * [1, -1], target)
    if fitted is None:
        return on_map
    is_dragged = np.isfinite(fitted + target).all(axis=1) & ~_is_near(fitted, target)
    return np.where(is_dragged[:, None], fitted, on_map).astype(np.float32)


def _points(nodes: pd.DataFrame, *roles: str) -> tuple[tuple[str, str], Array] | None:
    """Return the two columns that have these roles, and their values."""
    x, y = (looks.column_for(nodes, role) for role in roles)
    if not (x and y):
        return None
    return (x, y), nodes[[x, y]].to_numpy(np.float64, na_value=np.nan)


class FileLook(NamedTuple):
    colour: str | None  # a column, unless all nodes have the same
    size: str | None
    axes: tuple[str, str] | None
    y_up: bool
    positions: Array | None
    is_scattered: bool
    unplaced: int
    is_map: bool = False  # the axes are longitude and latitude
    as_saved: Array | None = (
        None  # the positions of a map that was saved, on which nodes may have been dragged
    )

    @classmethod
    def of(cls, graph: Graph, y_up: bool) -> "FileLook":
        nodes = graph.nodes
        colour, size = (
            name if name and nodes[name].nunique(dropna=False) > 1 else None
            for name in (looks.column_for(nodes, "color"), looks.column_for(nodes, "size"))
        )
        look = cls(colour, size, None, y_up, None, False, 0)
        plane = _points(nodes, "x", "y")
        globe = _points(nodes, "longitude", "latitude")
        if globe:
            on_globe = look._placed(graph, *globe, y_up=True, is_map=are_degrees(globe[1]))
        else:
            on_globe = None
        if plane and globe and on_globe and on_globe.positions is not None:
            upward = plane[1] if y_up else plane[1] * [1, -1]
            if _is_map_of(globe[1], upward):
                return on_globe._replace(as_saved=_with_dragged(on_globe.positions, globe[1], upward))
        in_plane = look._placed(graph, *plane, y_up=y_up, is_map=False) if plane else None
        return in_plane or on_globe or look

    def _placed(
        self, graph: Graph, axes: tuple[str, str], points: Array, y_up: bool, is_map: bool
    ) -> "FileLook | None":
        """Return the look with these positions, or None if too few nodes have one."""
        positions = on_screen(on_a_map(points) if is_map else points, y_up)
        if positions is None:
            return None
        return self._replace(
            axes=axes,
            y_up=y_up,
            positions=positions,
            is_scattered=not is_map and _is_scattered(graph, positions),
            unplaced=int(np.isnan(points).any(axis=1).sum()),
            is_map=is_map,
        )

    @property
    def first_positions(self) -> Array | None:
        """Those at which the nodes start, or None if they need a layout."""
        if self.as_saved is not None:
            return self.as_saved
        return None if self.is_scattered else self.positions

    def notes(self) -> list[str]:
        given = {"positions": self.axes and not self.is_scattered, "colours": self.colour, "sizes": self.size}
        *others, last = [name for name, used in given.items() if used] or [""]
        notes = [f"Drawn with the file's {', '.join(others)}{' and ' * bool(others)}{last}."] * bool(last)
        if self.is_scattered:
            notes.append("The file's positions look random, so the graph is laid out afresh.")
        elif self.unplaced:
            notes.append(f"The row at the bottom holds {counted(self.unplaced, 'node')} without a position.")
            notes[-1] += " Their edges aren't drawn on the map." if self.is_map else ""
        return notes
