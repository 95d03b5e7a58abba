"""Addresses, phones and the like that several nodes share."""

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms.errors import counted
from nodelens.algorithms.leads.measures import SHARED
from nodelens.algorithms.leads.shared import personal_types, shared_things
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import formula, hint, reading
from nodelens.pages.leads.lead_parts import NO_PROOF, chosen_row, explore_button
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "shared", "Shared", words=("Shared addresses or phones", "Who lives at the same address"), wide=True
)
_RARE = 0.01  # things by chance
_HOW = "To make a column such as a phone number a type, press Adjust on the Data page."


def _menu(opened: OpenGraph) -> Parameter:
    graph = opened.graph
    held = graph.schema.query("source_type != target_type")["target_type"]
    names = list(dict.fromkeys([*(name for name in personal_types(graph) if name in set(held)), *held]))
    return Parameter("type", "What is shared", next(iter(names), ""), choices={name: name for name in names})


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not (menu := _menu(opened)).choices:
        return [
            reading("This needs linked tables with several types, such as people and their addresses."),
            hint(_HOW),
        ]
    about = (
        None if personal_types(opened.graph) else hint(f"No type is named like an address or a phone. {_HOW}")
    )
    return [control("shared", menu, opened.settings), about, slot("shared")]


def _found(opened: OpenGraph, values: Settings) -> pd.DataFrame:
    name = settings([_menu(opened)], values)["type"]
    return opened.results.run("shared", SHARED.title, shared_things, types=(name,))


@tab.panel("shared", Controls("shared"))
def results(opened: OpenGraph, values: Settings) -> Children:
    if (found := _found(opened, values)).empty:
        return [reading("No two nodes of one type share any of these.")]
    columns = {
        **node_columns(opened, opened.graph.positions(found["node"])),
        "shared by": found["count"],
        "of the type": found["holder_type"],
        "by chance": found["by_chance"].round(3),
    }
    if rare := int((found["by_chance"] < _RARE).sum()):
        said = (
            f"Of those listed, {counted(rare, 'node')} {'is' if rare == 1 else 'are'} shared "
            f"by more than chance would give. {NO_PROOF}"
        )
    else:
        said = "None is shared by more than chance would give."
    return [
        reading(said),
        table(
            opened,
            "shared",
            "The most telling first",
            pd.DataFrame(columns),
            "shared",
            np.arange(len(found)),
            rows=6,
            download_only=["node id"],
        ),
        hint(
            "“By chance” is how many of these would be shared by at least as many, if each chose at random."
        ),
        slot("shared-thing"),
        formula(SHARED.formula, SHARED.meaning),
    ]


@tab.panel("shared-thing", Controls("shared"), Input("selection", "data"), scripted=False)
def chosen(opened: OpenGraph, values: Settings, selection: Selected | None) -> Children:
    if (found := _found(opened, values)).empty:
        return []
    row = found.iloc[chosen_row(selection, "shared", len(found))]
    nodes = opened.graph.positions([row["node"], *row["holders"]]).tolist()
    return [
        explore_button(f"Explore {opened.names[row['node']][:40]}", row["holders"], row["node"]),
        show("shared", focus=nodes, rings=nodes[:1], rings_are="shared"),
    ]
