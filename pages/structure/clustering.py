"""Clustering: its means, its histogram, and C(k)."""

from typing import Any

from nodelens.algorithms.declarations.expressions import Expression, call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import keeping_returned, null_graph
from nodelens.algorithms.structure.chance import clustering_trend
from nodelens.algorithms.structure.clustering import Clustering, local_clustering
from nodelens.algorithms.structure.measures import CLUSTERING
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import axis, bars, chart, dots, line, log_axis
from nodelens.components.results.kinds import by_kind, pooled_note
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.structure import read_clustering, read_slope
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "clustering",
    "Clustering",
    words=(
        "Are friends of friends also friends?",
        "Transitivity",
        "Triangles",
        "Average clustering coefficient",
    ),
    lay_out=lambda _: [slot("clustering")],
)


def _by_degree(graph: Graph, own: Clustering, level: float) -> Children:
    curve = own.by_degree[own.by_degree > 0]
    if curve.empty:
        return []
    ends = [curve.index.min(), curve.index.max()]
    traces = [dots("this graph", curve.index, curve), line("random", ends, [level, level])]
    slope = own.slope()
    return [
        chart(
            "by-degree",
            "Clustering by degree, C(k)",
            traces,
            log_axis("degree k", ends),
            log_axis("mean clustering", [*curve, level]),
        ),
        None if slope is None else reading(read_slope(slope, clustering_trend(graph, own))),
        hint("The slope is fitted on these axes, where degrees with C(k) = 0 have no place."),
    ]


def _with_arrows(opened: OpenGraph) -> Any:
    def mean(name: str, graph: Expression) -> float:
        each = call(local_clustering, graph, directed=True)
        return opened.results.compute(name, "Counting directed triangles", each.method("mean")).value

    own = mean("directed clustering", opened.variable)
    random = mean(
        "random directed clustering",
        call(null_graph, opened.variable, keeping_returned(opened.graph, "random")),
    )
    return card(
        [figure("Mean clustering, with arrows", own, f"in one random graph: {number(random)}")],
        hint(
            "Fagiolo's form, which NetworkX gives for a directed graph. "
            "It is 1 only if all ties go both ways."
        ),
        formula("Cᵢ = directed triangles at i / those that its arcs could be part of"),
    )


@tab.panel("clustering")
def results(opened: OpenGraph) -> Children:
    found, random = opened.results.measure_with_a_random_graph(CLUSTERING)
    own = found.value
    chance = random.value
    [column] = opened.columns.preview(CLUSTERING, {}, found)
    by_many = opened.results.chance("clustering")
    top = max(own.local.to_numpy().max(initial=0), chance.local.to_numpy().max(initial=0)) or 1
    shares = own.histogram(top)
    expected = chance.histogram(top)
    traces = [bars("this graph", shares.index, shares), line("random", expected.index, expected)]
    return [
        pooled_note(opened),
        card(
            [
                figure("Mean clustering", own.mean, by_chance(by_many["mean"])),
                figure("Transitivity", own.transitivity, by_chance(by_many["transitivity"])),
                figure("Triangles", own.triangles, by_chance(by_many["triangles"])),
            ],
            reading(read_clustering(by_many["mean"], by_many["triangles"])),
            hint("Arrows are ignored.") if opened.graph.directed else None,
            formula(
                CLUSTERING.formula,
                "Cᵢ is 0 below degree 2. Without those nodes, "
                "as Gephi reports it of an undirected graph, the mean is "
                f"{number(own.mean_from_degree_two)}.",
                "Transitivity is all triangles × 3 over all such pairs. Arrows and weights are ignored.",
                what_chance_keeps(opened.graph, "random"),
            ),
        ),
        by_kind(opened, "transitivity"),
        _with_arrows(opened) if opened.graph.directed and opened.graph.m else None,
        chart("clustering", "Local clustering", traces, axis("clustering Cᵢ"), axis("share of nodes"), 200),
        *_by_degree(opened.graph, own, by_many["transitivity"].expected),
        keep_button(opened, column),
        show("structure", colour=column),
    ]


tab.reports(CLUSTERING, "clustering", results)
