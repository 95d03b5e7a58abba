"""A sortable table whose rows stay on the server. A click on a row selects what it stands for."""

from collections.abc import Sequence
from typing import Any

import dash_ag_grid as dag
import pandas as pd
from dash import ALL, MATCH, Dash, Input, Output, State, ctx, html, no_update

from nodelens.algorithms.core.arrays import Array
from nodelens.components.attributes import marked
from nodelens.components.frame.callback_types import Selected
from nodelens.components.frame.page import PAGE_GRAPH
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.numbers import cell_texts, given_columns
from nodelens.components.text import download
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.tables import Sorting, Table

_ROW_HEIGHT = 28
_HEADER_HEIGHT = 30
_BLOCK = 100
_THEME = """themeQuartz.withParams({
    backgroundColor: 'var(--surface)', foregroundColor: 'var(--text)', accentColor: 'var(--accent)',
    borderColor: 'var(--line)', headerBackgroundColor: 'var(--sunken)', fontFamily: 'inherit', fontSize: 13,
    headerFontSize: 12, headerFontWeight: 600, cellHorizontalPadding: 8, browserColorScheme: 'inherit'})"""
GRID_OPTIONS: dict[str, Any] = {
    "theme": {"function": _THEME},
    "rowHeight": _ROW_HEIGHT,
    "headerHeight": _HEADER_HEIGHT,
    "cacheBlockSize": _BLOCK,
    "maxBlocksInCache": 10,
    "maxConcurrentDatasourceRequests": 1,
    "blockLoadDebounceMillis": 30,
    "suppressMultiSort": True,
    "suppressMovableColumns": True,
    "tooltipShowMode": "whenTruncated",
    "tooltipShowDelay": 300,
    "localeText": {"noRowsToShow": "There is nothing to list."},
}


def _heading_pixels(text: str) -> int:
    """Return a heading's width in DejaVu Sans, the widest of the usual system fonts."""
    return round(sum(12.6 if letter in "mwMW" else 5.4 if letter in "fijlrt " else 8.3 for letter in text))


def column_of(
    place: int, name: str, values: pd.Series, swatch: bool, wraps: bool, as_given: bool
) -> dict[str, Any]:
    numeric = pd.api.types.is_numeric_dtype(values)
    longest = max(map(len, cell_texts(pd.concat([values[:30], values[-1:]]), as_given)), default=0)
    name = name.replace("_", " ") if wraps else name
    heading = max(map(_heading_pixels, name.split() if wraps else [name]), default=0)
    width = min(18 + max(heading, 8 * longest + 16 * swatch), 150)
    column = {"field": f"c{place}", "headerName": name, "tooltipField": f"c{place}", "minWidth": width}
    column["wrapHeaderText"] = wraps
    if swatch:
        hue = {"function": "params.data ? {'--swatch': params.data.swatch} : {}"}
        return column | {"width": width, "cellClass": "swatched", "cellStyle": hue}
    if values.dtype.kind == "M":  # its end tells it from the next
        return column | {"flex": 1, "minWidth": 18 + max(heading, 8 * longest)}
    share = min(max(longest, 1), 60)  # of the room that is left, so that long texts get the most
    return column | (
        {"width": width, "type": "rightAligned"} if numeric else {"flex": share, "minWidth": min(width, 110)}
    )


