"""All about one node, a pair, or a selection."""

import secrets
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import ALL, Input, State, ctx, html, set_props

from nodelens.algorithms.declarations.columns import Column, recipes_of
from nodelens.algorithms.declarations.expressions import Expression, call
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.filters.kinds import Ego, Selection
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import link_sides, mixes_types
from nodelens.algorithms.links.measures import LINKS
from nodelens.algorithms.links.predict import predict_links
from nodelens.algorithms.structure.two_mode import sides
from nodelens.components.forms.controls import options
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import cell_texts, number
from nodelens.components.results.results_table import results_table
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, fold, hint, reading
from nodelens.formats.bibliographies.networks import TITLES, papers_of_node
from nodelens.formats.logs.network import FIRST_ROW
from nodelens.pages.explore import log_rows
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.sheets import records_between

tab = Section("node", "Node", words=("Inspect a node", "Neighbours of a node"), parts=[log_rows.panels])
_SELECTION = Input("selection", "data")
_AT_ONCE = 8
_MOST_PARTNERS = 200


@tab.layout
def layout(_opened: OpenGraph) -> Children:
    slots = map(slot, ("inspected", "papers", "ranks", "neighbours", "pair-records", "likely"))
    return [*slots, show("inspect", pairs=True)]


def _chosen(opened: OpenGraph, selection: Selected | None) -> list[int]:
    """Return the selected nodes, or without any the node with the most neighbours."""
    graph = opened.graph
    return selected_nodes(selection, graph.n) or (
        [int(graph.adjacency().degrees().argmax())] if graph.n else []
    )


def _buttons(**labels: str) -> html.Div:
    return html.Div(
        [html.Button(label, id={"narrows": name}, className="tool") for name, label in labels.items()],
        className="row",
    )


def _ranked(opened: OpenGraph) -> dict[str, Column]:
    """Return the centralities that are always ranked, and those that the user has stored, by title."""
    ranked = {}
    results = opened.columns.results()
    for measure in measures("centrality").values():
        key = opened.columns.key_of(recipes_of(measure)[0].output.name)
        if measure.in_inspector or key in results:
            ranked[measure.title] = opened.columns.find(key)
    return ranked


def _of_one(opened: OpenGraph, node: int) -> Children:
    ranked = list(map(opened.columns.title, _ranked(opened).values()))
    listed_apart = [*ranked, TITLES] if papers_of_node(opened.graph, node) else ranked
    values = opened.columns.table(slice(node, node + 1)).drop(columns=listed_apart, errors="ignore")
    cells = values.dropna(axis=1).iloc[:, :200].items()
    rows = [
        ("id", opened.graph.ids[node]),
        *((name, cell_texts(cell, name in opened.graph.nodes)[0]) for name, cell in cells),
    ]
    if len(rows) > _AT_ONCE:
        more = fold(f"{len(rows) - _AT_ONCE} more", results_table([], rows[_AT_ONCE:]))
    else:
        more = None
    return [
        html.H2(opened.names.iloc[node]),
        results_table([], rows[:_AT_ONCE]),
        more,
        _buttons(ego="Filter to its neighbours"),
    ]


def _of_several(opened: OpenGraph, nodes: list[int]) -> Children:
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


@tab.panel("inspected", _SELECTION)
def inspected(opened: OpenGraph, selection: Selected | None) -> Children:
    if not (nodes := _chosen(opened, selection)):
        return [reading("The graph has no nodes.")]
    if len(nodes) > 1:
        return _of_several(opened, nodes)
    how = hint("This one has the most neighbours. Click another or an edge, or Shift-drag around several.")
    return [
        None if selection else how,
        html.Section(_of_one(opened, nodes[0]), className="card"),
        show("inspected", rings=nodes),
    ]


@tab.panel("papers", _SELECTION)
def papers(opened: OpenGraph, selection: Selected | None) -> Children:
    nodes = _chosen(opened, selection)
    whole = opened.whole or opened
    if len(nodes) != 1:
        return []
    node = opened.filtering.kept_nodes[nodes[0]] if opened.whole else nodes[0]
    if not (titles := papers_of_node(whole.graph, node)):
        return []
    frame = pd.DataFrame({"the most cited first": titles})
    heading = counted(len(titles), "paper") + (", whatever the filters" if opened.whole else "")
    return [table(opened, "papers", heading, frame, "paper", np.arange(len(titles)), rows=6)]


@tab.panel("ranks", _SELECTION)
def ranks(opened: OpenGraph, selection: Selected | None) -> Children:
    if len(nodes := _chosen(opened, selection)) != 1:
        return []
    among = np.ones(opened.graph.n, bool)
    of_what = ""
    if types := opened.graph.node_types:  # a customer and a genre don't compete
        among = types.codes == types.codes[nodes[0]]
        of_what = f" ({types.names[types.codes[nodes[0]]]})"
    rows = []
    for title, column in _ranked(opened).items():
        try:
            values = opened.columns.values(column)
        except InputError:  # the Centrality page says why this graph doesn't have the measure
            continue
        value = scripts.show(
            column.name, opened.columns.variable(column).item(opened.graph.ids[nodes[0]])
        ).value
        values = values[among]
        is_level = np.isclose(values, value, 1e-9, 0)
        ahead = ((values > value) & ~is_level).sum()
        rank = f"{ahead + 1:,}" + (f" to {ahead + is_level.sum():,}" if is_level.sum() > 1 else "")
        is_exact = values.attrs.get("exact", True)
        rows.append((title if is_exact else f"{title}, estimated", number(value), rank))
    return [results_table(["Measure", "Value", f"Rank of {among.sum():,}{of_what}"], rows)]


