"""A travelling salesman's round trip, played as it improves."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms import limits
from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.paths.edge_lengths import describe_lengths
from nodelens.algorithms.paths.tour import EXACT_UP_TO, Tour, tour
from nodelens.algorithms.structure.components import components
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import OBSERVED, axis, chart, line, rule
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, formula, hint, problem, reading
from nodelens.pages.path_parts import LENGTHS, lengths, with_lengths
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import MISSING
from nodelens.workspace.views.film import Film, Shot
from nodelens.workspace.views.legends import legend_of

tab = Section("tour", "Tour", words=("Travelling salesman",))
_PARAMETERS = (
    Parameter(
        "stops",
        "Random stops",
        14,
        "Used while no node is selected.",
        (3, limits.TOUR_STOPS, 1),
        logarithmic=True,
    ),
    Parameter(
        "travel",
        "Travel",
        "edges",
        "Straight lines are measured in the picture.",
        choices={"edges": "Along edges", "straight": "Straight"},
    ),
)
_MOVES = {
    "nearest neighbour": "Always go to the nearest stop not yet visited",
    "2-opt": "2-opt reverses a stretch",
    "Or-opt": "Or-opt moves up to three stops elsewhere",
    "Held–Karp": "Held–Karp finds the shortest of all trips",
}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    about = hint(f"Click your own stops, or Shift-drag around them: up to {limits.TOUR_STOPS}.")
    return with_lengths(
        opened, about, *controls("tour", _PARAMETERS, opened.graph, opened.settings), slot("tour")
    )


def _random_stops(graph: Graph, count: int) -> list[int]:
    return np.random.default_rng(0).permutation(np.flatnonzero(components(graph) == 0))[:count].tolist()


def _film(graph: Graph, found: Tour) -> Film:
    trips = [
        (f"{_MOVES[move]}: length {number(length)}.", [*nodes, nodes[0]])
        for move, length, nodes in found.steps.to_numpy()
    ]
    if found.walk:
        trips.append(("The same trip along the edges. It may pass a node twice.", found.walk))
    shots = []
    ends = list[tuple[int, int]]()
    for at, (says, nodes) in enumerate(trips):
        start = len(ends)
        move = min(at, len(found.steps) - 1)
        ends += pairwise(graph.positions(nodes).tolist())
        caption = "route" if at > move else f"move {at}"
        shots.append(
            Shot(caption=caption, says=says, marks=(start, len(ends)), wait=1200 / max(1, at / 4), at=move)
        )
    codes = np.full(graph.n, MISSING, np.uint8)
    codes[graph.positions(found.nodes)] = 1
    return Film(
        shots,
        legend_of("Tour", {1: "stop", MISSING: "other node"}),
        codes,
        ends=np.array(ends),
        chart="tour",
    )


def _read_tour(found: Tour) -> str:
    first = found.steps["length"].iloc[0]
    saved = 1 - found.length / first if first else 0
    if saved > 1e-9:
        said = f"It is {percent(saved)} shorter than the first guess. "
    else:
        said = "The first guess was not improved on. "
    if found.optimal:
        return said + "No trip is shorter."
    if found.lower_bound:
        gap = percent(found.length / found.lower_bound - 1)
    else:
        gap = "0%"
    return (
        said
        + f"It is at most {gap} longer than the best, which is only searched for up to {EXACT_UP_TO} stops."
    )


@tab.panel("tour", Input("selection", "data"), Controls("tour"), LENGTHS)
def results(
    opened: OpenGraph, selection: Selected | None, values: Settings, measured: dict[str, Any]
) -> Children:
    graph = opened.graph
    chosen = settings(_PARAMETERS, values)
    by = lengths(measured)
    stops = selected_nodes(selection, graph.n) or _random_stops(graph, chosen["stops"])
    if len(stops) < 3:
        return [
            reading(f"A round trip needs 3 stops. Click {3 - len(stops)} more."),
            show("tour", picks=True, rings=stops, rings_are="stop"),
        ]
    ids = graph.ids[stops]
    if chosen["travel"] == "straight":
        points = opened.positions.placement().settled()[stops]
    else:
        points = None
    if points is None:
        places = None
    else:
        places = call(pd.DataFrame, points.astype(float), ids)
    try:
        found = opened.results.compute(
            "trip", "Planning the trip", call(tour, opened.variable, ids, coordinates=places, **by)
        ).value
    except InputError as error:  # clicks must go on picking, or a wrong stop could not be taken back
        return [
            problem(error.message),
            show("tour", picks=True, rings=stops[: limits.TOUR_STOPS + 1], rings_are="stop"),
        ]
    opened.caches.attachments["tour"] = _film(graph, found).packet()
    moves = found.steps.index
    order = graph.positions(found.nodes)
    traces = [
        line("trip", moves, found.steps["length"], OBSERVED) | {"mode": "lines+markers"},
        line("lower bound", [0, max(moves[-1], 1)], [found.lower_bound] * 2, dash="dash"),
    ]
    frame = pd.DataFrame({"stop": 1 + np.arange(len(order)), **node_columns(opened, order)})
    return [
        card(
            [
                figure("Length", found.length, f"lower bound: {number(found.lower_bound)}"),
                figure("Stops", len(stops)),
            ],
            reading(_read_tour(found)),
            formula(
                "trip ≥ the stops' minimum spanning tree",
                "Drop one leg of any trip, and a spanning tree is left. So the best trip lies above the "
                "bound.",
                "Arrows are ignored. "
                + (
                    describe_lengths(graph, **by).replace(" along the arrows", "")
                    if points is None
                    else "Lengths are in the units of the layout."
                ),
            ),
        ),
        chart(
            "tour",
            "As it improves",
            traces,
            axis("move", dtick=1 if len(moves) < 12 else None),
            axis("length"),
            170,
            shapes=[rule(x=0)],
        ),
        table(opened, "tour", "The stops in order", frame, "", order, rows=6, download_only=["node id"]),
        show("tour", recording="tour", picks=True, rings=stops, marks_are="the trip"),
    ]
