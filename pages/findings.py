"""Findings: what is most worth knowing about this graph, each a click from the picture."""

import json
from typing import Any

import numpy as np
from dash import ALL, Input, Output, State, ctx, dcc, html, no_update

from nodelens.algorithms.centrality import betweenness, degree
from nodelens.algorithms.communities.measures import COMMUNITY
from nodelens.algorithms.discovery.finding import Finding
from nodelens.algorithms.discovery.measures import FINDINGS
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.job_card import job_card
from nodelens.components.frame.page import Page, Panels, slot
from nodelens.components.frame.scope import found_anew_note
from nodelens.components.frame.scripts import effect, script
from nodelens.components.network_view.canvas import Request, show
from nodelens.components.results.kinds import other_kinds_note
from nodelens.components.text import fold, formula, hint, link_to, listed_notes, reading, row
from nodelens.pages.centrality import bridges, ranking
from nodelens.pages.communities import find, profiles
from nodelens.pages.explore import expanding
from nodelens.pages.leads import fans, rings, shared
from nodelens.pages.positions import core, roles
from nodelens.pages.structure import chance, clustering, components, degrees, paths
from nodelens.pages.temporal import trends
from nodelens.pages.ties import mixing, signs
from nodelens.pages.tools import clean, filters
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import Pending

page = Page(
    "/findings",
    "Findings",
    "",
    "What is most worth knowing?",
    measures_the_graph=True,
    words=("Summary of the network",),
)
page.in_browser(script("findings", "showPreference"), effect("findings"), Input("opens-here", "id"))
_UNASKED_UP_TO = 300_000  # edges. On more, rewired graphs would hold up the first picture
_PLACES: dict[str, Panels] = {
    "placeholder": filters.page,
    "duplicates": clean.page,
    "groups": find.tab,
    "hubs": degrees.tab,
    "heavyweight": ranking.tab,
    "nearness": paths.tab,
    "mixing": mixing.tab,
    "balance": signs.tab,
    "change": trends.tab,
    "brokers": ranking.tab,
    "bridge": bridges.tab,
    "pieces": components.tab,
    "triangles": clustering.tab,
    "returned": degrees.tab,
    "degrees": degrees.tab,
    "nothing": chance.tab,
    "hubs of a type": expanding.tab,
    "rings": rings.tab,
    "fans": fans.tab,
    "shared": shared.tab,
    "core": core.tab,
    "roles": roles.tab,
}
_RANKED_BY = {"heavyweight": degree.MEASURE, "brokers": betweenness.MEASURE}
_LISTED_BY_KIND = ("mixing", "triangles", "returned", "degrees")  # their pages have a row for each kind
_ABOUT_A_NODES_TIES = ("hubs", "hubs of a type", "heavyweight", "brokers", "placeholder", "balance", "fans")
_WITHOUT_A_PICTURE = ("nothing", "nearness")


@page.layout
def layout(opened: OpenGraph) -> Children:
    notes = opened.graph.notes
    to_data = hint("The ", dcc.Link("Data", href="./"), " page can read it in another way.")
    return [
        fold(f"How it was read: {len(notes)} to check", listed_notes(notes), to_data) if notes else None,
        slot("findings"),
        dcc.Store("finding"),
        dcc.Store("look-further"),
        html.Div(id="opens-here"),
    ]


def _key(found: Finding) -> str:
    """Return what tells a finding from the others. A title cuts long names short, so it is not enough."""
    return json.dumps([found.topic, found.kind, found.column, found.types]).encode().hex()


def _is_of_all(found: Finding) -> bool:
    return found.kind is None and not found.types


def _settings(opened: OpenGraph) -> dict[str, Any]:
    """Return those with which the finding about groups is about the communities that "Show it" draws."""
    usual = COMMUNITY.with_defaults({})
    chosen = opened.columns.community_settings()
    return {} if chosen == usual else {"communities": chosen}


def _evidence(found: Finding) -> str:
    said = found.evidence[0].upper() + found.evidence[1:]
    if found.p_value is None:
        return f"{said}."
    p_value = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.3f}"
    return f"{said}; " + p_value.replace(" ", "\N{NO-BREAK SPACE}") + "."