def table(
    opened: OpenGraph,
    name: str,
    title: Any,
    frame: pd.DataFrame,
    selects: str,
    keys: Sequence[int | str] | Array,
    hues: Array | None = None,
    rows: int = 10,
    download_only: Sequence[str] = (),
    also: html.A | None = None,
    wraps: bool = False,
    label: str = "CSV",
    is_given: bool = False,
) -> html.Div:
    """Return a paged table that selects together with the canvas.

    Each row stands for a thing of the kind ``selects``, such as "node", with its entry in ``keys``.
    It shows at least ``rows``, and more where the panel has room. With ``wraps``, headings take two lines.
    ``label`` is that of its download. With ``is_given``, all its values are a file's, and none is rounded.
    """
    header = _HEADER_HEIGHT + 12 * wraps
    stored = opened.caches.tables[name] = Table(frame, keys, hues)
    stored.as_given = set(frame.columns) if is_given else given_columns(opened.graph)
    columns = [
        column_of(
            place, str(heading), values, hues is not None and place == 0, wraps, heading in stored.as_given
        )
        for place, (heading, values) in enumerate(stored.frame.items())
        if heading not in download_only
    ]
    grid = dag.AgGrid(
        id={"table": name, "selects": selects, "version": stored.version},
        columnDefs=columns,
        rowModelType="infinite",
        dashGridOptions=GRID_OPTIONS
        | {
            "headerHeight": header,
            "infiniteInitialRowCount": len(frame),
            "rowSelection": {"mode": "singleRow", "checkboxes": False},
        },
        style={
            "height": (
                f"calc({header + _ROW_HEIGHT * min(max(len(frame), 1), rows) + 14}px + var(--more, 0px))"
            )
        },
    )
    link = download(label, f"api/graphs/{opened.key}/tables/{name}.csv", "this table")
    return html.Div(
        [html.Header([html.H3(title), also, link]), grid],
        className="exhibit",
        key=stored.version,
        **marked(grows=_ROW_HEIGHT * max(len(frame) - rows, 0)),
    )


def node_columns(opened: OpenGraph, nodes: Array, heading: str = "node") -> dict[str, Any]:
    """Return the nodes' names, and under "``heading`` id" their ids, which a download needs."""
    return {heading: opened.names.array.take(nodes), f"{heading} id": opened.graph.ids.array.take(nodes)}


def sorting_of(request: dict[str, Any] | None) -> Sorting:
    model = (request or {}).get("sortModel")
    if model:
        return (int(model[0]["colId"][1:]), model[0]["sort"] == "asc")
    return None


def _stored(key: str) -> Table | None:
    opened = workspace().shown(key)
    grid = ctx.outputs_list["id"]
    if opened:
        return opened.caches.tables.get(grid["table"])
    return None


def block_of(stored: Table, rows: Array) -> list[dict[str, Any]]:
    block = {
        f"c{place}": cell_texts(values, heading in stored.as_given)
        for place, (heading, values) in enumerate(stored.frame.iloc[rows].items())
    }
    block |= {"key": stored.keys[rows].tolist(), "hue": stored.hues[rows].tolist()}
    block["swatch"] = [f"var(--picked-{hue}, var(--hue-{hue}))" for hue in block["hue"]]
    return [dict(zip(block, values, strict=True)) for values in zip(*block.values(), strict=True)]


def _send_rows(request: dict[str, Any] | None, key: str) -> Any:
    stored = _stored(key)
    if not request or not stored:
        return no_update
    rows = stored.order(sorting_of(request))[request["startRow"] :][:_BLOCK]
    return {"rowData": block_of(stored, rows), "rowCount": len(stored.frame)}


def _scroll_to_selection(selection: Selected | None, request: dict[str, Any] | None, key: str) -> Any:
    stored = _stored(key)
    if (
        not stored
        or not selection
        or selection["kind"] != ctx.outputs_list["id"]["selects"]
        or selection.get("row")
    ):
        return no_update
    place = stored.place_of(selection["key"], sorting_of(request))
    if place is None:
        return no_update
    return {"rowIndex": place, "rowPosition": "middle"}


def register(app: Dash) -> None:
    one, every = ({"table": which, "selects": which, "version": which} for which in (MATCH, ALL))
    selection = Input("selection", "data")
    app.callback(
        Output(one, "getRowsResponse"), Input(one, "getRowsRequest"), PAGE_GRAPH, prevent_initial_call=True
    )(_send_rows)
    app.callback(Output(one, "scrollTo"), selection, State(one, "getRowsRequest"), PAGE_GRAPH)(
        _scroll_to_selection
    )
    app.clientside_callback(
        script("tables", "tieToSelection"), effect("tables"), selection, Input(every, "id")
    )
