"""Where a graph's nodes stand: the layout as it settles, and then the user's own moves."""

import threading
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.force_layout import layout_frames
from nodelens.algorithms.runtime import progress, warm_up
from nodelens.workspace.jobs import Job, Pending

_REPLAY_BYTES = 8_000_000
Frames = Iterable[Array]


class Frame(NamedTuple):
    number: int
    positions: Array | None  # None if there is nothing new yet
    settled: bool


def _new_layout(graph: Graph, seed: int) -> Frames:
    """Yield the frames of a new layout.

    While the layout's kernels compile, the nodes wait in a spiral, which needs none.
    """
    if warm_up.is_first_start():
        turns = np.arange(graph.n)
        yield np.sqrt(turns)[:, None] * np.c_[np.cos(2.4 * turns), np.sin(2.4 * turns)] * 1.7
    yield from layout_frames(graph, seed)


class Placement:
    """A small graph is laid out faster than the eye can follow, so its frames wait to be played."""

    def __init__(
        self, graph: Graph, seed: int = 0, given: Array | None = None, frames: Frames | None = None
    ) -> None:
        self.seed = seed
        self.moves = 0
        self._n = graph.n
        self._frames: dict[int, Array] = {} if given is None else {0: given.astype(np.float32)}
        self._changed = threading.Condition()
        self.job = Job(
            "Laying out",
            lambda: None if given is not None else self._lay_out(frames or _new_layout(graph, seed)),
        )
        if given is not None:
            self.job.wait(None)

    def _lay_out(self, frames: Frames) -> None:
        for number, positions in enumerate(frames):
            with self._changed:
                progress.report()  # no frame may follow a stop
                while self._frames and len(self._frames) * 8 * self._n > _REPLAY_BYTES:
                    del self._frames[min(self._frames)]
                self._frames[number] = positions.astype(np.float32)
                self._changed.notify_all()

    def frame_after(self, seen: int, patience: float) -> Frame:
        """Return the next frame that is still kept. Once the last has been seen, it is the only one."""
        with self._changed:
            if self.job.state == "running" and max(self._frames, default=-1) <= seen:
                self._changed.wait(patience)
            ended = self.job.state != "running"
            if ended and not self._frames:  # stopped before the first frame
                self._frames[0] = np.random.default_rng(0).normal(size=(self._n, 2)).astype(np.float32)
            last = max(self._frames, default=-1)
            number = min((number for number in self._frames if number > seen), default=last)
            if ended and number == last:
                self._frames = {last: self._frames[last]}
            return Frame(number, self._frames[number] if number > seen else None, ended and number == last)

    def positions(self) -> Array | None:
        with self._changed:
            if self._frames:
                return self._frames[max(self._frames)]
            return None

    def settled(self) -> Array:
        """Return the positions at rest. Raises Pending until then."""
        positions = self.positions()
        if self.job.state == "running":
            raise Pending(self.job)
        if positions is None:
            raise InputError("The layout was stopped before it began. Lay the graph out again.")
        return positions

    def move(self, node: int, x: float, y: float) -> None:
        positions = self.positions()
        if positions is None or not 0 <= node < self._n or not abs(x) + abs(y) < 1e30:
            raise InputError("There is no such node or place.")
        positions[node] = x, y
        self.moves += 1
