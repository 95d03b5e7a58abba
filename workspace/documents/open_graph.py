"""A graph as pages see it. Nothing here changes the document.

What is computed from it is in its ``results``, and what the panels on show need is in its ``caches``.
"""

import re
import secrets
import threading
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.features import usable_columns
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.applying import Kept
from nodelens.algorithms.filters.kinds import (
    Filter,
    Window,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Settings
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Built, Problem, Recipe
from nodelens.workspace.documents.columns import Columns
from nodelens.workspace.documents.file_look import FileLook
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.positions import Positions
from nodelens.workspace.documents.results import Results
from nodelens.workspace.documents.view_caches import ViewCaches
from nodelens.workspace.jobs import Job
from nodelens.workspace.views import appearance


class OpenGraph:
    def __init__(
        self,
        graph: Graph,
        recipe: Recipe | None = None,
        problems: tuple[Problem | None, ...] = (),
        whole: "OpenGraph | None" = None,
    ) -> None:
        self.key = secrets.token_hex(6)
        self.graph = graph
        self.variable = Variable("g", value=graph)  # the graph, in an expression
        self.recipe = recipe or Recipe.of_graph(graph)  # under filters, that of the whole graph
        self.problems = problems  # for each of its steps, why that doesn't apply
        self.y_up = self.recipe.y_up(graph)
        self.saved: Project | None = None  # the work that came with the graph, until a document takes it
        self.filters: tuple[Filter, ...] = ()  # those that left this part of the whole
        self.whole = whole  # if this is what its filters leave
        self.kept_nodes = self.kept_records = np.empty(0, int)  # then, their positions in it
        self.unwindowed: Kept | None = None  # under the timeline's window, what the other filters leave
        self.window: Window | None = None  # the timeline's, if this is what it leaves
        self.legend_nodes = self.kept_nodes  # those of the whole graph that a legend may speak of
        self.look = Look()  # this and the pages' settings are the document's present ones
        self.settings: Settings = {}
        self.results = Results(self)
        self.columns = Columns(self)
        self.positions = Positions(self)
        self.stand_ins: dict[str, OpenGraph] = {}  # graphs that a page shows in the place of this one
        self._names: dict[str | None, pd.Series] = {}
        self._lock = threading.Lock()
        self.caches = ViewCaches()

    @classmethod
    def of_built(cls, built: Built) -> "OpenGraph":
        return cls(built.graph, built.recipe, built.problems)

    @classmethod
    def of_work(cls, work: Project) -> "OpenGraph":
        opened = cls.of_built(work.built)
        opened.saved = work if work.has_more_than_a_graph else None
        return opened

    @property
    def counts(self) -> str | None:
        """Where nodes are linked by what they share, the column that says how often each occurs."""
        counts = self.recipe.reading.schema.counts
        return counts if counts in self.graph.nodes and self.recipe.has_its_first_nodes else None

    @classmethod
    def part_of(cls, whole: "OpenGraph", kept: Kept) -> "OpenGraph":
        part = cls(kept.graph, whole.recipe, whole.problems, whole)
        part.kept_nodes = kept.nodes
        part.kept_records = kept.records
        part.legend_nodes = kept.nodes
        if (positions := whole.positions.at_rest()) is not None:
            part.positions.place(positions[kept.nodes])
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

    def id_of(self, text: str) -> str:
        """A node may be typed by its name. A text that is no node's comes back as it is."""
        found = np.flatnonzero(self.names == text)
        if text not in self.graph.ids and len(found) > 1:
            raise InputError(f"{len(found):,} nodes are named {quote(text)}. Type the id.")
        return text if text in self.graph.ids or not len(found) else self.graph.ids[found[0]]

    @cached_property
    def file_look(self) -> FileLook:
        if not self.whole:
            return FileLook.of(self.graph, self.y_up)
        look = self.whole.file_look
        return look._replace(positions=None if look.positions is None else look.positions[self.kept_nodes])

    @property
    def without_time_window(self) -> Variable:
        """Return the graph through all of its time, with the other filters applied."""
        if self.unwindowed is None:
            return self.variable
        return Variable("log", value=self.unwindowed.graph)

    @property
    def node_count_for_sizing(self) -> int:
        """The number of nodes for which there must be room, so that their sizes stay as the window moves."""
        return self.whole.graph.n if self.whole and self.unwindowed else self.graph.n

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

    def stand_in(self, graph: Graph) -> "OpenGraph":
        """The one before is kept too, since the canvas may still be asking about it."""
        with self._lock:
            others = list(self.stand_ins.values())
            found = next((one for one in others if one.graph is graph), None) or OpenGraph(graph)
            found.look = replace(found.look, backbone=1.0)  # no control reaches its look
            others = [one for one in others if one is not found]
            for dropped in others[:-1]:
                dropped.close()
            self.stand_ins = {one.key: one for one in (*others[-1:], found)}
            return found

    def release_caches(self, keep_results: bool) -> None:
        """Free what only a graph on show needs. Its columns and positions stay."""
        self.caches = ViewCaches()
        if not keep_results:
            self.close()
            self.results = Results(self)
            self.stand_ins = {}
            self.graph.forget_adjacencies()

    def all_jobs(self) -> list[Job]:
        jobs = self.results.jobs.all() + [
            job for other in self.stand_ins.values() for job in other.all_jobs()
        ]
        return [*jobs, self.positions.job] if self.positions.job else jobs

    def close(self) -> None:
        for job in self.all_jobs():
            job.cancel()
