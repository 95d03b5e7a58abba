"""The largest groups in which everyone is linked to everyone."""

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.models.nulls import null_graph
from nodelens.algorithms.structure.measures import CLIQUES
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import isolation
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.signs import signs_note
from nodelens.components.results.table import table
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import hues_of

tab = Section(
    "cliques", "Cliques", lay_out=lambda _: [slot("cliques"), slot("clique")], words=("Find cliques",)
)


@tab.panel("cliques")
def results(opened: OpenGraph) -> Children:
    found = opened.results.measure(CLIQUES)
    if not found.value.count():
        linked = "friendly" if opened.graph.signed else "linked"
        return [reading(f"No three nodes are all {linked} to each other."), signs_note(opened.graph)]
    on_rewired = CLIQUES.call({"top": 1}, opened.variable, on=call(null_graph, opened.variable, "returned"))
    by_chance = opened.results.compute(
        "rewired clique", "Cliques, in a rewired graph", on_rewired
    ).value.count()
    members = opened.names.groupby(found.value)
    [column] = opened.columns.preview(CLIQUES, {}, found)
    frame = pd.DataFrame({"nodes": members.size(), "members": members.agg(", ".join)}).reset_index(
        names="no."
    )
    return [
        card(
            [figure("Largest clique", frame["nodes"][0], f"a rewired graph: {max(by_chance, 2)}")],
            reading(CLIQUES.meaning),
            None
            if found.value.attrs["exact"]
            else hint("The search was cut short, so there may be larger ones."),
            signs_note(opened.graph),
            formula(CLIQUES.formula, "Arrows are ignored.", what_chance_keeps(opened.graph, "returned")),
        ),
        table(
            opened,
            "cliques",
            "The largest",
            frame,
            "clique",
            np.arange(len(frame)),
            hues_of(frame["nodes"].to_numpy()),
        ),
        keep_button(opened, column),
        show("structure", colour=column),
    ]


@tab.panel("clique", Input("selection", "data"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None) -> Children:
    if not selection or selection["kind"] != "clique":
        return []
    return isolation(selection, "clique", opened.results.measure(CLIQUES).value.fillna(-1))


tab.reports(CLIQUES, "cliques", results)
