"""A graph as pages see it. Nothing here changes the document.

What is computed from it is in its ``results``, and what the panels on show need is in its ``caches``.
"""

import re
import secrets
import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Final

import pandas as pd

from nodelens.algorithms.attributes.features import usable_columns
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import node_names
from nodelens.algorithms.measure import Settings
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Built, Problem, Recipe
from nodelens.workspace.documents.columns import Columns
from nodelens.workspace.documents.file_look import FileLook
from nodelens.workspace.documents.filtering import Filtering
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.positions import Positions
from nodelens.workspace.documents.results import Results
from nodelens.workspace.documents.view_caches import ViewCaches
from nodelens.workspace.jobs import Job


class OpenGraph:
    """No other class assigns its fields. A ``Document`` hands it a look and settings through ``follow``."""

    def __init__(
        self,
        graph: Graph,
        recipe: Recipe | None = None,
        problems: tuple[Problem | None, ...] = (),
        whole: "OpenGraph | None" = None,
        filtering: Filtering | None = None,
    ) -> None:
        self.graph: Final = graph
        self.variable: Final[Variable[Graph]] = Variable("g", value=graph)  # the graph, in an expression
        self.recipe: Final = recipe or Recipe.of_graph(graph)  # under filters, that of the whole graph
        self.problems: Final = problems  # for each of its steps, why that doesn't apply
        self.whole: Final = whole  # if this is what its filters leave
        self.filtering: Final = filtering or Filtering()
        self._key = secrets.token_hex(6)
        self._look = Look()
        self._settings: Settings = {}
        self._saved_work: Project | None = None
        self._results = Results(self)
        self._caches = ViewCaches()
        self.columns: Final = Columns(self)
        self.positions: Final = Positions(self)
        self._stand_ins: dict[str, OpenGraph] = {}
        self._names: dict[str | None, pd.Series] = {}
        self._lock = threading.Lock()

    @classmethod
    def of_built(cls, built: Built) -> "OpenGraph":
        return cls(built.graph, built.recipe, built.problems)

    @classmethod
    def of_work(cls, work: Project) -> "OpenGraph":
        opened = cls.of_built(work.built)
        if work.has_more_than_a_graph:
            opened._saved_work = work
        return opened

    @classmethod
    def part_of(cls, whole: "OpenGraph", graph: Graph, filtering: Filtering) -> "OpenGraph":
        """Return the graph that some filters leave, with its nodes where they stand in the whole."""
        part = cls(graph, whole.recipe, whole.problems, whole, filtering)
        if (positions := whole.positions.at_rest()) is not None:
            part.positions.place(positions[filtering.kept_nodes])
        return part

    @property
    def key(self) -> str:
        """The name by which the browser asks about it."""
        return self._key

    @property
    def look(self) -> Look:
        return self._look

    @property
    def settings(self) -> Settings:
        """The values of the pages' controls."""
        return self._settings

    @property
    def results(self) -> Results:
        return self._results

    @property
    def caches(self) -> ViewCaches:
        return self._caches

    @property
    def stand_ins(self) -> Mapping[str, "OpenGraph"]:
        """The graphs that a page shows in the place of this one, by their keys."""
        return self._stand_ins

    @property
    def y_up(self) -> bool:
        return self.recipe.y_up(self.graph)

    def answer_to(self, key: str) -> None:
        """Take the key that its document gives it."""
        self._key = key

    def follow(self, look: Look, settings: Settings) -> None:
        """Take the present look and settings of its document."""
        self._look = look
        self._settings = settings

    def take_saved_work(self) -> Project | None:
        """Return the work that came with the graph, and forget it, since a document now holds it."""
        work = self._saved_work
        self._saved_work = None
        return work

    @property
    def counts(self) -> str | None:
        """Where nodes are linked by what they share, the column that says how often each occurs."""
        counts = self.recipe.reading.schema.counts
        if counts in self.graph.nodes and self.recipe.has_its_first_nodes:
            return counts
        return None

    @property
    def names(self) -> pd.Series:
        label = self.look.label
        if (names := self._names.get(label)) is None:
            if self.whole:
                names = self.whole.names.iloc[self.filtering.kept_nodes]
            else:
                names = node_names.node_names(self.graph.nodes, label)
            self._names = {label: names}
        return names

    def id_of(self, text: str) -> str:
        """Return the id of a node that was typed by its id or its name.

        Any other text comes back as it is.
        """
        return node_names.id_of(text, self.names)

    @cached_property
    def file_look(self) -> FileLook:
        if not self.whole:
            return FileLook.of(self.graph, self.y_up)
        look = self.whole.file_look
        return look._replace(
            positions=None if look.positions is None else look.positions[self.filtering.kept_nodes]
        )

    @property
    def without_time_window(self) -> Variable[Graph]:
        """Return the graph through all of its time, with the other filters applied."""
        if self.filtering.unwindowed is None:
            return self.variable
        return Variable("log", value=self.filtering.unwindowed.graph)

    @property
    def node_count_for_sizing(self) -> int:
        """The number of nodes for which there must be room, so that their sizes stay as the window moves."""
        if self.whole and self.filtering.unwindowed:
            return self.whole.graph.n
        return self.graph.n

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

    def stand_in(self, graph: Graph, **look: object) -> "OpenGraph":
        """Return another graph to show meanwhile, with these settings of the look.

        The one before is kept too, since the canvas may still be asking about it.
        """
        with self._lock:
            others = list(self.stand_ins.values())
            found = next((one for one in others if one.graph is graph), None) or OpenGraph(graph)
            found.follow(found.look.changed({"backbone": 1.0, **look}), {})  # no control reaches its look
            others = [one for one in others if one is not found]
            for dropped in others[:-1]:
                dropped.close()
            self._stand_ins = {one.key: one for one in (*others[-1:], found)}
            return found

    def release_caches(self, keep_results: bool) -> None:
        """Free what only a graph on show needs. Its columns and positions stay."""
        self._caches = ViewCaches()
        if not keep_results:
            self.close()
            self._results = Results(self)
            self._stand_ins = {}
            self.graph.forget_adjacencies()

    def all_jobs(self) -> list[Job]:
        jobs = self.results.jobs.all() + [
            job for other in self.stand_ins.values() for job in other.all_jobs()
        ]
        if self.positions.job:
            return [*jobs, self.positions.job]
        return jobs

    def close(self) -> None:
        for job in self.all_jobs():
            job.cancel()
