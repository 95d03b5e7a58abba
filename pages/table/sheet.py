"""Table: every node, edge or record, to sort, filter, select and edit.

assets/sheet.mjs ties it to the canvas.
"""

import secrets
from typing import Any

import dash_ag_grid as dag
import dash_mantine_components as dmc
from dash import Input, Output, State, dcc, html, no_update, set_props

from nodelens.algorithms.errors import InputError, counted
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import options, remembered
from nodelens.components.forms.formula_box import formula_box
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.changes import FOLLOWS, change
from nodelens.components.frame.page import PAGE_GRAPH, Page, slot
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.table import GRID_OPTIONS, block_of, column_of, sorting_of
from nodelens.components.text import download, hint, row
from nodelens.formats.recipes.column_editing import OwnColumn
from nodelens.pages.table import column_dialog
from nodelens.workspace.documents.formulas import add_formula
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.sheets import Sheet, sheet_of

page = Page(
    "/table",
    "Table",
    "",
    stays=True,
    words=(
        "Data Laboratory",
        "Spreadsheet of nodes and edges",
        "Attributes",
        "Edit a cell",
        "Add a column from a formula",
    ),
)
page.parts.append(column_dialog.part)
_KIND = Input("sheet-kind", "value")
_ONLY = Input("sheet-only", "checked", allow_optional=True)
_NUMBER_TESTS = [
    "greaterThanOrEqual",
    "lessThanOrEqual",
    "equals",
    "notEqual",
    "inRange",
    "blank",
    "notBlank",
]
_TEXT_TESTS = ["contains", "notContains", "equals", "notEqual", "startsWith", "blank", "notBlank"]
page.in_browser(
    script("sheet", "follow"),
    effect("sheet"),
    Input("sheet-shape", "data", allow_optional=True),
    Input("selection", "data"),
    _ONLY,
)
page.in_browser(script("sheet", "takeOver"), effect("sheet-rows"), Input("sheet", "getRowsRequest"))


@page.layout
def layout(opened: OpenGraph) -> Children:
    grid = dag.AgGrid(
        id="sheet",
        rowModelType="infinite",
        dashGridOptions=GRID_OPTIONS
        | {
            "maxConcurrentDatasourceRequests": 4,
            "readOnlyEdit": True,
            "stopEditingWhenCellsLoseFocus": True,
            "floatingFiltersHeight": 34,
            "groupHeaderHeight": 22,
            "rowSelection": {"mode": "multiRow", "checkboxes": False, "headerCheckbox": False},
        },
        style={"height": "max(calc(100dvh - 263px), 260px)"},
    )
    titles = {"nodes": "Nodes", "edges": "Edges"}
    if (opened.whole or opened).graph.repeated:
        titles["records"] = "Records"
    kinds = dmc.SegmentedControl(
        id="sheet-kind", data=options(titles), value="nodes", size="xs", **remembered(str(len(titles)))
    )
    tools = [
        html.Button("Select these rows", id="select-rows", className="tool"),
        html.Span(id="sheet-download"),
    ]
    top = row(
        kinds,
        dmc.Checkbox(id="sheet-only", label="Only the selection", checked=False, size="xs"),
        html.Span(id="sheet-count", className="hint"),
        *tools,
    )
    about = hint(
        "Click a row to select it, with Ctrl to add it. Double-click a cell to change it. "
        "The word above a column is what it means: click it for the column's menu."
    )
    name = dmc.TextInput(
        id="formula-name", placeholder="Its name", size="xs", w=120, **labelled("Name of the new column")
    )
    new = formula_box("formula", "A new column from a formula", "pagerank / degree", "Add", name)
    return [
        html.Div(
            [top, new, slot("sheet-refresh"), grid, about, dcc.Store("sheet-shape"), *column_dialog.dialog()],
            className="stack wide",
        )
    ]


@page.panel("sheet-refresh", FOLLOWS)
def refresh(opened: OpenGraph, _key: str) -> None:
    """Compute the outdated results again.

    The grid shows outdated results at once, and the new ones when their jobs have ended.
    """
    if any(column.outdated and column.recipe for column in opened.columns.results().values()):
        opened.columns.refresh()
        set_props("columns-changed", {"data": secrets.token_hex(4)})


