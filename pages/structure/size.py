"""Density, components and the extremes of degree."""

from typing import Any

from nodelens.algorithms.errors import counted
from nodelens.algorithms.structure.measures import COMPONENT, SIZE
from nodelens.components.canvas import show
from nodelens.components.numbers import number, percent
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "size",
    "Size",
    lay_out=lambda _: [hint("“Random” is a graph of the same size, linked by chance."), slot("size")],
)

Figures = dict[str, Any]


def _read_density(own: Figures) -> str:
    if not own["edges"]:
        return "No two nodes are linked."
    if own["density"] >= 0.2:
        return f"A dense graph: {percent(own['density'])} of all possible links exist."
    return f"About 1 in {round(1 / own['density']):,} possible links exists."


def _read_components(own: Figures, chance: Figures) -> str:
    if own["components"] <= 1:
        luck = "as is the random one" if chance["components"] <= 1 else "unlike the random one"
        return f"The graph is in one piece, {luck}."
    share = own["largest_component"] / own["nodes"]
    outside = counted(own["nodes"] - own["largest_component"], "node")
    if share >= 0.5:
        return f"One giant component holds {percent(share)} of the nodes, which leaves {outside} outside it."
    return f"No component dominates: the largest holds {percent(share)} of the nodes."


def _read_hubs(own: int, chance: int) -> str:
    if own >= 2 * chance > 0:
        return (
            f"There are hubs: the best-linked node has {own / chance:,.1f} times the links that chance "
            "gives any."
        )
    if own > 1.25 * chance:
        return "The best-linked node has somewhat more links than chance gives any."
    if own < 0.8 * chance:
        return "Degrees are more even than chance would make them."
    return "There are no hubs: chance gives about the same largest degree."


@tab.panel("size")
def results(opened: OpenGraph) -> list[Any]:
    own, chance = (one.value for one in opened.beside_random(SIZE))

    def beside(label: str, name: str) -> Any:
        return figure(label, own[name], f"random: {number(chance[name])}")

    pairs = "n(n − 1)" if own["directed"] else "(n(n − 1) / 2)"
    return [
        card(
            [figure("Nodes", own["nodes"]), figure("Edges", own["edges"]), figure("Density", own["density"])],
            reading(_read_density(own), " The random graph has the same three figures."),
            formula(f"density = m / {pairs}", "Self-loops are not counted."),
        ),
        card(
            [beside("Components", "components"), beside("Nodes in the largest", "largest_component")],
            reading(_read_components(own, chance)),
            formula(COMPONENT.formula, "Arrows are ignored."),
        ),
        card(
            [beside("Mean degree", "mean_degree"), beside("Largest degree", "max_degree")],
            reading(_read_hubs(own["max_degree"], chance["max_degree"])),
            formula(SIZE.formula, "In a directed graph, a degree counts the arcs both in and out."),
        ),
        show("structure"),
    ]
