"""Clean: merge names that mean the same, add columns or rows, and collapse groups."""

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, State, dcc, html

from nodelens.algorithms.cleaning.similar_names import ORDER, SPELLING, similar_names
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.components.attributes import labelled
from nodelens.components.forms.columns import partition_columns
from nodelens.components.forms.controls import options
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import PAGE_GRAPH, TOOLS, Page, slot
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import download, fold, hint, icon, listed_notes, picker, reading, row
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.tables import Table

page = Page(
    "/clean",
    "Clean",
    TOOLS,
    words=("Merge duplicate nodes", "Fix misspelled names", "Thesaurus", "Collapse groups (quotient graph)"),
)

_MOST_LISTED = 200


def _tool(kind: str, label: str, about: str) -> html.Div:
    return html.Div([picker(kind, "tool", icon("upload"), label), hint(about)], className="tool-and-hint")


def _collapsing(opened: OpenGraph) -> Children:
    if not (columns := partition_columns(opened)):
        return [hint("No column puts the nodes in groups.")]
    titles = {key.removeprefix("column:"): title for key, title in columns.items()}
    own = [key for key in titles if key in opened.graph.nodes]
    menu = dmc.Select(
        id="collapse-by",
        data=options(titles),
        value=(own or list(titles))[0],
        allowDeselect=False,
        size="xs",
        flex=1,
        **labelled("Column to collapse by"),
    )
    return [
        html.Div([menu, html.Button("Collapse", id="collapse", className="tool")], className="row unbroken"),
        hint("Opens a second graph, with a node for each group and an edge for the ties between two."),
    ]


@page.layout
def layout(opened: OpenGraph) -> Children:
    boxes = [
        dmc.TextInput(id=name, value="", placeholder=label, size="xs", flex=1, **labelled(label))
        for name, label in (("merge-node", "This node"), ("merge-into", "into this one"))
    ]
    typed = html.Div(
        [*boxes, html.Button("Merge", id="merge-typed", className="tool")], className="row unbroken"
    )
    files = [
        _tool(
            "thesaurus", "Thesaurus", "A name and its replacement in each row. An empty one drops the node."
        ),
        _tool("node table", "Node table", "Adds its columns to the nodes, or replaces an older version."),
        _tool("more rows", "More rows", "Adds the edges or the papers of another file."),
    ]
    notes = (opened.whole or opened).graph.notes
    return [
        html.Section(
            [
                html.H3("Names that may be the same"),
                slot("similar"),
                fold("Merge two names that you type", typed),
            ],
            className="card",
        ),
        html.Section([html.H3("Apply a file"), *files], className="card"),
        html.Section([html.H3("Collapse into groups"), *_collapsing(opened)], className="card"),
        fold("What has been done to this graph", listed_notes(notes), open=True) if notes else None,
        hint(
            "The ",
            dcc.Link("Data", href="."),
            " page lists each step, to switch off or to use on other data.",
        ),
    ]


def _suggestions(whole: OpenGraph) -> pd.DataFrame:
    return whole.results.jobs.result(
        "similar names", whole.look.label, "Comparing names", lambda: similar_names(whole.graph, whole.names)
    )


def _choice(whole: OpenGraph, place: int, node: str, into: str, reason: str) -> dmc.Checkbox:
    names = [whole.names[one] for one in (node, into)]
    if names[0] == names[1]:
        names = [f"{name} ({one})" for name, one in zip(names, (node, into), strict=True)]
    label = html.Span([html.Bdi(names[0][:200]), " → ", html.Strong(html.Bdi(names[1][:200]))])
    return dmc.Checkbox(value=str(place), label=label, description=reason, size="xs")


@page.panel("similar")
def similar(opened: OpenGraph) -> Children:
    whole = opened.whole or opened
    if (found := _suggestions(whole)).empty:
        return [reading("No two names differ only by case, spacing, accents or a slip of the keys.")]
    opened.caches.tables["thesaurus"] = Table(found, np.arange(len(found)))
    listed = found[:_MOST_LISTED]
    boxes = [_choice(whole, place, *one) for place, one in enumerate(listed.itertuples(index=False))]
    sure = np.flatnonzero(listed["reason"].isin([SPELLING, ORDER])).astype(str).tolist()
    if len(found) > _MOST_LISTED:
        more = f" These are the first {_MOST_LISTED}."
    else:
        more = ""
    return [
        hint(f"Found {counted(len(found), 'name')}. The surest are ticked: check the others.{more}"),
        dmc.CheckboxGroup(html.Div(boxes, className="suggestions"), id="to-merge", value=sure),
        row(
            dmc.Button("Merge the ticked", id="merge-ticked", size="xs"),
            download(
                "As a thesaurus",
                f"api/graphs/{opened.key}/tables/thesaurus.csv",
                "them all, to edit and apply",
            ),
        ),
    ]


def _merge(names: list[tuple[str, str]], key: str) -> None:
    ask_to_open("merge", "the merged graph", graph=key, names=names)


@page.callback(Input("merge-ticked", "n_clicks"), State("to-merge", "value"), PAGE_GRAPH)
def merge_ticked(clicks: int | None, ticked: list[str], key: str) -> None:
    if not clicks:
        return
    if not ticked:
        raise InputError("Tick the names to merge first.")
    opened = workspace().get(key)
    found = _suggestions(opened.whole or opened).iloc[list(map(int, ticked))]
    _merge(list(zip(found["node"], found["into"], strict=True)), key)


@page.callback(
    Input("merge-typed", "n_clicks"), State("merge-node", "value"), State("merge-into", "value"), PAGE_GRAPH
)
def merge_typed(clicks: int | None, node: str, into: str, key: str) -> None:
    if not clicks:
        return
    whole = workspace().document(key).whole
    ids = [whole.id_of(text.strip()) for text in (node, into)]
    for one in ids:
        if one not in whole.graph.ids:
            raise InputError(
                f"There is no node {quote(one)}." if one else "Type the names of two nodes first."
            )
    _merge([(ids[0], ids[1])], key)


@page.callback(Input("collapse", "n_clicks"), State("collapse-by", "value"), PAGE_GRAPH)
def collapse(clicks: int | None, column: str, key: str) -> None:
    if clicks:
        ask_to_open("groups", "the graph of groups", graph=key, column=column)
