"""The edges that most paths run along, and those without which a part is cut off."""

import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.brokers.measures import BRIDGES, EDGE_BETWEENNESS
from nodelens.algorithms.declarations.columns import recipes_of
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, control
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.edge_list import edge_table, pairs_of, selected_edge
from nodelens.components.results.numbers import percent
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "bridges",
    "Bridges",
    words=("Ties that hold the network together", "Bottlenecks", "Edge betweenness", "Weak ties"),
)
_ORDER = Parameter("order", "Rank by", "paths", choices={"paths": "Betweenness", "bridge": "Nodes cut off"})
_MARKED = 10


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("The graph has no edges.")]
    return [control("bridges", _ORDER, opened.settings), slot("bridges"), slot("bridge")]


def _count_bridges(graph: Graph, cut_off: pd.Series) -> int:
    """Return the number of pairs of nodes that a bridge joins, whether by one arc or by two."""
    ends = np.c_[graph.sources, graph.targets][cut_off.to_numpy() > 0]
    return len(np.unique(np.sort(ends, axis=1), axis=0))


@tab.panel("bridges", Controls("bridges"))
def results(opened: OpenGraph, values: Settings) -> Children:
    graph = opened.graph
    between = opened.results.measure(EDGE_BETWEENNESS).value
    cut_off = opened.results.measure(BRIDGES).value
    for measure, found in ((EDGE_BETWEENNESS, between), (BRIDGES, cut_off)):
        opened.columns.of_edges_known(recipes_of(measure)[0], found)
    by_bridges = values.get("order") == "bridge"
    order = np.lexsort((-between, -cut_off * by_bridges))
    marked = order[: min(_MARKED, np.count_nonzero(cut_off) if by_bridges else graph.m)]
    first, second = (opened.names.iloc[end[between.argmax()]] for end in (graph.sources, graph.targets))
    carried = between.max() / (between.attrs["joined"] or 1)
    if graph.directed:
        edge = f"arc from {first} to {second}"
    else:
        edge = f"tie between {first} and {second}"
    said = (
        f"The {edge} carries {percent(carried)} of the shortest paths, "
        "if each pair of nodes that has a path counts once. "
    )
    if others := int(np.isclose(between, between.max(), atol=0).sum()) - 1:
        said += f"So {'does' if others == 1 else 'do'} {counted(others, 'other')}. "
    if count := _count_bridges(graph, cut_off):
        said += (
            f"There {'is' if count == 1 else 'are'} {counted(count, 'bridge')}, "
            f"and the worst loss would cut off {counted(cut_off.max(), 'node')}."
        )
    else:
        said += "No edge is a bridge: there is always a way round."
    if graph.directed:
        said += " For bridges, arrows are ignored, so two opposite arcs count as one."
    if between.attrs["exact"]:
        estimate = ""
    else:
        estimate = f" Betweenness is an estimate from {between.attrs['samples']:,} nodes."
    columns = {"betweenness": between.to_numpy(), "cuts off": cut_off.to_numpy()}
    return [
        reading(said),
        hint(between.attrs["paths"], estimate),
        edge_table(opened, "bridges", "Every edge", order, columns),
        html.Div(
            html.Button("Colour the edges by betweenness", id="colour-edges", className="tool"),
            className="interactive",
        ),
        formula(
            EDGE_BETWEENNESS.formula,
            EDGE_BETWEENNESS.meaning,
            BRIDGES.meaning,
            "Both are now columns of the edges, in Table and Look.",
        ),
        show(
            "bridges",
            marks=pairs_of(opened, marked),
            marks_are=f"the first {len(marked)}" if len(marked) else "",
        ),
    ]


@tab.panel("bridge", Input("selection", "data"), scripted=False)
def lit(opened: OpenGraph, selection: Selected | None) -> Children:
    return selected_edge(opened, selection)


@tab.callback(Input("colour-edges", "n_clicks"), PAGE_GRAPH)
def colour_edges(clicks: int | None, key: str) -> None:
    def make(document: Document) -> bool:
        return document.restyle(
            {"edge_colour": document.shown.columns.of_edges_by(recipes_of(EDGE_BETWEENNESS)[0]).key}
        )

    if clicks:
        change(key, make)


tab.reports(EDGE_BETWEENNESS, "bridges", results, "bridges", title="Bridges")
