"""What the Links page shows while the graph has ties between several pairs of types."""

from dash import ALL, Input, html

from nodelens.algorithms.filters.kinds import Categories, Filter, Kinds
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import between_types, has_room_for_links, type_pairs
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.text import hint, reading
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()


def _kinds_between(graph: Graph, names: list[str]) -> list[str]:
    rows = graph.schema.itertuples()
    return [row.kind for row in rows if sorted({row.source_type, row.target_type}) == names]


def layout(opened: OpenGraph) -> Children:
    graph = opened.graph
    buttons = [
        html.Button(
            [html.Strong(" and ".join(names)), hint(", ".join(_kinds_between(graph, names)))],
            id=coded("links-between", names),
            className="example",
        )
        for names in type_pairs(graph)
        if has_room_for_links(between_types(graph, names))
    ]
    if not buttons:
        return [reading("In each kind of tie, a node has one tie at most. So no link can be missing.")]
    return [
        reading("This graph has several types of node. Between which should links be predicted?"),
        html.Div(buttons, className="examples"),
        hint(
            "That adds a filter, which Undo takes away. Kinds in which no node has two ties aren't offered."
        ),
    ]


@panels.callback(Input({"links-between": ALL}, "n_clicks"), PAGE_GRAPH)
def choose(_clicks: object, key: str) -> None:
    def narrow(document: Document) -> bool:
        graph = document.shown.graph
        assert graph.node_types
        names = pressed("links-between")
        added: list[Filter] = [Categories(column=graph.node_types.column, values=names)]
        if graph.roles.kind:
            added.append(Kinds(values=tuple(_kinds_between(graph, names))))
        return document.filter([*document.state.filters, *added], "choose the types")

    if pressed("links-between"):
        change(key, narrow)
