"""Clustering: its means, its histogram, and C(k)."""

from typing import Any

from nodelens.algorithms.structure.clustering import Clustering
from nodelens.algorithms.structure.measures import CLUSTERING
from nodelens.components.canvas import show
from nodelens.components.chart import axis, bars, chart, dots, line, log_axis
from nodelens.components.keeping import keep_button
from nodelens.components.numbers import number, percent
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("clustering", "Clustering", lay_out=lambda _: [slot("clustering")])


def _read_clustering(own: Clustering, chance: Clustering) -> str:
    if not own.triangles:
        return "There are no triangles: no two neighbours of a node are linked."
    start = f"At a typical node, {percent(own.mean)} of the pairs of neighbours are linked"
    if not chance.triangles:
        return f"{start}. The random graph has no triangle at all."
    ratio = own.mean / chance.mean
    if ratio >= 1.5:
        return f"{start}: {ratio:,.1f} times as many as by chance."
    return f"{start}: " + ("fewer than by chance." if ratio < 2 / 3 else "about as many as by chance.")


def _read_slope(slope: float) -> str:
    if slope <= -0.7:
        return "hubs join groups that are otherwise apart. A slope near −1 is a sign of hierarchy."
    if slope <= -0.2:
        return "hubs are less clustered, but short of the −1 that signals hierarchy."
    return (
        "hubs are more clustered than other nodes."
        if slope >= 0.2
        else "degree matters little, so there is no sign of hierarchy."
    )


def _by_degree(own: Clustering, chance: Clustering) -> list[Any]:
    curve = own.by_degree[own.by_degree > 0]
    if curve.empty:
        return []
    ends, level = [curve.index.min(), curve.index.max()], chance.transitivity
    traces = [dots("this graph", curve.index, curve), line("random", ends, [level, level])]
    slope = own.slope()
    return [
        chart(
            "by-degree",
            "C(k)",
            traces,
            log_axis("degree k", ends),
            log_axis("mean clustering", [*curve, level]),
        ),
        None if slope is None else reading(f"C(k) has a slope of {slope:.2f}: ", _read_slope(slope)),
        hint("The slope is fitted on these axes, where degrees with C(k) = 0 have no place. Chance gives 0."),
    ]


@tab.panel("clustering")
def results(opened: OpenGraph) -> list[Any]:
    found, random = opened.beside_random(CLUSTERING)
    own, chance, [column] = found.value, random.value, opened.columns.preview(CLUSTERING, {}, found)
    top = max(own.local.to_numpy().max(initial=0), chance.local.to_numpy().max(initial=0)) or 1
    shares, expected = own.histogram(top), chance.histogram(top)
    traces = [bars("this graph", shares.index, shares), line("random", expected.index, expected)]
    return [
        card(
            [
                figure("Mean clustering", own.mean, f"random: {number(chance.mean)}"),
                figure("Transitivity", own.transitivity, f"random: {number(chance.transitivity)}"),
                figure("Triangles", own.triangles, f"random: {number(chance.triangles)}"),
            ],
            reading(_read_clustering(own, chance)),
            formula(
                CLUSTERING.formula,
                "Cᵢ is 0 below degree 2. Without those nodes, as Gephi reports it, the mean is "
                f"{number(own.mean_from_degree_two)}.",
                "Transitivity is all triangles × 3 over all such pairs. Arrows and weights are ignored.",
            ),
        ),
        chart("clustering", "Local clustering", traces, axis("clustering Cᵢ"), axis("share of nodes"), 200),
        *_by_degree(own, chance),
        keep_button(opened, column),
        show("structure", colour=column),
    ]
