"""The block model: groups of any pattern, and whether any partition is more than chance."""

from typing import Any

import numpy as np
from dash import Input, Output, html, no_update

from nodelens.algorithms.blocks.description import description_length
from nodelens.algorithms.blocks.measures import BLOCK
from nodelens.algorithms.blocks.model import BlockModel
from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.declarations.expressions import Operation, Variable, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.columns import partition_columns
from nodelens.components.forms.controls import Controls, control, controls, saved_values
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import ratio_chart
from nodelens.components.results.groups import group_table, isolation
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table
from nodelens.components.text import card, figure, formula, reading
from nodelens.components.verdicts.inference import read_blocks
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("blocks", "Blocks", words=("Block model", "Description length"))
_COLOUR = Parameter("colour", "Colour by", "block", choices={"block": "Block", "certainty": "Certainty"})
_MOST_DRAWN = 80
_MOST_COMPARED = 5
_SURE = 0.9


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there are no blocks.")]
    form = controls("blocks", BLOCK.parameters, opened.graph, opened.settings)
    return [control("blocks", _COLOUR, opened.settings), *form, slot("blocks"), slot("block")]


def _fit(opened: OpenGraph, values: Settings) -> Variable:
    return opened.results.measure(BLOCK, measure_settings(BLOCK, values))


def _lengths(opened: OpenGraph, fit: BlockModel) -> html.Div:
    lengths = {"These blocks": fit.description_length, "No groups": fit.one_group}
    has_loners = not opened.graph.adjacency().degrees().all()
    for place, (choice, title) in enumerate(list(partition_columns(opened).items())[:_MOST_COMPARED]):
        labels = opened.columns.variable(choice.removeprefix("column:"))
        if has_loners:  # a community each would cost more than all the rest saves
            labels = labels.method("where", Operation(call(degree, opened.variable), ">=", 1))
        length = call(description_length, opened.variable, labels, directed=fit.directed)
        lengths[f"By {title}"] = opened.results.compute(f"length {place + 1}", "Describing", length).value
    rows = [
        (name, f"{length:,.0f}", f"{fit.one_group - length:z,.0f}".replace("-", "−"))
        for name, length in sorted(lengths.items(), key=lambda item: item[1])
    ]
    return results_table(["Description; shorter is better", "Nats", "Saved"], rows)


@tab.panel("blocks", Controls("blocks"))
def results(opened: OpenGraph, values: Settings) -> Children:
    found = _fit(opened, values)
    fit = found.value
    keys = opened.columns.preview(BLOCK, measure_settings(BLOCK, values), found)
    drawn = fit.side_by_side(_MOST_DRAWN)
    observed, expected = (table.iloc[drawn, drawn] for table in (fit.matrix, fit.expected))
    title = "Edges between blocks" + f", the {_MOST_DRAWN} largest" * (fit.groups > _MOST_DRAWN)
    unsure = int((fit.certainty < _SURE).sum())
    return [
        card(
            [
                figure("Blocks", fit.groups, "a random graph: 1"),
                figure(
                    "Mean certainty", number(fit.certainty.mean()), f"{counted(unsure, 'node')} under {_SURE}"
                ),
            ],
            reading(read_blocks(fit)),
            _lengths(opened, fit),
            formula(
                BLOCK.formula,
                BLOCK.meaning,
                "The model allows for degrees, and ignores weights and signs. "
                "It can miss groups that are very small beside the graph.",
                "In the table, the nodes without an edge count as one group.",
                "A node's certainty is the probability of its block, if all others stay in theirs.",
            ),
        ),
        *(
            [
                ratio_chart(
                    "blocks", title, observed, expected, ("from", "to") if fit.directed else ("", "")
                ),
                html.P("Click a cell to select its two blocks.", className="hint interactive"),
                group_table(opened, "blocks", "block", fit.labels, rows=4),
            ]
            if fit.groups > 1
            else []
        ),
        keep_button(opened, *keys),
        show("blocks", colour=keys[values.get("colour") == "certainty"]),
    ]


@tab.panel("block", Input("selection", "data"), Controls("blocks"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None, values: Settings) -> Children:
    if not selection or selection["kind"] != "block":
        return []
    return isolation(selection, "block", _fit(opened, values).value.labels)


@tab.callback(
    Output("selection", "data", allow_duplicate=True), Input("blocks-chart", "clickData"), PAGE_GRAPH
)
def select_cell(click: dict[str, Any] | None, key: str) -> Any:
    if not click:
        return no_update
    opened = workspace().get(key)
    cell = click["points"][0]
    fit = _fit(opened, saved_values("blocks", opened.settings)).value
    blocks = fit.side_by_side(_MOST_DRAWN)[[cell["x"], cell["y"]]]
    return {"kind": "nodes", "key": np.flatnonzero(fit.labels.isin(blocks)).tolist()}


tab.reports(BLOCK, "blocks", results, "blocks")