@tab.panel("neighbours", _SELECTION)
def neighbours(opened: OpenGraph, selection: Selected | None) -> Children:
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
    if graph.roles.count in graph.edge_data:  # of a summed log
        frame["rows"] = graph.edge_data[graph.roles.count].to_numpy()[rows]
    elif graph.repeated:
        frame["records"] = np.bincount(graph.edge_of_record)[rows]
    strongest = next(name for name in ("weight", "rows", "records", "degree") if name in frame)
    frame = frame.sort_values(strongest, ascending=False, kind="stable")
    title = counted(len(set(others)), "neighbour")
    return [
        table(
            opened, "neighbours", title, frame, "node", others[frame.index], rows=5, download_only=["node id"]
        )
        if len(frame)
        else reading("It has no neighbour.")
    ]


def _has_records(graph: Graph) -> bool:
    return graph.repeated or bool(graph.roles.columns() or graph.roles.count)


def _partners(opened: OpenGraph, node: int) -> dict[str, str]:
    """Return a node's neighbours, those with the most records first."""
    sources, targets, _ = opened.graph.record_arrays
    touching = (sources == node) != (targets == node)
    counts = pd.Series(sources[touching] + targets[touching] - node).value_counts()[:_MOST_PARTNERS]
    return {str(other): f"{opened.names.iloc[other]} ({count:,})" for other, count in counts.items()}


def _records_table(opened: OpenGraph, one: int, other: int) -> Any:
    records = records_between(opened.graph, one, other)
    names = opened.names
    if records.empty:
        return reading(f"No record joins {names.iloc[one]} and {names.iloc[other]}.")
    named = records.assign(**{end: names[records[end]].to_numpy() for end in ("source", "target")})
    title = counted(len(records), "record")
    places = np.arange(len(records))
    listed = table(opened, "pair", title, named, "record", places, rows=7, download_only=[FIRST_ROW])
    if (offer := log_rows.offer(opened, one, other)) is not None:
        return html.Div([listed, offer], className="stack")
    return listed


@tab.panel("pair-records", _SELECTION)
def pair_records(opened: OpenGraph, selection: Selected | None) -> Children:
    nodes = _chosen(opened, selection)
    if len(nodes) == 2 and _has_records(opened.graph):
        return [_records_table(opened, *nodes)]
    if len(nodes) != 1 or not _has_records(opened.graph) or not (partners := _partners(opened, nodes[0])):
        return []
    menu = dmc.Select(
        id="partner",
        data=options(partners),
        value=next(iter(partners)),
        allowDeselect=False,
        searchable=True,
        size="xs",
    )
    chooser = html.Label([html.Span("Records with"), menu], className="control choice")
    return [html.Div([chooser, slot("partner-records")], className="stack", key=str(nodes[0]))]


@tab.panel("partner-records", Input("partner", "value"), _SELECTION)
def partner_records(opened: OpenGraph, partner: str, selection: Selected | None) -> Any:
    return _records_table(opened, _chosen(opened, selection)[0], int(partner))


@tab.panel("likely", _SELECTION)
def likely(opened: OpenGraph, selection: Selected | None) -> Children:
    if len(nodes := _chosen(opened, selection)) != 1:
        return []
    graph = opened.graph
    # Two sides by chance are scored as one mode, though nodes of opposite sides share no neighbour.
    has_sides_by_chance = sides(graph) is not None and link_sides(graph) is None
    score = "three_steps" if has_sides_by_chance else "adamic_adar"
    if mixes_types(graph):
        ranking: Expression = call(predict_links, opened.variable, top=5, node=graph.ids[nodes[0]])
    else:
        predictor = opened.results.measure(LINKS, {"score": score}, printed=False)
        ranking = predictor.method("predict", top=5, node=graph.ids[nodes[0]])
    found = opened.results.compute("likely links", "Scoring pairs", ranking).value
    if found.empty:
        return [hint("No missing link of it scores above 0.")]
    others = graph.positions(found["source"]) + graph.positions(found["target"]) - nodes[0]
    frame = pd.DataFrame({**node_columns(opened, others), "score": found["score"]})
    return [
        table(opened, "likely", "Likely links", frame, "node", others, rows=5, download_only=["node id"]),
        hint("The Links page explains and tests these scores."),
        show("likely", links=[[nodes[0], other] for other in others.tolist()]),
    ]


@tab.callback(Input({"narrows": ALL}, "n_clicks"), State("selection", "data"), PAGE_GRAPH)
def narrow(clicks: list[int | None], selection: Selected | None, key: str) -> None:
    def add(document: Any) -> bool:
        opened = workspace().get(key)
        how = ctx.triggered_id["narrows"]
        ids = opened.graph.ids[_chosen(opened, selection)].tolist()
        added: Ego | Selection
        if how == "ego":
            added = Ego(node=ids[0])
        else:
            added = Selection(nodes=tuple(ids), invert=how == "hide")
        return document.filter([*document.state.filters, added], "add a filter")

    if any(clicks) and change(key, add):
        set_props("window-moved", {"data": secrets.token_hex(4)})  # on which the Filter tool lists them again
