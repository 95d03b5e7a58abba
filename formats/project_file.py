"""The .nodelens file: a zip of Parquet tables and one JSON document. docs/saving.md describes it."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from nodelens.algorithms import limits, progress
from nodelens.algorithms.columns import Column, ColumnRecipe
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.kinds import (
    checked_filter,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import MEANINGS
from nodelens.algorithms.merging import MergeRule
from nodelens.algorithms.records import Records, Roles
from nodelens.formats.allowance import Allowance
from nodelens.formats.arrow_tables import read_parquet
from nodelens.formats.failures import unreadable
from nodelens.formats.project import Project
from nodelens.formats.project_version_1 import migrated
from nodelens.formats.source import Source

SUFFIX = ".nodelens"
VERSION = 2
_MANIFEST = "nodelens.json"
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


class _Writer:
    """Gathers the tables. What several states share is written once."""

    def __init__(self) -> None:
        self.tables: dict[str, bytes] = {}
        self.graphs: dict[Graph, dict[str, Any]] = {}
        self._values: dict[int, str] = {}

    def _added(self, folder: str, table: pd.DataFrame) -> str:
        name = f"{folder}/{len(self.tables)}"
        self.tables[name] = _parquet(table)
        return name

    def _graph(self, graph: Graph, y_up: bool) -> int:
        if graph not in self.graphs:
            for name, content in _graph_tables(graph).items():
                self.tables[f"graphs/{len(self.graphs)}/{name}"] = content
            roles = asdict(graph.roles)
            # These stand apart, as earlier releases refuse a role that they don't know.
            linking = {name: roles.pop(name) for name in ("row", "normalise")}
            self.graphs[graph] = {
                "name": graph.name,
                "directed": graph.directed,
                "notes": graph.notes,
                "roles": roles,
                "linking": linking,
                "merge": asdict(graph.merge_rule),
                "y_up": y_up,
                "meanings": {"nodes": dict(graph.node_meanings), "records": dict(graph.record_meanings)},
            }
        return list(self.graphs).index(graph)

    def _column(self, column: Column) -> dict[str, Any]:
        values = column.values
        if values is not None and id(values) not in self._values:
            table = pd.DataFrame({"id": values.index, "value": values.array})
            self._values[id(values)] = self._added("columns", table)
        return vars(column) | {
            "recipe": column.recipe and asdict(column.recipe),
            "filters": [one.as_dict() for one in column.filters],
            "values": None if values is None else self._values[id(values)],
        }

    def state(self, project: Project) -> dict[str, Any]:
        positions = None if project.positions is None else pd.DataFrame(project.positions, columns=["x", "y"])
        return {
            "graph": self._graph(project.graph, project.y_up),
            "what": project.what,
            "layout": project.layout,
            "positions": None if positions is None else self._added("positions", positions),
            "filters": [one.as_dict() for one in project.filters],
            "look": project.look,
            "settings": project.settings,
            "columns": list(map(self._column, project.stored)),
        }


def write_project(project: Project) -> bytes:
    writer = _Writer()
    manifest = {
        "format": "nodelens",
        "version": VERSION,
        "name": project.graph.name,
        "origin": project.origin,
        "present": writer.state(project),
        "past": list(map(writer.state, project.past)),
        "future": list(map(writer.state, project.future)),
        "graphs": list(writer.graphs.values()),
    }
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest, allow_nan=False))
            for name, table in writer.tables.items():
                archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), table)
        return buffer.getvalue()


def _table(archive: zipfile.ZipFile, name: str) -> pd.DataFrame:
    data = archive.read(f"{name}.parquet")
    return read_parquet(data, limits.COLUMNS + 100, 2 * limits.TABLE_CELLS).to_pandas()


class _Reader:
    def __init__(self, manifest: dict[str, Any], table: Callable[[str], pd.DataFrame]) -> None:
        self._manifest, self._table = manifest, table
        self._graphs = [self._graph(number, about) for number, about in enumerate(manifest["graphs"])]
        self._values: dict[str, pd.Series] = {}

    def _graph(self, number: int, about: dict[str, Any]) -> Graph:
        ids, attributes, rows = (
            self._table(f"graphs/{number}/{name}") for name in ("ids", "attributes", "records")
        )
        index, rule = pd.Index(ids["id"], name="id"), MergeRule(**about["merge"])
        records = Records(rows["source"].to_numpy(), rows["target"].to_numpy(), rows.iloc[:, 2:])
        # The rule was settled when the file was read, so the graph starts empty and is told it.
        empty = Graph(
            [],
            [],
            [],
            None,
            directed=about["directed"],
            name=str(about["name"]),
            notes=map(str, about["notes"]),
            repeats=rule.repeats,
        )
        nodes = attributes.set_axis(index) if len(attributes.columns) else pd.DataFrame(index=index)
        meanings = about.get("meanings", {"nodes": {}, "records": {}})
        if not {*meanings["nodes"].values(), *meanings["records"].values()} <= set(MEANINGS):
            raise ValueError("a column has no known meaning")
        graph = empty.with_records(nodes, records, rule, Roles(**about["roles"], **about.get("linking", {})))
        return graph.with_meanings(meanings["nodes"], meanings["records"])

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

    def state(self, about: dict[str, Any]) -> Project:
        positions = about["positions"] and self._table(about["positions"])[["x", "y"]]
        return Project(
            self._graphs[about["graph"]],
            tuple(map(self._column, about["columns"])),
            None if positions is None else positions.to_numpy(np.float32, copy=True),
            tuple(map(checked_filter, about["filters"])),
            dict(about["look"]),
            dict(about["settings"]),
            bool(self._manifest["graphs"][about["graph"]]["y_up"]),
            what=str(about["what"]),
            layout=int(about["layout"]),
        )

    def project(self) -> Project:
        past, future = (tuple(map(self.state, self._manifest[name])) for name in ("past", "future"))
        present = self.state(self._manifest["present"])
        return replace(present, origin=str(self._manifest["origin"]), past=past, future=future)


def _checked(project: Project) -> Project:
    for state in (project, *project.past, *project.future):
        positions = state.positions
        if positions is not None and not (len(positions) == state.graph.n and np.isfinite(positions).all()):
            raise ValueError("a position is missing, or no number")
    return project


def is_project(source: Source) -> bool:
    return source.suffix == SUFFIX or (source.data[:2], source.data[30:43]) == (b"PK", _MANIFEST.encode())


class Heading(NamedTuple):
    version: int
    name: str
    origin: str


def heading_of(path: Path) -> Heading | None:
    """Without reading the graph. None for a file that is absent or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
        return Heading(int(manifest["version"]), str(manifest["name"]), str(manifest["origin"]))
    except Exception:  # as in read_project
        return None


class NewerFile(InputError):
    """A later release wrote it."""


def read_project(source: Source) -> Project:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            Allowance().count_zip(archive)
            manifest, table = json.loads(archive.read(_MANIFEST)), partial(_table, archive)
            if manifest["version"] > VERSION:
                raise NewerFile(
                    f"A newer nodelens saved this file, in format {quote(manifest['version'])}. This one "
                    f"reads up to format {VERSION}: upgrade it to open the file."
                )
            if manifest["version"] == 1:
                return _checked(migrated(manifest, table))
            return _checked(_Reader(manifest, table).project())
    except (NewerFile, limits.OverLimit, progress.Cancelled):
        raise
    except Exception as error:  # a zip, its JSON and pandas' metadata can each be damaged in any way
        raise unreadable("This nodelens file", error, KeyError, ValueError) from error
