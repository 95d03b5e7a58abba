"""The part of the import preview in which the user says what each of several linked tables is.

Its menus write into three hidden ones, for the options ``tables``, ``refers`` and ``both_ways``.
"""

import json
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, State, ctx, html, set_props

from nodelens.algorithms.errors import counted
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.coded_ids import coded, decoded
from nodelens.components.network_view.schema_picture import schema_picture
from nodelens.components.text import fold
from nodelens.formats.linked.planning import LEFT_OUT, THINGS, TIES
from nodelens.formats.linked.references import ITS_NAME, NEW
from nodelens.formats.options import ReadReport, TableSummary

OPTIONS = ("tables", "refers", "both_ways")
_ROLES = {THINGS: "things of one type", TIES: "ties", LEFT_OUT: "left out"}
_DIRECTIONS = {"": "one way", "both": "both ways"}
_MOST_COLUMNS = 40


def _menu(option: str, name: str, choices: dict[str, str], value: str) -> dmc.Select:
    """Return a menu whose id holds its first value, so that a change can be told from its appearing."""
    return dmc.Select(
        id=coded("schema-choice", [option, name, value]),
        data=[{"value": f"={one}", "label": title} for one, title in choices.items()],
        value=f"={value}",
        allowDeselect=False,
        size="xs",
        **labelled(name),
    )


def _column(table: TableSummary, column: str, keyed: list[str]) -> html.Label:
    refers = table.refers[column]
    choices = {"": "its key" if column == table.key else "a value", ITS_NAME: ITS_NAME}
    choices |= {name: f"refers to {name}" for name in keyed}
    if column not in keyed:
        choices[NEW + column] = "a type of its own"
    if refers not in choices and NEW + refers in choices:
        refers = NEW + refers
    choices.setdefault(refers, f"refers to {refers}")
    return html.Label([html.Span(column), _menu("refers", f"{table.name}.{column}", choices, refers)])


def _table(table: TableSummary, keyed: list[str]) -> html.Div:
    names = sorted(table.refers, key=lambda name: not table.refers[name])[:_MOST_COLUMNS]
    targets = ", ".join(dict.fromkeys(one for one in table.refers.values() if one not in ("", ITS_NAME)))
    columns = html.Div([_column(table, name, keyed) for name in names], className="schema-columns")
    heading = html.Span([html.Strong(table.name), f" {counted(table.rows, 'row')}"])
    parts = [
        heading,
        _menu("tables", table.name, _ROLES, table.role),
        fold(f"Columns → {targets}" if targets else "Columns", columns),
    ]
    return html.Div(parts, className="schema-table")


def editor(report: ReadReport) -> Children:
    if not report.tables:
        return []
    keyed = [table.name for table in report.tables if table.key]
    parts: Children = [_table(table, keyed) for table in report.tables]
    if report.schema is None:
        return [fold("What each table is", *parts, open=True)]
    kinds = report.schema.groupby("kind", sort=False)["directed"].all()[:_MOST_COLUMNS]
    directions = [
        html.Label([html.Span(kind), _menu("both_ways", kind, _DIRECTIONS, "" if directed else "both")])
        for kind, directed in kinds.items()
    ]
    return [
        schema_picture(report.schema, report.type_counts, 5),
        fold("Change what a table or a column is", *parts),
        fold("Which way each kind of tie runs", html.Div(directions, className="schema-columns")),
    ]


def _keep_choices(_values: object, *hidden: list[str]) -> None:
    entries = {option: list(map(json.loads, given)) for option, given in zip(OPTIONS, hidden, strict=True)}
    for menu in ctx.inputs_list[0]:
        option, name, first = decoded(menu["id"], "schema-choice")
        if (value := menu["value"][1:]) == first:
            continue
        changed: list[Any]
        if option == "both_ways":
            changed = [kind for kind in entries[option] if kind != name] + ([name] if value else [])
        else:
            changed = [*(pair for pair in entries[option] if pair[0] != name), [name, value]]
        if changed != entries[option]:
            entries[option] = changed
            set_props({"import-option": option}, {"value": list(map(json.dumps, changed))})


def register(app: Dash) -> None:
    hidden = [State({"import-option": option}, "value") for option in OPTIONS]
    app.callback(Input({"schema-choice": ALL}, "value"), *hidden, prevent_initial_call=True)(_keep_choices)
