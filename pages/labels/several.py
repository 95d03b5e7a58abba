"""Filling the gaps of a column in which a node has several labels."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.labels.filling import fill_labels
from nodelens.algorithms.labels.label_sets import holds_sets, spilled_columns
from nodelens.algorithms.labels.measures import FILL
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import percent
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, hint, listed_notes, reading, row
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

_SPILLED = "columns:"


def spilled_choice(opened: OpenGraph) -> dict[str, str]:
    """Return a menu's entry for columns that together hold each node's list of labels, if there are such."""
    names = spilled_columns(opened.graph.nodes)
    return {_SPILLED: f"{names[0]} to {names[-1]}, as several labels"} if names else {}


def applies_to(opened: OpenGraph, choice: str) -> bool:
    kind, _, name = choice.partition(":")
    return choice == _SPILLED or (
        kind == "column" and name in opened.graph.nodes and holds_sets(opened.graph.nodes[name])
    )


def results(opened: OpenGraph, choice: str, features: list[str]) -> Children:
    names = spilled_columns(opened.graph.nodes) if choice == _SPILLED else [choice.partition(":")[2]]
    others = [name for name in features if name not in names]
    more = {"features": others} if others else {}
    if choice == _SPILLED:
        filling = call(fill_labels, opened.variable, opened.variable.attribute("nodes").item(names), **more)
        found = opened.results.compute(FILL.name, FILL.title, filling, printed=False)
        keep = None
    else:
        chosen = {"column": names[0], "given": {}, "several": True, **more}
        found = opened.results.compute(
            FILL.name, FILL.title, FILL.call(chosen, opened.variable), printed=False
        )
        keep = keep_button(opened, *opened.columns.preview(FILL, chosen, found))
    scripts.show("filled", found.attribute("table"))
    filled = found.value
    origins = filled.table["origin"]
    titles = {"given": "Given", "predicted": "Filled", "unreachable": "Out of reach"}
    figures = [figure(title, int((origins == origin).sum())) for origin, title in titles.items()]
    said = "Too few nodes have labels for a test."
    if record := filled.held_out:
        figures.append(figure("F1", percent(record.score), f"guessing: {percent(record.baseline)}"))
        said = (
            f"The labels of {counted(len(record.truth), 'node')} were hidden, a fifth of all at a time. "
            "F1 is twice the labels that were found, over the true and the predicted ones together."
        )
    gaps = np.flatnonzero(origins != "given")
    frame = pd.DataFrame(
        node_columns(opened, gaps)
        | {name: filled.table[name].array[gaps] for name in ("label", "confidence")}
    )
    likeliest = (
        filled.propagation.scores.idxmax(axis=1).where(origins != "unreachable").rename("likeliest label")
    )
    return [
        card(figures, reading(said), listed_notes(filled.notes)),
        row(html.Strong("Every node's labels"), csv_link(opened, "filled", filled.table.reset_index())),
        keep,
        table(opened, "gaps", "The gaps", frame, "node", gaps, rows=5, download_only=["node id"])
        if len(gaps)
        else None,
        hint("A confidence is the mean of the chances that the regressions give a node's labels."),
        show("filled", colour=opened.columns.preview_values(likeliest, "category")),
    ]