@page.callback(
    Input("formula-use", "n_clicks"),
    Input("formula", "n_submit"),
    State("formula", "value"),
    State("formula-name", "value"),
    PAGE_GRAPH,
)
def add_column(clicks: int | None, enters: int | None, text: str | None, name: str | None, key: str) -> None:
    if (clicks or enters) and change(
        key, lambda document: add_formula(document, name or "", text or ""), stays=True
    ):
        set_props("sheet-kind", {"value": "nodes"})
        set_props("columns-changed", {"data": secrets.token_hex(4)})


def _definition(sheet: Sheet, place: int) -> dict[str, Any]:
    values = sheet.table.frame.iloc[:, place]
    numeric = values.dtype.kind in "iuf"
    editable = place in sheet.editable
    filter_kind, tests = ("Number", _NUMBER_TESTS) if numeric else ("Text", _TEXT_TESTS)
    if values.dtype.kind == "M":
        filter_kind = "Date"
        tests = _NUMBER_TESTS
    made = column_of(place, sheet.titles[place], values, swatch=False, wraps=False, as_given=editable)
    return made | {
        "minWidth": max(
            made["minWidth"],
            min(7 * len(sheet.titles[place]) + 30, 220),
            172 if filter_kind == "Date" else 96,
        ),
        "editable": editable,
        "cellStyle": {} if editable else {"color": "var(--muted)"},
        "filter": f"ag{filter_kind}ColumnFilter",
        "floatingFilter": True,
        "filterParams": {
            "filterOptions": tests,
            "maxNumConditions": 1,
            "inRangeInclusive": True,
            "debounceMs": 250,
        },
        "context": {"column": sheet.editable.get(place)},
    }


def _meanings(sheet: Sheet) -> list[str]:
    """Return what each column means, or "" for one that is computed or is no column of the file's."""
    names = [sheet.editable.get(place) for place in range(len(sheet.titles))]
    of_edges = sheet.ends is not None
    return [(name and OwnColumn(name, of_edges).meaning(sheet.graph)) or "" for name in names]


def _under_its_meaning(sheet: Sheet, place: int, meaning: str) -> dict[str, Any]:
    """Return the column's definition, with a heading above it that opens the column's dialog."""
    heading = {"groupId": f"meaning{place}", "headerName": "", "children": [_definition(sheet, place)]}
    if not meaning:
        return heading
    asked = {"name": sheet.editable[place], "of_edges": sheet.ends is not None}
    return heading | {"headerName": f"{meaning} ▾", "headerClass": "column-meaning", "context": asked}


@page.callback(
    Output("sheet", "columnDefs"),
    Output("sheet-shape", "data"),
    Output("sheet-download", "children"),
    _KIND,
    FOLLOWS,
    Input("columns-changed", "data"),
    State("sheet-shape", "data"),
    on_load=True,
)
def shape(kind: str, key: str, _columns: object, before: dict[str, Any] | None) -> Any:
    try:
        sheet = sheet_of(workspace().get(key), kind)
    except InputError:
        return no_update
    meanings = _meanings(sheet)
    now = {"kind": kind, "titles": sheet.titles, "meanings": meanings}
    is_same = before and all(before.get(name) == value for name, value in now.items())
    return (
        no_update if is_same else [_under_its_meaning(sheet, *entry) for entry in enumerate(meanings)],
        now | {"key": key},
        download("CSV", f"api/graphs/{key}/tables/table.csv", "these rows"),
    )


def answer(opened: OpenGraph, asked: dict[str, Any]) -> dict[str, Any]:
    """Return a block of rows for the grid, or without a ``startRow`` the nodes of all that pass.

    The grid asks a route: Dash drops a callback's answer when a newer one is due, and the grid would wait.
    """
    sheet = sheet_of(opened, asked["kind"])
    rows = sheet.rows(sorting_of(asked), asked.get("filterModel") or {}, asked.get("among"))
    opened.caches.tables["table"] = sheet.table.showing(rows)
    if "startRow" not in asked:
        return {"nodes": sheet.nodes_of(rows).tolist()}
    block = rows[asked["startRow"] :][: GRID_OPTIONS["cacheBlockSize"]]
    total = len(sheet.table.frame)
    records = [
        record | more
        for record, more in zip(block_of(sheet.table, block), sheet.identities(block), strict=True)
    ]
    said = f"{len(rows):,} of " * (len(rows) < total) + counted(total, asked["kind"][:-1])
    return {"rowData": records, "rowCount": len(rows), "said": said}
