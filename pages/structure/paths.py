"""Shortest paths: their lengths, their mean and the diameter."""

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.paths.lengths import PathLengths
from nodelens.algorithms.paths.measures import PATH_LENGTHS
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import exact_switch, measure_settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.chart import axis, bars, chart, line
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.structure import read_paths
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "paths",
    "Path lengths",
    words=("Average path length", "How many steps apart people are", "Average shortest path length"),
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [
        *controls("path-lengths", exact_switch(opened.graph), opened.graph, opened.settings),
        slot("path-lengths"),
    ]


def _mean(paths: PathLengths) -> str:
    return number(paths.mean) + ("" if paths.exact else f" ± {paths.error:.2g}")


def _diameter(paths: PathLengths) -> str:
    return ("" if paths.exact else "≥ ") + number(paths.diameter)


def _pairs_with_a_path(paths: PathLengths) -> str:
    """Return a sentence on the ordered pairs that the mean is of, or "" if it is of all."""
    joined = int(paths.counts.sum())
    pairs = paths.members * (paths.members - 1)
    if joined >= pairs:
        return ""
    about = "" if paths.exact else "about "
    return (
        f" That counts only the pairs with a path along the arrows: "
        f"{about}{joined:,} of its {pairs:,} ordered pairs."
    )


@tab.panel("path-lengths", Controls("path-lengths"))
def results(opened: OpenGraph, values: Settings) -> Children:
    own, chance = (
        one.value
        for one in opened.results.measure_with_a_random_graph(
            PATH_LENGTHS, measure_settings(PATH_LENGTHS, values)
        )
    )
    if own.counts.empty or chance.counts.empty:
        return [reading("No paths were found, so there are no lengths to measure.")]
    by_many = opened.results.chance("paths")
    method = (
        "Paths count hops" + " along the arrows" * opened.graph.directed + ", within the largest component."
    )
    if not own.exact:
        method += f" This is an estimate from {own.sources:,} nodes, ± its standard error."
    said = read_paths(own.mean, by_many["mean"])
    if opened.graph.directed:
        said += _pairs_with_a_path(own)
    traces = [
        bars("this graph", own.counts.index, own.counts / own.counts.sum()),
        line("random", chance.counts.index, chance.counts / chance.counts.sum()),
    ]
    steps = axis("steps apart", dtick=1 if max(own.diameter, chance.diameter) < 16 else None)
    return [
        card(
            [
                figure("Mean path length", _mean(own), by_chance(by_many["mean"])),
                figure("Diameter", _diameter(own), by_chance(by_many["diameter"])),
            ],
            reading(said),
            hint(method),
            formula(PATH_LENGTHS.formula, PATH_LENGTHS.meaning),
        ),
        chart("paths", "Path lengths", traces, steps, axis("share of pairs")),
    ]


tab.reports(PATH_LENGTHS, "paths", results, "path-lengths")
