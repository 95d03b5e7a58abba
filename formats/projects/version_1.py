"""Format 1 of the .nodelens file. It held merged edges, and results without their settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from nodelens.algorithms.declarations.columns import Column, ColumnRecipe, recipes_of, result_key
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import quote
from nodelens.algorithms.filters.kinds import OfNodeColumn, checked_filter
from nodelens.algorithms.graph import Graph
from nodelens.formats.projects.project import Project, SavedState, fingerprint, heading_in_files
from nodelens.formats.recipes.building import Recipe

_State = TypeVar("_State", bound=SavedState)
_FILTERED = " (filtered)"  # ended the name of a result that was computed on what the filters left


def _results(
    table: pd.DataFrame, graph: Graph, manifest: dict[str, Any], filtered: bool
) -> dict[str, Column]:
    """By their names in the file. Only the degree's settings follow from its name."""
    results = {}
    for heading, values in table.items():
        is_grouped = heading in manifest["categories"]
        if not is_grouped and values.dtype.kind not in "iufb":
            raise ValueError(f"{quote(heading)} holds neither numbers nor categories")
        name = heading.removesuffix(_FILTERED) if filtered else heading
        if name.removesuffix(" (computed)") in graph.nodes:
            name = name.removesuffix(" (computed)")
        results[heading] = Column(
            result_key(name, filtered, graph.nodes.columns),
            name,
            "category" if is_grouped else "number",
            source="measure",
            recipe=ColumnRecipe("degree") if name == "degree" else None,
            follows_filters=filtered,
            filters=tuple(map(checked_filter, manifest["filters"])) if filtered else (),
            values=values,
            exact=heading not in manifest["estimated"],
            signed=heading in manifest["signed"],
        )
    return results


def _key_for(name: str | None, state: SavedState, graph: Graph) -> str | None:
    if not name or name in graph.nodes or any(column.key == name for column in state.stored):
        return name
    for column in state.stored:
        if heading_in_files(column, graph) == name:
            return column.key
    if not name.endswith(_FILTERED):
        return name
    name = name.removesuffix(_FILTERED)
    if measure := measures("centrality").get(name):
        name = recipes_of(measure)[0].output.name
    return result_key(name, bool(state.filters), graph.nodes.columns)


def _with_keys(state: _State, graph: Graph) -> _State:
    keys = {
        role: _key_for(state.look[role], state, graph) for role in ("colour", "size") if role in state.look
    }
    filters = tuple(
        replace(one, column=str(_key_for(one.column, state, graph))) if isinstance(one, OfNodeColumn) else one
        for one in state.filters
    )
    return replace(state, look=state.look | keys, filters=filters)


def with_keys_for_headings(project: Project) -> Project:
    """Return the work with each result named by its key, where format 1 named it by its heading.

    Work that was first saved in format 1 kept those names when it was saved in format 2.
    """
    past = tuple(_with_keys(state, project.graph) for state in project.past)
    future = tuple(_with_keys(state, project.graph) for state in project.future)
    return replace(_with_keys(project, project.graph), past=past, future=future)


def migrated(manifest: dict[str, Any], table: Callable[[str], pd.DataFrame]) -> Project:
    """``table`` reads one of the file's tables by its name."""
    nodes, attributes, edges, filtered = map(table, ("nodes", "attributes", "edges", "filtered"))
    ids = pd.Index(nodes["id"], name="id")
    graph = Graph(
        attributes.set_axis(ids) if len(attributes.columns) else ids,
        edges["source"],
        edges["target"],
        edges.drop(columns=["source", "target"]),
        directed=manifest["directed"],
        name=str(manifest["name"]),
        notes=map(str, manifest["notes"]),
    )
    whole = table("results")
    results = _results(whole.set_axis(graph.ids) if len(whole.columns) else whole, graph, manifest, False)
    kept_ids = pd.Index(filtered.iloc[:, 0], name="id")
    results |= _results(filtered.iloc[:, 1:].set_axis(kept_ids), graph, manifest, True)
    origin = str(manifest["origin"])
    return Project(
        graph=graph,
        recipe=Recipe.of_graph(graph, bool(manifest["y_up"])),
        stored=tuple(results.values()),
        positions=nodes[["x", "y"]].to_numpy(np.float32, copy=True) if "x" in nodes else None,
        filters=tuple(map(checked_filter, manifest["filters"])),
        look=dict(manifest["look"]),
        origin=origin if origin in ("", "example") else fingerprint(graph),  # it hashed a file in format 1
    )
