"""The rows of a summed log that join two nodes. They are fetched when asked for, as that reads it all."""

from typing import Any

import numpy as np
from dash import Input, dcc, html

from nodelens.algorithms.errors import counted
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Panels, slot
from nodelens.components.results.table import table
from nodelens.components.text import hint
from nodelens.formats.logs.network import FIRST_ROW
from nodelens.formats.logs.pair_rows import rows_of_records
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.sheets import records_between

panels = Panels()


def offer(opened: OpenGraph, one: int, other: int) -> Any:
    if not opened.recipe.reading.summed or FIRST_ROW not in opened.graph.record_arrays.data:
        return None
    button = html.Button("Fetch their rows from the log", id="fetch-rows", className="tool")
    parts = [html.Div(button), dcc.Store("fetched-pair", data=[one, other]), slot("log-rows")]
    return html.Div(parts, className="stack", key=f"{one} {other}")


@panels.panel("log-rows", Input("fetch-rows", "n_clicks"), Input("fetched-pair", "data"), scripted=False)
def rows(opened: OpenGraph, clicks: int | None, pair: list[int]) -> Children:
    summed = opened.recipe.reading.summed
    if not clicks or not summed:
        return []
    firsts = records_between(opened.graph, *pair)[FIRST_ROW].dropna().to_numpy(np.int64)
    found, count = opened.results.jobs.result(
        "log rows", tuple(pair), "Reading the log", lambda: rows_of_records(summed, firsts)
    )
    title = f"{counted(count, 'row')} of the log"
    return [
        table(opened, "log", title, found, "record", np.arange(len(found)), rows=7, is_given=True),
        hint(f"The first {len(found):,} are listed.") if count > len(found) else None,
    ]
