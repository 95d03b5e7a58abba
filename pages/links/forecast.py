"""Whom a node will reach next, and how well that was foretold of the log's last records."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.temporal.forecast import SCORES, Forecaster, evaluate_forecast
from nodelens.algorithms.temporal.measures import FORECAST
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import formula, hint, verdict
from nodelens.components.verdicts.timing import read_forecast
from nodelens.pages.temporal.shared import with_times
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "forecast",
    "Forecast",
    words=("Forecast the next links",),
    lay_out=with_times(slot("forecast"), slot("next-targets")),
    needs="times",
)
_FIGURES = {"ap": "Average precision", "auc": "AUC", "ap_known": "Among known targets"}


@tab.panel("forecast")
def track_record(opened: OpenGraph) -> Children:
    found = opened.results.run("forecast", "Testing on the future", evaluate_forecast)
    rows: list[Any] = [
        (SCORES[name], *("–" if pd.isna(value) else f"{value:.3f}" for value in row))
        for name, row in found[list(_FIGURES)].iterrows()
    ]
    rows.append((html.Em("Chance"), *["0.500"] * len(_FIGURES)))
    return [
        verdict(*read_forecast(found)),
        with_download(
            opened,
            "forecast",
            "On the last 15% of the records",
            results_table(["Score", *_FIGURES.values()], rows),
            found.reset_index(),
        ),
        hint("Each record is scored from all strictly earlier ones, as a live log would allow."),
        formula(
            FORECAST.formula,
            FORECAST.meaning,
            "The learned score is boosted trees, on how lately and how much the pair, "
            "its ends and their contacts have been active.",
        ),
    ]


@tab.panel("next-targets", Input("selection", "data"))
def next_targets(opened: OpenGraph, selection: Selected | None) -> Children:
    graph = opened.graph
    latest = int(graph.record_arrays.sources[graph.timeline.chronology.rows[-1]])
    source = [*selected_nodes(selection, graph.n), latest][0]
    fitted: Variable = opened.results.compute(
        "forecaster",
        "Learning from all the records",
        call(Forecaster).method("fit", opened.variable),
        printed=False,
    )
    scores = scripts.show("next targets", fitted.method("next_targets", graph.ids[source])).value
    nodes = graph.ids.get_indexer(scores.index)
    has_met = graph.adjacency().are_linked(np.full(len(nodes), source), nodes)
    frame = pd.DataFrame(
        {**node_columns(opened, nodes), "score": scores.array, "met before": np.where(has_met, "yes", "no")}
    )
    return [
        table(
            opened,
            "next-targets",
            f"Whom {opened.names.iloc[source]} may reach next",
            frame,
            "node",
            nodes,
            rows=4,
            download_only=["node id"],
        ),
        hint(
            "Click a node for its own. A score ranks the targets, and is no chance that a record will come."
        ),
        show(
            "next-targets",
            links=[[source, node] for node in nodes.tolist()],
            rings=[source],
            rings_are="source",
        ),
    ]


tab.reports_over_time(8, "Forecast", track_record, effort=20)
