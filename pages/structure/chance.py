"""Each statistic against ensembles of both null models, and the small-world verdict."""

import math
from functools import partial
from typing import Any

import pandas as pd
from dash import html

from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.structure import null_models
from nodelens.algorithms.structure.profile import STATISTICS
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.forms.estimates import exact_switch, samples_for
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.first_answers import rough_first
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import EXPECTED, THIRD
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number, signed
from nodelens.components.results.results_table import noted, results_table, swatched, with_download
from nodelens.components.text import card, figure, fold, formula, hint, reading, verdict
from nodelens.components.verdicts.structure import read_rewired, read_world
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "chance",
    "Beside chance",
    words=(
        "Small world",
        "Is it different from chance?",
        "Null model",
        "Compare with a random graph",
        "Significance",
    ),
)
_COLOURS = {"random": EXPECTED, "rewired": THIRD}


def _parameters(opened: OpenGraph) -> tuple[Parameter, ...]:
    repeats = null_models.affordable_repeats(opened.graph)
    return Parameter("repeats", "Graphs of each model", repeats, span=(5, 500, 1), logarithmic=True), SEED


@tab.layout
def layout(opened: OpenGraph) -> Children:
    form = controls(
        "chance", (*_parameters(opened), *exact_switch(opened.graph)), opened.graph, opened.settings
    )
    return [
        hint(what_chance_keeps(opened.graph, "random"), " ", what_chance_keeps(opened.graph, "rewired")),
        slot("chance"),
        fold("More settings", *form),
    ]


def _world(nulls: pd.DataFrame) -> html.Section:
    world = null_models.small_world(nulls)
    clustering = "∞" if math.isinf(world.clustering) else f"{number(world.clustering)}×"
    return card(
        [
            figure("Clustering over random", clustering, f"needs at least {null_models.CLUSTERED:g}×"),
            figure(
                "Path length over random", f"{number(world.length)}×", f"needs at most {null_models.SHORT:g}×"
            ),
        ],
        verdict(*read_world(nulls)),
    )


def _bands(rows: pd.DataFrame) -> html.Div:
    """Return the models' bands and the graph's own value, on one scale."""
    own = rows["observed"].iloc[0]
    low = min(rows["low"].min(), own)
    high = max(rows["high"].max(), own)

    def place(value: float) -> float:
        if high - low > 1e-9 * abs(high):
            return 96 * (value - low) / (high - low)
        return 48

    marks = [
        html.Span(
            style={
                "top": 2 if model == "random" else 10,
                "left": f"{place(row['low'])}%",
                "width": f"{place(row['high']) - place(row['low'])}%",
                "background": _COLOURS[str(model)],
            }
        )
        for model, row in rows.iterrows()
    ]
    return html.Div(
        [*marks, html.Span(className="observed", style={"left": f"{place(own)}%"})], className="bands"
    )


def _z(rows: pd.DataFrame, model: str) -> Any:
    if model not in rows.index:
        return "undefined"
    z, low, high = rows.loc[model, ["z", "low", "high"]]
    band = " to ".join(
        dict.fromkeys(
            f"{end:,.0f}" if abs(end) >= 100 else f"{end:.2g}" if abs(end) < 1 else f"{end:.3g}"
            for end in (low, high)
        )
    )
    return noted(
        (html.Strong if Comparison.of_row(rows.loc[model]).is_clear else html.Span)(signed(z)),
        band.replace("-", "−"),
    )


@tab.panel("chance", Controls("chance"))
def results(opened: OpenGraph, values: Settings) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, every random graph is the same as this one.")]
    chosen = settings(_parameters(opened), values)
    samples = samples_for(opened.graph, values)
    return rough_first(
        opened.graph,
        lambda: _first_answer(opened, samples, chosen["seed"]),
        lambda: _answer(opened, samples, chosen),
        "against 3 random graphs",
    )


def _first_answer(opened: OpenGraph, samples: int | None, seed: int) -> Children:
    """Return the figures beside those of random graphs.

    Rewiring takes most of the time, so it is left out.
    """
    measure = partial(null_models.against_null_models, opened.graph, 3, samples, seed, ["random"])
    nulls = opened.results.jobs.result("first chance", (samples, seed), "Measuring random graphs", measure)
    rows = [
        (STATISTICS[name].title, number(row["observed"]), number(row["mean"]))
        for (name, _), row in nulls.iterrows()
    ]
    return [results_table(["", "this graph", "random"], rows)]


def _answer(opened: OpenGraph, samples: int | None, chosen: Settings) -> Children:
    nulls = opened.results.run(
        "chance", "Measuring random graphs", null_models.against_null_models, samples=samples, **chosen
    )
    lines = []
    for name in nulls.index.unique("statistic"):
        rows = nulls.loc[name]
        named = noted(STATISTICS[name].title, html.Strong(number(rows["observed"].iloc[0])))
        lines.append((named, _bands(rows), *(_z(rows, model) for model in _COLOURS)))
    headings = [
        "",
        "",
        *(noted(swatched(model, colour), "z, 95% band") for model, colour in _COLOURS.items()),
    ]
    title = f"Against {chosen['repeats']:,} graphs of each model"
    return [
        _world(nulls),
        reading(read_rewired(nulls)),
        with_download(opened, "null-models", title, results_table(headings, lines), nulls.reset_index()),
        hint(f"Paths are estimated from {samples:,} nodes, so diameters are lower bounds.")
        if samples
        else None,
        formula(
            "z = (this graph − the models' mean) / their standard deviation",
            "A clear difference is in bold, and takes a z of about 3. z is ∞ if the models never vary. "
            "The upright bar is this graph. Weights are ignored.",
            *(f"{statistic.title}: {statistic.definition}." for statistic in STATISTICS.values()),
        ),
    ]
