"""The states of a document, and how much of its past is kept."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.columns import Column, result_key
from nodelens.algorithms.filters.applying import Outcome
from nodelens.algorithms.filters.kinds import (
    Filter,
    OfNodeColumn,
    Window,
    checked_filter,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.tables import is_among
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.lasting import with_lasting_codes

NODE_SETTINGS = "nodes."  # starts the name of a setting that lists ids
_NAMING_NODES = (
    "node",
    "nodes",
    "source",
    "target",
    "sources",
    "seeds",
    "given",
)  # fields of filters and of recipes
_UNDO_STEPS = 100
_UNDO_EDGES = 6_000_000  # in all the earlier graphs together; the last one is kept whatever its size


@dataclass(frozen=True)
class State:
    """All that a user's act can change, and that undo brings back."""

    whole: OpenGraph
    columns: tuple[Column, ...]  # results and clicked labels
    filters: tuple[Filter, ...] = ()
    look: Look = field(default_factory=Look)
    settings: Settings = field(default_factory=dict)  # of the pages' controls
    what: str = ""  # the step that led here
    layout: int = 0  # changes when the nodes are laid out anew
    positions: Array | None = None  # as they were when the state was left for other positions

    def has_positions_of(self, other: "State") -> bool:
        return self.whole is other.whole and self.layout == other.layout


def _size(past: list[State], present: State) -> int:
    """In edges. A position or a value counts as a quarter of one."""
    graphs = {state.whole.graph for state in past} - {present.whole.graph}
    values = {
        id(one.values): len(one.values) for state in past for one in state.columns if one.values is not None
    }
    places = sum(len(state.positions) for state in past if state.positions is not None)
    rows = sum(len(graph.record_arrays.sources) + graph.n for graph in graphs)
    return rows + (places + sum(values.values())) // 4


def trimmed(past: list[State], present: State) -> list[State]:
    past = past[-_UNDO_STEPS:]
    while len(past) > 1 and _size(past, present) > _UNDO_EDGES:
        del past[0]
    return past


def window_in_force(filters: tuple[Filter, ...], outcomes: list[Outcome]) -> Window | None:
    """Return the window of time among the filters, unless it is switched off or was passed over."""
    for one, outcome in zip(filters, outcomes, strict=True):
        if isinstance(one, Window) and not one.off and not outcome.problem:
            return one
    return None


def with_outdated_twins(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """For when the filters leave another graph."""
    return tuple(replace(one, outdated=True) if one.follows_filters else one for one in columns)


def _has_same_structure(old: Graph, new: Graph) -> bool:
    parts = ("n", "directed", "sources", "targets", "weights")
    return all(np.array_equal(getattr(old, part), getattr(new, part)) for part in parts)


def _renamed(value: Any, names: dict[str, str]) -> Any:
    """An id, a list of ids, or labels by id."""
    if isinstance(value, dict):
        return {names.get(node, node): label for node, label in value.items()}
    return (
        [names.get(node, node) for node in value]
        if isinstance(value, list | tuple)
        else names.get(value, value)
    )


def _with_new_ids(state: State, names: dict[str, str]) -> State:
    """All that names a node follows it to its new id."""

    def followed(fields: Settings) -> dict[str, Any]:
        return {
            name: _renamed(value, names) if name in _NAMING_NODES or name.startswith(NODE_SETTINGS) else value
            for name, value in fields.items()
        }

    columns = tuple(
        replace(one, recipe=replace(one.recipe, settings=followed(one.recipe.settings)))
        if one.recipe
        else one
        for one in state.columns
    )
    filters = tuple(checked_filter(followed(one.as_dict())) for one in state.filters)
    look = replace(
        state.look,
        always_named=_renamed(state.look.always_named, names),
        group_names=_renamed(state.look.group_names, names),
        group_colours=_renamed(state.look.group_colours, names),
    )
    return replace(state, columns=columns, filters=filters, look=look, settings=followed(state.settings))


def _carried(column: Column, old: Graph, new: Graph, is_same: bool) -> Column:
    values = column.values
    if values is not None and is_same and not old.ids.equals(new.ids):  # a node has a new id
        values = values[is_among(values.index, old.ids)]
        values = values.set_axis(new.ids[old.ids.get_indexer(values.index)])
    reads_columns = column.recipe is not None and column.recipe.declaration.reads_columns
    is_outdated = column.source == "measure" and (column.outdated or reads_columns or not is_same)
    key = result_key(column.key, False, new.nodes.columns)
    return replace(column, key=key, values=values, outdated=is_outdated)


def on_another_graph(state: State, whole: OpenGraph) -> State:
    """The state after an edit or a new reading. Its results stay, and are outdated if the edges changed.

    A result gives its key up to a new column of the file, and the look and the filters follow it.
    """
    old, new = state.whole.graph, whole.graph
    is_same = _has_same_structure(old, new)
    if is_same and 0 < (changed := old.ids != new.ids).sum() == (~is_among(old.ids, new.ids)).sum():
        state = _with_new_ids(state, dict(zip(old.ids[changed], new.ids[changed], strict=True)))
    columns = tuple(_carried(column, old, new, is_same) for column in state.columns)
    keys = {before.key: now.key for before, now in zip(state.columns, columns, strict=True)}
    filters = tuple(
        replace(step, column=keys.get(step.column, step.column)) if isinstance(step, OfNodeColumn) else step
        for step in state.filters
    )
    colour, size = (key and keys.get(key, key) for key in (state.look.colour, state.look.size))
    look = replace(with_lasting_codes(state.look, state.whole, whole), colour=colour, size=size)
    return replace(state, whole=whole, columns=columns, filters=filters, look=look)
