"""A column with gaps, filled."""

import secrets
from typing import Any

import dash_mantine_components as dmc
import numpy as np
import pandas as pd
from dash import ALL, Input, Output, State, ctx, dcc, html, set_props

from nodelens.algorithms.declarations.columns import result_key
from nodelens.algorithms.declarations.expressions import NUMPY, Expression, Operation, Variable, call
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.labels.filling import Filled, fill_labels, with_labels
from nodelens.algorithms.labels.measures import FILL
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.next_label import next_to_label
from nodelens.algorithms.labels.tidying import gap_marks, holds_numbers, tidy_labels, usual_spellings
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.forms.columns import column_chooser
from nodelens.components.forms.controls import Controls, control, controls, saved_values, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, slot
from nodelens.components.frame.remembering import remember
from nodelens.components.frame.scope import hidden_clicks_note
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import cell_texts
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.signs import signs_note
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import card, figure, hint, icon, listed_notes, picker, reading, row
from nodelens.components.verdicts.predictions import against_guessing, read_confidence, read_intervals
from nodelens.pages.labels import several
from nodelens.pages.labels.forms import chosen_method, menu, method_form
from nodelens.pages.labels.record import chosen_by_auto, headline, mistakes, reliability_chart
from nodelens.pages.labels.seeding import suggestion
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling
from nodelens.workspace.learning.clicks import click_label, clicked_labels, forget_clicks

tab = Section(
    "fill",
    "Fill gaps",
    words=(
        "Guess unknown values in a column",
        "Missing values",
        "Node classification",
        "Impute an attribute",
        "Several labels for a node (multi-label)",
    ),
)
_KIND = Parameter(
    "kind",
    "The column holds",
    "guess",
    choices={"guess": "Automatic", "classes": "Classes", "numbers": "Amounts"},
)
_MOST_RINGS = 300
remember(tab, "fill-features")


@tab.layout
def layout(opened: OpenGraph) -> Children:
    columns = labelling.columns_with_gaps(opened)
    menu_of = several.spilled_choice(opened) | {f"column:{name}": name for name in columns}
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    example = labelling.class_columns(opened)[0]
    menu_of = menu_of or {f"example:{example}": f"{opened.columns.title(example)}, with half blanked"}
    about = "" if columns else "No column has gaps, so this is an example. "
    about += "A node with an empty cell, a ? or no row gets a predicted label."
    others = list(opened.graph.nodes.columns)
    add = html.Div(
        [hint(about), picker("node table", "tool", icon("upload"), "Node table")], className="row unbroken"
    )
    return [
        add,
        menu("gappy", "Column", menu_of, opened),
        slot("tidying"),
        html.Div(column_chooser("fill-features", "Also use", others, [], opened), hidden=len(others) < 2),
        *method_form(opened, "fill", "auto", control("fill", _KIND, opened.settings)),
        dcc.Store("labels-given"),
        slot("filled"),
    ]


def _clicks_name(opened: OpenGraph, choice: str) -> str:
    return opened.columns.find(choice.partition(":")[2]).name


def _half_blanked(opened: OpenGraph, key: str) -> Expression:
    order = (
        NUMPY.attribute("random")
        .method("default_rng", 0)
        .method("permutation", opened.variable.attribute("n"))
    )
    return (
        opened.columns.variable(key)
        .method("astype", str)
        .method("where", Operation(Operation(order, "%", 2), "==", 0))
    )


def _known(opened: OpenGraph, choice: str) -> Expression:
    kind, _, key = choice.partition(":")
    if kind == "example":
        return _half_blanked(opened, key)
    return opened.columns.variable(key)


def _tidying(opened: OpenGraph, choice: str) -> tuple[Parameter, ...]:
    """Return the controls that apply to this column. They start from what its values suggest."""
    column = _known(opened, choice).evaluate()
    counts = column.astype(str).str.strip().value_counts()
    marks = Parameter(
        "missing", "Other values that mean unknown", gap_marks(column), "Type a value and press Enter."
    )
    merged = usual_spellings(counts, merges=True)
    if column.dtype.kind != "O" or (odd := merged[merged != merged.index]).empty:
        return (marks,)
    label = f"Merge spellings, such as {quote(odd.index[0])} with {quote(odd.iloc[0])}"
    return marks, Parameter("merge_spellings", label, usual_spellings(counts).equals(merged))


def _prefix(choice: str) -> str:
    """Return the prefix under which a column's own settings are kept.

    Each column has its own settings. Dash can't take every character in an id.
    """
    return f"{choice.encode().hex()} "


