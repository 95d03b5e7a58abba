"""From a name: find a node in the whole graph, and bring in what lies around it, a kind of tie at a time."""

import dash_mantine_components as dmc
from dash import ALL, Input, html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.paths.neighbourhoods import Branch
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import cell_texts
from nodelens.components.text import hint, reading
from nodelens.pages import overview
from nodelens.pages.explore import annotating, connecting
from nodelens.workspace.documents import exploring
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.node_search import Hit, search_nodes
from nodelens.workspace.views.overview import is_too_large_to_draw

tab = Section(
    "expand",
    "From a name",
    words=(
        "Search any column",
        "Expand a node by kind of tie",
        "How are two people connected?",
        "All shortest paths",
        "Investigate from an empty canvas",
        "Notes and tags",
    ),
    parts=[connecting.panels, annotating.panels],
)
_MOST_HITS = 6
_MOST_BRANCHES = 20
_MOST_GROUPS = 8
_ACTS = {
    "add": exploring.add,
    "expand": exploring.expand,
    "collapse": exploring.collapse,
    "hide": exploring.hide,
    "pin": exploring.switch_pin,
    "begin": exploring.begin,
    "end": exploring.end,
}


def _button(label: Children | str, *act: object, class_name: str = "tool", **more: object) -> html.Button:
    return html.Button(label, id=coded("explores", act), className=class_name, **more)  # type: ignore[arg-type]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    box = dmc.TextInput(
        id="explore-search",
        value="",
        placeholder="A name, or any other value",
        debounce=200,
        size="sm",
        **labelled("Search the whole graph"),
    )
    ways: html.P | html.Div
    if exploring.present(workspace().document(opened.key)) is None:
        ways = reading("Choose a node that you find. It then stands alone, and you add what lies around it.")
    else:
        ways = html.Div(
            [_button("Empty the canvas", "begin"), _button("Show the whole graph", "end")],
            className="row start",
        )
    if is_too_large_to_draw(opened.graph):
        return [box, slot("explore-found"), *overview.layout(opened, "explore-overview")]
    return [box, slot("explore-found"), slot("connections"), slot("explore-node"), ways]


def _hit(whole: OpenGraph, hit: Hit) -> html.Button:
    graph = whole.graph
    about = [counted(int(graph.adjacency().degrees()[hit.node]), "neighbour")]
    if types := graph.node_types:
        about.insert(0, types.names[types.codes[hit.node]])
    if hit.column in graph.nodes:
        about.append(f"{hit.column}: {cell_texts(graph.nodes[hit.column].iloc[[hit.node]], True)[0][:60]}")
    label: Children = [html.Strong(whole.names.iloc[hit.node][:80]), hint(" · ".join(about))]
    return _button(label, "add", graph.ids[hit.node], class_name="example")


@tab.panel("explore-found", Input("explore-search", "value"), scripted=False)
def found(opened: OpenGraph, text: str | None) -> Children:
    if not (text or "").strip():
        return []
    whole = opened.whole or opened
    hits, count = search_nodes(whole, str(text), _MOST_HITS)
    if not hits:
        return [hint("No node has such a value.")]
    more = hint(f"These are the first of {count:,}. Type more to narrow them.") if count > len(hits) else None
    return [*(_hit(whole, hit) for hit in hits), more]


@tab.panel("explore-overview", scripted=False)
def groups_to_start_from(opened: OpenGraph) -> Children:
    groups = overview.largest_groups(opened).graph.nodes.sort_values("nodes", ascending=False, kind="stable")
    buttons = [
        _button(
            [html.Strong(one.name[:80]), hint(counted(one.nodes, "node"))],
            "add",
            one.leader,
            class_name="example",
        )
        for one in groups[:_MOST_GROUPS].itertuples()
    ]
    return [
        *overview.shown(opened),
        html.H2("Or start from a group's leader"),
        html.Div(buttons, className="examples"),
    ]


def _branch(node: str, branch: Branch, total: int) -> html.Button:
    left = len(branch.nodes)
    arrow = {"out": "→ ", "in": "← ", "": ""}[branch.direction]
    what = branch.type or {"out": "Ties out", "in": "Ties in", "": "Neighbours"}[branch.direction]
    if not left:
        action = "all on show"
    elif left > exploring.AT_ONCE:
        action = f"add the {exploring.AT_ONCE} most telling of {left:,}"
    else:
        action = f"add {left:,}"
    label: Children = [
        html.Strong(f"{arrow}{what}: {total:,}"),
        hint(" · ".join(filter(None, [branch.kind, action]))),
    ]
    return _button(label, "expand", node, branch[:3], class_name="example", disabled=not left)


def _tools(document: Document, node: str) -> html.Div | None:
    if (explored := exploring.present(document)) is None:
        return None
    buttons = [
        _button(
            "Collapse",
            "collapse",
            node,
            title="Hides its unpinned neighbours that have no other tie here",
            disabled=not exploring.loose_neighbours(document, node),
        ),
        _button("Hide", "hide", [node]),
        _button(
            "Unpin" if node in explored.pinned else "Pin",
            "pin",
            node,
            title="A pinned node stays when another collapses",
        ),
    ]
    return html.Div(buttons, className="row start")


@tab.panel("explore-node", Input("selection", "data"), scripted=False)
def about_the_node(opened: OpenGraph, selection: Selected | None) -> Children:
    document = workspace().document(opened.key)
    explored = exploring.present(document)
    ids = opened.graph.ids[selected_nodes(selection, opened.graph.n)].tolist()
    pinned = [node for node in explored.pinned if node in opened.graph.ids] if explored else []
    rings = show(
        "explored",
        rings=opened.graph.positions(pinned).tolist(),
        rings_are="pinned" if pinned else "",
        pairs=True,
    )
    if not ids and explored and explored.node:
        ids = [explored.node]
    if len(ids) != 1:
        hiding = html.Div(_button(f"Hide these {len(ids):,}", "hide", ids)) if ids and explored else None
        return [hiding, annotating.form(opened, ids), rings]
    (node,) = ids
    branches = sorted(exploring.hidden_branches(document, node), key=lambda one: -one[1])
    buttons = [_branch(node, *one) for one in branches[:_MOST_BRANCHES]]
    parts = [
        html.H2(document.whole.names[node]),
        html.Div(buttons, className="examples") if buttons else hint("It has no neighbour."),
        hint(f"It has {len(branches) - len(buttons):,} smaller kinds of tie too.")
        if len(branches) > len(buttons)
        else None,
        _tools(document, node),
        annotating.form(opened, ids),
    ]
    return [html.Section(parts, className="card"), rings]


@tab.callback(Input({"explores": ALL}, "n_clicks"), PAGE_GRAPH)
def act(_clicks: object, key: str) -> None:
    if asked := pressed("explores"):
        change(key, lambda document: _ACTS[asked[0]](document, *asked[1:]))  # type: ignore[operator]
