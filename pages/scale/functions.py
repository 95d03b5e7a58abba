"""Millions of points as a density, and the eigenfunctions that label them."""

import time
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from dash import html

from nodelens import algorithms
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import Operation, Variable, call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.scale.eigenfunctions import Eigenfunctions
from nodelens.algorithms.scale.pictures import Density, density, flattened
from nodelens.algorithms.scale.racing import SOLVERS
from nodelens.algorithms.scale.trials import accuracies_by_draw
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import (
    EXPECTED,
    NEUTRAL,
    OBSERVED,
    THIRD,
    axis,
    bars,
    chart,
    diamonds,
    heat_map,
    line,
)
from nodelens.components.results.numbers import percent
from nodelens.components.results.palette import hue
from nodelens.components.results.results_table import swatched
from nodelens.components.text import card, figure, fold, formula, hint, listed_notes, reading
from nodelens.components.verdicts.predictions import read_bases
from nodelens.pages.scale.choosing import chosen_rows, chosen_variables
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.classed_rows import ClassedRows
from nodelens.workspace.views.appearance import HUES

tab = Section("functions", "Eigenfunctions", full=True)
_METHOD = Parameter(
    "method",
    "Colour by",
    "eigenfunctions",
    choices={name: SOLVERS[name] for name in ("eigenfunctions", "landmarks")},
)
_AT_ONCE = 2


class _Fit(NamedTuple):
    accuracy: float
    seconds: float
    density: Density
    labels: Array  # their places in the picture
    basis: Any


@tab.layout
def layout(opened: OpenGraph) -> Children:
    left = html.Div([slot("density"), control("scale-method", _METHOD, opened.settings)], className="stack")
    return [html.Div([left, slot("coordinates")], className="pair")]


def _fit(rows: ClassedRows, given: Array, method: str) -> _Fit:
    from nodelens.algorithms.scale.classifier import EigenfunctionClassifier  # slow to import

    start = time.perf_counter()
    scored = (given < 0) & (rows.classes >= 0)
    classifier = EigenfunctionClassifier(method=method).fit(rows.points, given)
    classes = classifier.predict(rows.points)
    seconds = time.perf_counter() - start
    accuracy = (classes == rows.classes)[scored].mean() if scored.any() else np.nan
    places = flattened(rows.points)
    cells = int(np.clip(np.sqrt(len(places)) / 2, 25, 130))
    return _Fit(
        accuracy,
        seconds,
        density(places, np.minimum(classes, HUES), cells),
        places[given >= 0],
        classifier.basis_,
    )


def _fitted(opened: OpenGraph, values: Settings, method: str) -> _Fit:
    rows, given, key = chosen_rows(opened, values)
    return opened.results.jobs.result(
        f"scale {method}", key, f"Fitting {method}", lambda: _fit(rows, given, method)
    )


@tab.panel("density", Controls("scale"), Controls("scale-method"))
def picture(opened: OpenGraph, values: Settings, method: dict[str, Any]) -> Children:
    rows, given, _ = chosen_rows(opened, values)
    fit = _fitted(opened, values, **settings([_METHOD], method))
    cells = fit.density
    traces = []
    shades = (np.log1p(cells.counts) / np.log1p(cells.counts.max())).round(2)
    for code in np.unique(cells.classes[cells.counts > 0]):
        traces.append(
            heat_map(shades * (cells.classes == code), hue(code), x=cells.x.tolist(), y=cells.y.tolist())
        )
    labels = diamonds("labels", fit.labels[:, 0], fit.labels[:, 1], list(map(hue, given[given >= 0])))
    if rows.points.shape[1] == 2:
        names = ("x", "y")
    else:
        names = ("first coordinate", "second coordinate")
    x, y = (
        axis(name, showgrid=False, range=[along[0], along[-1]])
        for name, along in zip(names, cells[:2], strict=True)
    )
    up, across = np.nonzero(cells.counts)
    numbers = pd.DataFrame(
        {
            names[0]: cells.x[across],
            names[1]: cells.y[up],
            "points": cells.counts[up, across],
            "commonest predicted class": [rows.names[code] for code in cells.classes[up, across]],
        }
    )
    legend = [swatched(name, hue(code)) for code, name in enumerate(rows.names[:HUES])]
    return [
        chart(
            "density",
            f"{len(given):,} points, by their predicted class",
            [*traces, labels],
            x,
            y,
            340,
            numbers,
            showlegend=False,
            hovermode=False,
        ),
        html.Div(
            [*legend, hint("Stronger colour is denser. Diamonds are the labels.")], className="row packed"
        ),
    ]


