"""Breadth-first search, depth-first search and Dijkstra's, played with their queue or stack."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.paths.edge_lengths import PARAMETERS
from nodelens.algorithms.paths.searches import SEARCHES, search
from nodelens.components.forms.controls import Controls, control, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import lost_nodes_note
from nodelens.components.results.chart import EXPECTED, axis, chart, line, rule
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.path_parts import LENGTHS, SOURCE, lengths, source_of
from nodelens.pages.searches.search_film import MOST_TREE_EDGES, search_film
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("search", "Search", words=("Breadth-first search", "Depth-first search"))
_KIND = Parameter("kind", "Search", "breadth", choices=SEARCHES)


class _Words(NamedTuple):
    store: str
    rule: str
    meaning: str


_WORDS = {
    "breadth": _Words(
        "Queue",
        "Take the node at the front, and put its unseen neighbours at the back.",
        "The queue spreads in rings, so its tree holds the paths with the fewest hops.",
    ),
    "depth": _Words(
        "Stack",
        "Push an unseen neighbour of the top node. If it has none, pop it.",
        "The stack runs as far as it can before it turns back, so its paths are seldom the shortest.",
    ),
    "dijkstra": _Words(
        "Priority queue",
        "Take the nearest node u. For each neighbour v:  d(v) ← min(d(v), d(u) + length(u, v))",
        "The nearest node goes first, so its distance is final. With equal lengths, this spreads as "
        "breadth-first search does.",
    ),
}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    return [
        hint("Click a node to start from it."),
        control("search", _KIND, opened.settings),
        slot("search-lengths"),
        slot("search"),
    ]


@tab.panel("search-lengths", Controls("search"))
def length_controls(opened: OpenGraph, values: Settings) -> Children:
    if values.get("kind") == "dijkstra":
        return controls("lengths", PARAMETERS, opened.graph, opened.settings)
    return []


@tab.panel("search", Controls("search"), SOURCE, LENGTHS)
def results(opened: OpenGraph, kind: dict[str, Any], _clicked: object, values: Settings) -> Children:
    graph = opened.graph
    source = source_of(opened)
    chosen = settings([_KIND], kind) | lengths(values)
    words = _WORDS[chosen["kind"]]

    searching = call(search, opened.variable, graph.ids[source], **chosen)

    def record() -> Any:
        found = searching.evaluate()
        return found, *search_film(found, opened.names, words.store)

    found, opened.caches.attachments["search"], waiting = opened.results.jobs.result(
        "search", searching.key, "Searching", record
    )
    scripts.show(
        "order", opened.variable.attribute("ids").item(Variable("", searching, found).attribute("order"))
    )
    order = found.order
    parents = found.parent[found.order]
    frame = pd.DataFrame(
        {
            "step": found.visited[order],
            **node_columns(opened, order),
            "from": np.where(parents >= 0, opened.names.to_numpy()[np.maximum(parents, 0)], ""),
            "depth" if found.kind == "depth" else "distance": found.distance[order],
        }
    )
    remarks = "Later pictures skip steps. " * (len(waiting) <= found.steps)
    remarks += f"The tree is drawn while it has up to {MOST_TREE_EDGES:,} edges." * (
        len(order) > MOST_TREE_EDGES
    )
    return [
        lost_nodes_note(opened, "path-source"),
        card(
            [
                figure("Reached", len(order), f"of {graph.n:,}"),
                figure("Steps", found.steps),
                figure("Deepest", found.distance[order].max()),
            ],
            reading(words.meaning),
            hint(remarks) if remarks else None,
            formula(words.rule, "Neighbours are taken in the order of the node table, and along the arrows."),
        ),
        chart(
            "search",
            f"Length of the {words.store.lower()}",
            [line("waiting", waiting.index, waiting, EXPECTED)],
            axis("step"),
            axis("nodes"),
            150,
            shapes=[rule(x=0)],
        ),
        table(
            opened,
            "search",
            "In the order of their visits",
            frame,
            "node",
            order,
            rows=6,
            download_only=["node id"],
        ),
        show(
            "search",
            recording="search",
            clicks="path-source",
            finds=True,
            rings_are="this step",
            marks_are="search tree",
        ),
    ]
