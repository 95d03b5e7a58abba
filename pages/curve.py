"""Curve: Niyogi's experiment, in which unlabelled points provably help."""

from dataclasses import replace

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.points.niyogi import LEARNERS, ThreadedCurve, threaded_curve
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Page, slot
from nodelens.components.results.chart import (
    EXPECTED,
    FOURTH,
    NEUTRAL,
    OBSERVED,
    THIRD,
    axis,
    chart,
    diamonds,
    dots,
    line,
    log_axis,
    rule,
)
from nodelens.components.results.numbers import percent
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import card, figure, formula, hint, reading, row
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page("/curve", "Curve", "Teach")
_CURVE = (
    Parameter("fingers", "Fingers, d", 50, "An even number.", (4, 120, 2)),
    Parameter("unlabelled", "Unlabelled points", 12_000, span=(300, 50_000, 1), logarithmic=True),
    replace(SEED, advanced=True),
)
_LABELS = Parameter("labels", "Labels, n", 12, span=(2, 300, 1), logarithmic=True)
_SEEN = {"curve": "the curve, and the true classes"} | {
    name: f"the answers of one who {title}" for name, title in LEARNERS.items()
}
_VIEW = Parameter("view", "Show", "curve", choices=_SEEN)
_COLOURS = {"knows": THIRD, "estimates": "#9b6fd6", "labels": FOURTH}
_DRAWN = 5000


@page.layout
def layout(opened: OpenGraph) -> Children:
    *plain, folded = controls("curve", [*_CURVE, _LABELS, _VIEW], None, opened.settings)
    about = hint(
        "When does unlabelled data help? Points lie on one closed curve, and each half of it is a class. "
        "Its fingers fill the same places whichever rail they hang from, so a label says nothing of the "
        "next finger."
    )
    return [
        html.Div([about, html.Div(plain, className="pair"), slot("curve"), folded], className="stack full")
    ]


def _picture(curve: ThreadedCurve, labelled: np.ndarray, view: str) -> html.Div:
    middle = len(curve.corners) // 2
    halves = curve.corners[: middle + 1], curve.corners[middle:]
    traces = [
        line("+1", halves[0][:, 0], halves[0][:, 1], OBSERVED),
        line("−1", halves[1][:, 0], halves[1][:, 1], EXPECTED),
    ]
    if view != "curve":
        points = curve.points[:_DRAWN].round(2)
        guessed = curve.guesses(labelled)[view][:_DRAWN]
        kinds = (("+1", 1, OBSERVED), ("−1", -1, EXPECTED), ("can only guess", 0, NEUTRAL))
        traces = [
            dots(name, points[guessed == sign, 0], points[guessed == sign, 1], colour)
            for name, sign, colour in kinds
        ]
    x, y = curve.points[labelled].T
    labels = diamonds("labels", x, y, np.where(curve.classes[labelled] > 0, OBSERVED, EXPECTED))
    hidden = axis("", visible=False)
    return chart("curve", _SEEN[view].capitalize(), [*traces, labels], hidden, hidden, 170, hovermode=False)


def _said(errors: pd.Series, n: int, d: int) -> str:
    said = f"With {n:,} labels, most of the {d} fingers hold none, and only the curve tells their class."
    if errors["labels"] < 0.25:
        said = f"With {n:,} labels, most of the {d} fingers hold one, so the curve matters less."
    is_found = errors["estimates"] < errors["knows"] + 0.35 * (errors["labels"] - errors["knows"]) + 0.01
    return said + (
        " The unlabelled points reveal the curve."
        if is_found
        else " Unlabelled points help less here: where they are sparse, the estimate jumps between fingers."
    )


@page.panel("curve", Controls("curve"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_CURVE, values)
    n, view = settings([_LABELS, _VIEW], values).values()
    threaded = opened.results.compute(
        "curve", "Threading the curve", call(threaded_curve, **chosen), printed=False
    )
    curve = threaded.value
    n = whole_number("Labels", n, 2, len(curve.along))
    counts = np.unique(np.r_[np.geomspace(2, min(300, len(curve.along)), 11).round().astype(int), n])
    errors = opened.results.compute(
        "errors on the curve", "Drawing labels", threaded.method("errors", counts)
    ).value
    traces = [line(title, counts, 100 * errors[name], _COLOURS[name]) for name, title in LEARNERS.items()]
    traces.append(line("bound, knowing it", counts, 100 * errors["bound"], NEUTRAL, "dash"))
    here = errors.loc[n]
    bound = f"The bound for the first is {percent(here['bound'])}" + (
        ", which is vacuous." if here["bound"] >= 1 else "."
    )
    summary = card(
        [figure(title.capitalize(), percent(here[name]), "wrong") for name, title in LEARNERS.items()],
        reading(_said(here, n, chosen["fingers"]), " ", bound),
        formula(
            "error, knowing the curve ≤ 2 √(3 ln n / n)",
            "The first learner centres a half-arc on the labels. The second joins the unlabelled points in "
            "a minimum spanning tree, and takes the nearest label along it. The third knows where the "
            "fingers stand, but not how they hang.",
        ),
        row(
            hint("Each error is the mean of 20 draws of labels."),
            csv_link(opened, "curve", errors.reset_index()),
        ),
    )
    plot = chart(
        "curve-errors",
        "Error against labels",
        traces,
        log_axis("labels, n", counts),
        axis("% wrong", range=[0, 100]),
        250,
        shapes=[rule(x=n)],
    )
    return [_picture(curve, np.arange(n), view), html.Div([plot, summary], className="pair")]
