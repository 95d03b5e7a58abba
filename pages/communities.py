"""Communities: Louvain's partition, its modularity, and each community's leading nodes."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms.communities.louvain import MEASURE, Communities, louvain
from nodelens.algorithms.communities.quality import community_quality, leading_nodes
from nodelens.algorithms.errors import counted
from nodelens.algorithms.structure.comparison import beside_random
from nodelens.components.canvas import show
from nodelens.components.controls import Controls, controls, settings
from nodelens.components.numbers import number
from nodelens.components.page import Page, slot
from nodelens.components.table import table
from nodelens.components.text import card, clear_button, figure, formula, hint, reading
from nodelens.workspace.appearance import hues_of
from nodelens.workspace.open_graph import OpenGraph

page = Page("/communities", "Communities", "Measure")


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    form = controls("louvain", MEASURE.parameters, opened.graph, opened.key)
    return [hint(MEASURE.meaning), *form, slot("communities"), slot("community")]


def _found(opened: OpenGraph, values: dict[str, Any]) -> tuple[Communities, Communities]:
    chosen = settings(MEASURE.parameters, values)
    return opened.run("communities", "Finding communities", beside_random, measure=louvain, **chosen)


def _read_modularity(own: float, chance: float) -> str:
    if own - chance > 0.2:
        return "The communities are strong: far clearer than those that Louvain finds in a random graph."
    if own - chance > 0.05:
        return "The communities are moderate: clearer than those that Louvain finds in a random graph."
    return "Be wary of these communities: Louvain finds about as good ones in a random graph."


def _listing(opened: OpenGraph, labels: pd.Series) -> Any:
    quality = community_quality(opened.graph, labels).reset_index()
    names = opened.names.to_numpy()
    quality.insert(
        2, "leading nodes", [", ".join(names[nodes]) for nodes in leading_nodes(opened.graph, labels)]
    )
    quality = quality.rename(columns={"community": "no."})
    return table(
        opened,
        "communities",
        "Click one to isolate it",
        quality,
        "community",
        quality["no."].to_numpy(),
        hues_of(quality["nodes"].to_numpy()),
        rows=7,
        download_only=list(quality.columns[3:]),
    )


@page.panel("communities", Controls("louvain"))
def results(opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    own, chance = _found(opened, values)
    column = opened.keep(own.labels, categorical=True)
    return [
        card(
            [
                figure("Communities", own.labels.nunique(), f"random: {chance.labels.nunique():,}"),
                figure("Modularity, Q", own.modularity, f"random: {number(chance.modularity)}"),
            ],
            reading(_read_modularity(own.modularity, chance.modularity)),
            hint("Arrows are ignored.") if opened.graph.directed else None,
            formula(
                MEASURE.formula,
                "“Random” is one graph with the same nodes, and the same edges placed by chance.",
                "A community's leading nodes are those with the most neighbours.",
            ),
        ),
        _listing(opened, own.labels),
        show("communities", colour=column),
    ]


@page.panel("community", Input("selection", "data"), Controls("louvain"))
def isolated(opened: OpenGraph, selection: dict[str, Any] | None, values: dict[str, Any]) -> list[Any]:
    if not selection or selection["kind"] != "community":
        return []
    labels = _found(opened, values)[0].labels
    members = np.flatnonzero(labels == selection["key"])
    if not len(members):
        return []
    row = community_quality(opened.graph, labels).loc[selection["key"]]
    inner, outer = counted(int(row["inner_edges"]), "edge"), int(row["outer_edges"])
    return [
        reading(
            f"Community {selection['key']} has {counted(len(members), 'node')}, with {inner} inside "
            f"and {outer:,} leading out (conductance {number(row['conductance'])}). ",
            clear_button("Show all"),
        ),
        show("community", focus=members.tolist()),
    ]
