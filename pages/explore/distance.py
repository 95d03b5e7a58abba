"""Every node's distance from one."""

import numpy as np

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.paths.edge_lengths import describe_lengths
from nodelens.algorithms.paths.measures import DISTANCE
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import lost_nodes_note
from nodelens.components.results.chart import axis, bars, chart
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.path_parts import LENGTHS, SOURCE, lengths, source_of, with_lengths
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("distance", "Distance", words=("Distance from one node", "Heat map"))


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return with_lengths(opened, hint("Click a node to measure from it."), slot("distance"))


@tab.panel("distance", SOURCE, LENGTHS)
def results(opened: OpenGraph, _clicked: object, values: Settings) -> Children:
    graph = opened.graph
    chosen = lengths(values)
    source = source_of(opened)
    asked = {"source": graph.ids[source], **chosen}
    found = opened.results.measure(DISTANCE, asked)
    away = found.value.replace(np.inf, np.nan)
    [column] = opened.columns.preview(DISTANCE, asked, found)
    name = opened.names.iloc[source]
    others = away[away > 0]
    request = show(
        "distance",
        colour=column,
        rings=[source],
        rings_are="start",
        clicks="path-source",
        finds=True,
    )
    if others.empty:
        return [reading(f"No path leads away from {name}."), request]
    in_steps = (others == others.round()).all() and others.max() <= 200
    counts, bounds = np.histogram(others, np.arange(0.5, others.max() + 1) if in_steps else 30)
    traces = [bars("nodes", (bounds[1:] + bounds[:-1]) / 2, counts)]
    half = others.quantile(0.5, interpolation="lower")
    return [
        lost_nodes_note(opened, "path-source"),
        card(
            [
                figure("Reached", percent(len(others) / (graph.n - 1))),
                figure("Mean distance", others.mean()),
                figure("Farthest", others.max()),
            ],
            reading(
                f"Of the {len(others):,} that {name} reaches, {percent((others <= half).mean())} lie within "
                f"{number(half)}."
            ),
            hint(describe_lengths(graph, **chosen)),
            formula(DISTANCE.formula, DISTANCE.meaning),
        ),
        chart(
            "distance",
            "Nodes by distance",
            traces,
            axis("distance", dtick=1 if in_steps and others.max() < 16 else None),
            axis("nodes", hoverformat=","),
        ),
        keep_button(opened, column),
        request,
    ]
