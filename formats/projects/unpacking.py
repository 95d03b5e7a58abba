"""A project from the manifest and the members of a file in format 2 or 3."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import MergeRule
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.declarations.columns import Column, ColumnRecipe
from nodelens.algorithms.errors import quote
from nodelens.algorithms.filters.kinds import (
    checked_filter,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.messages import from_plain_data
from nodelens.formats.projects.project import Project, SavedState
from nodelens.formats.recipes.as_dicts import (
    meanings_from,
    query_from,
    reading_from,
    step_from,
    summed_from,
)
from nodelens.formats.recipes.building import Builder, Built, Problem, Recipe
from nodelens.formats.recipes.files import Packed, SourceFile
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.values import looks


class Unpacker:
    """``table`` reads one of the file's tables by its name, and ``member`` any other member."""

    def __init__(
        self,
        manifest: dict[str, Any],
        table: Callable[[str], pd.DataFrame],
        member: Callable[[str], bytes],
        is_own: bool,
    ) -> None:
        self._manifest = manifest
        self._is_own = is_own
        self._table = table
        self._member = member
        self._values: dict[str, pd.Series] = {}
        self._positions: dict[str, Array] = {}
        self._graphs = [self._graph(number, about) for number, about in enumerate(manifest["graphs"])]
        self._recipes = self._recipes_of_graphs() if manifest["version"] == 2 else self._saved_recipes()

    def _recipes_of_graphs(self) -> list[Recipe]:
        """Format 2 held a graph for each edit, and no files. Each of those graphs becomes a source."""
        described = zip(self._graphs, self._manifest["graphs"], strict=True)
        return [Recipe.of_graph(graph, bool(about["y_up"])) for graph, about in described]

    def _saved_recipes(self) -> list[Recipe]:
        files = list(map(self._file, self._manifest["files"]))
        steps = [step_from(about, files.__getitem__) for about in self._manifest["steps"]]
        readings = [self._reading(about, files) for about in self._manifest["readings"]]
        recipes: list[Recipe] = []
        for about in self._manifest["recipes"]:
            earlier = None if about["earlier"] is None else recipes[about["earlier"]]
            recipes.append(
                Recipe(readings[about["reading"]], tuple(steps[at] for at in about["steps"]), earlier)
            )
        return recipes

    def _reading(self, about: dict[str, Any], files: list[SourceFile]) -> Reading:
        if about["graph"] is None:
            return reading_from(about, files.__getitem__, None)
        reading = reading_from(about, files.__getitem__, self._graphs[about["graph"]])
        if not about.get("summed"):
            return reading
        # A file from anyone else must not make the server open a path.
        return replace(reading, summed=summed_from(about["summed"], with_paths=self._is_own))

    def _file(self, about: dict[str, Any]) -> SourceFile:
        if "member" not in about:
            return SourceFile(str(about["name"]), columns=tuple(map(str, about["columns"])))
        packed = Packed(self._member(about["member"]), int(about["size"]))
        return SourceFile(str(about["name"]), packed=packed, query=query_from(about.get("query")))

    def _graph(self, number: int, about: dict[str, Any]) -> Graph:
        ids, attributes, rows = (
            self._table(f"graphs/{number}/{name}") for name in ("ids", "attributes", "records")
        )
        index = pd.Index(ids["id"], name="id")
        rule = MergeRule(**about["merge"])
        records = Records(rows["source"].to_numpy(), rows["target"].to_numpy(), rows.iloc[:, 2:])
        # The rule was settled when the file was read, so the graph starts empty and is told it.
        empty = Graph(
            [],
            [],
            [],
            None,
            directed=about["directed"],
            name=str(about["name"]),
            notes=map(from_plain_data, about["notes"]),
            repeats=rule.repeats,
        )
        nodes = attributes.set_axis(index) if len(attributes.columns) else pd.DataFrame(index=index)
        meanings = about.get("meanings", {"nodes": {}, "records": {}})
        graph = empty.with_records(nodes, records, rule, Roles(**about["roles"], **about.get("linking", {})))
        graph = graph.with_meanings(meanings_from(meanings["nodes"]), meanings_from(meanings["records"]))
        is_placed = about["y_up"] is not None and looks.has_positions(nodes)
        return graph.with_y_up(bool(about["y_up"])) if is_placed else graph

    def _column(self, about: dict[str, Any]) -> Column:
        if (name := about["values"]) and name not in self._values:
            self._values[name] = self._table(name).set_index("id")["value"]
        read: dict[str, Any] = {
            "recipe": about["recipe"] and ColumnRecipe(**about["recipe"]),
            "filters": tuple(map(checked_filter, about["filters"])),
            "values": self._values[name] if name else None,
        }
        column = Column(**about | read)
        if column.recipe and column.recipe.output.of != column.of:
            raise ValueError(f"{quote(column.name)} doesn't fit its measure")
        values = column.values
        if (
            values is not None
            and column.kind == "number"
            and values.dtype.kind not in "iufb"
            and values.count()
        ):
            raise ValueError(f"{quote(column.name)} holds no numbers")
        return column

    def _state(self, about: dict[str, Any]) -> SavedState:
        if (name := about["positions"]) and name not in self._positions:
            self._positions[name] = self._table(name)[["x", "y"]].to_numpy(np.float32, copy=True)
        return SavedState(
            recipe=self._recipes[about["graph" if self._manifest["version"] == 2 else "recipe"]],
            stored=tuple(map(self._column, about["columns"])),
            positions=self._positions[name] if name else None,
            filters=tuple(map(checked_filter, about["filters"])),
            look=dict(about["look"]),
            settings=dict(about["settings"]),
            what=str(about["what"]),
            layout=int(about["layout"]),
        )

    def _built(self, recipe: Recipe) -> Built:
        if not (result := self._manifest.get("result")):
            return Builder().build(recipe)
        problems = tuple(one and Problem(from_plain_data(one[0]), bool(one[1])) for one in result["problems"])
        if len(problems) != len(recipe.steps):
            raise ValueError("a step has no outcome")
        return Built(recipe, self._graphs[result["graph"]], problems)

    def project(self) -> Project:
        present = self._state(self._manifest["present"])
        built = self._built(present.recipe)
        return Project(
            **vars(present),
            graph=built.graph,
            problems=built.problems,
            origin=str(self._manifest["origin"]),
            past=tuple(map(self._state, self._manifest["past"])),
            future=tuple(map(self._state, self._manifest["future"])),
        )
