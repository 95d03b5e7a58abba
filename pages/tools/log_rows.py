"""In the Filter tool: tests of a summed log's own rows. Each change sums the log again."""

import dash_mantine_components as dmc
from dash import ALL, Input, State, ctx, html

from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import options
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import hint, icon, row
from nodelens.formats.logs.conditions import SIGNS, Condition
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.documents.open_graph import OpenGraph

part = Panels()


def _listed(place: int, text: str) -> html.Li:
    column, sign, value = Condition.parsed(text)
    remove = html.Button(
        icon("close"), id={"removes-test": place}, className="tool quiet", title="Remove this test"
    )
    return html.Li([html.Span(f"{column} {SIGNS[sign]} {value}"), remove])


def card(whole: OpenGraph) -> html.Section | None:
    reading = whole.recipe.reading
    if not reading.summed:
        return None
    columns = options({name: name for name in reading.summed.columns})
    time = whole.graph.roles.time
    first = time if time in reading.summed.columns else reading.summed.columns[0]
    tests = [_listed(place, text) for place, text in enumerate(reading.options.where or ())]
    menus = [
        dmc.Select(
            id="log-column",
            data=columns,
            value=first,
            allowDeselect=False,
            size="xs",
            **labelled("Column to test"),
        ),
        dmc.Select(
            id="log-sign", data=options(SIGNS), value=">=", allowDeselect=False, size="xs", **labelled("How")
        ),
    ]
    value = [
        dmc.TextInput(
            id="log-value", placeholder="2023-03-15, 100, or DE, FR", size="xs", flex=1, **labelled("Value")
        ),
        html.Button("Sum again", id="log-test", className="tool"),
    ]
    parts = [
        html.H2("Rows of the log"),
        hint("Keep rows by their exact time, or by any column. The log is then read again."),
        html.Ul(tests, className="recipe-list", **labelled("Tests of the rows")) if tests else None,
        html.Div(menus, className="row unbroken"),
        row(*value),
    ]
    return html.Section(parts, className="card")


def _tests(key: str) -> list[str]:
    return list(workspace().get(key).recipe.reading.options.where or ())


def _sum_again(key: str, tests: list[str]) -> None:
    ask_to_open("log tests", "the rows of the log", graph=key, options={"where": tests})


@part.callback(
    Input("log-test", "n_clicks"),
    Input("log-value", "n_submit"),
    *(State(f"log-{name}", "value") for name in ("column", "sign", "value")),
    PAGE_GRAPH,
)
def add_test(
    clicks: int | None, enters: int | None, column: str, sign: str, value: str | None, key: str
) -> None:
    if clicks or enters:
        _sum_again(key, [*_tests(key), str(Condition(column, sign, (value or "").strip()))])


@part.callback(Input({"removes-test": ALL}, "n_clicks"), PAGE_GRAPH)
def remove_test(clicks: list[int | None], key: str) -> None:
    if any(clicks):
        _sum_again(
            key, [one for place, one in enumerate(_tests(key)) if place != ctx.triggered_id["removes-test"]]
        )
