"""Whether a tie that isn't there would be friendly or hostile, and how well that is told of hidden ones."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.filters.kinds import (
    within_hops,
)
from nodelens.algorithms.signs.measures import SIGN_TRIAL
from nodelens.algorithms.signs.prediction import SCORES, SignPredictor
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.results.signs import with_signs
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import formula, hint, verdict
from nodelens.components.verdicts.inference import read_sign_trial
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "signs", "Predict signs", lay_out=with_signs(slot("sign-trial"), slot("likely-signs")), needs="signs"
)
_MOST_RATED = 2000
_MOST_DRAWN = 5


@tab.panel("sign-trial")
def track_record(opened: OpenGraph) -> Children:
    found = opened.results.measure(SIGN_TRIAL).value
    rows: list[Any] = [
        (SCORES[name], f"{row['auc']:.3f}", f"{row['accuracy']:.3f}") for name, row in found.iterrows()
    ]
    rows.append((html.Em("Always the usual sign"), "0.500", f"{found['usual'].iloc[0]:.3f}"))
    shown = results_table(["Score", "AUC", "Right"], rows)
    return [
        verdict(*read_sign_trial(found)),
        with_download(opened, "sign-trial", "On a hidden fifth", shown, found.reset_index()),
        formula(
            SIGN_TRIAL.formula,
            SIGN_TRIAL.meaning,
            "The learned score is boosted trees, on both ends' ratings, "
            "the opposite arc, and the signs of shared neighbours.",
        ),
    ]


@tab.panel("likely-signs", Input("selection", "data"), scripted=False)
def likely(opened: OpenGraph, selection: Selected | None) -> Children:
    graph = opened.graph
    arcs = opened.graph.adjacency("out")
    source = [*selected_nodes(selection, graph.n), int(arcs.degrees().argmax())][0]
    is_near = within_hops(graph, np.array([source]), 2)
    is_near[[source, *arcs.around(source)]] = False
    others = np.flatnonzero(is_near)[:_MOST_RATED]
    fitted = opened.results.compute(
        "signs",
        "Learning from all the edges",
        call(SignPredictor).method("fit", opened.variable),
        printed=False,
    )
    chances = fitted.value.scores([(graph.ids[source], node) for node in graph.ids[others]])[
        "learned"
    ].sort_values()
    nodes = others[chances.index.to_numpy(int)]
    frame = pd.DataFrame({**node_columns(opened, nodes), "friendly": chances.array})
    links = [[source, node] for node in nodes[chances < 0.5][:_MOST_DRAWN].tolist()]
    return [
        table(
            opened,
            "likely-signs",
            f"How {opened.names.iloc[source]} would see others",
            frame,
            "node",
            nodes,
            rows=4,
            download_only=["node id"],
        ),
        hint(
            "The chance that a tie to each would be friendly. "
            "They are two steps away. Click a node for its own."
        ),
        show("likely-signs", links=links, links_are="likely foe", rings=[source], rings_are="source"),
    ]


tab.reports(SIGN_TRIAL, "signs", track_record)
