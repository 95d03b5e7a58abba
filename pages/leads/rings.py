"""Rings: cycles of records that pass on like amounts."""

import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.leads.measures import RINGS
from nodelens.algorithms.leads.rings import STOPPED
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.table import table
from nodelens.components.text import formula, hint, reading
from nodelens.pages.leads.lead_parts import (
    beside_chance,
    chosen_row,
    explore_button,
    if_directed,
    records_table,
)
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "rings",
    "Rings",
    words=("Cycles of payments", "Money laundering or fraud", "Round-tripping", "simple_cycles"),
    lay_out=if_directed(lambda _: [slot("rings")]),
    wide=True,
)


def _verdict(found: pd.DataFrame) -> str:
    if not found.attrs["shuffles"]:
        return "These records have no amounts or times, so no cycle is more telling. The shortest come first."
    shuffled = [word for word, name in (("amounts", "least"), ("times", "start")) if found[name].count()]
    return beside_chance(found, "ring", " and ".join(shuffled))


@tab.panel("rings")
def results(opened: OpenGraph) -> Children:
    found = opened.results.measure(RINGS).value
    stopped = None if found.attrs["is_complete"] else html.P(STOPPED, className="notice")
    if found.empty:
        return [reading("No cycle of records has amounts or times that are close."), stopped]
    columns = {
        "through": [" → ".join(opened.names[nodes]) for nodes in found["nodes"]],
        "nodes": found["nodes"].map(len),
        "least": found["least"],
        "most": found["most"],
        "in order": found["in_order"].map({True: "yes", False: "no"}).where(found["start"].notna()),
        "by chance": found["by_chance"],
        "start": found["start"],
        "end": found["end"],
    }
    frame = pd.DataFrame(columns).dropna(axis=1, how="all")
    hidden = [name for name in ("start", "end") if name in frame]
    return [
        reading(_verdict(found)),
        stopped,
        table(
            opened,
            "rings",
            "The most telling first",
            frame,
            "ring",
            np.arange(len(frame)),
            rows=6,
            download_only=hidden,
        ),
        hint("“By chance” is the mean number of rings in a shuffle that are at least as telling.")
        if "by chance" in frame
        else None,
        slot("ring"),
        formula(RINGS.formula, RINGS.meaning),
    ]


@tab.panel("ring", Input("selection", "data"), scripted=False)
def chosen(opened: OpenGraph, selection: Selected | None) -> Children:
    found = opened.results.measure(RINGS).value
    row = chosen_row(selection, "ring", len(found))
    ids = found["nodes"].iloc[row]
    nodes = opened.graph.positions(ids).tolist()
    marks = [list(pair) for pair in zip(nodes, [*nodes[1:], nodes[0]], strict=True)]
    return [
        records_table(opened, "ring-records", f"The records of ring {row + 1}", found["records"].iloc[row]),
        explore_button("Explore this ring", ids),
        show("ring", focus=nodes, marks=marks, marks_are="the ring"),
    ]