@tab.panel("tidying", Input("gappy", "value"), scripted=False)
def tidying_form(opened: OpenGraph, choice: str) -> html.Div:
    if several.applies_to(opened, choice):
        return html.Div(key=choice)
    form = controls("fill", _tidying(opened, choice), None, opened.settings, _prefix(choice))
    return html.Div(form, className="stack", key=choice)


def _features(chosen: list[str] | None, choice: str) -> list[str]:
    return [name for name in chosen or () if name != choice.partition(":")[2]]


def _method(values: Settings, choice: str) -> tuple[Choice, bool]:
    """Return the method, and whether it uses weights.

    With other columns, a test chooses the method, and the menu is put away.
    """
    method, weighted = chosen_method(values)
    return Choice.of("auto") if _features(values.get("features"), choice) else method, weighted


@tab.callback(
    Output({"method-form": "fill", "method": ALL, "place": ALL}, "hidden"),
    Output("fill-method", "hidden"),
    Input({"controls": "fill", "name": "method", "slides": False}, "value"),
    Input("fill-features", "value"),
    Input("gappy", "value"),
    PAGE_GRAPH,
    on_load=True,
)
def show_what_runs(method: str, features: list[str] | None, choice: str, key: str) -> tuple[list[bool], bool]:
    opened = workspace().shown(key)
    is_fixed = bool(_features(features, choice) or (opened and several.applies_to(opened, choice)))
    return [is_fixed or form["id"]["method"] != method for form in ctx.outputs_list[0]], is_fixed


def _filled(opened: OpenGraph, values: Settings, choice: str) -> tuple[Filled, bool, list[str]]:
    """Return the result, whether the labels are numbers, and the keys of its previews."""
    kind, _, key = choice.partition(":")
    method, weighted = _method(values, choice)
    values = {**saved_values("fill", opened.settings), **values}  # this may draw before the column's form
    known = _known(opened, choice)
    tidying = settings(_tidying(opened, choice), values, _prefix(choice))
    numeric = values["kind"] == "numbers"
    if values["kind"] == "guess" and kind != "example":
        numeric = holds_numbers(tidy_labels(known.evaluate(), **tidying)[0], opened.graph)
    given = clicked_labels(opened, _clicks_name(opened, choice))
    chosen = {"method": method.method, "weighted": weighted, "numeric": numeric, **tidying}
    chosen |= method.parameters
    if features := _features(values.get("features"), choice):
        chosen["features"] = features
    if kind == "example":
        filling = call(
            fill_labels, opened.variable, Variable("known", call(with_labels, known, given)), **chosen
        )
        found = opened.results.compute(
            "fill", "Filling the gaps", filling, printed=False, kept=Filled.without_scores
        )
        labels = found.value.table["label"].rename(f"predicted {_clicks_name(opened, choice)}")
        columns = [opened.columns.preview_values(labels, "number" if numeric else "category")]
    else:
        chosen |= {"column": key, "given": given}
        if numeric and known.evaluate().dtype.kind == "M":
            chosen["dates"] = True
        filling = FILL.call(chosen, opened.variable)
        found = opened.results.compute(
            FILL.name, FILL.title, filling, printed=False, kept=Filled.without_scores
        )
        columns = opened.columns.preview(FILL, chosen, found)
    scripts.show("filled", found.attribute("table"))
    return found.value, numeric, columns


def _are_dates(filled: Filled) -> bool:
    return filled.table["label"].dtype.kind == "M"


def _whole_table(opened: OpenGraph, name: str, found: pd.DataFrame) -> pd.DataFrame:
    """Return the node table with its gaps filled.

    Nodes that the filters hide keep their cells as they are.
    """
    nodes = (opened.whole or opened).graph.nodes
    found = found.reindex(nodes.index).fillna({"origin": "filtered out"})
    labels = found["label"].astype(object)
    if name in nodes:
        labels = labels.mask(found["origin"] == "filtered out", nodes[name].astype(object))
    added = found.drop(columns="label").rename(
        columns=lambda one: result_key(f"{name} {one}", False, nodes.columns)
    )
    return pd.concat([nodes.assign(**{name: labels}), added], axis=1).reset_index(allow_duplicates=True)


