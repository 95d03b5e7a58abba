"""The pieces into which the graph falls."""

from dash import Input

from nodelens.algorithms.declarations.columns import ColumnRecipe, recipes_of
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.structure.measures import COMPONENT
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import stores
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import group_table, isolation
from nodelens.components.results.numbers import percent
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "components",
    "Components",
    words=(
        "Separate pieces or islands",
        "Is everyone connected?",
        "Connected components",
        "Strongly connected",
        "Isolates",
    ),
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    return [
        *controls("components", COMPONENT.parameters, opened.graph, opened.settings),
        slot("components"),
        slot("component"),
    ]


@stores("components")
def stored(_opened: OpenGraph, values: Settings, _changed: str) -> list[ColumnRecipe]:
    return recipes_of(COMPONENT, measure_settings(COMPONENT, values))


@tab.panel("components", Controls("components"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = measure_settings(COMPONENT, values)
    found = opened.results.measure(COMPONENT, chosen)
    chance = opened.results.chance("components", **chosen)
    labels = found.value
    [column] = opened.columns.preview(COMPONENT, chosen, found)
    own = labels.value_counts()
    said = "The graph is in one piece."
    if len(own) > 1:
        said = (
            f"The largest holds {percent(own[0] / len(labels))} of the nodes, and the second "
            f"{percent(own[1] / len(labels))}."
        )
    return [
        card(
            [
                figure("Components", len(own), by_chance(chance["components"])),
                figure("Largest", own[0], by_chance(chance["largest"])),
                figure("Single nodes", (own == 1).sum(), by_chance(chance["single"])),
            ],
            reading(said),
            formula(COMPONENT.formula, COMPONENT.meaning),
        ),
        group_table(opened, "components", "component", labels, rows=9),
        keep_button(opened, column),
        show("components", colour=column),
    ]


@tab.panel("component", Input("selection", "data"), Controls("components"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None, values: Settings) -> Children:
    if not selection or selection["kind"] != "component":
        return []
    return isolation(
        selection, "component", opened.results.measure(COMPONENT, measure_settings(COMPONENT, values)).value
    )
