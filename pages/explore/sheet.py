"""Table: every node or edge, to sort, filter, select and edit. assets/sheet.mjs ties it to the canvas."""

from typing import Any

import dash_ag_grid as dag
import dash_mantine_components as dmc
from dash import Input, Output, State, dcc, html, no_update

from nodelens.algorithms.errors import InputError, counted
from nodelens.components.changes import FOLLOWS
from nodelens.components.controls import options
from nodelens.components.groups import selected_nodes
from nodelens.components.page import PAGE_GRAPH, Page
from nodelens.components.scripts import effect, script
from nodelens.components.table import GRID_OPTIONS, block_of, column_of, sorting_of
from nodelens.components.text import download, hint, row
from nodelens.components.visitor import workspace
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.sheets import Sheet, sheet_of

page = Page("/table", "Table", "Explore", stays=True)
_KIND, _ONLY = Input("sheet-kind", "value"), Input("sheet-only", "checked", allow_optional=True)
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


@page.layout
def layout(_opened: OpenGraph) -> list[Any]:
    grid = dag.AgGrid(
        id="sheet",
        rowModelType="infinite",
        dashGridOptions=GRID_OPTIONS
        | {
            "readOnlyEdit": True,
            "stopEditingWhenCellsLoseFocus": True,
            "floatingFiltersHeight": 34,
            "rowSelection": {"mode": "multiRow", "checkboxes": False, "headerCheckbox": False},
        },
        style={"height": "max(calc(100dvh - 235px), 260px)"},
    )
    kinds = dmc.SegmentedControl(
        id="sheet-kind", data=options({"nodes": "Nodes", "edges": "Edges"}), value="nodes", size="xs"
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
        "Click a row to select it, with Ctrl to add it. Double-click a cell to change it; computed columns "
        "are grey."
    )
    return [html.Div([top, grid, about, dcc.Store("sheet-shape")], className="stack wide")]


def _definition(sheet: Sheet, place: int) -> dict[str, Any]:
    values = sheet.table.frame.iloc[:, place]
    numeric, editable = values.dtype.kind in "iuf", place in sheet.editable
    made = column_of(place, sheet.titles[place], values, swatch=False, wraps=False)
    return made | {
        "minWidth": max(made["minWidth"], min(7 * len(sheet.titles[place]) + 30, 220), 96),
        "editable": editable,
        "cellStyle": {} if editable else {"color": "var(--muted)"},
        "filter": "agNumberColumnFilter" if numeric else "agTextColumnFilter",
        "floatingFilter": True,
        "filterParams": {
            "filterOptions": _NUMBER_TESTS if numeric else _TEXT_TESTS,
            "maxNumConditions": 1,
            "inRangeInclusive": True,
            "debounceMs": 250,
        },
        "context": {"column": sheet.editable.get(place)},
    }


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
def shape(kind: str, key: str, _columns: Any, before: dict[str, Any] | None) -> Any:
    try:
        sheet = sheet_of(workspace().get(key), kind)
    except InputError:
        return no_update
    is_same = before and (before["kind"], before["titles"]) == (kind, sheet.titles)
    return (
        no_update if is_same else [_definition(sheet, place) for place in range(len(sheet.titles))],
        {"kind": kind, "titles": sheet.titles, "key": key},
        download("CSV", f"/api/graphs/{key}/tables/table.csv", "these rows"),
    )


_ASKED = [State("sheet-shape", "data"), State("selection", "data"), State("sheet-only", "checked")]


def _rows(request: dict[str, Any], shape: dict[str, Any], selection: Any, only: bool) -> tuple[Sheet, Any]:
    opened = workspace().get(shape["key"])
    sheet = sheet_of(opened, shape["kind"])
    return sheet, sheet.rows(
        sorting_of(request),
        request.get("filterModel") or {},
        selected_nodes(selection, opened.graph.n) if only else None,
    )


@page.callback(
    Output("sheet", "getRowsResponse"),
    Output("sheet-count", "children"),
    Input("sheet", "getRowsRequest"),
    *_ASKED,
)
def send_rows(request: dict[str, Any] | None, shape: dict[str, Any] | None, *asked: Any) -> Any:
    """The grid waits for an answer to each request, so it always gets one."""
    if not request:
        return no_update
    try:
        if not shape:
            raise InputError("")
        sheet, rows = _rows(request, shape, *asked)
    except InputError:
        return {"rowData": [], "rowCount": 0}, ""
    block = rows[request["startRow"] : request["endRow"]]
    records = [
        record | more
        for record, more in zip(block_of(sheet.table, block), sheet.identities(block), strict=True)
    ]
    total = counted(len(sheet.table.frame), shape["kind"][:-1])
    return {"rowData": records, "rowCount": len(rows)}, total if len(rows) == len(
        sheet.table.frame
    ) else f"{len(rows):,} of {total}"


@page.callback(
    Output("selection", "data", allow_duplicate=True),
    Input("select-rows", "n_clicks"),
    State("sheet", "getRowsRequest"),
    *_ASKED,
    PAGE_GRAPH,
)
def select_rows(
    clicks: int | None, request: dict[str, Any] | None, shape: dict[str, Any], *asked: Any
) -> Any:
    if not clicks or not request or shape["key"] != asked[-1]:
        return no_update
    sheet, rows = _rows(request, shape, *asked[:-1])
    return {"kind": "nodes", "key": sheet.nodes_of(rows).tolist()} if len(rows) else None