def _verdict(filled: Filled, chosen: str, has_features: bool) -> html.Section:
    counts = filled.table["origin"].value_counts()
    record = filled.held_out
    figures = [
        figure(name, counts.get(origin, 0))
        for name, origin in (("Given", "given"), ("Filled", "predicted"), ("Out of reach", "unreachable"))
    ]
    said = chosen
    if filled.unreachable:
        lacking = ", and nothing to go by in the other columns," * has_features
        said += f"Nodes with no path to a label{lacking} stay empty. "
    if record:
        figures.append(headline(record))
        said += f"On {counted(len(record.truth), 'given label')}, hidden a fifth at a time, "
        said += f"it {against_guessing(record)}."
    return card(figures, reading(said) if said else None, listed_notes(filled.notes))


@tab.panel(
    "filled",
    Controls("fill"),
    Input("gappy", "value"),
    Input("fill-features", "value"),
    Input("labels-given", "data"),
)
def results(
    opened: OpenGraph, values: Settings, choice: str, features: list[str] | None, _given: object
) -> Children:
    if several.applies_to(opened, choice):
        return several.results(opened, choice, features or [])
    values = {**values, "features": features or []}
    graph = opened.graph
    name = _clicks_name(opened, choice)
    filled, numeric, columns = _filled(opened, values, choice)
    found = filled.table.drop(columns=["confidence"] * numeric)
    given = np.flatnonzero(found["origin"] == "given")
    gaps = np.flatnonzero(found["origin"] != "given")
    frame = pd.DataFrame(
        node_columns(opened, gaps)
        | {heading: found[heading].array[gaps] for heading in found.columns.drop("origin")}
    )
    doubted = next_to_label(graph, filled.propagation, graph.ids[given], 1)
    rings, are = (gaps, "was a gap") if len(gaps) < len(given) else (given, "given")
    ringed: dict[str, Any] = {"rings": rings.tolist(), "rings_are": are} if len(rings) <= _MOST_RINGS else {}
    return [
        _verdict(
            filled,
            chosen_by_auto(_method(values, choice)[0], filled.propagation),
            bool(_features(features, choice)),
        ),
        row(
            html.Strong("The whole node table, filled"),
            csv_link(opened, "filled", _whole_table(opened, name, found)),
        ),
        keep_button(opened, *columns) if choice.startswith("column:") else None,
        hidden_clicks_note(opened, name),
        signs_note(graph, chosen_method(values)[1]),
        *(suggestion(opened, int(node)) for node in graph.positions(doubted.index)),
        dcc.Store("fill-asked", data=[values, choice]),
        slot("relabel"),
        table(opened, "gaps", "The gaps", frame, "node", gaps, rows=5, download_only=["node id"]),
        hint(read_intervals(filled.intervals) if numeric else read_confidence(filled.reliability)),
        None if filled.reliability is None else reliability_chart(filled.reliability),
        mistakes(filled.held_out, ", in days from the first" * _are_dates(filled))
        if filled.held_out
        else None,
        show("filled", colour=columns[0], **ringed),
    ]


@tab.panel("relabel", Input("selection", "data"), Input("fill-asked", "data"), scripted=False)
def relabel(opened: OpenGraph, selection: Selected | None, asked: list[Any]) -> Any:
    if not selection or selection["kind"] != "node":
        return hint("Click a node to give it a label yourself.")
    filled, numeric, _ = _filled(opened, *asked)
    node = selection["key"]
    now = f"{cell_texts(filled.table['label'].iloc[[node]])[0]} ({filled.table['origin'].iloc[node]})".strip()
    common: dict[str, Any] = {"id": "new-label", "placeholder": now, "size": "xs", "aria-label": "Its label"}
    classes = [
        {"value": str(place), "label": str(name)} for place, name in enumerate(filled.propagation.scores)
    ]
    if _are_dates(filled):
        box = dmc.DateInput(debounce=True, valueFormat="YYYY-MM-DD", **common)
    elif numeric:
        box = dmc.NumberInput(debounce=True, hideControls=True, **common)
    else:
        box = dmc.Select(data=classes, **common)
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
    label: Any, undone: int | None, selection: Selected | None, asked: list[Any], key: str
) -> None:
    opened = workspace().shown(key)
    if not opened or not selection or not (undone or label not in (None, "")):
        return
    name = _clicks_name(opened, asked[1])
    node = opened.graph.ids[selection["key"]]
    if ctx.triggered_id == "undo-labels":
        change(key, lambda document: forget_clicks(document, name))
    else:
        filled, numeric, _ = _filled(opened, *asked)
        if _are_dates(filled):
            given: str | float = str(label)
        else:
            if numeric:
                given = float(label)
            else:
                given = str(filled.propagation.scores.columns[int(label)])
        change(key, lambda document: click_label(document, name, node, given))
    set_props("labels-given", {"data": secrets.token_hex(4)})
