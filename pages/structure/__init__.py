"""Structure: size, degrees, clustering and paths, each beside a random graph."""

from typing import Any

from dash import Input

from nodelens.algorithms.centrality.degree import MODES
from nodelens.algorithms.measure import Parameter
from nodelens.components.controls import Controls, controls, settings
from nodelens.components.estimates import exact_switch, samples_for
from nodelens.components.page import Page, slot
from nodelens.components.tabs import tabs
from nodelens.components.text import hint
from nodelens.pages.structure.clustering import clustering_section
from nodelens.pages.structure.degrees import degrees_section
from nodelens.pages.structure.paths import paths_section
from nodelens.pages.structure.size import size_section
from nodelens.workspace.open_graph import OpenGraph

page = Page("/structure", "Structure", "Measure")
_DEGREES = (
    Parameter("view", "Axes", "log", choices={"linear": "Linear", "log": "Log–log", "ccdf": "CCDF"}),
    Parameter("mode", "Arcs counted", "total", choices=MODES, needs="directed"),
)


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    graph, key = opened.graph, opened.key
    topics = {
        "size": ("Size", []),
        "degrees": ("Degrees", controls("structure", _DEGREES, graph, key)),
        "clustering": ("Clustering", []),
        "paths": ("Paths", controls("structure", exact_switch(graph), graph, key)),
    }
    about = hint("“Random” is a graph of the same size, linked by chance.")
    return [about, tabs("topic", topics, "topic"), slot("structure")]


@page.panel("structure", Input("topic", "value"), Controls("structure"))
def results(opened: OpenGraph, topic: str, values: dict[str, Any]) -> list[Any]:
    if topic == "degrees":
        return degrees_section(opened, **settings(_DEGREES, values))
    if topic == "clustering":
        return clustering_section(opened)
    if topic == "paths":
        return paths_section(opened, samples_for(opened.graph, values))
    return size_section(opened)
