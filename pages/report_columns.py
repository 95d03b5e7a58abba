"""The dialog in which the user adds columns to a report."""

import dash_mantine_components as dmc
from dash import Dash, Input, Output, html

from nodelens.algorithms.meanings.column_names import listed
from nodelens.components.attributes import marked
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import PAGE_GRAPH
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import hint, reading
from nodelens.workspace.views import disclosure

_MOST_OFFERED = 200


def dialog() -> dmc.Modal:
    return dmc.Modal(id="report-dialog", title="What goes into the report", size=520, zIndex=100)


def _opened(_clicks: int, key: str) -> tuple[bool, html.Div]:
    opened = workspace().document(key).shown
    withheld = disclosure.withheld_columns(opened)
    categories = [name for name in disclosure.counted_categories(opened) if name in withheld]
    last = disclosure.Disclosure.last_chosen(opened)
    boxes = [dmc.Checkbox(label=title, value=key) for key, title in list(withheld.items())[:_MOST_OFFERED]]
    counting = dmc.Checkbox(
        id="report-counts",
        label=f"Let the analyses count the nodes by {listed(categories)}",
        checked=last.counts_categories,
    )
    sources = dmc.Checkbox(
        id="report-sources",
        label="Attach the source files",
        description="They hold every row and column, also those that you removed or filtered out.",
        checked=False,
    )
    parts: Children = [
        reading(
            "A report holds what the picture shows and what follows from its edges. "
            "It holds nothing that a filter hides."
        ),
        hint(
            "Tick any column of which its readers may also see each node's value."
            if boxes
            else "This graph has no other column."
        ),
        dmc.CheckboxGroup(
            dmc.SimpleGrid(boxes, cols=2, spacing="xs", verticalSpacing="xs"),
            id="report-columns",
            value=list(last.added),
        ),
        html.Div([dmc.Divider(mb="sm"), counting], hidden=not categories),
        html.Div(sources, hidden=not any(file.is_present for file in opened.recipe.files)),
        html.Div(html.Button("Save the report", className="tool", **marked(does="chosen-report"))),
    ]
    return True, html.Div(parts, className="stack")


def register(app: Dash) -> None:
    app.callback(
        Output("report-dialog", "opened"),
        Output("report-dialog", "children"),
        Input("choose-report-columns", "n_clicks"),
        PAGE_GRAPH,
        prevent_initial_call=True,
    )(_opened)
