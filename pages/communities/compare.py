"""How far two partitions agree."""

from typing import Any

import numpy as np
from dash import Input, Output, State, dcc, html, no_update

from nodelens.algorithms.attributes.kinds import telling_columns
from nodelens.algorithms.blocks.measures import BLOCK
from nodelens.algorithms.communities.agreement import Agreement, agreement_by_chance, compare_partitions
from nodelens.algorithms.communities.measures import COMMUNITY
from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.structure.chance import affordable_draws
from nodelens.components.forms.columns import partition_columns
from nodelens.components.forms.controls import Controls, controls, saved_values, settings
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import count_chart
from nodelens.components.results.results_table import csv_link
from nodelens.components.text import card, figure, formula, hint, reading, row
from nodelens.components.verdicts.columns import read_agreement
from nodelens.components.verdicts.wording import by_chance
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "compare", "Agreement", words=("Compare two partitions", "Mutual information (NMI) and Rand index")
)
_RUNS = {"run:leiden": "Leiden", "run:louvain": "Louvain with another seed", "run:block": "Block model"}
_MOST_GROUPS = 12


def _parameters(opened: OpenGraph) -> tuple[Parameter, ...]:
    choices = partition_columns(opened) | _RUNS
    # A column of names, or one that was computed from the edges, would be an idle comparison.
    own = [f"column:{name}" for name in telling_columns(opened.graph) if f"column:{name}" in choices]
    return (
        Parameter("first", "Rows", next(iter(choices)), choices=choices),
        Parameter("second", "Columns", [*own, *_RUNS][0], choices=choices),
    )


def _run(opened: OpenGraph, name: str) -> Variable:
    """Return a fresh result, with the settings that it has on its own tab."""
    if name == "block":
        chosen = measure_settings(BLOCK, saved_values("blocks", opened.settings))
        return opened.results.measure(BLOCK, chosen, printed=False)
    chosen = opened.columns.community_settings()
    finding = COMMUNITY.call(chosen | {"method": name, "seed": chosen["seed"] + 1}, opened.variable)
    return opened.results.compute(name, "Finding communities", finding, printed=False)


def _partition(opened: OpenGraph, choice: str) -> tuple[str, Expression]:
    kind, _, name = choice.partition(":")
    if kind == "run":
        return _RUNS[choice], _run(opened, name).attribute("labels")
    return opened.columns.title(name), opened.columns.variable(name)


def _colour(opened: OpenGraph, choice: str) -> str:
    if choice not in _RUNS:
        return opened.columns.showing(choice.partition(":")[2])
    title, labels = _partition(opened, choice)
    return opened.columns.preview_values(labels.evaluate().rename(title), "category")


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    return [*controls("partitions", _parameters(opened), opened.graph, opened.settings), slot("partitions")]


def _cross_table(found: Agreement, first: str, second: str) -> html.Div:
    table = found.cross_table(_MOST_GROUPS)
    whole = table.to_numpy().sum() == found.nodes
    if whole:
        title = "Nodes in each pair of groups"
    else:
        title = f"The {_MOST_GROUPS} largest groups of each"
    return count_chart("cross", title, table, first, second)


@tab.panel("partitions", Controls("partitions"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_parameters(opened), values)
    (first, one), (second, other) = (_partition(opened, choice) for choice in chosen.values())
    found = scripts.show("agreement", call(compare_partitions, one, other)).value
    chance = agreement_by_chance(one.evaluate(), other.evaluate(), min(affordable_draws(opened.graph), 50))
    left = opened.graph.n - found.nodes
    pairs = found.counts.rename_axis(["row", "column"]).reset_index()
    return [
        card(
            [
                figure("NMI", found.nmi, by_chance(chance["nmi"], "shuffled")),
                figure("ARI", found.ari, by_chance(chance["ari"], "shuffled")),
            ],
            reading(read_agreement(chance["ari"])),
            hint(f"Left out for want of a value: {left:,} of the nodes.") if left else None,
            formula(
                "NMI = 2 I(A; B) / (H(A) + H(B))\nARI = (pairs together in "
                "both − expected) / (most − expected)",
                "I is mutual information and H entropy. Both scores are 1 for equal partitions. ARI is 0 by "
                "chance, while NMI drifts up with the number of groups.",
            ),
        ),
        _cross_table(found, first, second),
        row(hint("Click a cell to select its nodes."), csv_link(opened, "cross-table", pairs)),
        dcc.Store("cross-of", data=list(chosen.values())),
        show(
            "partitions",
            colour=_colour(opened, chosen["first"]),
        ),
    ]


@tab.callback(
    Output("selection", "data", allow_duplicate=True),
    Input("cross-chart", "clickData"),
    State("cross-of", "data"),
    PAGE_GRAPH,
)
def select_cell(click: dict[str, Any] | None, choices: list[str], key: str) -> Any:
    if not click:
        return no_update
    rows, columns = (_partition(workspace().get(key), choice)[1].evaluate() for choice in choices)
    table = compare_partitions(rows, columns).cross_table(_MOST_GROUPS)
    cell = click["points"][0]
    inside = rows.isin([table.index[cell["y"]]]) & columns.isin([table.columns[cell["x"]]])
    if inside.any():
        return {"kind": "nodes", "key": np.flatnonzero(inside).tolist()}
    return None
