"""A project as a manifest and the members of a zip file. What several states share is written once."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.messages import as_plain_data
from nodelens.formats.projects.project import Project, SavedState
from nodelens.formats.recipes.as_dicts import (
    reading_as_dict,
    step_as_dict,
    summed_as_dict,
)
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.reading import Reading

_encoded: WeakKeyDictionary[Graph, dict[str, bytes]] = WeakKeyDictionary()  # most saves change only the look


def _parquet(table: pd.DataFrame) -> bytes:
    """A column of mixed types becomes text."""
    table = table.reset_index(drop=True)
    for name, column in table.items():
        values = column.cat.categories if column.dtype == "category" else column
        if values.dtype == object and pd.api.types.infer_dtype(values).startswith(("mixed", "unknown")):
            table[name] = column.astype("str")
    table.attrs = {}
    return table.to_parquet(index=False, compression="zstd", compression_level=1)


def _graph_tables(graph: Graph) -> dict[str, bytes]:
    if graph not in _encoded:
        sources, targets, data = graph.record_arrays
        _encoded[graph] = {
            "ids": _parquet(pd.DataFrame({"id": graph.ids})),
            "attributes": _parquet(graph.nodes),
            "records": _parquet(pd.DataFrame({"source": sources, "target": targets}).join(data)),
        }
    return _encoded[graph]


class _Listed:
    """A list in the manifest, whose entries are referred to by their places."""

    def __init__(self, as_entry: Callable[[Any], Any]) -> None:
        self.entries: list[Any] = []
        self._as_entry = as_entry
        self._places: dict[int, int] = {}

    def place_of(self, thing: Any) -> int:
        if id(thing) not in self._places:
            entry = self._as_entry(thing)
            self._places[id(thing)] = len(self.entries)
            self.entries.append(entry)
        return self._places[id(thing)]


class Packer:
    def __init__(self, is_own: bool) -> None:
        self._is_own = is_own  # only the server's own copy says where a log lies
        self.members: dict[str, bytes] = {}
        self._files = _Listed(self._file)
        self._graphs = _Listed(self._graph)
        self._readings = _Listed(self._reading)
        self._steps = _Listed(lambda step: step_as_dict(step, self._files.place_of))
        self._recipes = _Listed(self._recipe)
        self._last_values: dict[str, tuple[pd.Series, str]] = {}  # by the column's key, with their table
        self._last_positions: tuple[Array, str] | None = None

    def _added(self, folder: str, table: pd.DataFrame) -> str:
        name = f"{folder}/{len(self.members)}"
        self.members[f"{name}.parquet"] = _parquet(table)
        return name

    def _file(self, file: SourceFile) -> dict[str, Any]:
        if not file.is_present:
            return {"name": file.name, "columns": file.columns}
        member = f"sources/{len(self._files.entries)}.zst"
        self.members[member] = file.packed.content
        return {"name": file.name, "member": member, "size": file.packed.size, "query": file.query}

    def _graph(self, graph: Graph) -> dict[str, Any]:
        for name, content in _graph_tables(graph).items():
            self.members[f"graphs/{len(self._graphs.entries)}/{name}.parquet"] = content
        return {
            "name": graph.name,
            "directed": graph.directed,
            "notes": list(map(as_plain_data, graph.notes)),
            "roles": asdict(graph.roles),
            "merge": asdict(graph.merge_rule),
            "y_up": graph.y_up,
            "meanings": {"nodes": dict(graph.node_meanings), "records": dict(graph.record_meanings)},
        }

    def _reading(self, reading: Reading) -> dict[str, Any]:
        graph = self._graphs.place_of(reading.network) if isinstance(reading.network, Graph) else None
        summed = reading.summed and summed_as_dict(reading.summed, with_paths=self._is_own)
        return {"graph": graph, "summed": summed, **reading_as_dict(reading, self._files.place_of)}

    def _recipe(self, recipe: Recipe) -> dict[str, Any]:
        return {
            "reading": self._readings.place_of(recipe.reading),
            "steps": list(map(self._steps.place_of, recipe.steps)),
            "earlier": self._recipes.place_of(recipe.earlier) if recipe.earlier else None,
        }

    def _values(self, key: str, values: pd.Series) -> str:
        last = self._last_values.get(key)
        if last is None or not (last[0] is values or last[0].equals(values)):
            table = pd.DataFrame({"id": values.index, "value": values.array})
            last = self._last_values[key] = values, self._added("columns", table)
        return last[1]

    def _positions(self, positions: Array) -> str:
        last = self._last_positions
        if last is None or not np.array_equal(last[0], positions):
            table = pd.DataFrame(positions, columns=["x", "y"])
            last = self._last_positions = positions, self._added("positions", table)
        return last[1]

    def _column(self, column: Column) -> dict[str, Any]:
        return vars(column) | {
            "recipe": column.recipe and asdict(column.recipe),
            "filters": [one.as_dict() for one in column.filters],
            "values": None if column.values is None else self._values(column.key, column.values),
        }

    def _state(self, state: SavedState) -> dict[str, Any]:
        return {
            "recipe": self._recipes.place_of(state.recipe),
            "what": state.what,
            "layout": state.layout,
            "positions": None if state.positions is None else self._positions(state.positions),
            "filters": [one.as_dict() for one in state.filters],
            "look": state.look,
            "settings": state.settings,
            "columns": list(map(self._column, state.stored)),
        }

    def _result(self, project: Project) -> dict[str, Any] | None:
        """Return the present graph, so that opening reads no source. A stored graph's steps are quick."""
        if project.recipe.reading.is_only_a_graph and not project.recipe.files:
            return None
        problems = [one and (as_plain_data(one.message), one.lacks_a_column) for one in project.problems]
        return {"graph": self._graphs.place_of(project.graph), "problems": problems}

    def manifest(self, project: Project) -> dict[str, Any]:
        """Return the manifest's fields about the work, and fill ``members``."""
        return {
            "name": project.graph.name,
            "origin": project.origin,
            "past": list(map(self._state, project.past)),
            "present": self._state(project),
            "future": list(map(self._state, project.future)),
            "result": self._result(project),
            "recipes": self._recipes.entries,
            "readings": self._readings.entries,
            "steps": self._steps.entries,
            "files": self._files.entries,
            "graphs": self._graphs.entries,
        }
