"""Cores: how deep the graph's well-linked centre goes."""

from typing import Any

import pandas as pd

from nodelens.algorithms.centrality.core import MEASURE
from nodelens.algorithms.errors import counted
from nodelens.algorithms.structure.cores import core_sizes
from nodelens.components.canvas import show
from nodelens.components.chart import EXPECTED, OBSERVED, axis, chart, line
from nodelens.components.keeping import keep_button
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, reading
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("cores", "Cores", lay_out=lambda _: [slot("cores")])


def _read_depth(own: int, members: int, chance: int) -> str:
    if not own:
        return "No node has a link, so there is no core."
    start = f"At the centre, {members:,} nodes each have at least {counted(own, 'link')} among themselves"
    if own >= max(1.5 * chance, chance + 2):
        return f"{start}: a far denser core than chance builds."
    return f"{start}: " + ("somewhat deeper than by chance." if own > chance else "no deeper than by chance.")


def _stairs(name: str, cores: pd.Series, colour: str) -> dict[str, Any]:
    shares = core_sizes(cores).reindex(range(cores.max() + 2), method="bfill", fill_value=0)
    return line(name, shares.index, shares, colour)


@tab.panel("cores")
def results(opened: OpenGraph) -> list[Any]:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    found, random = opened.beside_random(MEASURE)
    own, chance = found.value, random.value
    members = [int((cores == cores.max()).sum()) for cores in (own, chance)]
    traces = [_stairs("this graph", own, OBSERVED), _stairs("random", chance, EXPECTED)]
    [column] = opened.columns.preview(MEASURE, {}, found)
    return [
        card(
            [
                figure("Deepest core", own.max(), f"random: {chance.max():,}"),
                figure("Nodes in it", members[0], f"random: {members[1]:,}"),
            ],
            reading(_read_depth(own.max(), members[0], chance.max())),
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
