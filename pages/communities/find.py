"""The partition, its modularity, and each community's leading nodes."""

from typing import Any

import pandas as pd
from dash import Input

from nodelens.algorithms.columns import Recipe, recipes_of
from nodelens.algorithms.communities.collapsed import collapse_communities
from nodelens.algorithms.communities.measures import COMMUNITY
from nodelens.algorithms.communities.quality import community_quality, leading_nodes
from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter
from nodelens.components.canvas import show
from nodelens.components.controls import Controls, control, controls, settings
from nodelens.components.estimates import measure_settings
from nodelens.components.groups import group_table, selected_members
from nodelens.components.keeping import keep_button
from nodelens.components.numbers import number
from nodelens.components.page import slot
from nodelens.components.remembering import stores
from nodelens.components.sections import Section
from nodelens.components.signs import signs_note
from nodelens.components.text import card, clear_button, figure, formula, hint, reading
from nodelens.components.verdicts.columns import read_modularity
from nodelens.pages.communities.robustness import rewired_null
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("find", "Find")
_VIEW = Parameter("view", "Draw", "nodes", choices={"nodes": "Every node", "collapsed": "Collapsed"})


@tab.layout
def layout(opened: OpenGraph) -> list[Any]:
    form = controls("louvain", COMMUNITY.parameters, opened.graph, opened.settings)
    return [control("louvain", _VIEW, opened.settings), *form, slot("communities"), slot("community")]


@stores("louvain")
def stored(_opened: OpenGraph, values: dict[str, Any], changed: str) -> list[Recipe]:
    return [] if changed == _VIEW.name else recipes_of(COMMUNITY, measure_settings(COMMUNITY, values))


def _collapse(opened: OpenGraph, labels: pd.Series, weighted: bool) -> tuple[Graph, pd.Series]:
    """The graph of the communities, each named for its leading node, and their sizes."""
    graph, names = collapse_communities(opened.graph, labels, weighted), opened.names.to_numpy()
    titles = [
        f"{number}: {names[nodes[0]]}" for number, nodes in leading_nodes(opened.graph, labels, 1).items()
    ]
    return graph.with_nodes(pd.DataFrame({"label": titles}, graph.ids)), graph.nodes["nodes"]


def _show_collapsed(opened: OpenGraph, labels: pd.Series, values: dict[str, Any]) -> Any:
    chosen = settings(COMMUNITY.parameters, values)
    graph, sizes = opened.jobs.result(
        "collapsed",
        tuple(chosen.items()),
        "Collapsing",
        lambda: _collapse(opened, labels, chosen["weighted"]),
    )
    shown = opened.stand_in(graph)
    column = shown.columns.preview_values(graph.series(range(graph.n), "community"), "category")
    return show("communities", graph=shown.key, colour=column, size=shown.columns.preview_values(sizes))


@tab.panel("communities-verdict", Controls("louvain"), scripted=False)
def against_rewired(opened: OpenGraph, values: dict[str, Any]) -> Any:
    if not opened.graph.m:
        return reading("Without edges, each node is on its own.")
    return reading(read_modularity(Comparison.of_row(rewired_null(opened, values))))


@tab.panel("communities", Controls("louvain"))
def results(opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    """The verdict takes longer, so it has a panel of its own."""
    return _communities(opened, values, slot("communities-verdict"))


def for_a_report(opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    return _communities(opened, values, against_rewired(opened, values))


def _communities(opened: OpenGraph, values: dict[str, Any], verdict: Any) -> list[Any]:
    chosen, collapsed = measure_settings(COMMUNITY, values), values.get("view") == "collapsed"
    found = opened.measure(COMMUNITY, chosen)
    own, [column] = found.value, opened.columns.preview(COMMUNITY, chosen, found)
    return [
        card(
            [
                figure("Communities", own.labels.nunique()),
                figure("Modularity, Q", own.modularity),
            ],
            verdict,
            hint("Arrows are ignored.") if opened.graph.directed else None,
            signs_note(opened.graph, chosen["weighted"]),
            formula(
                COMMUNITY.formula,
                COMMUNITY.meaning,
                "Q is set beside that found in rewired graphs, where each node keeps its degree.",
                "A community's leading nodes are those with the most neighbours. Collapsed, it is named "
                "for the first, and a line is as wide as the edges that it stands for.",
            ),
        ),
        group_table(opened, "communities", "community", own.labels),
        keep_button(opened, column),
        _show_collapsed(opened, own.labels, values) if collapsed else show("communities", colour=column),
    ]


@tab.panel("community", Input("selection", "data"), Controls("louvain"), scripted=False)
def isolated(opened: OpenGraph, selection: dict[str, Any] | None, values: dict[str, Any]) -> list[Any]:
    if not selection or selection["kind"] != "community":
        return []
    labels = opened.measure(COMMUNITY, measure_settings(COMMUNITY, values)).value.labels
    members = selected_members(selection, "community", labels)
    if not len(members):
        return []
    row = community_quality(opened.graph, labels).loc[selection["key"]]
    inner, outer = counted(int(row["inner_edges"]), "edge"), int(row["outer_edges"])
    return [
        reading(
            f"Community {selection['key']} has {counted(len(members), 'node')}, with {inner} inside "
            f"and {outer:,} leading out (conductance {number(row['conductance'])}). ",
            clear_button("Show all"),
        ),
        show(
            "community", focus=[selection["key"]] if values.get("view") == "collapsed" else members.tolist()
        ),
    ]
