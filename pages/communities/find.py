"""The partition, its modularity, and each community's leading nodes."""

from typing import Any

import pandas as pd
from dash import Input, Output, State, ctx, dcc

from nodelens.algorithms.communities.measures import COMMUNITY
from nodelens.algorithms.communities.quality import community_quality
from nodelens.algorithms.declarations.columns import ColumnRecipe, recipes_of
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, control, controls
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.remembering import stores
from nodelens.components.frame.scope import found_anew_note
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import Request, show
from nodelens.components.results.groups import group_table, selected_members
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number
from nodelens.components.results.signs import signs_note
from nodelens.components.text import card, clear_button, figure, formula, hint, reading
from nodelens.pages.communities.robustness import read_communities, rewired_null
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.collapsed import Collapsed, collapsed
from nodelens.workspace.views.column_styles import coloured_groups

tab = Section(
    "find",
    "Find",
    words=("Louvain", "Leiden", "Modularity", "Detect communities, clusters or groups", "Modularity class"),
)
_VIEW = Parameter("view", "Draw", "nodes", choices={"nodes": "Every node", "collapsed": "Collapsed"})


@tab.layout
def layout(opened: OpenGraph) -> Children:
    form = controls("louvain", COMMUNITY.parameters, opened.graph, opened.settings)
    clicks = dcc.Store("clicked-group"), dcc.Store("open-groups", data=[])
    return [
        control("louvain", _VIEW, opened.settings),
        slot("collapsed-groups"),
        *form,
        slot("communities"),
        slot("community"),
        *clicks,
    ]


@stores("louvain")
def stored(_opened: OpenGraph, values: Settings, changed: str) -> list[ColumnRecipe]:
    if changed == _VIEW.name:
        return []
    return recipes_of(COMMUNITY, measure_settings(COMMUNITY, values))


def _collapsed(opened: OpenGraph, values: Settings, open_groups: list[int]) -> Collapsed:
    chosen = measure_settings(COMMUNITY, values)
    [key] = opened.columns.preview(COMMUNITY, chosen, opened.results.measure(COMMUNITY, chosen))
    column = opened.columns.find(key, previewed=True)
    return opened.results.jobs.result(
        "collapsed",
        (repr(chosen), *open_groups, repr(opened.look), opened.positions.revision()),
        "Collapsing",
        lambda: collapsed(opened, column, open_groups, chosen["weighted"]),
    )


@tab.panel(
    "collapsed-groups",
    Controls("louvain"),
    Input("open-groups", "data"),
    Input("selection", "data"),
    scripted=False,
)
def show_collapsed(
    opened: OpenGraph, values: Settings, open_groups: list[int], selection: Selected | None
) -> Children:
    if values.get("view") != "collapsed" or not opened.graph.n:
        return []
    opened.positions.placement().settled()
    found = _collapsed(opened, values, open_groups)
    shown = opened.stand_in(
        found.graph, label="name", size_range=1.4, title=opened.look.title, notes=opened.look.notes
    )
    shown.caches.colourings["community"] = found.colouring
    if shown.positions.at_rest() is None:
        shown.positions.place(found.positions)
    request: Request = {"graph": shown.key, "colour": "community", "size": "nodes", "clicks": "clicked-group"}
    if len(chosen := selected_members(selection, "community", found.groups)):
        request["focus"] = chosen.tolist()
    return [
        hint("Click a community to open it, and one of its members to close it."),
        show("collapsed", **request),
    ]


@tab.callback(
    Output("open-groups", "data"),
    Input("clicked-group", "data"),
    Controls("louvain"),
    State("open-groups", "data"),
    PAGE_GRAPH,
)
def open_or_close(
    click: dict[str, Any] | None, _values: object, open_groups: list[int], key: str
) -> list[int]:
    if not click or ctx.triggered_id != "clicked-group":
        return []
    groups = _collapsed(workspace().get(key), Controls.by_name(ctx.inputs_list[1]), open_groups).groups
    return sorted(set(open_groups) ^ set(groups[click["node"] :][:1].tolist()))


