"""A stream, played through the online learner."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from dash import Input, Output, State, ctx, dcc, html, no_update

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.scale.pictures import flattened
from nodelens.algorithms.streams.online import OnlineHarmonic
from nodelens.algorithms.streams.run import Run, run_stream
from nodelens.algorithms.streams.sources import STREAMS, first_labels_per_class, point_stream
from nodelens.components.forms.controls import Controls, control, controls, settings
from nodelens.components.forms.sources import own_column, row_variables, source_menu
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import hint, icon, picker, row
from nodelens.pages.stream.account import account
from nodelens.pages.stream.film import pauses, stream_film
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.file_look import on_screen
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.classed_rows import ClassedRows, rows_of
from nodelens.workspace.learning.labelling import classes_in

tab = Section("play", "Play")
_LEARNER = (
    Parameter("max_centres", "Centres, k", 150, "Unlabelled points that memory holds.", (5, 500, 1), True),
    Parameter(
        "m",
        "Growth of R, m",
        1.2,
        "When the centres overflow, their radius grows by this factor.",
        (1.05, 3, 0.05),
    ),
    Parameter(
        "gamma_g",
        "Regulariser, γ_g",
        0.001,
        "A high one makes labels fade with distance.",
        (0.0001, 10, 0.0001),
        True,
    ),
)
_PER_CLASS = Parameter(
    "per_class", "Labels per class", 1, "The first of each class come labelled.", (0, 50, 1), advanced=True
)
_DRAWING = (
    Parameter(
        "n", "Generated points", 3000, span=(100, limits.PLAYED_STREAM, 1), logarithmic=True, advanced=True
    ),
    Parameter("noise", "Noise of the points", 0.05, span=(0, 0.3, 0.01), advanced=True),
    replace(SEED, advanced=True),
)
_TRUE = "true"
Told = tuple[tuple[int, int, int], ...]


class _Stream(NamedTuple):
    rows: ClassedRows
    graph: Graph
    places: Array
    unit: float | None


@tab.layout
def layout(opened: OpenGraph) -> Children:
    parameters = [source_menu(opened, "Stream", STREAMS), *_LEARNER, _PER_CLASS, *_DRAWING]
    return [
        row(
            hint("Each point is answered as it comes."),
            picker("features", "tool", icon("upload"), "Open a table"),
        ),
        *controls("stream", parameters, None, opened.settings),
        dcc.Store("stream-clicked"),
        dcc.Store("stream-told", data=opened.settings.get("stream-told")),
        slot("stream-brush"),
        slot("stream"),
    ]


def _draw(opened: OpenGraph, source: str, **drawing: Any) -> _Stream:
    column = own_column(source)
    limits.check(
        "points in a played stream", opened.graph.n if column else drawing["n"], limits.PLAYED_STREAM
    )
    if column:
        rows = rows_of(opened, column)
    else:
        rows = ClassedRows.drawn(*point_stream(source, **drawing))
    flat = flattened(rows.points)
    truth = pd.Categorical.from_codes(rows.classes, rows.names)
    if column:
        nodes = opened.graph.nodes
    else:
        nodes = pd.DataFrame({"class": truth}, rows.ids.astype(str))
    if source == "digits":
        nodes = nodes.join(pd.DataFrame(rows.points, nodes.index).add_prefix("pixel "))
    graph = Graph(nodes, [], [], name=f"{opened.graph.name}, row by row" if column else STREAMS[source])
    if (places := on_screen(flat, True)) is None:
        return _Stream(rows, graph, np.zeros(flat.shape, np.float32), None)
    return _Stream(
        rows,
        graph,
        places,
        float(np.ptp(places, axis=0).max() / np.ptp(flat, axis=0).max())
        if rows.points.shape[1] == 2
        else None,
    )


def _stream(opened: OpenGraph, values: Settings) -> tuple[_Stream, str]:
    """Return the chosen stream, and a key that tells it from others."""
    chosen = settings([source_menu(opened, "Stream", STREAMS), *_DRAWING], values)
    return opened.results.jobs.result(
        "stream rows", str(chosen), "Drawing points", lambda: _draw(opened, **chosen)
    ), str(chosen)


def _play(shown: _Stream, given: Array, told: Told, **learner: Any) -> tuple[Run, bytes]:
    rows = shown.rows
    run = run_stream(OnlineHarmonic(**learner), rows.points, given, pauses(len(given)), told)
    sizes = np.bincount(rows.classes[rows.classes >= 0], minlength=len(rows.names))
    return run, stream_film(run, rows.names, sizes, shown.unit).packet()


@tab.panel("stream-brush", Input({"controls": "stream", "name": "source", "slides": False}, "value"))
def brush(opened: OpenGraph, source: str) -> Children:
    column = own_column(source)
    if column:
        names = list(classes_in(opened, column)[1].index)
    else:
        names = ClassedRows.drawn(*point_stream(source, 200)).names
    choices = {_TRUE: "its true class"} | {str(code): f"class {name}" for code, name in enumerate(names)}
    menu = Parameter(
        "class",
        "Clicking a point labels it as",
        _TRUE,
        "Click a point while the stream plays.",
        choices=choices,
    )
    return [control("stream-brush", menu, opened.settings)]


@tab.callback(
    Output("stream-told", "data"),
    Input("stream-clicked", "data"),
    Input("stream-untell", "n_clicks", allow_optional=True),
    State("stream-shown", "data", allow_optional=True),
    State({"controls": "stream-brush", "name": "class", "slides": False}, "value", allow_optional=True),
)
def tell(click: dict[str, Any] | None, cleared: int | None, shown: dict[str, Any] | None, code: str) -> Any:
    if ctx.triggered_id == "stream-untell" or not (click and shown):
        return None if cleared else no_update
    others = [one for one in shown["told"] if one[1] != click["node"]]
    added = [[click["frame"], click["node"], code]] * (len(others) == len(shown["told"]))
    return {"stream": shown["stream"], "told": others + added, "frame": click["frame"]}


@tab.panel("stream", Controls("stream"), Input("stream-told", "data"))
def results(opened: OpenGraph, values: Settings, clicks: dict[str, Any] | None) -> Children:
    shown, key = _stream(opened, values)
    learner = settings(_LEARNER, values)
    rows = shown.rows
    per_class = settings([_PER_CLASS], values)["per_class"]
    given = first_labels_per_class(rows.classes, per_class)
    stops = pauses(len(rows.classes))
    if clicks and clicks["stream"] == key:
        clicks = clicks
    else:
        clicks = {"told": [], "frame": None}
    coded = [
        (stops[frame], point, rows.classes[point] if code == _TRUE else code)
        for frame, point, code in clicks["told"]
    ]
    told = tuple((seen, point, int(code)) for seen, point, code in coded if int(code) >= 0)
    run, film = opened.results.jobs.result(
        "stream",
        (key, per_class, told, *learner.values()),
        "Learning",
        lambda: _play(shown, given, told, **learner),
    )
    source, *drawing = settings([source_menu(opened, "Stream", STREAMS), *_DRAWING], values).values()
    points, classes = row_variables(opened, source, call(point_stream, source, *drawing))
    shown_labels = Variable("given", call(first_labels_per_class, classes, per_class))
    played = call(
        run_stream, call(OnlineHarmonic, **learner), Variable("points", points), shown_labels, told=told
    )
    scripts.show("answers", played.attribute("answers"), value=run.answers)
    stand_in = opened.stand_in(shown.graph)
    stand_in.positions.place(shown.places)
    stand_in.caches.attachments["stream"] = film
    named = np.array([*rows.names, None])
    answers = pd.DataFrame(
        {
            "id": rows.ids,
            "class": named[rows.classes],
            "online": named[run.answers],
            "nearest label": named[run.nearest],
        }
    )
    undo = html.Button(f"Take back {counted(len(told), 'label')}", id="stream-untell", className="link")
    needs_class = hint("That point has no true class. Choose the class that a click gives.")
    return [
        undo if told else None,
        needs_class if len(told) < len(coded) else None,
        *account(rows, given, run),
        row(hint("Each point's answers:"), csv_link(opened, "stream", answers)),
        dcc.Store("stream-shown", data={"stream": key, "told": clicks["told"]}),
        show(
            "stream",
            graph=stand_in.key,
            recording="stream",
            resumes=clicks["frame"],
            clicks="stream-clicked",
            unnamed=True,
            rings_are="labelled",
        ),
    ]


remember(tab, "stream-told", "data")
