"""The boxes for a note and for tags, on a node or on the tie between two."""

import dash_mantine_components as dmc
from dash import ALL, Input, State, ctx, html

from nodelens.components.attributes import labelled
from nodelens.components.frame.changes import change
from nodelens.components.frame.coded_ids import coded, decoded
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.text import fold, hint
from nodelens.workspace.documents.annotating import COLUMNS, annotate, annotations_of, edges_between
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()
_LABELS = {"note": "Note", "tags": "Tags, with commas between"}


def form(opened: OpenGraph, ids: list[str]) -> html.Details | None:
    graph = (opened.whole or opened).graph
    if not (len(ids) == 1 or (len(ids) == 2 and edges_between(graph, ids))):
        return None
    texts = annotations_of(graph, ids)
    boxes = [
        dmc.TextInput(
            id={"annotation": name},
            value=texts[name],
            placeholder=_LABELS[name],
            size="xs",
            debounce=True,  # or Enter could arrive before the last letters
            **labelled(_LABELS[name]),
        )
        for name in COLUMNS
    ]
    button = html.Button("Keep", id=coded("annotates", ids), className="tool")
    about = hint("They become the columns note and tags, to search, filter and colour by.")
    title = "Note and tags" if len(ids) == 1 else "Note and tags on their tie"
    return fold(title, *boxes, html.Div([about, button], className="row unbroken"), open=any(texts.values()))


@panels.callback(
    Input({"annotates": ALL}, "n_clicks"),
    Input({"annotation": ALL}, "n_submit"),
    State({"annotation": ALL}, "value"),
    PAGE_GRAPH,
)
def keep(clicks: list[int | None], enters: list[int | None], texts: list[str | None], key: str) -> None:
    if any(clicks) or any(enters):
        ids = decoded(ctx.inputs_list[0][0]["id"], "annotates")
        given = {name: text or "" for name, text in zip(COLUMNS, texts, strict=True)}
        change(key, lambda document: annotate(document, ids, given))
