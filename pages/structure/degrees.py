"""The degree distribution over that of the fitting random graphs."""

from typing import Any

import pandas as pd

from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.models.nulls import NullModel, keeping_returned
from nodelens.algorithms.structure.degrees import assortativity
from nodelens.algorithms.structure.measures import ASSORTATIVITY, DEGREE_SPREAD, DEGREES, RECIPROCITY
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import axis, bars, chart, dots, line, log_axis
from nodelens.components.results.kinds import by_kind, pooled_note
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.structure import read_mixing, read_reciprocity, read_spread
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "degrees",
    "Distribution",
    words=(
        "Degree distribution",
        "Assortativity",
        "Degree histogram",
        "Hubs",
        "Do a few nodes have most of the ties?",
        "Are ties mutual or returned?",
        "Reciprocity",
    ),
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [*controls("degrees", DEGREES.parameters, opened.graph, opened.settings), slot("degrees")]


def _by_chance(opened: OpenGraph, view: str, mode: str) -> tuple[str, pd.Series]:
    """Return the name of chance's curve, and its shares by degree. Only G(n, m) has a binomial."""
    chosen = {"view": view, "mode": mode}
    model = keeping_returned(opened.graph, "random")
    if NullModel(opened.graph, model).is_plain and (model == "random" or mode != "total"):
        table = opened.results.measure(DEGREES, chosen).value
        return "random (binomial)", table.set_index("degree")["binomial"]
    _, random = opened.results.measure_with_a_random_graph(DEGREES, chosen)
    return "one random graph", random.value.set_index("degree")["share"]


def _distribution(opened: OpenGraph, view: str, mode: str) -> Children:
    table = opened.results.measure(DEGREES, {"view": view, "mode": mode}).value
    name = "degree k" if mode == "total" else f"{mode}-degree k"
    chance_is, expected = _by_chance(opened, view, mode)
    expected = expected[expected > 1e-12]
    if view == "linear":
        seen = table[table["share"] > 0]
        traces = [bars("this graph", seen["degree"], seen["share"])]
        x = axis(name)
        y = axis("share of nodes")
        remark = None
    else:
        seen = table[(table["share"] > 0) & (table["degree"] > 0)]
        expected = expected[expected.index > 0]
        traces = [dots("this graph", seen["degree"], seen["share"])]
        heights = [*seen["share"], expected.to_numpy().max(initial=0)]
        x = log_axis(name, [*seen["degree"], *expected.index[expected > 0.01]])
        y = log_axis("share with degree ≥ k" if view == "ccdf" else "share of nodes", heights)
        remark = hint("Bins grow with k. " * (view == "log"), "Degree 0 has no place on a log axis.")
    traces.append(line(chance_is, expected.index, expected))
    return [chart("degrees", "Degree distribution", traces, x, y), remark]


def _reciprocity(opened: OpenGraph, chance: dict[str, Comparison]) -> Any:
    if (own := opened.results.measure(RECIPROCITY).value) is None:
        return None
    mixing = opened.results.run("directed assortativity", "Assortativity", assortativity, directed=True)
    return card(
        [
            figure("Reciprocity", own, by_chance(chance["reciprocity"])),
            figure("Assortativity, out to in", "undefined" if mixing is None else mixing, "random: about 0"),
        ],
        reading(read_reciprocity(chance["reciprocity"], chance["returned_arcs"])),
        formula(
            RECIPROCITY.formula,
            "Out to in: the correlation of a source's out-degree with its target's in-degree, "
            "which NetworkX gives for a directed graph.",
        ),
    )


@tab.panel("degrees", Controls("degrees"))
def results(opened: OpenGraph, values: Settings) -> Children:
    view, mode = settings(DEGREES.parameters, values).values()
    spread = opened.results.measure(DEGREE_SPREAD, {"mode": mode}).value
    mixing = opened.results.measure(ASSORTATIVITY).value
    chance = opened.results.chance("degrees", mode=mode)
    return [
        pooled_note(opened),
        *_distribution(opened, view, mode),
        card(
            [
                figure("Standard deviation", spread, by_chance(chance["spread"])),
                figure(
                    "Assortativity",
                    "undefined" if mixing is None else mixing,
                    by_chance(chance.get("assortativity")),
                ),
            ],
            reading(read_spread(chance["spread"]), " ", read_mixing(chance.get("assortativity"))),
            formula(DEGREES.formula, ASSORTATIVITY.meaning),
        ),
        _reciprocity(opened, chance) if opened.graph.directed else None,
        by_kind(opened, "reciprocity", "assortativity"),
    ]


tab.reports(DEGREES, "degrees", results, "degrees")
