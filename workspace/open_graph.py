"""A graph that a visitor has open, with all that they have derived from it."""

import re
import secrets
import threading
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.features import usable_columns
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure
from nodelens.formats.options import Account
from nodelens.workspace import appearance
from nodelens.workspace.file_look import FileLook
from nodelens.workspace.jobs import Job, Jobs
from nodelens.workspace.placement import Placement
from nodelens.workspace.reading import Reading
from nodelens.workspace.scatter import Scatter
from nodelens.workspace.tables import Table


class OpenGraph:
    def __init__(self, graph: Graph, reading: Reading, account: Account | None = None) -> None:
        self.key = secrets.token_hex(6)
        self.graph = graph
        self.reading = reading
        self.account = account or Account()
        self.jobs = Jobs()
        self.tables: dict[str, Table] = {}  # those on show, for paging and download
        self.attachments: dict[str, bytes] = {}  # arrays that a page hands to the canvas
        self.clicked_labels: dict[
            str, dict[int, Hashable | None]
        ] = {}  # by class column; None unlabels a node
        self.scatter: Scatter | None = None  # the one on show, for brushing
        self.stand_ins: dict[str, OpenGraph] = {}  # graphs that a page shows in the place of this one
        self._computed: dict[str, pd.Series] = {}
        self._placement: Placement | None = None
        self._lock = threading.Lock()
        self.keep(degree(graph))

    @cached_property
    def names(self) -> pd.Series:
        return appearance.node_names(self.graph)

    @cached_property
    def file_look(self) -> FileLook:
        return FileLook.of(self.graph, self.account.y_up)

    @cached_property
    def usable_columns(self) -> list[str]:
        """The file's columns that could be features."""
        return usable_columns(self.graph.nodes)

    @property
    def file_stem(self) -> str:
        """For the names of downloads."""
        name = re.sub(r"\.[a-zA-Z]\w{1,7}(?=$| \()", "", self.graph.name)
        return (
            re.sub(r'[\\/:*?"<>|]', "_", "".join(filter(str.isprintable, name))).strip(" .")[:100] or "graph"
        )

    def computed_name(self, name: str) -> str:
        """A result never takes the place of one of the file's columns."""
        while name in self.graph.nodes:
            name += " (computed)"
        return name

    def keep(self, column: pd.Series, categorical: bool = False) -> str:
        """Make a per-node result a column, in the place of its earlier values. Returns the column's name."""
        name = self.computed_name(str(column.name))
        self._computed = self._computed | {name: column.astype("category") if categorical else column}
        return name

    def columns(self) -> dict[str, bool]:
        """Every column's name, and whether it holds categories. Communities are found on first use."""
        computed = {name: column.dtype == "category" for name, column in self._computed.items()}
        return {self.computed_name("community"): True} | computed | self._file_columns

    @cached_property
    def _file_columns(self) -> dict[str, bool]:
        columns = self.graph.nodes.items()
        return {
            name: name != self.file_look.size and appearance.is_categorical(column)
            for name, column in columns
        }

    def column(self, name: str) -> pd.Series:
        if name in self.graph.nodes:
            return self.graph.nodes[name]
        if name == self.computed_name("community") and name not in self._computed:
            weighted = bool((self.graph.weights >= 0).all())
            found = self.jobs.result(
                "first communities", (), "Finding communities", lambda: louvain(self.graph, weighted=weighted)
            )
            if name not in self._computed:
                self.keep(found.labels, categorical=True)
        if name not in self._computed:
            raise InputError(f"There is no column {quote(name)}.")
        return self._computed[name]

    def colouring(self, name: str) -> appearance.Colouring:
        return appearance.colouring(self.column(name), self.columns()[name], self.graph.nodes)

    def sizes(self, name: str) -> tuple[Array, dict[str, float]]:
        if self.columns().get(name, True):
            raise InputError("Only a column of numbers can size the nodes.")
        return appearance.sizes(self.column(name), as_width=name == self.file_look.size)

    def node_table(self) -> pd.DataFrame:
        """The file's columns and the computed ones."""
        return pd.concat([self.graph.nodes, pd.DataFrame(self._computed)], axis=1)

    def run(self, slot: str, title: str, function: Callable[..., Any], **settings: Hashable) -> Any:
        """``function(graph, **settings)`` as a job."""
        key = (function, *sorted(settings.items()))
        return self.jobs.result(slot, key, title, lambda: function(self.graph, **settings))

    def measure(self, slot: str, measure: Measure, settings: Mapping[str, Hashable]) -> Any:
        return self.run(slot, measure.title, measure.function, **settings)

    def stand_in(self, graph: Graph) -> "OpenGraph":
        """The one before is kept too, since the canvas may still be asking about it."""
        with self._lock:
            others = list(self.stand_ins.values())
            found = next((one for one in others if one.graph is graph), None) or OpenGraph(
                graph, Reading(graph), Account(y_up=True)
            )
            others = [one for one in others if one is not found]
            for dropped in others[:-1]:
                dropped.close()
            self.stand_ins = {one.key: one for one in (*others[-1:], found)}
            return found

    def placement(self) -> Placement:
        with self._lock:
            if not self._placement:
                given = None if self.file_look.is_scattered else self.file_look.positions
                self._placement = Placement(self.graph, given=given)
            return self._placement

    def lay_out_again(self, as_in_file: bool = False) -> None:
        self.place(self.file_look.positions if as_in_file else None)

    def place(self, positions: Array | None) -> None:
        """Without positions, a new layout."""
        old = self.placement()
        old.job.cancel()
        self._placement = Placement(self.graph, old.seed + 1, positions)

    def inherit(self, earlier: "OpenGraph") -> None:
        """Keep the positions of an earlier reading of the same nodes and edges, unless this has its own."""
        if self.file_look.axes != earlier.file_look.axes:
            return
        if earlier.graph.ids.equals(self.graph.ids) and earlier.has_edges_of(self.graph):
            self._placement, earlier._placement = earlier._placement, None

    def has_edges_of(self, graph: Graph) -> bool:
        return (
            self.graph.adjacency().unweighted().matrix() != graph.adjacency().unweighted().matrix()
        ).nnz == 0

    def all_jobs(self) -> list[Job]:
        borrowed = [job for other in self.stand_ins.values() for job in other.all_jobs()]
        return self.jobs.all() + ([self._placement.job] if self._placement else []) + borrowed

    def close(self) -> None:
        for job in self.all_jobs():
            job.cancel()
