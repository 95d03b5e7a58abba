"""A column with gaps, filled."""

import secrets
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import Input, State, ctx, dcc, html, set_props

from nodelens.algorithms.errors import counted
from nodelens.algorithms.labels.filling import Filled, fill_labels, gap_marks, holds_numbers, tidy_labels
from nodelens.algorithms.labels.next_label import next_to_label
from nodelens.algorithms.measure import Parameter
from nodelens.components.canvas import show
from nodelens.components.controls import Controls, control, remembered
from nodelens.components.results_table import csv_link
from nodelens.components.numbers import cell_texts
from nodelens.components.page import PAGE_GRAPH, slot
from nodelens.components.sections import Section
from nodelens.components.table import node_columns, table
from nodelens.components.text import card, figure, hint, icon, listed_notes, picker, reading, row
from nodelens.components.visitor import workspace
from nodelens.pages.labels.forms import chosen_method, menu, method_form
from nodelens.pages.labels.record import against_guessing, chosen_by_auto, headline, mistakes
from nodelens.pages.labels.seeding import suggestion
from nodelens.workspace.learning import labelling
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("fill", "Fill gaps")
_KIND = Parameter(
    "kind",
    "Its values are",
    "guess",
    choices={"guess": "Automatic", "classes": "Classes", "numbers": "Amounts"},
)
_MOST_RINGS = 300


@tab.layout
def layout(opened: OpenGraph) -> list[Any]:
    columns = labelling.columns_with_gaps(opened)
    menu_of = {f"column:{name}": name for name in columns}
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    example = labelling.class_columns(opened)[0]
    menu_of = menu_of or {f"example:{example}": f"{example}, with half blanked"}
    about = "" if columns else "No column has gaps, so this is an example. "
    about += "A node with an empty cell, a ? or no row gets a predicted label."
    add = html.Div(
        [hint(about), picker("node table", "tool", icon("upload"), "Node table")], className="row unbroken"
    )
    marks = dmc.TagsInput(
        id="gap-marks", value=[], placeholder="Usual: ?, NA, unknown", size="xs", **remembered(opened.key)
    )
    more = [
        control("fill", _KIND, opened.settings),
        html.Label([html.Span("A gap is typed as"), marks], className="control choice"),
    ]
    return [
        add,
        menu("gappy", "Column", menu_of, opened.key),
        *method_form(opened, "fill", "auto", *more),
        dcc.Store("labels-given"),
        slot("filled"),
    ]


def _filled(opened: OpenGraph, values: dict[str, Any], choice: str, marks: list[str]) -> tuple[Filled, bool]:
    """The result, and whether the labels are numbers."""
    (kind, _, name), (method, weighted) = choice.partition(":"), chosen_method(values)
    column = opened.columns.values(name)
    if kind == "example":
        column = labelling.classes_in(opened, name)[0].where(
            np.random.default_rng(0).permutation(len(column)) % 2 == 0
        )
    given = tuple(opened.clicked_labels.get(f"fill {choice}", {}).items())
    labels, notes = tidy_labels(column, marks or gap_marks(column))
    numeric = values["kind"] == "numbers" or (
        values["kind"] == "guess" and kind != "example" and holds_numbers(labels)
    )

    def document() -> Filled:
        known = labels.astype(object)
        for node, label in given:
            known.iloc[node] = label
        found = fill_labels(
            opened.graph, known, method.method, weighted, numeric=numeric, missing=[], **method.parameters
        )
        found.notes[:0] = notes
        return found

    question = (
        int(pd.util.hash_pandas_object(labels).sum()),
        tuple(marks),
        numeric,
        given,
        method.method,
        *method.parameters.items(),
        weighted,
    )
    found = opened.jobs.result("fill", question, "Filling the gaps", document)
    known = recipes.column(name)
    if kind == "example":
        known = recipes.Code(f"{known}.astype(str).where(np.random.default_rng(0).permutation(g.n) % 2 == 0)")
    known = recipes.note("known", f"{known}.astype(object)")
    if given:
        recipes.do(
            f"known.iloc[{recipes.literal([node for node, _ in given])}] = "
            f"{recipes.literal([label for _, label in given])}"
        )
    more = {"numeric": numeric, "missing": marks or gap_marks(column), **method.parameters}
    recipes.note(
        "filled",
        recipes.call(fill_labels, recipes.GRAPH, known, method.method, weighted, **more) + ".table",
        found.table,
    )
    return found, numeric


