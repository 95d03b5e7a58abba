"""Labels: seed a few nodes, and watch their labels spread."""

from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, Output, State, ctx, dcc, html, no_update

from nodelens.algorithms.errors import counted
from nodelens.algorithms.labels.propagate import MEASURE
from nodelens.algorithms.labels.recording import Recording, record_spreading
from nodelens.algorithms.measure import Parameter
from nodelens.components.canvas import show
from nodelens.components.chart import EXPECTED, OBSERVED, THIRD, axis, chart, line, log_axis
from nodelens.components.controls import Controls, control, controls, options, remembered, settings
from nodelens.components.numbers import percent
from nodelens.components.page import PAGE_GRAPH, Page, slot
from nodelens.components.table import node_columns, table
from nodelens.components.text import card, figure, fold, hint, reading
from nodelens.components.visitor import workspace
from nodelens.workspace import labelling
from nodelens.workspace.open_graph import OpenGraph

page = Page("/labels", "Labels", "Learn")
_OWN = ":own"  # columns are offered as "column:NAME", so that none can be taken for this
_TRUE_CLASS = ":true"
_PER_CLASS = Parameter(
    "per_class", "Seeds a class", 2, "Drawn at random from the nodes that have a link.", (0, 50, 1)
)
_DRAW = Parameter("seed", "Random draw", 0, "Another number draws other seeds.")
_PLAIN_CLASSES = ["A", "B", "C"]


def _column(choice: str) -> str | None:
    return None if choice == _OWN else choice.removeprefix("column:")


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    key, (alpha, *others) = opened.key, MEASURE.parameters
    per_class = replace(_PER_CLASS, default=2 if opened.graph.n < 200 else 5 if opened.graph.n < 1000 else 10)
    sources = {f"column:{name}": name for name in labelling.class_columns(opened)} | {_OWN: "My own classes"}
    truth = dmc.Select(
        id="truth",
        data=options(sources),
        value=next(iter(sources)),
        allowDeselect=False,
        size="xs",
        **remembered(key),
    )
    own = dmc.TagsInput(
        id="own-classes", value=_PLAIN_CLASSES, placeholder="Add", size="xs", **remembered(key)
    )
    more = [
        *controls("labels", [_DRAW, *others], opened.graph, key),
        html.P(MEASURE.formula, className="formula"),
    ]
    return [
        hint(MEASURE.meaning),
        html.Label([html.Span("Classes"), truth], className="control choice"),
        html.Div(control("labels", per_class, key), id="sampling"),
        html.Div(
            html.Label([html.Span("Their names"), own], className="control choice"), id="naming", hidden=True
        ),
        slot("brushes"),
        control("labels", alpha, key),
        fold("More settings, and the formula", *more),
        dcc.Store("node-clicked"),
        dcc.Store("seeds-changed"),
        slot("labels"),
    ]


@page.callback(
    Output("sampling", "hidden"), Output("naming", "hidden"), Input("truth", "value"), on_load=True
)
def show_what_applies(choice: str) -> tuple[bool, bool]:
    return choice == _OWN, choice != _OWN


@page.panel("brushes", Input("truth", "value"), Input("own-classes", "value"))
def brushes(opened: OpenGraph, choice: str, own: list[str]) -> Any:
    column = _column(choice)
    names = own if column is None else labelling.classes_in(opened, column)[1].index
    offered = ({} if column is None else {_TRUE_CLASS: "its true class"}) | {
        f"class:{name}": name for name in names
    }
    brush = dmc.Select(
        id="brush", data=options(offered), value=next(iter(offered), None), allowDeselect=False, size="xs"
    )
    undo = html.Button("Undo clicks", id="undo-clicks", className="tool")
    return html.Div(
        [html.Label("A click seeds", htmlFor="brush"), brush, undo], className="control with-button"
    )


