"""A table's rows, linked by a rule that sliders set."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from dash import Input, Output, html

from nodelens.algorithms.attributes.features import SCALES
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.models.points import SHAPES, point_set
from nodelens.algorithms.points.similarity import FAINTEST, KINDS, METRICS, MISSING, Points, similarity_graph
from nodelens.algorithms.structure.components import components
from nodelens.components.forms.columns import column_chooser
from nodelens.components.forms.controls import Controls, control, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember
from nodelens.components.frame.scope import scope_note
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import axis, bars, chart
from nodelens.components.results.numbers import percent
from nodelens.components.text import (
    card,
    figure,
    fold,
    formula,
    hint,
    icon,
    listed_notes,
    picker,
    reading,
    row,
)
from nodelens.pages.models.showing import show_model
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.file_look import on_screen
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling, point_sets

tab = Section("link", "Build a graph")
_OWN = "own"
_DRAWING = (
    Parameter("n", "Points", 600, "There are 1,797 digits.", (20, 100_000, 1), logarithmic=True),
    Parameter("noise", "Noise", 0.06, span=(0, 0.4, 0.01)),
)
_KIND = Parameter("kind", "Link", "knn", choices=KINDS)
_K = Parameter("k", "Neighbours, k", 10, span=(1, 50, 1))
_REACH = Parameter(
    "reach", "Reach", 1.0, "In units of the usual distance to a tenth neighbour.", (0.1, 4, 0.05)
)
_METRIC = Parameter("metric", "Distance", "euclidean", choices=METRICS)
_MISSING = Parameter(
    "missing", "Missing values", "mean", choices={name: MISSING[name] for name in ("mean", "drop")}
)
_RULES = {
    "knn": "i – j if either is among the other's k nearest",
    "mutual": "i – j if each is among the other's k nearest",
    "epsilon": "i – j if distance(i, j) ≤ ε",
    "gaussian": f"w_ij = exp(−γ · distance(i, j)²),  where that is at least {FAINTEST}",
}


def _source(opened: OpenGraph) -> Parameter:
    own = {_OWN: "The open graph's rows"} if opened.usable_columns else {}
    default = _OWN if own and point_sets.is_from_a_table(opened) else "moons"
    return Parameter("source", "Rows", default, choices=own | SHAPES)


def _scale(opened: OpenGraph) -> Parameter:
    why = "Automatic gives standard scores, but leaves flags and sparse counts as they are."
    return Parameter("scale", "Scale", point_sets.usual_scale(opened.graph.nodes), why, choices=SCALES)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    def form(name: str, *parameters: Parameter, first: Any = None) -> html.Div:
        children = [first, *controls("points", parameters, None, opened.settings)]
        return html.Div(children, id=f"points-{name}", className="stack", hidden=True)

    usual = point_sets.usual_columns(opened.graph.nodes)
    return [
        row(
            hint("Link the rows of a table that are alike."),
            picker("features", "tool", icon("upload"), "Open a table"),
        ),
        control("points", _source(opened), opened.settings),
        form("drawn", _DRAWING[0]),
        form("noise", _DRAWING[1]),
        form(
            "own",
            _scale(opened),
            first=column_chooser("point-columns", "Columns", opened.usable_columns, usual, opened),
        ),
        control("points", _KIND, opened.settings),
        form("k", _K),
        form("reach", _REACH),
        fold("More settings", *controls("points", [_METRIC, _MISSING, SEED], None, opened.settings)),
        slot("points"),
    ]


@tab.callback(
    *(Output(f"points-{name}", "hidden") for name in ("drawn", "noise", "own", "k", "reach")),
    *(Input({"controls": "points", "name": name, "slides": False}, "value") for name in ("source", "kind")),
    on_load=True,
)
def show_what_applies(source: str, kind: str) -> list[bool]:
    by_count = kind in ("knn", "mutual")
    return [source == _OWN, source in (_OWN, "digits"), source != _OWN, not by_count, by_count]


def _points(
    opened: OpenGraph, values: Settings, columns: list[str]
) -> tuple[Points, str, Callable[..., Expression]]:
    """Return the points, their name, and what writes the call that links them by a rule."""
    source, metric, missing = settings([_source(opened), _METRIC, _MISSING], values).values()
    if source == _OWN:
        chosen = tuple(columns or point_sets.usual_columns(opened.graph.nodes))
        asked = {
            "columns": chosen,
            "metric": metric,
            "missing": missing,
            **settings([_scale(opened)], values),
        }
        if point_sets.is_from_a_table(opened):
            name = opened.graph.name.rpartition(" (")[0]
        else:
            name = opened.graph.name
        linking = partial(call, similarity_graph, opened.variable.attribute("nodes"), **asked)
        return (
            opened.results.run("points", "Scaling the columns", point_sets.points_of, **asked),
            name,
            linking,
        )
    drawing = settings([*_DRAWING, SEED], values)
    question = source, metric, *drawing.values()
    points = opened.results.jobs.result(
        "points", question, "Drawing points", lambda: Points(point_set(source, **drawing), metric=metric)
    )
    rows = Variable("rows", call(point_set, source, **drawing))
    return points, SHAPES[source], partial(call, similarity_graph, rows, metric=metric)


def _rule(points: Points, kind: str, amount: float) -> dict[str, Any]:
    if kind in ("knn", "mutual"):
        return {"kind": kind, "k": min(int(amount), len(points.table) - 1)}
    return {
        "kind": kind,
        "epsilon": amount * points.usual_distance(),
        "gamma": points.usual_gamma() / max(amount, 1e-3) ** 2,
    }


def _link(points: Points, kind: str, amount: float, name: str) -> Graph:
    return points.graph(**_rule(points, kind, amount), name=name)


def _summary(graph: Graph, kind: str) -> Children:
    degrees = graph.adjacency().degrees()
    sizes = components(graph).value_counts()
    lone = int((degrees == 0).sum())
    said = "All rows are connected, so a label can reach any of them."
    if len(sizes) > 1:
        said = f"The largest of {len(sizes):,} pieces holds {percent(sizes.max() / graph.n)} of the rows"
        if lone:
            said += f", and {counted(lone, 'row')} {'has' if lone == 1 else 'have'} no link"
        said += ". A label can't cross from piece to piece."
    figures = [
        figure("Edges", graph.m),
        figure("Components", len(sizes)),
        figure("Mean degree", degrees.mean(), f"{degrees.min():,} to {degrees.max():,}"),
    ]
    width = 1 + int(np.ptp(degrees)) // 40
    counts = np.bincount((degrees - degrees.min()) // width)
    histogram = [bars("rows", degrees.min() + width * np.arange(len(counts)) + (width - 1) / 2, counts)]
    return [
        card(figures, reading(said), listed_notes(graph.notes), formula(_RULES[kind])),
        chart("point-degrees", "Degrees", histogram, axis("degree"), axis("rows"), 150),
    ]


@tab.panel("points", Controls("points"), Input("point-columns", "value"))
def results(opened: OpenGraph, values: Settings, columns: list[str]) -> Children:
    points, name, linking = _points(opened, values, columns)
    kind = settings([_KIND], values)["kind"]
    (amount,) = settings([_K if kind in ("knn", "mutual") else _REACH], values).values()
    graph = opened.results.jobs.result(
        "linking", (points, kind, amount), "Finding neighbours", lambda: _link(points, kind, amount, name)
    )
    scripts.show(
        "edges", Variable("linked", linking(**_rule(points, kind, amount)), graph).attribute("edges")
    )
    shown = opened.stand_in(graph)
    if points.values.shape[1] == 2 and (places := on_screen(points.values, True)) is not None:
        shown.positions.place(places)
    classes = [
        name for name in labelling.class_columns(shown) if name in graph.nodes and name not in points.columns
    ]
    colour = next(iter(classes), "along" if "along" in graph.nodes else shown.columns.key_of("component"))
    summary, degrees = _summary(graph, kind)
    form = {name: value for name, value in opened.settings.items() if name.startswith("point")}
    is_own = settings([_source(opened)], values)["source"] == _OWN
    return [
        scope_note(opened) if is_own else None,
        summary,
        *show_model(
            opened,
            graph,
            settings=form | {point_sets.FROM_A_TABLE: is_own},
            colour=colour,
            size="",
            unnamed=shown.names.iloc[:20].str.isdigit().all().item(),
        ),
        degrees,
    ]


remember(tab, "point-columns")
