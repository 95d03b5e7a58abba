"""Laplacian eigenmaps, as a layout and as columns."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, Output, State, dcc, html, no_update

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.embedding import MAIN_SHARE, eigenmap_layout, is_crowded
from nodelens.algorithms.spectrum.measures import EIGENMAPS
from nodelens.components.forms.controls import Controls, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import percent
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, formula, hint, reading, row
from nodelens.pages.spectrum.solving import caveats, solver_layout, solver_settings
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.packets import pack

tab = Section("eigenmaps", "Eigenmaps")
_SPACING = Parameter(
    "spacing",
    "Place nodes by",
    "auto",
    "Ranks pull a crowd apart.",
    choices={"auto": "Auto", "value": "Value", "rank": "Rank"},
)
_DIMENSIONS = EIGENMAPS.parameters[0]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return solver_layout(opened, "eigenmaps", _SPACING, *EIGENMAPS.parameters)


def _embedded(opened: OpenGraph, values: Settings) -> tuple[pd.DataFrame, Array, bool]:
    chosen = solver_settings(opened, values, *EIGENMAPS.parameters)
    whole_number(_DIMENSIONS.label, chosen["dimensions"], 2)  # the picture needs two
    points = opened.results.measure(EIGENMAPS, chosen).value
    spacing = settings([_SPACING], values)["spacing"]
    plane = points.iloc[:, :2]
    by_rank = is_crowded(plane) if spacing == "auto" else spacing == "rank"
    return (
        points,
        eigenmap_layout(opened.graph, plane, chosen["weighted"], by_rank).astype(np.float32),
        by_rank,
    )


def _read_picture(points: pd.DataFrame, by_rank: bool) -> str:
    said = "These coordinates keep linked nodes as close as any with the same spread can."
    if is_crowded(points.iloc[:, :2]):
        said += " Here a few loosely tied nodes take up most of the range."
    return said + " The picture places nodes by rank, which opens up crowds." * by_rank


@tab.panel("eigenmaps", Controls("solver"))
def results(opened: OpenGraph, values: Settings) -> Children:
    points, positions, by_rank = _embedded(opened, values)
    opened.caches.attachments["eigenmaps"] = pack({}, positions=positions)
    chosen = solver_settings(opened, values, *EIGENMAPS.parameters)
    columns = opened.columns.preview(EIGENMAPS, chosen, opened.results.measure(EIGENMAPS, chosen))
    everyone = np.arange(opened.graph.n)
    aside = int(points.iloc[:, 0].isna().sum())
    frame = pd.DataFrame(node_columns(opened, everyone)).join(points.reset_index(drop=True))
    keep = html.Button("Keep this layout", id="keep-eigenmaps", className="tool")
    return [
        card(
            [
                figure(f"λ {way}", value)
                for way, value in zip(("across", "down"), points.attrs["eigenvalues"], strict=False)
            ],
            reading(_read_picture(points, by_rank)),
            hint(
                f"Components under {percent(MAIN_SHARE)} of the graph are drawn as circles, and their "
                f"{aside:,} nodes have no value."
            )
            if aside
            else None,
            *caveats(opened, points.attrs["error"], chosen["weighted"]),
            formula(EIGENMAPS.formula, EIGENMAPS.meaning),
        ),
        row(html.Div(hint("The layout lasts while this tab is open."), id="eigenmaps-kept"), keep),
        dcc.Store("eigenmap-values", data=dict(values)),
        table(
            opened,
            "eigenmaps",
            "Coordinates",
            frame,
            "node",
            everyone,
            rows=6,
            download_only=["node id"],
        ),
        keep_button(opened, *columns),
        show("eigenmaps", positions="eigenmaps"),
    ]


@tab.callback(
    Output("eigenmaps-kept", "children"),
    Input("keep-eigenmaps", "n_clicks"),
    State("eigenmap-values", "data"),
    PAGE_GRAPH,
)
def keep_layout(clicks: int | None, values: Settings, key: str) -> Any:
    if not clicks:
        return no_update
    opened = workspace().get(key)
    change(opened.key, lambda document: document.lay_out([_embedded(opened, values)[1]]))
    return [hint("Kept for every page."), show("kept", placed=True)]