def _coordinate(basis: Eigenfunctions, which: int) -> html.Div:
    own = np.flatnonzero(basis.coordinates == which)[:3]
    traces = [
        bars("points", basis.centres[which], basis.densities[which], NEUTRAL)
        | {"yaxis": "y2", "opacity": 0.35, "showlegend": False}
    ]
    traces += [
        line(f"λ {basis.eigenvalues[at]:.2g}", basis.centres[which], basis.functions[at], colour)
        for at, colour in zip(own, (OBSERVED, EXPECTED, THIRD), strict=False)
    ]
    return chart(
        f"coordinate-{which + 1}",
        f"Coordinate {which + 1}: its histogram and smoothest eigenfunctions",
        traces,
        axis(""),
        axis("", range=[-3, 3], overlaying="y2", tickmode="linear", dtick=2),
        135,
        yaxis2={"visible": False},
        bargap=0,
    )


@tab.panel("coordinates", Controls("scale"))
def coordinates(opened: OpenGraph, values: Settings) -> Children:
    functions, landmarks = fits = [_fitted(opened, values, method) for method in _METHOD.choices]
    points, classes, given = chosen_variables(opened, chosen_rows(opened, values)[2])
    tested = Variable("tested", Operation(Operation(given, "<", 0), "&", Operation(classes, ">=", 0)))
    for method, fit in zip(_METHOD.choices, fits, strict=True):
        answers = (
            call(algorithms.EigenfunctionClassifier, method=method)
            .method("fit", points, given)
            .method("predict", points)
        )
        scripts.show(
            method, Operation(answers, "==", classes).item(tested).method("mean"), value=fit.accuracy
        )
    figures = [
        figure(title, percent(fit.accuracy) if fit.accuracy >= 0 else "–", f"right, in {fit.seconds:.2g} s")
        for title, fit in zip(_METHOD.choices.values(), fits, strict=True)
    ]
    rows, _, key = chosen_rows(opened, values)
    bases = {"eigenfunctions": functions.basis, "landmarks": landmarks.basis}
    trying = partial(accuracies_by_draw, rows.points, rows.classes, key[2], bases)
    draws = opened.results.jobs.result("scale draws", key, "Trying other labels", trying)
    said = read_bases(draws, {"eigenfunctions": functions.accuracy, "landmarks": landmarks.accuracy})
    explained = formula(
        "(D̃ − P W̃ P) g = λ P D̂ g\n(Λ + UᵀCU) α = UᵀCy",
        "P is a principal coordinate's histogram, and W̃ the Gaussian affinity of its bins. U holds the "
        "100 smoothest g over all coordinates, and the prediction is Uα.",
        "For a table of any length, run: nodelens label DATA -o OUT --label COLUMN",
    )
    plots = [_coordinate(functions.basis, which) for which in range(min(len(functions.basis.centres), 16))]
    more = [fold(f"The next {len(plots) - _AT_ONCE} coordinates", *plots[_AT_ONCE:])] * (
        len(plots) > _AT_ONCE
    )
    return [
        card(figures, reading(said), listed_notes(rows.notes), explained),
        *plots[:_AT_ONCE],
        *more,
    ]