def _link(found: Finding) -> html.Button:
    """Return a link to the page that gives the finding's figure, with the controls that it needs."""
    place = _PLACES[found.topic]
    controls = {}
    if len(found.types) == 1 or (found.kind is not None and found.topic not in _LISTED_BY_KIND):
        place = filters.page  # other pages measure one kind once the rest are hidden
    elif found.topic == "groups" and found.column:
        place = profiles.tab
    elif found.topic == "mixing":
        controls = {"Column": f"column:{found.column}"}
    elif found.topic == "bridge":
        controls = {"Rank by": "bridge"}
    elif found.topic == "balance":
        controls = {"Show": "balance"}
    is_in_a_row = found.kind is not None and found.topic in _LISTED_BY_KIND
    titles = list(place.place)
    if place is ranking.tab:
        titles.append(_RANKED_BY[found.topic].title)
    label = " › ".join(titles)
    if is_in_a_row:
        label += ", by kind of tie"
    return link_to(titles, label, controls)


def _card(opened: OpenGraph, found: Finding, is_shown: bool) -> html.Section:
    button = html.Button(
        "Show it",
        id={"finding": _key(found)},
        className="tool",
        **{"aria-pressed": str(is_shown).lower()},  # type: ignore[arg-type]
    )
    tools = row(html.Span() if found.topic in _WITHOUT_A_PICTURE else button, _link(found))
    return html.Section(
        [
            html.H2(found.title),
            reading(found.sentence),
            hint(_evidence(found)),
            found_anew_note(opened) if found.topic == "groups" and _is_of_all(found) else None,
            html.Div(tools, className="interactive"),
        ],
        className="card finding",
    )


def _picture(opened: OpenGraph, found: Finding) -> dcc.Store:
    graph = opened.graph
    request = Request()
    if found.kind is not None:
        graph = graph.only(found.kind, keep_nodes=True)
    if found.topic == "groups" and found.groups is not None and _is_of_all(found):
        request["colour"] = opened.columns.showing(opened.columns.key_of("community"))
        if found.groups.hasnans:
            request["focus"] = np.flatnonzero(found.groups.notna()).tolist()
    elif found.groups is not None:
        request["colour"] = opened.columns.preview_values(found.groups.reindex(graph.ids), "category")
    elif found.column:
        request["colour"] = found.column
    if found.pairs:
        pairs = [graph.positions(pair).tolist() for pair in found.pairs]
        words = {"change": "new ties", "returned": "some returned ties", "rings": "the ring"}.get(
            found.topic, "the bridge"
        )
        request |= {
            "marks": pairs,
            "marks_are": words,
            "focus": sorted({node for pair in pairs for node in pair}),
        }
    if nodes := graph.positions(found.nodes).tolist():
        is_about_ties = found.topic in _ABOUT_A_NODES_TIES
        around = [int(other) for node in nodes if is_about_ties for other in graph.adjacency().around(node)]
        request["focus"] = sorted({*nodes, *around})
        if is_about_ties:
            request |= {
                "pair": nodes,
                "rings": nodes,
                "rings_are": {"balance": "most disliked"}.get(found.topic, found.topic),
            }
    return show("finding", **request)


@page.panel("findings", Input("finding", "data"), Input("look-further", "data"))
def results(opened: OpenGraph, chosen: str | None = None, looks_further: bool | None = None) -> Children:
    found = []
    more = None
    if opened.graph.m > _UNASKED_UP_TO and not looks_further:
        why = hint("Groups, brokers and bridges need rewired graphs, which take minutes at this size.")
        more = html.Div(
            [why, html.Button("Look further", id="further", className="tool primary")], className="row"
        )
    else:
        try:
            found = opened.results.measure(FINDINGS, _settings(opened)).value
        except Pending as pending:
            more = job_card(pending.job)
    if not found:
        quick = FINDINGS.call({"thorough": False}, opened.variable)
        found = opened.results.compute("first findings", "A first look", quick).value
    shown = next((one for one in found if _key(one) == chosen), None)
    return [
        *(_card(opened, one, one is shown) for one in found),
        other_kinds_note(opened),
        more,
        formula(FINDINGS.formula, FINDINGS.meaning),
        _picture(opened, shown) if shown else None,
    ]


def for_a_report(opened: OpenGraph) -> Children:
    return [
        *(_card(opened, one, False) for one in opened.results.measure(FINDINGS, _settings(opened)).value),
        other_kinds_note(opened),
        formula(FINDINGS.formula, FINDINGS.meaning),
    ]


@page.callback(Output("finding", "data"), Input({"finding": ALL}, "n_clicks"), State("finding", "data"))
def choose(clicks: list[int | None], before: str | None) -> Any:
    if not any(clicks):
        return no_update
    if ctx.triggered_id["finding"] == before:
        return None
    return ctx.triggered_id["finding"]


@page.callback(Output("look-further", "data"), Input("further", "n_clicks"))
def look_further(clicks: int | None) -> Any:
    return True if clicks else no_update


page.reports(FINDINGS, "findings", for_a_report)
