"""An Erdős–Rényi graph as p rises through the birth of the giant component."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.models.experiments import giant_sweep
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import EXPECTED, NEUTRAL, OBSERVED, axis, chart, line, rule
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.models.showing import show_model
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import MISSING, OTHER
from nodelens.workspace.views.film import Film, Shot, most_shots
from nodelens.workspace.views.legends import legend_of

tab = Section("giant", "Giant component", words=("Erdős–Rényi model",))
_PARAMETERS = (
    Parameter("n", "Nodes", 400, span=(25, 100_000, 1), logarithmic=True),
    Parameter("top", "Largest mean degree", 3.0, span=(1, 20, 0.5), advanced=True),
    replace(SEED, advanced=True),
)
_RANKS = {0: "largest", 1: "second", OTHER: "smaller", MISSING: "alone"}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    about = hint("Every pair is linked with the same chance p. Watch small pieces fuse as p rises.")
    return [about, *controls("giant", _PARAMETERS, None, opened.settings), slot("giant")]


def _shot(degree: float, row: pd.Series) -> Shot:
    return Shot(
        caption=f"degree {degree:.2f}",
        says=(
            f"p = {row['p']:.2g}: the largest component holds {percent(row['largest'])} "
            f"of the nodes, and theory says {percent(row['theory'])}."
        ),
        wait=300 if 0.7 < degree < 1.5 else 130,
        edges=int(row["edges"]),
        at=degree,
    )


def _record(n: int, top: float, seed: int) -> tuple[Graph, bytes, pd.DataFrame]:
    sweep = giant_sweep(n, real_number("The mean degree", top, 0.01), min(most_shots(n), 60), seed)
    shots = [_shot(degree, sweep.curve.loc[degree]) for degree in sweep.curve.index]
    graph = sweep.graph
    legend = legend_of("component", _RANKS)
    codes = np.array(list(_RANKS), np.uint8)[sweep.ranks]
    return (
        graph,
        Film(shots, legend, codes, ends=np.c_[graph.sources, graph.targets], chart="giant").packet(),
        sweep.curve,
    )


@tab.panel("giant", Controls("giant"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_PARAMETERS, values)
    graph, film, curve = opened.results.jobs.result(
        "giant", tuple(chosen.items()), "Adding edges", lambda: _record(**chosen)
    )
    sweep = call(giant_sweep, chosen["n"], chosen["top"], min(most_shots(chosen["n"]), 60), chosen["seed"])
    scripts.show("curve", sweep.attribute("curve"), value=curve)
    traces = [
        line("largest", curve.index, curve["largest"], OBSERVED),
        line("second", curve.index, curve["second"], EXPECTED),
        line("theory", curve.index, curve["theory"], NEUTRAL, "dash"),
    ]
    share = axis("share of nodes", tickformat=".0%", hoverformat=".1%")
    last = curve.iloc[-1]
    return [
        chart(
            "giant",
            "The birth of the giant",
            traces,
            axis("mean degree c = p(n − 1)"),
            share,
            shapes=[rule(x=0)],
        ),
        card(
            [
                figure("Second is largest at", f"c = {curve['second'].idxmax():.2f}", "theory: 1"),
                figure(
                    f"Giant at c = {number(curve.index[-1])}",
                    percent(last["largest"]),
                    f"theory: {percent(last['theory'])}",
                ),
            ],
            reading(
                "Near one link a node, the largest component starts to swallow the others. The more nodes, "
                "the sharper the turn."
            ),
            formula(
                "S = 1 − e^(−cS)",
                "S is the giant's share as n grows without end. Up to c = 1, the only root is 0.",
            ),
        ),
        *show_model(opened, graph, film, size=""),
    ]
