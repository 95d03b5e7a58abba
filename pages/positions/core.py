"""The split into a core and a periphery."""

import pandas as pd

from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.positions.measures import CORE_PERIPHERY
from nodelens.components.forms.controls import Controls, control
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.kinds import together_note
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import percent
from nodelens.components.results.ranking import ranking
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.ties import read_core
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("core", "Core", words=("Core and periphery (Borgatti and Everett)", "Coreness"))
_COLOUR = Parameter("colour", "Colour by", "side", choices={"side": "Side", "coreness": "Coreness"})


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if opened.graph.n < 4 or not opened.graph.m:
        return [reading("A core and a periphery need four nodes and a tie.")]
    return [control("core", _COLOUR, opened.settings), together_note(opened), slot("core")]


@tab.panel("core", Controls("core"))
def results(opened: OpenGraph, values: Settings) -> Children:
    measured = opened.results.measure(CORE_PERIPHERY)
    found = measured.value
    keys = opened.columns.preview(CORE_PERIPHERY, {}, measured)
    rows = [(side.capitalize(), *map(percent, row)) for side, *row in found.image.itertuples()]
    image = results_table(["From", "to the core", "to the periphery"], rows)
    return [
        card(
            [
                figure("Nodes in the core", int((found.labels == "core").sum()), f"of {opened.graph.n:,}"),
                figure("Fit", f"{found.fit:.3f}", by_chance(found.chance, "rewired")),
            ],
            reading(read_core(found)),
            formula(
                CORE_PERIPHERY.formula,
                CORE_PERIPHERY.meaning,
                "Coreness is the continuous version: two nodes' ties should be near the product of theirs.",
                "Weights are ignored.",
                what_chance_keeps(opened.graph, "returned"),
            ),
        ),
        with_download(
            opened, "core-image", "Share of the possible ties", image, found.image.reset_index(names="from")
        ),
        ranking(
            opened, "coreness", "Coreness", pd.DataFrame({"coreness": found.coreness, "side": found.labels})
        ),
        keep_button(opened, *keys),
        show("core", colour=keys[values.get("colour") == "coreness"]),
    ]
