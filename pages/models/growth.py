"""A Barabási–Albert graph as it grows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.models.experiments import Growth, growth
from nodelens.algorithms.models.measures import MIXING, NEW_LINKS
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import OBSERVED, chart, line, log_axis, rule
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.models.showing import show_model
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.film import Film, Shot, moments, most_shots, quickening
from nodelens.workspace.views.legends import Legend, legend_of

tab = Section("growth", "Growing hubs", words=("Barabási–Albert model",))
_MODEL = measures("models")["barabasi_albert"]
_PARAMETERS = (
    Parameter("n", "Nodes", 150, span=(25, 100_000, 1), logarithmic=True),
    NEW_LINKS,
    MIXING,
    replace(SEED, advanced=True),
)
_OLDER = 0
_NEW = 1
_CHOSEN = 2


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [hint(_MODEL.meaning), *controls("growth", _PARAMETERS, None, opened.settings), slot("growth")]


def _film(grown: Growth, sizes: list[int]) -> Film:
    graph = grown.graph
    top = grown.degrees_at(grown.graph.n).max()
    codes, areas, shots = *np.zeros((2, len(sizes), graph.n), np.uint8), []
    for at, size in enumerate(sizes):
        degrees = grown.degrees_at(size)
        edges = grown.edges_at(size)
        chosen = graph.targets[edges - grown.m : edges]
        areas[at, :size] = 1 + 254 * np.sqrt((degrees - 1) / max(top - 1, 1))
        codes[at, sizes[max(at - 1, 0)] : size], codes[at, size - 1], codes[at, chosen] = _NEW, _NEW, _CHOSEN
        picks = ", ".join(f"{node} (degree {degrees[node] - 1:,})" for node in chosen)
        if at:
            says = f"Node {size - 1} arrives, and links to {picks}."
        else:
            says = "It starts as a star."
        shots.append(
            Shot(
                caption=f"n = {size:,}",
                says=says,
                wait=quickening(at, 10),
                edges=edges,
                marks=(edges - grown.m, edges),
                rings=[size - 1],
                at=size,
            )
        )
    legend = legend_of("Growth", {_OLDER: "older", _NEW: "new", _CHOSEN: "just chosen"})
    by_degree: Legend = {"title": "degree", "low": 1, "high": int(top)}
    return Film(
        shots,
        legend,
        codes,
        sizes=areas,
        size_legend=by_degree,
        ends=np.c_[graph.sources, graph.targets],
        chart="growth",
    )


def _record(**chosen: Any) -> tuple[Graph, bytes, pd.DataFrame]:
    grown = growth(**chosen)
    sizes = moments(grown.m + 1, grown.graph.n, most_shots(2 * grown.graph.n))
    return grown.graph, _film(grown, sizes.tolist()).packet(), grown.curve(sizes)


@tab.panel("growth", Controls("growth"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_PARAMETERS, values)
    graph, film, curve = opened.results.jobs.result(
        "growth", tuple(chosen.items()), "Growing", lambda: _record(**chosen)
    )
    scripts.show("curve", call(growth, **chosen).method("curve", curve.index.to_numpy()), value=curve)
    degrees = graph.adjacency().degrees()
    last = curve.iloc[-1]
    traces = [
        line("largest degree", curve.index, curve["largest"], OBSERVED),
        line("theory for a founder", curve.index, curve["theory"], dash="dash"),
    ]
    if chosen["uniform"] == 1:
        exponent = "none"
    else:
        exponent = number(1 + 2 / (1 - chosen["uniform"]))
    return [
        chart(
            "growth",
            "The hub grows",
            traces,
            log_axis("nodes n", curve.index),
            log_axis("degree", curve.to_numpy().ravel()),
            180,
            shapes=[rule(x=curve.index[0])],
        ),
        card(
            [
                figure("Largest degree", last["largest"], f"mean: {number(degrees.mean())}"),
                figure("Tail exponent, α", exponent, "in theory"),
            ],
            reading(
                f"The largest hub is node {degrees.argmax():,}, and they are numbered as they arrive. "
                "Early nodes have had the most chances to be chosen."
            ),
            formula(
                f"P(link to i) = (1 − mixing) kᵢ / Σk + mixing / n\n{_MODEL.formula}",
                "Theory gives the expected degree of one founder, which grows as n^(1 / (α − 1)). The "
                "luckiest node does better.",
            ),
        ),
        *show_model(opened, graph, film, rings_are="newcomer", marks_are="its links"),
    ]
