"""The online learner's three errors, each beside its bound."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms import limits
from nodelens.algorithms.declarations.expressions import Operation, Variable, call
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.streams.bounds import DELTA, WORST, StreamErrors
from nodelens.algorithms.streams.sources import STREAMS, first_labels_per_class, point_stream
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import OBSERVED, chart, line, log_axis, rule
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("errors", "Errors and bounds", full=True)
_SWEEPS = {
    "max_centres": ("centres, k", (5, 10, 20, 40, 80, 160)),
    "gamma_g": ("γ_g", (0.001, 0.01, 0.1, 1, 10, 100)),
}
_LEARNER = (
    Parameter("sweep", "Sweep", "gamma_g", choices={"gamma_g": "γ_g", "max_centres": "k"}),
    Parameter("max_centres", "Centres, k", 40, span=(5, 300, 1), logarithmic=True),
    Parameter("gamma_g", "Regulariser, γ_g", 0.1, span=(0.001, 100, 0.001), logarithmic=True),
)
_STREAM = (
    Parameter(
        "source",
        "Stream",
        "moons",
        choices={name: STREAMS[name] for name in ("moons", "circles", "drifting")},
    ),
    Parameter("n", "Points", 250, span=(50, limits.MEASURED_STREAM, 1), advanced=True),
    Parameter("per_class", "Labels per class", 15, span=(1, 50, 1), advanced=True),
    Parameter(
        "c_u",
        "Unlabelled weight, c_u",
        0.01,
        "Labels have the weight 1.",
        (0.001, 1, 0.001),
        True,
        advanced=True,
    ),
    replace(SEED, advanced=True),
)
_ERRORS = {
    "generalisation": "all the data, against the truth",
    "online": "the data so far, against all",
    "quantisation": "the centres, against the data so far",
    "total": "the centres, against the truth",
}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    *plain, folded = controls("errors", [_STREAM[0], *_LEARNER, *_STREAM[1:]], None, opened.settings)
    about = hint(
        "The learner errs because labels are few, because it can't wait for later points, and because it "
        "merges them."
    )
    return [about, html.Div(plain, className="pair"), folded, slot("stream-errors")]


def _errors(source: str, n: int, per_class: int, c_u: float, seed: int) -> StreamErrors:
    limits.check("points whose errors are measured", n, limits.MEASURED_STREAM)
    points, classes = point_stream(source, n, seed=seed)
    points = points[classes >= 0]
    classes = classes[classes >= 0]
    return StreamErrors(points, 2.0 * classes - 1, first_labels_per_class(classes, per_class) >= 0, c_u)


def _swept(errors: StreamErrors, sweep: str, **learner: Any) -> pd.DataFrame:
    tables = {}
    settings = sorted({*_SWEEPS[sweep][1], learner[sweep]})
    for done, setting in enumerate(settings):
        progress.report(done / len(settings))
        tables[setting] = errors.at(**dict[str, Any](learner, **{sweep: setting}))
    return pd.concat(tables, names=[sweep, "error"])


def _plot(name: str, table: pd.DataFrame, title: str, now: float) -> html.Div:
    """Return a chart of one error, with its bound. A measured 0 has no place on the axis, and is left out."""
    shown = table.where(table > 1e-20)
    traces = [
        line("measured", table.index, shown["measured"], OBSERVED),
        line("bound", table.index, shown["bound"], dash="dash"),
    ]
    up = log_axis("mean square", np.r_[shown.to_numpy().ravel(), WORST])
    return chart(
        f"error-{name}",
        name.capitalize(),
        traces,
        log_axis(title, table.index),
        up,
        230,
        shapes=[rule(x=now), rule(y=WORST)],
    )


@tab.panel("stream-errors", Controls("errors"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_STREAM, values)
    learner = settings(_LEARNER, values)
    errors = opened.results.jobs.result(
        "error stream", tuple(chosen.values()), "Drawing points", lambda: _errors(**chosen)
    )
    swept = opened.results.jobs.result(
        "errors", (errors, *learner.values()), "Measuring", lambda: _swept(errors, **learner)
    )
    title = _SWEEPS[learner["sweep"]][0]
    now = learner[learner["sweep"]]
    here = swept.loc[now]
    drawn = Variable("drawn", call(point_stream, chosen["source"], chosen["n"], seed=chosen["seed"]))
    is_known = Variable("is_known", Operation(drawn.item(1), ">=", 0))
    points = Variable("points", drawn.item(0).item(is_known))
    classes = Variable("classes", drawn.item(1).item(is_known))
    labelled = Operation(call(first_labels_per_class, classes, chosen["per_class"]), ">=", 0)
    measuring = call(
        StreamErrors, points, Operation(Operation(2.0, "*", classes), "-", 1), labelled, chosen["c_u"]
    )
    scripts.show("errors", measuring.method("at", learner["max_centres"], learner["gamma_g"]), value=here)
    rows = [
        [
            f"{name.capitalize()}: {_ERRORS[name]}",
            number(measured),
            number(bound) if bound < 1e6 else f"{bound:.1e}",
            "vacuous" if bound >= WORST else "holds" if measured <= bound else "fails",
        ]
        for name, measured, bound in here.itertuples()
    ]
    largest = here["measured"].drop("total").idxmax()
    said = reading(
        f"The {largest} error is the largest here. No error can pass {WORST:g}, the level line, so a bound "
        "above it is vacuous. A high γ_g tightens the bounds by shrinking every score towards 0, which "
        "takes the generalisation error to 1."
    )
    explained = formula(
        "total ≤ 9/2 (generalisation + online + quantisation)\n"
        "generalisation ≤ error on the labels + β + √(2 ln(2/δ) / n_l) (n_l β + 4)\n"
        "β = 2 [√2 / (γ_g + 1) + √(2 n_l) (1 − c_u) / c_u · (λ_max + γ_g) / (γ_g² + 1)]\n"
        "online ≤ 4 n_l / (γ_g + 1)²\n"
        "quantisation ≤ mean of n_l ‖Q^q − Q°‖² / (c_u γ_g²)²",
        f"The first is for n_l labels drawn at random, and holds with probability 1 − δ = {1 - DELTA:.0%}. "
        "The others always hold.",
    )
    table = with_download(
        opened,
        "stream-errors",
        "At these settings",
        results_table(["Error", "Measured", "Bound", ""], rows),
        swept.reset_index(),
    )
    plots = [_plot(name, swept.xs(name, level="error"), title, now) for name in list(_ERRORS)[:3]]
    return [
        html.Div(plots, className="trio"),
        html.Div([table, html.Div([said, explained], className="stack")], className="pair"),
    ]
