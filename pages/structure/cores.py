"""Cores: how deep the graph's well-linked centre goes."""

from typing import Any

import pandas as pd

from nodelens.algorithms.centrality.core import MEASURE
from nodelens.algorithms.structure.cores import core_sizes
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import EXPECTED, OBSERVED, axis, chart, line
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.structure import read_depth
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("cores", "Cores", words=("k-core", "Core number"), lay_out=lambda _: [slot("cores")])


def _stairs(name: str, cores: pd.Series, colour: str) -> dict[str, Any]:
    shares = core_sizes(cores).reindex(range(cores.max() + 2), method="bfill", fill_value=0)
    return line(name, shares.index, shares, colour)


@tab.panel("cores")
def results(opened: OpenGraph) -> Children:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    found, random = opened.results.measure_with_a_random_graph(MEASURE)
    own = found.value
    chance = random.value
    members = int((own == own.max()).sum())
    by_many = opened.results.chance("cores")
    traces = [_stairs("this graph", own, OBSERVED), _stairs("random", chance, EXPECTED)]
    [column] = opened.columns.preview(MEASURE, {}, found)
    return [
        card(
            [
                figure("Deepest core", own.max(), by_chance(by_many["deepest"])),
                figure("Nodes in it", members, by_chance(by_many["members"])),
            ],
            reading(read_depth(by_many["deepest"], members, opened.graph.directed)),
            formula(
                MEASURE.formula,
                "The k-core is what is left once nodes with fewer than k links are peeled away.",
            ),
        ),
        chart(
            "cores",
            "Size of each core",
            traces,
            axis("k", dtick=1 if own.max() < 12 else None),
            axis("share of nodes in the k-core", tickformat=".0%", hoverformat=".1%"),
        ),
        keep_button(opened, column),
        show("structure", colour=column),
    ]


tab.reports(MEASURE, "cores", results, title="Cores")