@page.callback(
    Output("seeds-changed", "data"),
    Input("node-clicked", "data"),
    Input("undo-clicks", "n_clicks"),
    State("brush", "value"),
    State("truth", "value"),
    PAGE_GRAPH,
)
def seed_by_click(
    click: dict[str, Any] | None, undone: int | None, brush: str | None, choice: str, key: str
) -> Any:
    """A click on a seed takes its label away."""
    opened = workspace().graphs.get(key)
    if not opened or not ctx.triggered[0]["value"]:
        return no_update
    clicked = opened.clicked_labels.setdefault(choice, {})
    if ctx.triggered_id == "undo-clicks":
        clicked.clear()
    elif click and brush:
        label = brush.removeprefix("class:")
        if brush == _TRUE_CLASS:
            label = labelling.classes_in(opened, str(_column(choice)))[0].iloc[click["node"]]
        clicked[click["node"]] = None if click["ringed"] or pd.isna(label) else label
    return [click, undone]


def _verdict(recording: Recording, seeds: int, column: str | None) -> html.Section:
    reached = recording.result.labels.notna().mean()
    figures = [figure("Seeds", seeds), figure("Reached", percent(reached))]
    said = (
        ""
        if reached == 1
        else "Nodes with no path to a seed stay unlabelled"
        + (". " if column is None else ", and count as wrong. ")
    )
    if recording.accuracy is not None and recording.commonest is not None:
        figures.append(
            figure("Accuracy", percent(recording.accuracy), f"guessing: {percent(recording.commonest)}")
        )
        better = "beats" if recording.accuracy > recording.commonest else "does not beat"
        said += (
            f"On {counted(recording.tested, 'node')} whose class was hidden, spreading {better} "
            "always guessing the commonest class."
        )
    return card(figures, reading(said) if said else None)


def _curves(curves: pd.DataFrame) -> list[Any]:
    steps, share = curves.index, axis("share of nodes", range=[0, 1.03], tickformat=".0%", hoverformat=".1%")
    progress = [line("reached", steps, curves["reached"], THIRD, "dot")]
    if curves["accuracy"].notna().any():
        progress.insert(0, line("accuracy", steps, curves["accuracy"], OBSERVED))
    distance = [line("relative distance from the limit", steps, curves["distance"], EXPECTED)]
    return [
        chart("accuracy", "Step by step", progress, axis("step"), share, 170),
        chart(
            "convergence",
            "Convergence",
            distance,
            axis("step"),
            log_axis("distance", curves["distance"]),
            170,
            showlegend=True,
        ),
    ]


@page.panel(
    "labels",
    Controls("labels"),
    Input("truth", "value"),
    Input("own-classes", "value"),
    Input("seeds-changed", "data"),
)
def results(
    opened: OpenGraph, values: dict[str, Any], choice: str, own: list[str], _changed: Any
) -> list[Any]:
    graph, column = opened.graph, _column(choice)
    truth, sizes = (None, pd.Series(1, own)) if column is None else labelling.classes_in(opened, column)
    clicked = opened.clicked_labels.get(choice, {})
    clicked = {node: label for node, label in clicked.items() if label is None or label in sizes.index}
    seeds = labelling.choose_seeds(graph, truth, clicked=clicked, **settings([_PER_CLASS, _DRAW], values))
    if not seeds:
        return [reading("Click a node to give it a label."), show("labels", clicks="node-clicked", colour="")]

    chosen = settings(MEASURE.parameters, values)
    labels = {graph.ids[node]: label for node, label in seeds}
    question = (
        seeds,
        tuple(chosen.items()),
        None if truth is None else int(pd.util.hash_pandas_object(truth).sum()),
    )
    recording = opened.jobs.result(
        "labels", question, "Spreading labels", lambda: record_spreading(graph, labels, truth=truth, **chosen)
    )
    result, everyone = recording.result, np.arange(graph.n)
    predicted = opened.keep(result.labels, categorical=True)
    opened.keep(result.confidence)
    opened.attachments["spreading"] = labelling.player_packet(recording, sizes, predicted)
    frame = pd.DataFrame(
        {
            **node_columns(opened, everyone),
            "predicted": result.labels.array,
            "confidence": result.confidence.array,
        }
        | ({} if truth is None else {"truth": truth.array})
    )
    return [
        _verdict(recording, len(seeds), column),
        *_curves(recording.curves),
        table(opened, "labels", "Predictions", frame, "node", everyone, rows=6, download_only=["node id"]),
        show(
            "labels",
            recording="spreading",
            rings=[node for node, _ in seeds],
            rings_are="seed",
            clicks="node-clicked",
        ),
    ]
