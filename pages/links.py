"""Links: the likeliest missing ones, and the common neighbours behind each."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, Output, dcc, no_update

from nodelens.algorithms.errors import counted
from nodelens.algorithms.links.predict import common_neighbours, predict_links
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.measure import Parameter
from nodelens.components.canvas import show
from nodelens.components.controls import Controls, controls, settings
from nodelens.components.numbers import number
from nodelens.components.page import Page, slot
from nodelens.components.table import node_columns, table
from nodelens.components.tabs import tabs
from nodelens.components.text import clear_button, formula, hint, reading
from nodelens.workspace.open_graph import OpenGraph

page = Page("/links", "Links", "Learn")
_SCORE = Parameter(
    "score", "Score", "adamic_adar", choices={name: score.title for name, score in SCORES.items()}
)
_CUTS = {
    "top": Parameter("top", "Links, k", 20, span=(1, 1000, 1), logarithmic=True),
    "threshold": Parameter("threshold", "Lowest score", 2.0),
}
_DRAWN = 2_000


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    def form(parameter: Parameter) -> list[Any]:
        return controls("links", [parameter], opened.graph, opened.key)

    cuts = {
        "top": ("The best k", form(_CUTS["top"])),
        "threshold": ("All above a score", form(_CUTS["threshold"])),
    }
    return [
        *form(_SCORE),
        slot("link-score"),
        tabs("cut", cuts, opened.key, pills=True),
        dcc.Store("links-node"),
        slot("links"),
        slot("link"),
    ]


@page.callback(Output("links-node", "data"), Input("selection", "data"), Input("cut", "id"), on_load=True)
def follow_selected_node(selection: dict[str, Any] | None, _loaded: str) -> Any:
    """Looking into one link leaves the ranking as it is."""
    if selection and selection["kind"] != "node":
        return no_update
    return selection["key"] if selection else None


@page.panel("link-score", Controls("links"))
def explain_score(_opened: OpenGraph, values: dict[str, Any]) -> list[Any]:
    score = SCORES[values["score"]]
    return [
        hint(score.meaning),
        formula(score.formula, "N(i) is the set of i's neighbours. Arrows and weights are ignored."),
    ]


@page.panel("links", Controls("links"), Input("cut", "value"), Input("links-node", "data"))
def ranking(opened: OpenGraph, values: dict[str, Any], cut: str, node: int | None) -> list[Any]:
    graph = opened.graph
    chosen = {
        "top": None,
        **settings([_SCORE, _CUTS[cut]], values),
        "node": None if node is None else graph.ids[node],
    }
    found = opened.run("links", "Scoring pairs", predict_links, **chosen)
    scope = hint("Click a node for its own links, or a link for its reasons.")
    if node is not None:
        scope = reading(f"Only the missing links of {opened.names.iloc[node]}. ", clear_button("Show all"))
    if found.empty:
        return [scope, reading("No unlinked pair scores " + ("above 0." if cut == "top" else "so much."))]
    sources, targets = (graph.ids.get_indexer(found[end]) for end in ("source", "target"))
    frame = pd.DataFrame(
        {
            **node_columns(opened, sources, "source"),
            **node_columns(opened, targets, "target"),
            "score": found["score"],
        }
    )
    keys = pd.Series(sources).astype(str) + "-" + pd.Series(targets).astype(str)
    title = counted(len(found), "predicted link") + f", the best {_DRAWN:,} drawn" * (len(found) > _DRAWN)
    return [
        scope,
        table(opened, "links", title, frame, "link", keys, rows=5, download_only=["source id", "target id"]),
        show("links", links=np.c_[sources, targets][:_DRAWN].tolist()),
    ]


@page.panel("link", Input("selection", "data"), Controls("links"))
def evidence(opened: OpenGraph, selection: dict[str, Any] | None, values: dict[str, Any]) -> list[Any]:
    if not selection or selection["kind"] != "link":
        return []
    pair = [int(end) for end in selection["key"].split("-")]
    graph, score = opened.graph, values["score"]
    shared = common_neighbours(graph, graph.ids[pair[0]], graph.ids[pair[1]], score=score)
    nodes = graph.ids.get_indexer(shared.index)
    said = "{} and {} share {}".format(*opened.names.iloc[pair], counted(len(shared), "neighbour"))
    frame = pd.DataFrame({**node_columns(opened, nodes), "degree": shared["degree"].to_numpy()})
    if SCORES[score].credit:
        frame["adds"] = shared["adds"].to_numpy()
        said += f", for a score of {number(shared['adds'].sum())}. "
    else:
        said += ". The score is the product of their degrees, {:,} × {:,}. ".format(
            *graph.adjacency().degrees()[pair]
        )
    listing = table(
        opened, "common", "Common neighbours", frame, "", nodes, rows=4, download_only=["node id"]
    )
    return [
        reading(said, clear_button("Show all")),
        listing if len(shared) else None,
        show("link", focus=[*pair, *nodes.tolist()], pair=pair),
    ]
