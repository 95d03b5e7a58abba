"""How far the network turns on one node."""

import pandas as pd

from nodelens.algorithms.positions.measures import CENTRALISATION
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.results.kinds import together_note
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import formula, hint, reading
from nodelens.components.verdicts.ties import read_centralisation
from nodelens.components.verdicts.wording import with_spread
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "centralisation", "Centralisation", words=("Freeman's centralization", "How much like a star is it?")
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if opened.graph.n < 3 or not opened.graph.m:
        return [reading("Centralisation needs three nodes and a tie.")]
    return [together_note(opened), slot("centralisation")]


@tab.panel("centralisation")
def results(opened: OpenGraph) -> Children:
    found = opened.results.measure(CENTRALISATION).value
    by_chance = opened.results.chance("centralisation")
    rows = [
        (
            str(name).capitalize(),
            "–" if pd.isna(value) else number(value),
            with_spread(by_chance[name]) if name in by_chance else "–",
        )
        for name, value in found.items()
    ]
    shown = results_table(["By", "This graph", "Random"], rows)
    dashes = (
        "Closeness needs a path from every node to every other, and a very large graph gets only the degrees."
    )
    return [
        reading(read_centralisation(by_chance)),
        with_download(
            opened, "centralisation", "From 0 to a star's 1", shown, found.rename_axis("by").reset_index()
        ),
        hint(dashes) if len(by_chance) < len(found) else None,
        formula(
            CENTRALISATION.formula,
            CENTRALISATION.meaning,
            "Weights are ignored.",
            what_chance_keeps(opened.graph, "random"),
        ),
    ]
