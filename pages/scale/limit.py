"""A graph's eigenvectors approach the eigenfunctions as its points grow in number."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.scale.convergence import COMPARED_SIZES, compare_eigenfunctions
from nodelens.algorithms.scale.pictures import flattened
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import (
    EXPECTED,
    OBSERVED,
    THIRD,
    axis,
    chart,
    dots,
    line,
    log_axis,
    rule,
)
from nodelens.components.text import formula, hint, reading
from nodelens.pages.scale.choosing import chosen_rows, chosen_variables
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.palettes import palette

tab = Section("limit", "Beside eigenvectors", full=True)
_SIZE = Parameter("size", "Points in the graph", "300", choices={str(n): f"{n:,}" for n in COMPARED_SIZES})


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [html.Div(control("scale-limit", _SIZE, opened.settings), className="pair"), slot("limit")]


def _painted(name: str, title: str, places: Array, values: Array) -> html.Div:
    trace = dots("", *places.round(3).T)
    stops = [palette()[f"split-{step}"] for step in range(7)]
    trace["marker"] |= {
        "color": values.round(2).tolist(),
        "cmin": -2,
        "cmax": 2,
        "colorscale": [[at / 6, stop] for at, stop in enumerate(stops)],
    }
    hidden = axis("", visible=False)
    numbers = pd.DataFrame(np.c_[places, values].round(4), columns=["x", "y", "value"])
    return chart(name, title, [trace], hidden, hidden, 105, numbers, hovermode=False)


@tab.panel("limit", Controls("scale"), Controls("scale-limit"))
def results(opened: OpenGraph, values: Settings, size: dict[str, Any]) -> Children:
    rows, _, key = chosen_rows(opened, values)
    found = opened.results.jobs.result(
        "limit", key, "Solving dense graphs", lambda: compare_eigenfunctions(rows.points)
    )
    n = min(int(settings([_SIZE], size)["size"]), max(found))
    places = flattened(rows.points[: max(found)])[:n]
    here = found[n]
    solved = Variable("solved", call(compare_eigenfunctions, chosen_variables(opened, key)[0]), found)
    scripts.show("correlations", solved.item(n).attribute("correlations"))
    plots = [
        _painted(f"{kind}-{at + 1}", title.format(at + 1, here.correlations[at]), places, columns[:, at])
        for at in range(3)
        for kind, title, columns in (
            ("function", "Eigenfunction {}", here.functions),
            ("vector", "Eigenvector, r = {1:.2f}", here.vectors),
        )
    ]
    correlations = np.array([one.correlations for one in found.values()])
    traces = [
        line(f"eigenfunction {at + 1}", list(found), correlations[:, at], colour)
        for at, colour in enumerate((OBSERVED, EXPECTED, THIRD))
    ]
    worst = correlations[-1].min()
    said = f"At {max(found):,} points the least correlation is {worst:.2f}: " + (
        "the eigenvectors have all but reached the eigenfunctions."
        if worst > 0.9
        else "not every eigenvector here is a function of one coordinate."
    )
    right = [
        chart(
            "limit",
            "Correlation with the closest eigenvector",
            traces,
            log_axis("points in the graph", list(found)),
            axis("r", range=[0, 1.03]),
            270,
            shapes=[rule(x=n)],
        ),
        reading(said),
        hint("Orange is below 0, and blue above."),
        formula(
            "L v = λ D v,  w_ij = exp(−distance² / 2ε²)",
            "The graph links all pairs, so its cost grows with n³. The eigenfunctions have the same ε, and "
            "use all the points.",
        ),
    ]
    return [
        html.Div([html.Div(plots, className="pair"), html.Div(right, className="stack")], className="pair")
    ]
