"""Shortest paths: their lengths, their mean and the diameter."""

from typing import Any

from nodelens.algorithms.paths.lengths import PathLengths
from nodelens.algorithms.paths.measures import PATH_LENGTHS
from nodelens.components.chart import axis, bars, chart, line
from nodelens.components.controls import Controls, controls
from nodelens.components.estimates import exact_switch, measure_settings
from nodelens.components.numbers import number
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("paths", "Paths")


@tab.layout
def layout(opened: OpenGraph) -> list[Any]:
    return [
        *controls("path-lengths", exact_switch(opened.graph), opened.graph, opened.settings),
        slot("path-lengths"),
    ]


def _read_paths(own: PathLengths, chance: PathLengths) -> str:
    start = f"Two nodes are {number(own.mean)} steps apart on average"
    ratio = own.mean / chance.mean
    if ratio > 1.6:
        return f"{start}, {ratio:,.1f} times as far as by chance: there are few shortcuts."
    if ratio > 1.1:
        return f"{start}, only somewhat further than by chance."
    return f"{start}, " + ("even closer than by chance." if ratio < 0.9 else "about as close as by chance.")


def _mean(paths: PathLengths) -> str:
    return number(paths.mean) + ("" if paths.exact else f" ± {paths.error:.2g}")


def _diameter(paths: PathLengths) -> str:
    return ("" if paths.exact else "≥ ") + number(paths.diameter)


@tab.panel("path-lengths", Controls("path-lengths"))
def results(opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    own, chance = (
        one.value for one in opened.beside_random(PATH_LENGTHS, measure_settings(PATH_LENGTHS, values))
    )
    if own.counts.empty or chance.counts.empty:
        return [reading("No paths were found, so there are no lengths to measure.")]
    method = (
        "Paths count hops" + " along the arrows" * opened.graph.directed + ", within the largest component."
    )
    if not own.exact:
        method += f" This is an estimate from {own.sources:,} nodes, ± its standard error."
    traces = [
        bars("this graph", own.counts.index, own.counts / own.counts.sum()),
        line("random", chance.counts.index, chance.counts / chance.counts.sum()),
    ]
    steps = axis("steps apart", dtick=1 if max(own.diameter, chance.diameter) < 16 else None)
    return [
        card(
            [
                figure("Mean path length", _mean(own), f"random: {_mean(chance)}"),
                figure("Diameter", _diameter(own), f"random: {_diameter(chance)}"),
            ],
            reading(_read_paths(own, chance)),
            hint(method),
            formula(PATH_LENGTHS.formula, PATH_LENGTHS.meaning),
        ),
        chart("paths", "Path lengths", traces, steps, axis("share of pairs")),
    ]
