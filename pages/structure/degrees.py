"""The degree distribution over the matching binomial."""

from typing import Any

from nodelens.algorithms.structure.measures import ASSORTATIVITY, DEGREE_SPREAD, DEGREES, RECIPROCITY
from nodelens.components.chart import axis, bars, chart, dots, line, log_axis
from nodelens.components.controls import Controls, controls, settings
from nodelens.components.numbers import number, percent
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("degrees", "Degrees")


@tab.layout
def layout(opened: OpenGraph) -> list[Any]:
    return [*controls("degrees", DEGREES.parameters, opened.graph, opened.settings), slot("degrees")]


def _read_spread(own: float, chance: float) -> str:
    if own >= 1.5 * chance > 0:
        return (
            f"Degrees vary {own / chance:,.1f} times as much as by chance: many nodes have few links, a few "
            "have many."
        )
    if own > 1.15 * chance:
        return "Degrees vary somewhat more than by chance."
    return (
        "Degrees vary less than by chance."
        if own < 0.85 * chance
        else "Degrees vary about as much as by chance."
    )


def _read_mixing(own: float | None, chance: float | None) -> str:
    if own is None:
        return "Assortativity is undefined where all linked nodes have one degree."
    if abs(own) <= max(0.05, abs(chance or 0)):
        return "A node's degree says little about its neighbours'."
    return "Well-linked nodes tend to link to " + ("each other." if own > 0 else "poorly linked ones.")


def _distribution(opened: OpenGraph, view: str, mode: str) -> list[Any]:
    table = opened.measure(DEGREES, {"view": view, "mode": mode}).value
    name = "degree k" if mode == "total" else f"{mode}-degree k"
    expected = table[table["binomial"] > 1e-12]
    if view == "linear":
        seen = table[table["share"] > 0]
        traces = [bars("this graph", seen["degree"], seen["share"])]
        x, y, remark = axis(name), axis("share of nodes"), None
    else:
        seen = table[(table["share"] > 0) & (table["degree"] > 0)]
        expected = expected[expected["degree"] > 0]
        traces = [dots("this graph", seen["degree"], seen["share"])]
        heights = [*seen["share"], expected["binomial"].to_numpy().max(initial=0)]
        x = log_axis(name, [*seen["degree"], *expected["degree"][expected["binomial"] > 0.01]])
        y = log_axis("share with degree ≥ k" if view == "ccdf" else "share of nodes", heights)
        remark = hint("Bins grow with k. " * (view == "log"), "Degree 0 has no place on a log axis.")
    traces.append(line("random (binomial)", expected["degree"], expected["binomial"]))
    return [chart("degrees", "Degree distribution", traces, x, y), remark]


def _reciprocity(opened: OpenGraph) -> Any:
    own, chance = (one.value for one in opened.beside_random(RECIPROCITY))
    if own is None:
        return None
    said = "far more than" if own > 2 * chance else "fewer than" if own < chance / 2 else "about as many as"
    return card(
        [figure("Reciprocity", own, f"random: {number(chance)}")],
        reading(f"Of all arcs, {percent(own)} are returned: {said} by chance."),
        formula(RECIPROCITY.formula),
    )


@tab.panel("degrees", Controls("degrees"))
def results(opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    view, mode = settings(DEGREES.parameters, values).values()
    spread = [one.value for one in opened.beside_random(DEGREE_SPREAD, {"mode": mode})]
    mixing = [one.value for one in opened.beside_random(ASSORTATIVITY)]
    own, chance = ("undefined" if value is None else number(value) for value in mixing)
    return [
        *_distribution(opened, view, mode),
        card(
            [
                figure("Standard deviation", spread[0], f"random: {number(spread[1])}"),
                figure("Assortativity", own, f"random: {chance}"),
            ],
            reading(_read_spread(*spread), " ", _read_mixing(*mixing)),
            formula(DEGREES.formula, ASSORTATIVITY.meaning),
        ),
        _reciprocity(opened) if opened.graph.directed else None,
    ]
