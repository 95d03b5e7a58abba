"""An algorithm's run as pictures for the player. assets/canvas/projector.mjs shows them."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.packets import pack

STEP_MILLISECONDS = 450
_NODES_IN_ALL_SHOTS = 12_000_000


class Shot(TypedDict, total=False):
    caption: str  # beside the scrubber
    wait: float  # milliseconds until the next
    says: str
    title: str  # beneath a saved picture, if the shot says nothing
    chips: list[str]  # a queue or a stack
    rings: list[int]
    marks: tuple[int, int]  # the stretch of the film's edges that is drawn boldly
    edges: int  # only so many of the film's edges are drawn, and none of the graph's
    gather: int  # the row of ``groups`` by which nodes draw together
    discs: list[int]  # nodes that get a circle
    radius: float  # of those, in the units of the positions
    at: float  # where the line in the film's chart stands


@dataclass(frozen=True)
class Film:
    """The arrays have a row for each shot and a column for each node."""

    shots: list[Shot]
    legend: Legend
    codes: Array  # colours; a single row serves all shots
    intensities: Array | None = None
    sizes: Array | None = None  # from 1 to 255, and 0 hides a node
    size_legend: Legend | None = None
    ends: Array | None = None  # a row for each edge
    groups: Array | None = None  # rows as ``gather`` names them
    column: str | None = None  # the one whose colours the last shot has
    chips_are: str = ""
    chart: str = ""  # or several, with spaces between
    rests: bool = False  # it opens at its end, and plays only when asked

    def packet(self) -> bytes:
        arrays = {
            name: np.asarray(value, np.uint32 if name in ("ends", "groups") else np.uint8)
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return pack({name: value for name, value in vars(self).items() if name not in arrays}, **arrays)


def most_shots(n: int) -> int:
    """Return the most pictures that a film of ``n`` nodes may have, so that it stays quick to send."""
    return int(np.clip(_NODES_IN_ALL_SHOTS // max(n, 1), 8, 400))


def moments(first: int, last: int, most: int) -> Array:
    """Return at most so many steps: the early ones singly, and later ones in growing strides."""
    if last - first < most:
        return np.arange(first, last + 1)
    singly = most // 3
    later = np.geomspace(singly, last - first, most - singly).round().astype(int)
    return first + np.unique(np.r_[np.arange(singly), later])


def quickening(shot: int, steady: int = 5) -> float:
    """Return the wait after a shot. Once the rule has been seen, the steps pass more quickly."""
    return STEP_MILLISECONDS / max(1, shot / steady)
