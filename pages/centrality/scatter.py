"""Two columns against each other, brushed together with the canvas."""

from dataclasses import replace
from typing import Any

from dash import Input, Output, Patch, html, no_update

from nodelens.algorithms.attributes.profiles import association, beyond_chance
from nodelens.algorithms.centrality.agreement import rank_agreement
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import Expression, call
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.columns import number_column, number_menu, partition_columns
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import OBSERVED, axis, chart, clicked, dots, log_axis, plain
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.columns import read_ranks
from nodelens.components.verdicts.inference import read_association
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.palettes import palette
from nodelens.workspace.views.scatter import Scatter

tab = Section("scatter", "Scatter", words=("One against another", "Correlation of two measures"))
_AXES = Parameter("axes", "Axes", "linear", choices={"linear": "Linear", "log": "Log", "rank": "Percentile"})


def _parameters(opened: OpenGraph) -> tuple[Parameter, ...]:
    menus = (
        number_menu(opened, "x", "Horizontal axis", "degree"),
        number_menu(opened, "y", "Vertical axis", "betweenness"),
    )
    return *(replace(menu, choices={**menu.choices, **partition_columns(opened)}) for menu in menus), _AXES


def _axis(scatter: Scatter, side: int, title: str) -> dict[str, Any]:
    if names := scatter.categories[side]:
        return axis(
            title,
            tickvals=list(range(len(names))),
            ticktext=[plain(name, 14) for name in names],
            showgrid=False,
        )
    if scatter.logarithmic[side]:
        return log_axis(title, (scatter.x, scatter.y)[side][scatter.nodes])
    return axis(title)


def _of_numbers(variables: list[Expression]) -> html.Section:
    found = scripts.show("agreement", call(rank_agreement, *variables)).value
    rho = "undefined" if found.spearman is None else f"{found.spearman:.3f}"
    return card(
        [
            figure("Rank correlation, ρ", rho, "unrelated: 0"),
            figure(f"Shared top {found.top}", found.shared_top),
        ],
        reading(read_ranks(found.spearman, found.nodes)),
        formula("ρ = the correlation of the two columns' ranks (Spearman)", "Ties share their mean rank."),
    )


def _of_categories(opened: OpenGraph, variables: list[Expression], names: list[str]) -> html.Section:
    found = opened.results.compute("association", "Shuffling", call(association, *variables)).value
    return card(
        [
            figure(
                "Uncertainty removed", percent(found.observed), f"shuffled: {percent(max(found.expected, 0))}"
            )
        ],
        reading(read_association(found, names[0], names[1], beyond_chance(found))),
        formula(
            "U = I(across; up) / H(up)",
            "I is mutual information and H entropy. Numbers count by their tenth.",
        ),
    )


@tab.layout
def layout(opened: OpenGraph) -> Children:
    return [*controls("scatter", _parameters(opened), opened.graph, opened.settings), slot("scatter")]


def _points(opened: OpenGraph, scatter: Scatter, nodes: Array, colour: str) -> dict[str, Any]:
    trace = dots("", scatter.x[nodes], scatter.y[nodes], colour)
    trace["marker"]["size"] = 7 if opened.graph.n < 300 else 4
    return trace | {
        "customdata": nodes.tolist(),
        "text": [plain(name) for name in opened.names.iloc[nodes]],
        "hovertemplate": "%{text}<br>"
        + ", ".join(
            f"%{{{side}:.3~g}}" for side, names in zip("xy", scatter.categories, strict=True) if not names
        )
        + "<extra></extra>",
        "unselected": {"marker": {"opacity": 1}},
    }


@tab.panel("scatter", Controls("scatter"))
def results(opened: OpenGraph, values: Settings) -> Children:
    chosen = settings(_parameters(opened), values)
    across, up = (number_column(opened, chosen[side]) for side in "xy")
    variables = [opened.columns.variable(column) for column in (across, up)]
    names = list(map(opened.columns.title, (across, up)))
    columns = [one.evaluate() for one in variables]
    grouped = across.is_grouped, up.is_grouped
    scatter = Scatter.of(columns[0], columns[1], chosen["axes"], grouped)
    known = int((columns[0].notna() & columns[1].notna()).sum())
    opened.caches.scatters["centrality"], drawn = scatter, scatter.thinned(scatter.nodes)
    traces = [
        _points(opened, scatter, drawn, OBSERVED),
        _points(opened, scatter, drawn[:0], palette()["link"]),
    ]
    x, y = (_axis(scatter, side, name) for side, name in enumerate(names))
    remarks = ["Drag a box to select its nodes, or Shift-drag on the picture."]
    if left := known - len(scatter.nodes):
        remarks.append(f"Log axes have no place for {counted(left, 'node')} at 0 or below.")
    if len(drawn) < len(scatter.nodes):
        remarks.append("Points that overlap are drawn once; a box selects them all.")
    remarks += [
        f"{name} is an estimate."
        for name, one in zip(names, columns, strict=True)
        if not one.attrs.get("exact", True)
    ]
    return [
        chart(
            "scatter",
            counted(known, "node"),
            traces,
            x,
            y,
            270,
            showlegend=False,
            hovermode="closest",
            dragmode="select",
        ),
        hint(" ".join(remarks)),
        _of_categories(opened, variables, names) if any(grouped) else _of_numbers(variables),
        show(
            "scatter",
            colour=opened.columns.showing(up),
            size="" if across.is_grouped else opened.columns.showing(across),
        ),
    ]


@tab.callback(
    Output("selection", "data", allow_duplicate=True), Input("scatter-chart", "selectedData"), PAGE_GRAPH
)
def select_box(brushed: dict[str, Any] | None, key: str) -> Any:
    scatter = workspace().get(key).caches.scatters.get("centrality")
    if not scatter or not brushed or "range" not in brushed:
        return no_update
    nodes = scatter.within(brushed["range"]["x"], brushed["range"]["y"]).tolist()
    return {"kind": "nodes", "key": nodes} if nodes else None


@tab.callback(Output("selection", "data", allow_duplicate=True), Input("scatter-chart", "clickData"))
def select_point(click: dict[str, Any] | None) -> Any:
    if clicked(click) is None:
        return no_update
    return {"kind": "node", "key": clicked(click), "row": True}


@tab.callback(
    Output("scatter-chart", "figure"),
    Input("selection", "data"),
    Input("scatter-chart", "id"),
    PAGE_GRAPH,
    on_load=True,
)
def mark_selected(selection: Selected | None, _drawn: str, key: str) -> Any:
    opened = workspace().shown(key)
    if not opened or not (scatter := opened.caches.scatters.get("centrality")):
        return no_update
    nodes = scatter.thinned(selected_nodes(selection, opened.graph.n))
    changes = Patch()
    changes["data"][1] = _points(opened, scatter, nodes, palette()["link"])
    changes["data"][0]["opacity"] = 0.35 if len(nodes) else 1
    changes["layout"]["selections"] = []  # the box has done its work
    return changes
