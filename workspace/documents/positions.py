"""An open graph's present placement, which starts when it is first asked for."""

import threading
from collections.abc import Hashable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.same_nodes import ids_as_in
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.carrying import with_new_nodes
from nodelens.workspace.documents.placement import Frames, Placement
from nodelens.workspace.jobs import Job, wait_for_jobs

if TYPE_CHECKING:
    from nodelens.workspace.documents.open_graph import OpenGraph


def _has_same_links(one: Graph, other: Graph) -> bool:
    if not one.ids.equals(other.ids):
        return False
    return (one.adjacency().unweighted().matrix() != other.adjacency().unweighted().matrix()).nnz == 0


class Positions:
    def __init__(self, opened: "OpenGraph") -> None:
        self._opened = opened
        self._placement: Placement | None = None
        self._lock = threading.Lock()

    def _as_in_the_whole(self) -> Iterator[Array]:
        assert self._opened.whole
        yield wait_for_jobs(self._opened.whole.positions.placement().settled)[
            self._opened.filtering.kept_nodes
        ]

    def placement(self) -> Placement:
        graph = self._opened.graph
        look = self._opened.file_look
        with self._lock:
            if not self._placement and self._opened.whole:
                self._placement = Placement(graph, frames=self._as_in_the_whole())
            elif not self._placement:
                self._placement = Placement(graph, given=look.first_positions)
            return self._placement

    def at_rest(self) -> Array | None:
        """Return the positions, or None before the layout has ended. This starts no layout."""
        placement = self._placement
        if placement and placement.job.state != "running":
            return placement.positions()
        return None

    def _replace(self, positions: Array | None, frames: Frames | None) -> None:
        if old := self._placement:
            old.job.cancel()
        self._placement = Placement(self._opened.graph, old.seed + 1 if old else 1, positions, frames)

    def place(self, positions: Array) -> None:
        self._replace(positions, None)

    def follow(self, frames: Frames) -> None:
        """Start to move the nodes through these frames.

        The present positions come first, so they stay if the layout fails or is stopped.
        """
        present = self.at_rest()
        self._replace(None, frames if present is None else chain([present], frames))

    def inherit(self, earlier: "OpenGraph") -> None:
        """Keep the positions of an earlier reading of the same graph, unless this one has its own."""
        positions = earlier.positions.at_rest()
        opened = self._opened
        has_same_axes = opened.file_look.axes == earlier.file_look.axes
        if positions is not None and has_same_axes and _has_same_links(opened.graph, earlier.graph):
            self.place(positions)

    def come_from_the_file(self, earlier: "OpenGraph") -> bool:
        """Return True if the file gives places that the earlier graph lacked, or that one stood on a map.

        A map is fitted to its nodes, so with other nodes their earlier positions would lie beside it.
        """
        new = self._opened.file_look
        old = earlier.file_look
        if new.first_positions is None or new.axes != old.axes:
            return new.first_positions is not None
        if (
            not new.is_map
            or old.positions is None
            or np.array_equal(np.asarray(new.positions), old.positions)
        ):
            return False
        stood = earlier.positions.at_rest()
        return stood is None or bool((abs(stood - old.positions).max(axis=1) <= 1e-3).mean() >= 0.5)

    def carry(self, old: Graph, positions: Array, at: tuple[float, float] | None = None) -> None:
        """Leave each node where it stood in the ``old`` graph. New ones may stand ``at`` a place."""
        graph = self._opened.graph
        rows = ids_as_in(graph, old).get_indexer(graph.ids)
        is_known = rows >= 0
        if (
            graph.n == old.n
            and np.count_nonzero(~is_known) == 1
            and (rows == np.arange(old.n))[is_known].all()
        ):
            self.place(positions)  # one node has a new id
            return
        places = np.vstack([positions, at or (0, 0)])[rows]
        if at or is_known.all():
            self.place(places)
        elif is_known.any():
            self.place(with_new_nodes(graph, places, is_known))

    @property
    def job(self) -> Job | None:
        return self._placement.job if self._placement else None

    @property
    def moves(self) -> int:
        """How often the user has dragged a node."""
        return self._placement.moves if self._placement else 0

    def revision(self) -> Hashable:
        return self.job and (self.job.id, self.job.state, self.moves)
