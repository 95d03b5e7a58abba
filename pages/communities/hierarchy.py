"""Agglomerative clustering, with a dendrogram to cut."""

from typing import Any

import numpy as np
from dash import Input, State, dcc

from nodelens.algorithms import limits
from nodelens.algorithms.communities.agglomerative import Dendrogram
from nodelens.algorithms.communities.measures import HIERARCHY
from nodelens.algorithms.communities.quality import modularity
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, control, controls, prefix_of, set_control, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import OBSERVED, axis, chart, clicked, line, log_axis, rule
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.communities.dendrogram import MOST_LEAVES, dendrogram_chart
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("hierarchy", "Hierarchy", words=("Dendrogram",))
_FORMULAS = {
    "minimum": "d(A, B) = min d(a, b)  over a in A and b in B",
    "maximum": "d(A, B) = max d(a, b)  over a in A and b in B",
    "average": "d(A, B) = Σ d(a, b) / (|A| |B|)  over a in A and b in B",
    "centroid": "d(A, B) = d(medoid of A, medoid of B)",
}


def _clusters(best: int = 1, leaves: int = 2) -> Parameter:
    return Parameter("clusters", "Clusters", best, span=(1, max(min(leaves, MOST_LEAVES), 2), 1))


def _tree(opened: OpenGraph, chosen: Settings) -> Variable:
    return opened.results.measure(HIERARCHY, chosen, printed=False)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, no two nodes have a distance.")]
    return [*controls("hierarchy", HIERARCHY.parameters, opened.graph, opened.settings), slot("tree")]


@tab.panel("tree", Controls("hierarchy"), scripted=False)
def cutter(opened: OpenGraph, values: Settings) -> Children:
    """Return the slider that cuts the tree.

    Each tree has a slider of its own, which starts at its best cut.
    """
    chosen = settings(HIERARCHY.parameters, values)
    tree = _tree(opened, chosen).value
    slider = control("cut", _clusters(tree.best, len(tree.modularity)), opened.settings, prefix_of(chosen))
    return [slider, dcc.Store("tree-settings", data=chosen), slot("tree-cut")]


def _remarks(tree: Dendrogram, clusters: int, apart: int) -> str:
    heights = tree.merges[::-1, 2]
    said = ["Click a fork to cut just below it."]
    if tree.from_communities:
        said.append(
            f"Above {limits.DENDROGRAM_LEAVES:,} nodes, merging starts from Louvain's communities: "
            f"these {len(tree.modularity):,} are the leaves, and their distances are sampled."
        )
    if 1 < clusters <= len(heights) and np.isclose(heights[clusters - 2], heights[clusters - 1]):
        tied = np.isclose(heights, heights[clusters - 1]).sum()
        said.append(f"{tied:,} merges tie at this height, so a cut among them is arbitrary.")
    if apart:
        said.append(
            f"The tree is of the largest component, and leaves {counted(apart, 'other')} as they are."
        )
    return " ".join(said)


def _read_cut(own: float, best: float, clusters: int, rival: float) -> str:
    if own >= best:
        said = "This is the tree's best cut."
    else:
        said = f"The best cut, at {clusters:,}, has {number(best)}."
    if rival > best + 0.02:
        return f"{said} The communities of the Find tab score higher."
    return f"{said} It does about as well as the Find tab's communities, or better."


@tab.panel("tree-cut", Controls("cut"), Input("tree-settings", "data"))
def results(opened: OpenGraph, values: Settings, chosen: Settings) -> Children:
    found = _tree(opened, chosen)
    tree = found.value
    scores = found.value.modularity
    clusters = min(settings([_clusters(tree.best)], values, prefix_of(chosen))["clusters"], len(scores))
    labels = scripts.show("clusters", found.method("cut", clusters)).value
    [column] = opened.columns.preview(HIERARCHY, {**chosen, "clusters": clusters}, found)
    rival = modularity(
        opened.graph, opened.columns.values(opened.columns.key_of("community")), weighted=chosen["weighted"]
    )
    # The cuts are scored as the tree was built, which may not be how the communities were found.
    as_found = opened.columns.community_settings()
    rival_name = "communities"
    if opened.graph.weighted and as_found["weighted"] != chosen["weighted"]:
        rival_name += ", with weights" if chosen["weighted"] else ", without weights"
    if as_found["resolution"] != 1:
        rival_name += ", at γ = 1"
    curve = line("modularity", scores.index, scores, OBSERVED) | {"customdata": scores.index.tolist()}
    return [
        dendrogram_chart(opened, tree, labels, clusters),
        card(
            [
                figure("Modularity of the cut", scores[clusters], f"{rival_name}: {number(rival)}"),
                figure("Clusters", clusters, f"best: {tree.best:,}"),
            ],
            reading(_read_cut(scores[clusters], scores.max(), tree.best, rival)),
            hint(_remarks(tree, clusters, labels.nunique() - clusters)),
            formula(
                _FORMULAS[chosen["linkage"]],
                "The two closest clusters merge, again and again. d is the length of a shortest path, "
                "ignoring arrows, and a medoid is the member closest to all the others.",
            ),
        ),
        chart(
            "cuts",
            "Every cut",
            [curve],
            log_axis("clusters", scores.index),
            axis("Q"),
            170,
            shapes=[rule(x=clusters)],
        ),
        keep_button(opened, column),
        show("hierarchy", colour=column),
    ]


def _cut_at(click: dict[str, Any] | None, chosen: Settings) -> None:
    if clicked(click):
        set_control("cut", _clusters(), clicked(click), prefix_of(chosen))


for _chart in ("dendrogram", "cuts"):
    tab.callback(Input(f"{_chart}-chart", "clickData"), State("tree-settings", "data"))(_cut_at)
