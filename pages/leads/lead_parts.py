"""What the views of leads share: the words of caution, the chosen row, and the way on to Explore."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from dash import ALL, Input, html, set_props

from nodelens.algorithms.errors import counted
from nodelens.algorithms.leads.flows import NO_ARROWS, amount_column
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, pressed
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import reading
from nodelens.pages.explore import expanding
from nodelens.workspace.documents import exploring
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()
NO_PROOF = "A pattern is a lead to check, and no proof."
_MOST_EXPLORED = 200


def if_directed(lay_out: Callable[[OpenGraph], Children]) -> Callable[[OpenGraph], Children]:
    """Return a layout that gives way to a sentence on a graph without arrows."""
    return lambda opened: lay_out(opened) if opened.graph.directed else [reading(NO_ARROWS)]


def chosen_row(selection: Selected | None, kind: str, count: int) -> int:
    """Return the row that was clicked, or else the first."""
    if selection and selection["kind"] == kind and 0 <= selection["key"] < count:
        return int(selection["key"])
    return 0


def beside_chance(found: pd.DataFrame, noun: str, shuffled: str) -> str:
    """Return a sentence on how many of the leads are more telling than all those of the shuffles."""
    shuffles = f"{counted(found.attrs['shuffles'], 'shuffle')} of the {shuffled}"
    beyond = int((found["by_chance"] == 0).sum())
    if not beyond:
        mean = found["by_chance"].iloc[0]
        return f"No {noun} stands out: in {shuffles}, a mean of {mean:.2g} were as telling as the first."
    count = f"All {beyond:,} listed" if beyond == len(found) > 1 else counted(beyond, noun)
    return f"{count} {'is' if beyond == 1 else 'are'} more telling than any in {shuffles}. {NO_PROOF}"


def records_table(opened: OpenGraph, name: str, title: str, rows: Sequence[int]) -> html.Div:
    """Return a table of some records, each with its ends, its amount and its time."""
    graph = opened.graph
    sources, targets, data = graph.record_arrays.take(np.array(rows, int))
    columns = node_columns(opened, sources, "source") | node_columns(opened, targets, "target")
    if amount := amount_column(graph):
        columns[amount] = data[amount].array
    if graph.roles.time:
        columns["time"] = data[graph.roles.time].array
    return table(
        opened,
        name,
        title,
        pd.DataFrame(columns),
        "lead record",
        np.arange(len(rows)),
        rows=5,
        download_only=["source id", "target id"],
    )


def explore_button(label: str, nodes: Sequence[str], centre: str | None = None) -> html.Div:
    button = html.Button(
        label, id=coded("explores-lead", [list(nodes)[:_MOST_EXPLORED], centre]), className="tool"
    )
    return html.Div(button, className="interactive")


@panels.callback(Input({"explores-lead": ALL}, "n_clicks"), PAGE_GRAPH)
def explore(_clicks: object, key: str) -> None:
    if (asked := pressed("explores-lead")) and change(
        key, lambda document: exploring.begin(document, *asked)
    ):
        set_props("journey", {"value": expanding.tab.name})