def _verdict(filled: Filled, chosen: str) -> html.Section:
    counts, record = filled.table["origin"].value_counts(), filled.held_out
    figures = [
        figure(name, counts.get(origin, 0))
        for name, origin in (("Given", "given"), ("Filled", "predicted"), ("Out of reach", "unreachable"))
    ]
    said = chosen + "Nodes with no path to a label stay empty. " * bool(filled.unreachable)
    if record:
        figures.append(headline(record))
        said += f"On {counted(len(record.truth), 'given label')}, hidden a fifth at a time, "
        said += f"it {against_guessing(record)}."
    return card(figures, reading(said) if said else None, listed_notes(filled.notes))


@tab.panel(
    "filled",
    Controls("fill"),
    Input("gappy", "value"),
    Input("gap-marks", "value"),
    Input("labels-given", "data"),
)
def results(
    opened: OpenGraph, values: dict[str, Any], choice: str, marks: list[str], _given: Any
) -> list[Any]:
    graph, name = opened.graph, choice.partition(":")[2]
    filled, numeric = _filled(opened, values, choice, marks)
    found = filled.table.drop(columns=["confidence"] * numeric)
    shown = opened.keep(found["label"].rename(f"{name} (filled)"), categorical=not numeric)
    if not numeric:
        opened.keep(found["confidence"].rename(f"{name} confidence"))
    added = found.drop(columns="label").rename(
        columns=lambda heading: opened.columns.key_of(f"{name} {heading}")
    )
    whole = pd.concat([graph.nodes.assign(**{name: found["label"]}), added], axis=1).reset_index(
        allow_duplicates=True
    )
    given, gaps = np.flatnonzero(found["origin"] == "given"), np.flatnonzero(found["origin"] != "given")
    frame = pd.DataFrame(
        node_columns(opened, gaps) | {heading: found[heading].array[gaps] for heading in found.columns[:-1]}
    )
    doubted = next_to_label(graph, filled.propagation, graph.ids[given], 1)
    meaning = (
        "the chance of being right, as measured on hidden labels"
        if filled.calibrated
        else "the winning class's share; too few labels to make it a chance"
    )
    rings, are = (gaps, "was a gap") if len(gaps) < len(given) else (given, "given")
    ringed: dict[str, Any] = {"rings": rings.tolist(), "rings_are": are} if len(rings) <= _MOST_RINGS else {}
    return [
        _verdict(filled, chosen_by_auto(chosen_method(values)[0], filled.propagation)),
        row(html.Strong("The whole node table, filled"), csv_link(opened, "filled", whole)),
        *(suggestion(opened, int(node)) for node in graph.positions(doubted.index)),
        dcc.Store("fill-asked", data=[values, choice, marks]),
        slot("relabel"),
        table(opened, "gaps", "The gaps", frame, "node", gaps, rows=5, download_only=["node id"]),
        None if numeric else hint(f"Confidence is {meaning}."),
        mistakes(filled.held_out) if filled.held_out else None,
        show("filled", colour=shown, **ringed),
    ]


@tab.panel("relabel", Input("selection", "data"), Input("fill-asked", "data"))
def relabel(opened: OpenGraph, selection: dict[str, Any] | None, asked: list[Any]) -> Any:
    if not selection or selection["kind"] != "node":
        return hint("Click a node to give it a label yourself.")
    (filled, numeric), node = _filled(opened, *asked), selection["key"]
    now = f"{cell_texts(filled.table['label'].iloc[[node]])[0]} ({filled.table['origin'].iloc[node]})".strip()
    common: dict[str, Any] = {"id": "new-label", "placeholder": now, "size": "xs", "aria-label": "Its label"}
    classes = [
        {"value": str(place), "label": str(name)} for place, name in enumerate(filled.propagation.scores)
    ]
    box = (
        dmc.NumberInput(debounce=True, hideControls=True, **common)
        if numeric
        else dmc.Select(data=classes, **common)
    )
    undo = html.Button("Undo mine", id="undo-labels", className="tool")
    return html.Div(
        [html.Span(opened.names.iloc[node], className="reading"), box, undo],
        className="control",
        key=f"{node} {now}",
    )


@tab.callback(
    Input("new-label", "value"),
    Input("undo-labels", "n_clicks"),
    State("selection", "data"),
    State("fill-asked", "data"),
    PAGE_GRAPH,
)
def give_label(
    label: Any, undone: int | None, selection: dict[str, Any] | None, asked: list[Any], key: str
) -> None:
    opened = workspace().shown(key)
    if not opened or not selection or not (undone or label not in (None, "")):
        return
    given = opened.clicked_labels.setdefault(f"fill {asked[1]}", {})
    if ctx.triggered_id == "undo-labels":
        given.clear()
    else:
        filled, numeric = _filled(opened, *asked)
        given[selection["key"]] = float(label) if numeric else filled.propagation.scores.columns[int(label)]
    set_props("labels-given", {"data": secrets.token_hex(4)})