@tab.panel("communities-verdict", Controls("louvain"), scripted=False)
def against_rewired(opened: OpenGraph, values: Settings) -> Any:
    if not opened.graph.m:
        return reading("Without edges, each node is on its own.")
    return reading(read_communities(opened, rewired_null(opened, values)))


@tab.panel("communities", Controls("louvain"))
def results(opened: OpenGraph, values: Settings) -> Children:
    """Return the communities. The verdict takes longer, so it has a panel of its own."""
    return _communities(opened, values, slot("communities-verdict"))


def for_a_report(opened: OpenGraph, values: Settings) -> Children:
    return [found_anew_note(opened), *_communities(opened, values, against_rewired(opened, values))]


def _names(opened: OpenGraph, key: str) -> pd.Series:
    """Return the communities' names by number, as the legend has them."""
    column = opened.columns.find(key, previewed=True)
    named = coloured_groups(opened, column)
    labels = opened.columns.values(column)
    return pd.Series(named["name"].to_numpy(), labels[named["leader"]].astype(int))


def _lone_nodes(opened: OpenGraph) -> str:
    """Return how many of the communities are only a node without a tie, or "" if none is."""
    count = int((opened.graph.adjacency().degrees() == 0).sum())
    return f"with {counted(count, 'lone node')}" if count else ""


def _communities(opened: OpenGraph, values: Settings, verdict: Any) -> Children:
    chosen = measure_settings(COMMUNITY, values)
    found = opened.results.measure(COMMUNITY, chosen)
    own = found.value
    [column] = opened.columns.preview(COMMUNITY, chosen, found)
    return [
        card(
            [
                figure("Communities", own.labels.nunique(), _lone_nodes(opened)),
                figure("Modularity, Q", own.modularity),
            ],
            verdict,
            hint("Arrows are ignored.") if opened.graph.directed else None,
            signs_note(opened.graph, chosen["weighted"]),
            formula(
                COMMUNITY.formula,
                COMMUNITY.meaning,
                "Q is set beside that found in rewired graphs.",
                what_chance_keeps(opened.graph, "returned"),
                "A community is named for a value that its members share, "
                "or for those with the most ties inside it. "
                "Collapsed, a line is as wide as the edges that it stands for.",
            ),
        ),
        group_table(
            opened,
            "communities",
            "community",
            own.labels,
            names=_names(opened, column),
            weighted=chosen["weighted"],
        ),
        keep_button(opened, column),
        None if values.get("view") == "collapsed" else show("communities", colour=column),
    ]


@tab.panel("community", Input("selection", "data"), Controls("louvain"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None, values: Settings) -> Children:
    if not selection or selection["kind"] != "community":
        return []
    chosen = measure_settings(COMMUNITY, values)
    labels = opened.results.measure(COMMUNITY, chosen).value.labels
    members = selected_members(selection, "community", labels)
    if not len(members):
        return []
    row = community_quality(opened.graph, labels).loc[selection["key"]]
    inner = counted(int(row["inner_edges"]), "linked pair" if opened.graph.directed else "edge")
    outer = int(row["outer_edges"])
    conductance = community_quality(opened.graph, labels, chosen["weighted"])["conductance"][selection["key"]]
    by_weight = " by weight" if chosen["weighted"] and opened.graph.weighted else ""
    return [
        reading(
            f"Community {selection['key']} has {counted(len(members), 'node')}, with {inner} inside "
            f"and {outer:,} leading out (conductance{by_weight} {number(conductance)}). ",
            clear_button("Show all"),
        ),
        None if values.get("view") == "collapsed" else show("community", focus=members.tolist()),
    ]


tab.reports(COMMUNITY, "communities", for_a_report, "louvain")
