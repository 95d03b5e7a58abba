"""A graph that a visitor has open, with all that they have derived from it."""

import re
import secrets
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.features import usable_columns
from nodelens.algorithms.filters import Kept
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.formats.options import ReadReport
from nodelens.workspace import appearance, recipes
from nodelens.workspace.file_look import FileLook
from nodelens.workspace.jobs import Job, Jobs, waited
from nodelens.workspace.look import BY_SOURCE, Look
from nodelens.workspace.placement import Frames, Placement
from nodelens.workspace.reading import Reading
from nodelens.workspace.scatter import Scatter
from nodelens.workspace.tables import Table
from nodelens.workspace.tabs import ByTab

FILTERED = " (filtered)"  # ends the names of columns that were computed on what the filters leave
_ALL = slice(None)
_DEFAULT_RESULTS = 2  # degree and community


class OpenGraph:
    def __init__(
        self,
        graph: Graph,
        reading: Reading,
        read_report: ReadReport | None = None,
        whole: "OpenGraph | None" = None,
    ) -> None:
        self.key = secrets.token_hex(6)
        self.graph = graph
        self.reading = reading
        self.read_report = read_report or ReadReport()
        self.whole = whole  # if this is what its filters leave
        self.kept_nodes = self.kept_edges = np.empty(0, int)  # then, their positions in it
        self.look = Look()
        self.asked: dict[str, list[Any]] = {}  # each panel's latest inputs, for the report
        self.jobs = Jobs()
        self._clear_views()
        self.clicked_labels: dict[
            str, dict[int, Hashable | None]
        ] = {}  # by class column; None unlabels a node
        self.stand_ins: dict[str, OpenGraph] = {}  # graphs that a page shows in the place of this one
        self._computed: dict[str, pd.Series] = {}
        self._placement: Placement | None = None
        self._lock = threading.Lock()
        self._names: dict[str | None, pd.Series] = {}
        self._changes = 0
        self.keep(degree(graph))

    def _clear_views(self) -> None:
        self.tables: ByTab[Table] = ByTab()  # those on show, for paging and download
        self.attachments: ByTab[bytes] = ByTab()  # arrays that a page hands to the canvas
        self.scatters: ByTab[Scatter] = ByTab()  # for brushing
        self.sheet: Any = None  # the Table page's

    @classmethod
    def part_of(cls, whole: "OpenGraph", kept: Kept) -> "OpenGraph":
        part = cls(kept.graph, Reading(kept.graph), whole.read_report, whole)
        part.kept_nodes, part.kept_edges = kept.nodes, kept.edges
        if (positions := whole.positions_at_rest()) is not None:
            part.place(positions[kept.nodes])
        return part

    @property
    def names(self) -> pd.Series:
        label = self.look.label
        if (names := self._names.get(label)) is None:
            names = (
                self.whole.names.iloc[self.kept_nodes]
                if self.whole
                else appearance.node_names(self.graph, label)
            )
            self._names = {label: names}
        return names

    @cached_property
    def file_look(self) -> FileLook:
        if not self.whole:
            return FileLook.of(self.graph, self.read_report.y_up)
        look = self.whole.file_look
        return look._replace(positions=None if look.positions is None else look.positions[self.kept_nodes])

    @cached_property
    def usable_columns(self) -> list[str]:
        """The file's columns that could be features."""
        return usable_columns(self.graph.nodes)

    @cached_property
    def has_usable_weights(self) -> bool:
        """Where no control asks, negative weights are ignored."""
        return bool((self.graph.weights >= 0).all())

    @property
    def file_stem(self) -> str:
        """For the names of downloads."""
        name = re.sub(r"\.[a-zA-Z]\w{1,7}(?=$| \()", "", self.graph.name)
        return (
            re.sub(r'[\\/:*?"<>|]', "_", "".join(filter(str.isprintable, name))).strip(" .")[:100] or "graph"
        )

    def computed_name(self, name: str) -> str:
        """A result never takes the place of one of the file's columns, or of one from the whole graph."""
        while name in self.graph.nodes:
            name += " (computed)"
        return name + FILTERED if self.whole and not name.endswith(FILTERED) else name

    def keep(self, column: pd.Series, categorical: bool = False) -> str:
        """Make a per-node result a column, in the place of its earlier values. Returns the column's name."""
        name, column = (
            self.computed_name(str(column.name)),
            column.astype("category") if categorical else column,
        )
        is_new = not column.equals(self._computed.get(name))
        self._computed = self._computed | {name: column}
        self._changes += is_new
        return name

    @property
    def results(self) -> dict[str, pd.Series]:
        return self._computed

    def restore(self, results: dict[str, pd.Series]) -> None:
        """Only those that fit this graph's nodes."""
        for name, column in results.items():
            if column.index.equals(self.graph.ids):
                self.keep(column.rename(name))

    def columns(self) -> dict[str, bool]:
        """Every column's name, and whether it holds categories. Communities are found on first use."""
        computed = {name: column.dtype == "category" for name, column in self._computed.items()}
        return (
            {self.computed_name("community"): True}
            | computed
            | (self.whole.columns() if self.whole else self._file_columns)
        )

    def measures_on_offer(self) -> dict[str, Measure]:
        """Centralities by the names that their columns have, or would get."""
        return {self.computed_name(name): measure for name, measure in centralities().items()}

    def offered_columns(self) -> dict[str, bool]:
        """``columns``, and then those that ``column`` would compute."""
        known, offered = (
            self.columns(),
            [*self.measures_on_offer(), *(self.whole.measures_on_offer() if self.whole else ())],
        )
        return known | {name: False for name in offered if name not in known}

    @cached_property
    def _file_columns(self) -> dict[str, bool]:
        columns = self.graph.nodes.items()
        return {
            name: name != self.file_look.size and appearance.is_categorical(column)
            for name, column in columns
        }

    def _is_the_wholes(self, name: str) -> bool:
        return bool(self.whole) and (name in self.graph.nodes or not name.endswith(FILTERED))

    def _compute(self, name: str) -> None:
        """With default settings, and on a large graph as an estimate."""
        weighted, graph = self.has_usable_weights, self.graph
        if name == self.computed_name("community"):
            found = self.jobs.result(
                "first communities", (), "Finding communities", lambda: louvain(graph, weighted=weighted)
            ).labels
        elif measure := self.measures_on_offer().get(name):
            chosen = {one.name: one.default for one in measure.parameters} | (
                {"samples": affordable_samples(graph)} if measure.can_sample else {}
            )
            found = self.jobs.result(
                f"first {name}", (), measure.title, lambda: measure.function(graph, **chosen)
            ).rename(measure.name)
        else:
            raise InputError(f"There is no column {quote(name)}.")
        if name not in self._computed:
            self.keep(found, categorical=name == self.computed_name("community"))

    def column(self, name: str) -> pd.Series:
        if name in self.graph.nodes:
            return self.graph.nodes[name]
        if self.whole and self._is_the_wholes(name):
            return self.whole.column(name).iloc[self.kept_nodes]
        if name not in self._computed:
            self._compute(name)
        return self._computed[name]

    def title_of(self, name: str) -> str:
        return f"{name} (whole graph)" if self._is_the_wholes(name) and name not in self.graph.nodes else name

    def colouring(self, name: str) -> appearance.Colouring:
        """Filtering leaves a node its colour."""
        if not (self.whole and self._is_the_wholes(name)):
            return appearance.colouring(
                self.column(name), self.columns()[name], self.graph.nodes, self.look.scale
            )
        codes, legend = self.whole.colouring(name)
        return appearance.among(codes[self.kept_nodes], legend)

    def sizes(self, name: str) -> tuple[Array, dict[str, float]]:
        if self.offered_columns().get(name, True):
            raise InputError("Only a column of numbers can size the nodes.")
        if self.whole and self._is_the_wholes(name):
            shares, extremes = self.whole.sizes(name)
            return shares[self.kept_nodes], extremes
        return appearance.sizes(self.column(name), as_width=name == self.file_look.size)

    def look_in_use(self) -> Look:
        """With columns that this graph has."""
        whole, offered = self.whole or self, self.offered_columns()

        def column(chosen: str | None, usual: str) -> str:
            names = () if chosen is None else (chosen, chosen.removesuffix(FILTERED))
            return next((name for name in names if not name or name in offered), usual)

        edges = self.look.edge_colour
        return replace(
            self.look,
            colour=column(self.look.colour, self.file_look.colour or whole.computed_name("community")),
            size=column(self.look.size, self.file_look.size or whole.computed_name("degree")),
            edge_colour=edges if edges in (BY_SOURCE, "weight", *self.graph.edge_data) else "",
        )

    def node_table(self, rows: slice | Array = _ALL) -> pd.DataFrame:
        """The file's columns and the computed ones."""
        own = self.whole.node_table(self.kept_nodes[rows]) if self.whole else self.graph.nodes.iloc[rows]
        computed = {name: column.iloc[rows] for name, column in self._computed.items()}
        return pd.concat([own, pd.DataFrame(computed, copy=False)], axis=1)

    def run(self, slot: str, title: str, function: Callable[..., Any], **settings: Hashable) -> Any:
        """``function(graph, **settings)`` as a job."""
        key = (function, *sorted(settings.items()))
        result = self.jobs.result(slot, key, title, lambda: function(self.graph, **settings))
        recipes.note_call(self, slot, function, settings, result)
        return result

    def measure(self, slot: str, measure: Measure, settings: Mapping[str, Hashable]) -> Any:
        return self.run(slot, measure.title, measure.function, **settings)

    def stand_in(self, graph: Graph) -> "OpenGraph":
        """The one before is kept too, since the canvas may still be asking about it."""
        with self._lock:
            others = list(self.stand_ins.values())
            found = next((one for one in others if one.graph is graph), None) or OpenGraph(
                graph, Reading(graph), ReadReport(y_up=True)
            )
            others = [one for one in others if one is not found]
            for dropped in others[:-1]:
                dropped.close()
            self.stand_ins = {one.key: one for one in (*others[-1:], found)}
            return found

    def _first_frames(self) -> Iterator[Array]:
        assert self.whole
        yield waited(self.whole.placement().settled)[self.kept_nodes]

    def placement(self) -> Placement:
        with self._lock:
            if not self._placement:
                given = None if self.file_look.is_scattered or self.whole else self.file_look.positions
                self._placement = Placement(
                    self.graph, given=given, frames=self._first_frames() if self.whole else None
                )
            return self._placement

    def positions_at_rest(self) -> Array | None:
        """None before the layout has ended. This starts none."""
        placement = self._placement
        return placement.positions() if placement and placement.job.state != "running" else None

    def _replace_placement(self, positions: Array | None, frames: Frames | None) -> None:
        if old := self._placement:
            old.job.cancel()
        self._placement = Placement(self.graph, old.seed + 1 if old else 1, positions, frames)
        self._changes += 1

    def place(self, positions: Array | None) -> None:
        """Without positions, a new layout."""
        self._replace_placement(positions, None)

    def follow(self, frames: Frames) -> None:
        """The present positions come first, so they stay if the layout fails or is stopped."""
        present = self.positions_at_rest()
        self._replace_placement(None, frames if present is None else chain([present], frames))

    def inherit(self, earlier: "OpenGraph") -> None:
        """Keep the positions of an earlier reading of the same nodes and edges, unless this has its own."""
        positions = earlier.positions_at_rest()
        is_same = self.file_look.axes == earlier.file_look.axes and earlier.graph.ids.equals(self.graph.ids)
        if positions is not None and is_same and earlier.has_edges_of(self.graph):
            self.place(positions)

    def revision(self) -> Hashable:
        placement = self._placement
        return self._changes, placement and (placement.job.state, placement.moves)

    def is_touched(self) -> bool:
        placement = self._placement
        return self._changes > _DEFAULT_RESULTS or bool(placement and placement.moves)

    def rest(self, keep_results: bool) -> None:
        """It is no longer on show. Its columns and positions stay."""
        self._clear_views()
        if not keep_results:
            self.close()
            self.jobs, self.stand_ins = Jobs(), {}
            self.graph.forget_adjacencies()

    def has_edges_of(self, graph: Graph) -> bool:
        return (
            self.graph.adjacency().unweighted().matrix() != graph.adjacency().unweighted().matrix()
        ).nnz == 0

    @property
    def layout_job(self) -> Job | None:
        return self._placement.job if self._placement else None

    def all_jobs(self) -> list[Job]:
        borrowed = [job for other in self.stand_ins.values() for job in other.all_jobs()]
        return self.jobs.all() + ([self._placement.job] if self._placement else []) + borrowed

    def close(self) -> None:
        for job in self.all_jobs():
            job.cancel()
