"""For the paper: descriptives, the models' table and a methods section, for Word, LaTeX and as CSV."""

from dataclasses import replace

import dash_mantine_components as dmc
from dash import Input, html

from nodelens.algorithms.declarations.expressions import ListOf, Variable, call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.positions.measures import CORE_PERIPHERY, ROLES
from nodelens.algorithms.ties.paper import Paper, PaperTable, paper
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import Controls, control, options, saved_values, settings
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember, saved_choices
from nodelens.components.frame.sections import Section
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import download, hint, reading
from nodelens.pages.recipe_panel import steps_in_words
from nodelens.pages.ties import qap
from nodelens.pages.ties.chosen_models import GROUP, all_fitted, present_model, with_the_kept
from nodelens.pages.tools.filter_forms import describe
from nodelens.workspace.documents.document import document_id
from nodelens.workspace.documents.history import filters_in_force
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "paper",
    "For the paper",
    wide=True,
    words=(
        "Table of descriptive statistics",
        "Export tables to Word or LaTeX",
        "Methods paragraph",
        "References to cite",
    ),
)
_PARTS = (
    Parameter("models", "The models", True),
    Parameter("qap", "QAP", False),
    Parameter("core", "Core and periphery", False),
    Parameter("roles", "Roles", False),
)
_OTHERS = "paper-others"


def _other_graphs(opened: OpenGraph) -> dict[str, str]:
    return {key: title for key, title in workspace().titles().items() if key != document_id(opened.key)}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    others = _other_graphs(opened)
    menu = dmc.MultiSelect(
        id=_OTHERS,
        data=options(others),
        value=saved_choices(opened, _OTHERS, others, []),
        placeholder="Other open graphs",
        size="xs",
        **labelled("Describe also"),
    )
    parts = [
        control("paper", one, opened.settings)
        for one in _PARTS
        if one.name != "qap" or qap.has_questions(opened)
    ]
    return [
        html.Div([html.Span("Include"), *parts], className="row packed apart"),
        html.Div(
            [html.Span("Describe also"), menu],
            className="control choice",
            style={} if others else {"display": "none"},
        ),
        slot("paper"),
    ]


def _models(opened: OpenGraph) -> tuple[list[Variable], list[str]]:
    try:
        models = with_the_kept(opened, present_model(opened))
    except InputError as error:
        return [], [f"There is no model. {error.message}"]
    fits, faults = all_fitted(opened, models, saved_values(GROUP, opened.settings))
    said = [
        f"Model {number} is left out, and any later ones move up. {message}"
        for number, message in faults.items()
    ]
    return list(fits.values()), said


def _paper(opened: OpenGraph, results: list[Variable], keys: list[str]) -> Paper:
    writing = call(paper, opened.variable, ListOf(*results))
    if not keys:
        return opened.results.compute("paper", "Making the tables", writing).value
    others = [workspace().get(key) for key in keys]  # a script has only its own graph, so this is in none
    return opened.results.jobs.result(
        "paper",
        (writing.key, *(one.key for one in others)),
        "Making the tables",
        lambda: paper(opened.graph, [one.value for one in results], [one.graph for one in others]),
    )


def _how_it_was_prepared(opened: OpenGraph) -> list[str]:
    """Return sentences on the edits and the filters, which a reader needs to get the same network."""
    whole = opened.whole or opened
    said = []
    if steps := steps_in_words(whole):
        said.append(f"The data were changed by these steps: {'; '.join(steps)}.")
    if whole.graph is not opened.graph:
        document = workspace().document(opened.key)
        filters = filters_in_force(document.state.filters, document.outcomes)
        said.append(
            f"Filters ({'; '.join(describe(one, whole) for one in filters)}) left {opened.graph.n:,} of "
            f"{whole.graph.n:,} nodes and {opened.graph.m:,} of {whole.graph.m:,} edges."
        )
    return said


def _table(opened: OpenGraph, number: int, table: PaperTable) -> Children:
    shown = results_table(["", *table.cells.columns], table.cells.itertuples())
    title = f"Table {number}. {table.title}"
    return [with_download(opened, f"table-{number}", title, shown, table.numbers), hint(table.note)]


@tab.panel("paper", Controls("paper"), Input(_OTHERS, "value"))
def results(opened: OpenGraph, values: Settings, keys: list[str]) -> Children:
    wanted = settings(_PARTS, values)
    included, left_out = _models(opened) if wanted["models"] else ([], [])
    if wanted["qap"] and qap.has_questions(opened) and (regression := qap.as_saved(opened)):
        included.append(regression)
    if wanted["core"]:
        included.append(opened.results.measure(CORE_PERIPHERY))
    if wanted["roles"]:
        included.append(
            opened.results.measure(ROLES, measure_settings(ROLES, saved_values("roles", opened.settings)))
        )
    found = _paper(opened, included, [key for key in keys if key in _other_graphs(opened)])
    opening = " ".join([found.methods[0], *_how_it_was_prepared(opened)])
    found = replace(found, methods=[opening, *found.methods[1:]])
    opened.caches.papers["paper"] = found
    downloads = [
        download(
            label, f"api/graphs/{opened.key}/paper.{ending}", "the tables, the methods and the references"
        )
        for label, ending in (("Word", "docx"), ("LaTeX", "tex"))
    ]
    return [
        html.Div(downloads, className="row start"),
        *map(hint, left_out),
        *(part for number, table in enumerate(found.tables, 1) for part in _table(opened, number, table)),
        html.H3("Methods"),
        *map(reading, found.methods),
        html.H3("References"),
        *map(hint, found.references),
    ]


remember(tab, _OTHERS)
