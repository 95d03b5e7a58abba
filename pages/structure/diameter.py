"""The longest of the shortest paths."""

from typing import Any

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.paths.edge_lengths import describe_lengths
from nodelens.algorithms.paths.routes import diameter_path
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import exact_switch, samples_for
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.numbers import number
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.path_parts import LENGTHS, lengths, route_exhibits, with_lengths
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("diameter", "Diameter", words=("Network diameter", "Longest shortest path"))


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return with_lengths(
        opened,
        *controls("diameter", exact_switch(opened.graph), opened.graph, opened.settings),
        slot("diameter"),
    )


@tab.panel("diameter", Controls("diameter"), LENGTHS)
def results(opened: OpenGraph, exact: dict[str, Any], values: Settings) -> Children:
    graph = opened.graph
    chosen = lengths(values)
    samples = samples_for(opened.graph, exact)
    route = opened.results.run("diameter", "Searching paths", diameter_path, samples=samples, **chosen)
    first = opened.names[route.nodes[0]]
    last = opened.names[route.nodes[-1]]
    said = f"No two nodes of the largest component are further apart than {first} and {last}."
    if not route.exact:
        said = (
            f"Searches from {samples:,} nodes found none further apart than {first} and {last}. The "
            "diameter may be larger."
        )
    return [
        card(
            [
                figure("Diameter", "≥ " * (not route.exact) + number(route.length)),
                figure("Nodes on the path", len(route.nodes)),
            ],
            reading(said),
            hint(describe_lengths(graph, **chosen)),
            formula("diameter = max d(i, j)", "Only pairs that a path joins are counted."),
        ),
        *route_exhibits(opened, route, "A longest shortest path"),
    ]
