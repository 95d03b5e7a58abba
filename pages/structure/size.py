"""Density, components and the extremes of degree."""

from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.recommending.purchases import has_two_sides
from nodelens.algorithms.structure.measures import COMPONENT, SIZE
from nodelens.algorithms.structure.two_mode import share_of_pairs_across
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.kinds import by_kind, pooled_note
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.structure import read_hubs, read_pieces
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "size",
    "Size",
    words=(
        "Density",
        "How dense is the network?",
        "Number of nodes and edges",
        "Average degree",
        "Statistics",
    ),
    lay_out=lambda opened: [
        hint(what_chance_keeps(opened.graph, "random"), " Their mean is given, ± their spread."),
        slot("size"),
    ],
)

Figures = dict[str, Any]


def _read_density(own: Figures) -> str:
    if not own["edges"]:
        return "No two nodes are linked."
    if own["density"] >= 0.2:
        return f"A dense graph: {percent(own['density'])} of all possible links exist."
    return f"About 1 in {round(1 / own['density']):,} possible links exists."


def _read_density_between_sides(graph: Graph) -> str:
    """Return what there is to add if only the pairs with a node on each side can be linked."""
    if not has_two_sides(graph):
        return ""
    return f" Of the pairs with one node of each mode, {percent(share_of_pairs_across(graph))} are linked."


@tab.panel("size")
def results(opened: OpenGraph) -> Children:
    own = opened.results.measure(SIZE).value
    chance = opened.results.chance("size")

    def beside(label: str, name: str) -> Any:
        return figure(label, own[name], by_chance(chance[name]))

    pairs = "n(n − 1)" if own["directed"] else "(n(n − 1) / 2)"
    return [
        pooled_note(opened),
        card(
            [figure("Nodes", own["nodes"]), figure("Edges", own["edges"]), figure("Density", own["density"])],
            reading(_read_density(own) + _read_density_between_sides(opened.graph)),
            formula(f"density = m / {pairs}", "Self-loops are not counted."),
        ),
        card(
            [beside("Components", "components"), beside("Nodes in the largest", "largest_component")],
            reading(read_pieces(chance["components"], own["largest_component"], own["nodes"])),
            hint("Arrows are ignored.") if own["directed"] else None,
            formula(COMPONENT.formula),
        ),
        card(
            [
                figure("Mean degree", own["mean_degree"]),
                beside("Largest degree", "max_degree"),
            ],
            reading(read_hubs(chance["max_degree"])),
            hint("A degree counts the arcs both in and out.") if own["directed"] else None,
            formula(SIZE.formula),
        ),
        by_kind(opened, "edges", "density"),
        show("structure"),
    ]


tab.reports(SIZE, "size", results)
