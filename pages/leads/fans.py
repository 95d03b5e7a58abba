"""Fan-in and fan-out: nodes that meet many new counterparts at once."""

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms.leads.measures import FANS
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import formula, hint, reading
from nodelens.pages.leads.lead_parts import (
    beside_chance,
    chosen_row,
    explore_button,
    if_directed,
    records_table,
)
from nodelens.workspace.documents.open_graph import OpenGraph

_NO_TIMES = "This needs a time for each record, as a log of payments has."
tab = Section(
    "fans",
    "Fans",
    words=("Fan-in and fan-out", "Smurfing", "Many payments at once"),
    lay_out=if_directed(lambda opened: [slot("fans") if opened.graph.roles.time else reading(_NO_TIMES)]),
    wide=True,
)


@tab.panel("fans")
def results(opened: OpenGraph) -> Children:
    found = opened.results.measure(FANS).value
    if found.empty:
        return [reading("No node has three counterparts in one direction within a short span.")]
    columns = {
        **node_columns(opened, opened.graph.positions(found["node"])),
        "fan": found["direction"],
        "new": found["counterparts"],
        "usual": found["usual"],
        "start": found["start"],
        "end": found["end"],
        "by chance": found["by_chance"],
    }
    frame = pd.DataFrame(columns)
    return [
        reading(beside_chance(found, "burst", "times")),
        table(
            opened,
            "fans",
            "The most telling first",
            frame,
            "fan",
            np.arange(len(frame)),
            rows=6,
            download_only=["node id"],
        ),
        hint(
            "“New” counts the counterparts that it first met in the span, "
            "and “usual” those that its own rate would give."
        ),
        slot("fan"),
        formula(FANS.formula, FANS.meaning),
    ]


@tab.panel("fan", Input("selection", "data"), scripted=False)
def chosen(opened: OpenGraph, selection: Selected | None) -> Children:
    found = opened.results.measure(FANS).value
    burst = found.iloc[chosen_row(selection, "fan", len(found))]
    graph = opened.graph
    sources, targets, _ = graph.record_arrays.take(np.array(burst["records"], int))
    nodes = np.union1d(sources, targets)
    return [
        records_table(opened, "fan-records", f"The burst of {opened.names[burst['node']]}", burst["records"]),
        explore_button("Explore this burst", graph.ids[nodes].tolist(), burst["node"]),
        show("fan", focus=nodes.tolist(), marks=np.c_[sources, targets].tolist(), marks_are="the burst"),
    ]
