"""Inspect: all about one node, or about a selection."""

from typing import Any

import numpy as np
import pandas as pd
from dash import ALL, Input, State, ctx, html

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.links.predict import LinkPredictor
from nodelens.algorithms.structure.two_mode import sides
from nodelens.components.canvas import show
from nodelens.components.changes import change
from nodelens.components.groups import selected_nodes
from nodelens.components.results_table import results_table
from nodelens.components.numbers import cell_texts, number
from nodelens.components.page import PAGE_GRAPH, Page, slot
from nodelens.components.table import node_columns, table
from nodelens.components.text import card, figure, fold, hint, reading
from nodelens.components.visitor import workspace
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page("/inspect", "Inspect", "Explore")
_SELECTION = Input("selection", "data")
_RANKED = ("degree", "pagerank", "betweenness", "closeness")
_AT_ONCE = 8


@page.layout
def layout(_opened: OpenGraph) -> list[Any]:
    return [slot(name) for name in ("inspected", "ranks", "neighbours", "likely")]


def _chosen(opened: OpenGraph, selection: dict[str, Any] | None) -> list[int]:
    """Without a selection, the node with the most neighbours."""
    graph = opened.graph
    return selected_nodes(selection, graph.n) or (
        [int(graph.adjacency().degrees().argmax())] if graph.n else []
    )


def _buttons(**labels: str) -> html.Div:
    return html.Div(
        [html.Button(label, id={"narrows": name}, className="tool") for name, label in labels.items()],
        className="row",
    )


def _of_one(opened: OpenGraph, node: int) -> list[Any]:
    values = (
        opened.columns.table()
        .iloc[node : node + 1]
        .drop(columns=[opened.columns.key_of(name) for name in _RANKED], errors="ignore")
    )
    rows = [
        ("id", opened.graph.ids[node]),
        *(
            (opened.columns.title(name), cell_texts(cell)[0])
            for name, cell in values.dropna(axis=1).iloc[:, :200].items()
        ),
    ]
    more = fold(f"{len(rows) - _AT_ONCE} more", results_table([], rows[_AT_ONCE:])) if len(rows) > _AT_ONCE else None
    return [
        html.H2(opened.names.iloc[node]),
        results_table([], rows[:_AT_ONCE]),
        more,
        _buttons(ego="Filter to its neighbours"),
    ]


def _of_several(opened: OpenGraph, nodes: list[int]) -> list[Any]:
    graph = opened.graph
    inside = np.isin(np.arange(graph.n), nodes).astype(int)
    ends = (inside[graph.sources] + inside[graph.targets])[graph.sources != graph.targets]
    figures = [
        figure("Selected", len(nodes)),
        figure("Edges inside", (ends == 2).sum()),
        figure("Leading out", (ends == 1).sum()),
    ]
    frame = pd.DataFrame(
        {**node_columns(opened, np.array(nodes)), "degree": graph.adjacency().degrees()[nodes]}
    )
    return [
        card(figures, _buttons(keep="Keep only these", hide="Hide these")),
        table(opened, "selected", "Selected nodes", frame, "node", nodes, download_only=["node id"]),
    ]


@page.panel("inspected", _SELECTION)
def inspected(opened: OpenGraph, selection: dict[str, Any] | None) -> list[Any]:
    if not (nodes := _chosen(opened, selection)):
        return [reading("The graph has no nodes.")]
    if len(nodes) > 1:
        return _of_several(opened, nodes)
    how = hint("This one has the most neighbours. Click another, or Shift-drag around several.")
    return [
        None if selection else how,
        html.Section(_of_one(opened, nodes[0]), className="card"),
        show("inspected", rings=nodes),
    ]


@page.panel("ranks", _SELECTION)
def ranks(opened: OpenGraph, selection: dict[str, Any] | None) -> list[Any]:
    if len(nodes := _chosen(opened, selection)) != 1:
        return []
    rows = []
    for name, measure in opened.measures_on_offer().items():
        if measure.name in _RANKED or name in opened.results:
            try:
                column = opened.columns.values(name)
            except InputError:  # such as PageRank with negative weights
                continue
            value = column.iloc[nodes[0]]
            title = measure.title + ", estimated" * (not column.attrs.get("exact", True))
            rows.append(
                (
                    title,
                    number(value),
                    f"{1 + ((column > value) & ~np.isclose(column, value, 1e-9, 0)).sum():,}",
                )
            )
    return [results_table(["Measure", "Value", f"Rank of {opened.graph.n:,}"], rows)]


@page.panel("neighbours", _SELECTION)
def neighbours(opened: OpenGraph, selection: dict[str, Any] | None) -> list[Any]:
    if len(nodes := _chosen(opened, selection)) != 1:
        return []
    graph = opened.graph
    rows = np.flatnonzero((graph.sources == nodes[0]) != (graph.targets == nodes[0]))
    others = graph.sources[rows] + graph.targets[rows] - nodes[0]
    frame = pd.DataFrame({**node_columns(opened, others), "degree": graph.adjacency().degrees()[others]})
    if graph.directed:
        frame["arrow"] = np.where(graph.sources[rows] == nodes[0], "out", "in")
    if graph.weighted:
        frame["weight"] = graph.weights[rows]
    frame = frame.sort_values("weight" if graph.weighted else "degree", ascending=False, kind="stable")
    title = counted(len(set(others)), "neighbour")
    return [
        table(
            opened, "neighbours", title, frame, "node", others[frame.index], rows=5, download_only=["node id"]
        )
        if len(frame)
        else reading("It has no neighbour.")
    ]


@page.panel("likely", _SELECTION)
def likely(opened: OpenGraph, selection: dict[str, Any] | None) -> list[Any]:
    if len(nodes := _chosen(opened, selection)) != 1:
        return []
    graph, score = opened.graph, "adamic_adar" if sides(opened.graph) is None else "three_steps"
    predictor, node = (
        opened.run("link predictor", "Preparing the score", LinkPredictor, score=score),
        graph.ids[nodes[0]],
    )
    found = opened.jobs.result("likely", node, "Scoring pairs", lambda: predictor.predict(top=5, node=node))
    recipes.note("links", recipes.call("link_predictor.predict", top=5, node=node), found)
    if found.empty:
        return [hint("No missing link of it scores above 0.")]
    others = graph.positions(found["source"]) + graph.positions(found["target"]) - nodes[0]
    frame = pd.DataFrame({**node_columns(opened, others), "score": found["score"]})
    return [
        table(opened, "likely", "Likely links", frame, "node", others, rows=5, download_only=["node id"]),
        hint("The Links page explains and tests these scores."),
        show("likely", links=[[nodes[0], other] for other in others.tolist()]),
    ]


@page.callback(Input({"narrows": ALL}, "n_clicks"), State("selection", "data"), PAGE_GRAPH)
def narrow(clicks: list[int | None], selection: dict[str, Any] | None, key: str) -> None:
    def add(document: Any) -> bool:
        opened, how = workspace().get(key), ctx.triggered_id["narrows"]
        ids = opened.graph.ids[_chosen(opened, selection)].tolist()
        added = (
            {"kind": "ego", "node": ids[0]}
            if how == "ego"
            else {"kind": "selection", "nodes": ids, "invert": how == "hide"}
        )
        return document.filter([*document.state.filters, added], "add a filter")

    if any(clicks):
        change(key, add)
