"""Seven criteria for the groups of any column, and for any selection."""

from dataclasses import replace

import numpy as np
from dash import Input

from nodelens.algorithms.communities.quality import (
    CRITERIA,
    column_quality,
    groups_of,
    random_sets_quality,
    set_quality,
)
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Parameter, Settings
from nodelens.algorithms.structure.chance import affordable_draws
from nodelens.components.forms.columns import partition_columns
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_members, selected_nodes
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.results_table import results_table
from nodelens.components.results.signs import signs_note
from nodelens.components.results.table import table
from nodelens.components.text import clear_button, hint, reading
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import hues_of

tab = Section("criteria", "Criteria", words=("Conductance",), wide=True)
_HIGH_IS_GOOD = ("internal_density", "internal_degree", "set_modularity")
_SYMBOLS = "A set has nₛ nodes, mₛ edges inside and oₛ leading out. Arrows are ignored."


def _parameters(opened: OpenGraph) -> tuple[Parameter, ...]:
    columns = partition_columns(opened)
    as_on_find = opened.graph.weighted and opened.columns.community_settings()["weighted"]
    return (
        Parameter("column", "Groups", next(iter(columns)), choices=columns),
        replace(WEIGHTS_AS_STRENGTHS, default=as_on_find),
    )


def _chosen(opened: OpenGraph, values: Settings) -> tuple[str, bool]:
    chosen = settings(_parameters(opened), values)
    return chosen["column"].removeprefix("column:"), chosen["weighted"]


def _title(criterion: str) -> str:
    return criterion.replace("_", " ").capitalize()


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, no group is better than another.")]
    form = controls("criteria", _parameters(opened), opened.graph, opened.settings)
    return [*form, slot("group-criteria"), slot("set-criteria")]


@tab.panel("group-criteria", Controls("criteria"))
def of_groups(opened: OpenGraph, values: Settings) -> Children:
    column, weighted = _chosen(opened, values)
    resolution = opened.columns.community_settings()["resolution"]
    scoring = call(column_quality, opened.variable, opened.columns.variable(column), weighted, resolution)
    quality, modularity = scripts.show("quality", scoring).value
    linked = quality[(quality["inner_edges"] > 0)]
    said = "No group has an edge inside it."
    if len(linked):
        best = linked["set_modularity"].idxmax()
        how = f" at γ = {resolution:g}" if resolution != 1 else ""
        if opened.graph.weighted and not weighted:
            how += " without weights"
        said = (
            f"Together the groups have a modularity of {number(modularity)}{how}. "
            f"The group “{best}” has the highest set modularity."
        )
    frame = quality.reset_index(names="group").astype({"group": str})
    hues = hues_of(frame["nodes"].to_numpy())
    hidden = ["inner_edges", "outer_edges"]
    return [
        reading(said),
        signs_note(opened.graph, weighted),
        table(
            opened,
            "criteria",
            counted(len(frame), "group"),
            frame,
            "group",
            np.arange(len(frame)),
            hues,
            rows=5,
            download_only=hidden,
            wraps=True,
        ),
        show("criteria", colour=opened.columns.showing(column)),
    ]


def _of_set(opened: OpenGraph, nodes: Array | list[int], weighted: bool) -> Children:
    graph = opened.graph
    own = scripts.show("quality", call(set_quality, opened.variable, graph.ids[nodes], weighted)).value
    chance = random_sets_quality(graph, len(nodes), affordable_draws(graph), weighted).mean()
    rows = [
        (
            _title(name),
            text,
            "high" if name in _HIGH_IS_GOOD else "low",
            number(own[name]),
            number(chance[name]),
        )
        for name, text in CRITERIA.items()
    ]
    by_weight = " by weight" if weighted and graph.weighted else ""
    said = (
        f"Of the edge ends at these {counted(len(nodes), 'node')}, {percent(own['conductance'])}{by_weight} "
        f"lead out, against {percent(chance['conductance'])} for as many random nodes. "
    )
    return [
        reading(said, clear_button("Show all")),
        results_table(["", "Formula", "Good if", "Selection", "Random sets"], rows),
        hint(_SYMBOLS, f" Here mₛ = {number(own['inner_edges'])} and oₛ = {number(own['outer_edges'])}."),
    ]


@tab.panel("set-criteria", Input("selection", "data"), Controls("criteria"))
def of_selection(opened: OpenGraph, selection: Selected | None, values: Settings) -> Children:
    column, weighted = _chosen(opened, values)
    members = selected_members(
        selection, "group", groups_of(opened.graph, opened.columns.values(column), gaps=True)[0]
    )
    if len(members):
        return [*_of_set(opened, members, weighted), show("group", focus=members.tolist())]
    if nodes := selected_nodes(selection, opened.graph.n):
        return _of_set(opened, nodes, weighted)
    rows = [
        (_title(name), text, "high" if name in _HIGH_IS_GOOD else "low") for name, text in CRITERIA.items()
    ]
    return [
        reading(
            "Click a group, or Shift-drag around any nodes in the picture, to score them beside a random set."
        ),
        results_table(["", "Formula", "Good if"], rows),
        hint(_SYMBOLS),
    ]
