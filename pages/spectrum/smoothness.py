"""Whether neighbours have like values in a column."""

import numpy as np

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.laplacian import smoothness
from nodelens.algorithms.spectrum.measures import WEIGHTS
from nodelens.components.forms.columns import number_column, number_menu
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, OBSERVED, axis, bars, chart, line
from nodelens.components.results.numbers import signed
from nodelens.components.results.signs import signs_note
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.columns import read_smoothness
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("smoothness", "Smoothness")


def _parameters(opened: OpenGraph) -> tuple[Parameter, ...]:
    return number_menu(opened, "column", "Column, f", "core"), WEIGHTS


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, no node has a neighbour to differ from.")]
    return [*controls("solver", _parameters(opened), opened.graph, opened.settings), slot("smoothness")]


@tab.panel("smoothness", Controls("solver"))
def results(opened: OpenGraph, values: Settings) -> Children:
    graph = opened.graph
    chosen = settings(_parameters(opened), values)
    column = number_column(opened, chosen["column"])
    shuffling = call(smoothness, opened.variable, opened.columns.variable(column), chosen["weighted"])
    found = opened.results.compute("smoothness", "Shuffling", shuffling).value
    roughness = Comparison.with_draws(found.value, found.shuffles)
    low = min(found.shuffles.min(), found.value)
    high = max(found.shuffles.max(), found.value)
    counts, bounds = np.histogram(found.shuffles, 40, (low, max(high, low * 1.001) or 1))
    traces = [
        bars("shuffles", (bounds[1:] + bounds[:-1]) / 2, counts, EXPECTED),
        line("this column", [found.value] * 2, [0, counts.max()], OBSERVED),
    ]
    return [
        card(
            [
                figure("Roughness, fᵀLf", found.value, by_chance(roughness, "shuffled")),
                figure("z-score", signed(found.z), f"p = {found.p_value:.3f} for smoother"),
            ],
            reading(read_smoothness(roughness)),
            signs_note(graph, chosen["weighted"]),
            hint(f"Only the {found.nodes:,} nodes with a value count.") if found.nodes < graph.n else None,
            formula(
                "fᵀLf = ½ Σᵢⱼ wᵢⱼ (fᵢ − fⱼ)²",
                "Low is smooth. A shuffle deals the same values to the nodes at random. Arrows are ignored.",
            ),
        ),
        chart(
            "smoothness",
            f"Against {len(found.shuffles)} shuffles",
            traces,
            axis("fᵀLf", exponentformat="SI"),
            axis("shuffles"),
        ),
        show("smoothness", colour=opened.columns.showing(column)),
    ]
