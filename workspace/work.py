"""One graph as a visitor works on it: its edits, filters and look, and their history.

Pages see only ``shown``, which never changes its graph. An edit or a filter makes a new one, with a new key.
"""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.filters import Filter, Step, apply_filters, checked_filter
from nodelens.algorithms.graph import Graph
from nodelens.formats.project import Project
from nodelens.workspace.jobs import waited
from nodelens.workspace.look import Look
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.placement import Frames
from nodelens.workspace.reading import Reading

_UNDO_STEPS = 100
_UNDO_EDGES = 6_000_000  # in all the earlier graphs together; the last one is kept whatever its size
_ONE_GESTURE = 2.0  # seconds within which changes of the same thing are one step


def work_id(key: str | None) -> str:
    """The part of a graph's key that edits and filters leave as it is."""
    return (key or "").partition("~")[0]


@dataclass(frozen=True)
class State:
    whole: OpenGraph
    filters: tuple[Filter, ...] = ()
    look: Look = field(default_factory=Look)
    what: str = ""  # the step that led here
    layout: int = 0  # changes when the nodes are laid out anew
    positions: Array | None = None  # as they were when the state was left


class Work:
    def __init__(self, opened: OpenGraph, name: str | None = None, origin: str = "") -> None:
        self.id = name or f"{time.time_ns() // 1000:013x}{secrets.token_hex(2)}"  # they sort by age
        self.origin = origin
        self.is_lesson = False  # a lesson's graph gives way to the next, and isn't saved
        self.used_at = time.monotonic()
        self.steps: list[Step] = []
        self.figures: dict[str, dict[str, Any]] = {}  # of the last two graphs that the Edit page measured
        self.past: list[State] = []
        self.future: list[State] = []
        self.lock = threading.RLock()
        self.changes, self._changed_at, self._numbers = 0, 0.0, count(1)
        self._recent: list[OpenGraph] = []
        self.shown, self.state = opened, State(self._adopted(opened))
        if project := opened.read_report.project:
            self._restore(project)

    def _adopted(self, opened: OpenGraph) -> OpenGraph:
        opened.key = f"{self.id}~{secrets.token_hex(3)}"
        return opened

    def _restore(self, project: Project) -> None:
        whole = self.whole
        whole.reading, whole.read_report.project = Reading(whole.graph), None
        whole.restore(project.results)
        if project.positions is not None:
            whole.place(project.positions)
        self._show(State(whole, project.filters, Look().changed(project.look)))
        if self.shown is not whole:
            self.shown.restore(project.filtered_results)

    @property
    def whole(self) -> OpenGraph:
        return self.state.whole

    def find(self, key: str | None) -> OpenGraph | None:
        """Requests about the last few graphs may still be on their way."""
        for opened in (self.shown, self.whole, *self._recent):
            if found := opened if opened.key == key else opened.stand_ins.get(key or ""):
                return found
        return None

    def positions(self) -> Array | None:
        """The whole graph's, with the moves that were made under the filters."""
        whole, part = self.whole.positions_at_rest(), self.shown.positions_at_rest()
        if self.shown is not self.whole and whole is not None and part is not None:
            whole[self.shown.kept_nodes] = part
        return whole

    def _show(self, state: State) -> None:
        before, whole = self.state, state.whole
        if whole is not before.whole or state.filters != before.filters or state.layout != before.layout:
            kept = apply_filters(whole.graph, state.filters, lambda name: waited(lambda: whole.column(name)))
            shown = whole if kept.graph is whole.graph else self._adopted(OpenGraph.part_of(whole, kept))
            if shown is not self.shown:
                self.shown.rest(keep_results=self.shown is whole)
                self._recent = [*self._recent[-1:], self.shown]
            if before.whole is not whole:
                before.whole.rest(keep_results=False)
            self.shown, self.steps = shown, kept.steps
        self.state, self.changes = state, self.changes + 1
        whole.look = self.shown.look = state.look

    def _leaving(self) -> State:
        positions = self.positions()
        return replace(self.state, positions=None if positions is None else positions.copy())

    def _step(self, what: str, merges: bool = False, **changes: Any) -> None:
        left, now = self._leaving(), time.monotonic()
        is_same_gesture = merges and what == left.what and now - self._changed_at < _ONE_GESTURE
        self._show(replace(self.state, what=what, **changes))
        self.past, self.future, self._changed_at = (
            (self.past + [left] * (not is_same_gesture))[-_UNDO_STEPS:],
            [],
            now,
        )
        while len(self.past) > 1 and self._history_size() > _UNDO_EDGES:
            del self.past[0]

    def _history_size(self) -> int:
        graphs = {state.whole.graph for state in self.past} - {self.whole.graph}
        return (
            sum(len(graph.sources) + graph.n for graph in graphs) + len(self.past) * self.whole.graph.n // 4
        )

    def _go(self, source: list[State], target: list[State]) -> None:
        with self.lock:
            if source:
                left, state = self._leaving(), source.pop()
                if state.positions is not None and (
                    state.whole is not left.whole or state.layout != left.layout
                ):
                    state.whole.place(state.positions)
                self._show(state)
                target.append(left)
                self._changed_at = 0

    def undo(self) -> None:
        self._go(self.past, self.future)

    def redo(self) -> None:
        self._go(self.future, self.past)

    def restyle(self, changes: Mapping[str, Any]) -> bool:
        """Returns whether anything changed."""
        with self.lock:
            look, before = self.state.look.changed(changes), asdict(self.state.look)
            if changed := [name for name, value in asdict(look).items() if value != before[name]]:
                self._step(
                    f"change the {changed[0].replace('_', ' ')}",
                    isinstance(before[changed[0]], float),
                    look=look,
                )
            return bool(changed)

    def filter(self, filters: Iterable[Mapping[str, Any]], what: str, merges: bool = False) -> bool:
        checked = tuple(map(checked_filter, filters))
        limits.check("filters", len(checked), limits.FILTERS)
        with self.lock:
            if is_new := checked != self.state.filters:
                self._step(what, merges, filters=checked)
            return is_new

    def lay_out(self, frames: Frames) -> None:
        """The nodes on show move, and those that are filtered out stay."""
        with self.lock:
            self.past, self.future = [*self.past, self._leaving()][-_UNDO_STEPS:], []
            self.state = replace(self.state, what="lay out", layout=next(self._numbers))
            self.shown.follow(frames)

    def replace_graph(self, opened: OpenGraph, what: str) -> None:
        with self.lock:
            self.positions()
            opened.inherit(self.whole)
            self._step(what, whole=self._adopted(opened))

    def edit(
        self, what: str, change: Callable[[Graph], Graph], at: tuple[float, float] | None = None
    ) -> None:
        """New nodes stand ``at`` a place. Results stay only if the edges and their weights do."""
        with self.lock:
            old, positions = self.whole, waited(self.whole.placement().settled)
            self.positions()
            graph = change(old.graph)
            opened = OpenGraph(graph, Reading(graph), replace(old.read_report, offered={}))
            rows = np.arange(graph.n) if graph.n == old.graph.n else old.graph.ids.get_indexer(graph.ids)
            places = np.vstack([positions, at or (0, 0)])[rows].astype(np.float32)
            if at is None and (new := rows < 0).any():
                middle, spread = (positions.mean(axis=0), positions.std() + 1) if len(positions) else (0, 1)
                places[new] = middle + spread * np.random.default_rng(graph.n).normal(size=(new.sum(), 2))
            opened.place(places)
            if all(
                np.array_equal(getattr(graph, part), getattr(old.graph, part))
                for part in ("n", "sources", "targets", "weights")
            ):
                opened.restore({name: column.set_axis(graph.ids) for name, column in old.results.items()})
            self._step(what, whole=self._adopted(opened))

    def revision(self) -> Hashable:
        """It changes with all that is saved."""
        return self.changes, self.whole.revision(), self.shown.revision()

    def is_touched(self) -> bool:
        """Whether it holds more than opening its file would give."""
        return bool(self.changes) or self.whole.is_touched()

    def project(self) -> Project:
        with self.lock:
            whole, positions = self.whole, self.positions()
            own = {} if self.shown is whole else self.shown.results
            copied = None if positions is None else positions.copy()
            return Project(
                whole.graph,
                whole.results,
                copied,
                self.state.filters,
                asdict(self.state.look),
                own,
                whole.read_report.y_up,
                self.origin,
            )

    def close(self) -> None:
        self.shown.close()
        self.whole.close()
