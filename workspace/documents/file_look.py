"""The positions, colours and sizes that a graph brings with it."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.maps import are_degrees, on_a_map
from nodelens.formats import looks


def on_screen(points: Array, y_up: bool) -> Array | None:
    """Centred, and about as large as a layout of our own. Nodes without a place go in a row beneath."""
    placed = np.isfinite(points).all(axis=1)
    if 2 * placed.sum() <= len(points):
        return None
    low, high = points[placed].min(axis=0) / 2, points[placed].max(axis=0) / 2
    if not (high > low).any():
        return None
    shown = (points / 2 - (low + high) / 2) / (high - low).max() * [1, -1 if y_up else 1]
    shown[~placed, 0] = np.linspace(-0.5, 0.5, (~placed).sum() + 2)[1:-1]
    shown[~placed, 1] = shown[placed, 1].max() + 0.08
    return (3.5 * np.sqrt(len(points)) * shown).astype(np.float32)


def _is_scattered(graph: Graph, positions: Array) -> bool:
    """Gephi saves random positions until a layout has run: an even square, with edges as long as chance."""
    links = graph.sources != graph.targets
    if graph.n < 30 or links.sum() < 30:
        return False
    spread = positions.std(axis=0) * np.sqrt(12) / np.ptp(positions, axis=0).max()
    length = np.hypot(*(positions[graph.sources[links]] - positions[graph.targets[links]]).T).mean()
    by_chance = np.hypot(*(positions - np.random.default_rng(0).permutation(positions)).T).mean()
    return bool((abs(spread - 1) < 0.12).all() and length > 0.88 * by_chance)


class FileLook(NamedTuple):
    colour: str | None  # a column, unless all nodes have the same
    size: str | None
    axes: tuple[str, str] | None
    y_up: bool
    positions: Array | None
    is_scattered: bool
    unplaced: int
    is_map: bool = False  # the axes are longitude and latitude

    @classmethod
    def of(cls, graph: Graph, y_up: bool) -> "FileLook":
        nodes = graph.nodes
        colour, size = (
            name if name and nodes[name].nunique(dropna=False) > 1 else None
            for name in (looks.column_for(nodes, "color"), looks.column_for(nodes, "size"))
        )
        for roles in (("x", "y"), ("longitude", "latitude")):
            x, y = (looks.column_for(nodes, role) for role in roles)
            if x and y:
                points, y_up = nodes[[x, y]].to_numpy(np.float64, na_value=np.nan), y_up or roles[0] != "x"
                is_map = roles[0] != "x" and are_degrees(points)
                if (positions := on_screen(on_a_map(points) if is_map else points, y_up)) is not None:
                    unplaced = int(np.isnan(points).any(axis=1).sum())
                    return cls(
                        colour,
                        size,
                        (x, y),
                        y_up,
                        positions,
                        not is_map and _is_scattered(graph, positions),
                        unplaced,
                        is_map,
                    )
        return cls(colour, size, None, y_up, None, False, 0)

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
