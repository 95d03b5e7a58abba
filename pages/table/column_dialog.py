"""The dialog behind a column's heading in the table: its sample values, its meaning, its name, and Delete."""

import secrets
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, Output, State, ctx, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.meanings.rules import MEANINGS
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.numbers import cell_texts
from nodelens.components.text import hint, problem, row
from nodelens.formats.recipes.column_editing import OwnColumn
from nodelens.formats.recipes.steps import DeleteColumn
from nodelens.workspace.documents.acts import change_column
from nodelens.workspace.documents.document import Document

part = Panels()
_SAMPLES = 6
_LONGEST_SAMPLE = 40


def dialog() -> Children:
    return [dcc.Store("column-asked"), dmc.Modal(id="column-dialog", size=480, yOffset="4vh", zIndex=100)]


def _samples(values: pd.Series) -> Children:
    known = values.dropna()
    if known.dtype == object:
        distinct = known.astype(str).drop_duplicates().index
    else:
        distinct = known.drop_duplicates().index
    texts = cell_texts(known[distinct[:_SAMPLES]], True)
    chips = [html.Code(text[:_LONGEST_SAMPLE] + "…" * (len(text) > _LONGEST_SAMPLE)) for text in texts]
    said = f"{counted(len(distinct), 'different value')} and {counted(len(values) - len(known), 'gap')}."
    return [html.Div(chips, className="samples"), hint(said)]


@part.callback(
    Output("column-dialog", "opened"),
    Output("column-dialog", "title"),
    Output("column-dialog", "children"),
    Input("column-asked", "data"),
    PAGE_GRAPH,
)
def show(asked: dict[str, Any] | None, key: str) -> Any:
    if not asked:
        return no_update
    graph = workspace().document(key).whole.graph
    column = OwnColumn(asked["name"], asked["of_edges"])
    samples = _samples(column.values(graph))
    meanings = [
        dmc.Radio(
            label=[html.Strong(f"{meaning.capitalize()}."), f" {MEANINGS[meaning]}"], value=meaning, size="xs"
        )
        for meaning in column.possible_meanings()
    ]
    parts = [
        *samples,
        dmc.RadioGroup(
            dmc.Stack(meanings, gap=8, mt=6),
            id="column-meaning",
            label="Treat as",
            value=column.meaning(graph),
        ),
        dmc.TextInput(
            id="column-name", label="Name", value=column.name, debounce=True, disabled=column.is_the_weight
        ),
        html.Div(id="column-problem"),
        row(
            dmc.Button("Apply", id="column-apply", size="xs"),
            dmc.Button("Delete the column", id="column-delete", variant="default", size="xs"),
        ),
    ]
    return (
        True,
        f"The column {quote(column.name)}",
        html.Div(parts, className="stack", key=secrets.token_hex(4)),
    )


@part.callback(
    Input("column-apply", "n_clicks"),
    Input("column-name", "n_submit"),
    Input("column-delete", "n_clicks"),
    State("column-meaning", "value"),
    State("column-name", "value"),
    State("column-asked", "data"),
    PAGE_GRAPH,
)
def apply(_apply: int, _enter: int, _delete: int, meaning: str, name: str, asked: Any, key: str) -> None:
    def make(document: Document) -> bool:
        column = OwnColumn(asked["name"], asked["of_edges"])
        try:
            if ctx.triggered_id == "column-delete":
                document.edit(DeleteColumn(*column))
            else:
                change_column(document, column, meaning, name or "")
        except InputError as error:  # above the page, the dialog would cover it
            set_props("column-problem", {"children": problem(error.message)})
            return False
        return True

    if ctx.triggered[0]["value"] and change(key, make, stays=True):
        set_props("column-dialog", {"opened": False})
        set_props("columns-changed", {"data": secrets.token_hex(4)})
