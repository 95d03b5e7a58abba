"""The report: the network, and the main pages' own results, in one HTML file that works offline."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

from dash import html
from plotly.offline import get_plotlyjs

from nodelens.algorithms.attributes.kinds import telling_columns
from nodelens.algorithms.declarations.columns import Column, recipes_of
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, counted, one_of
from nodelens.algorithms.filters.kinds import (
    Ego,
    Filter,
    OfNodeColumn,
    Selection,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure
from nodelens.algorithms.runtime import progress
from nodelens.components.forms.controls import saved_values
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import ReportPart, script_text
from nodelens.components.network_view.standalone import standalone
from nodelens.components.results.nulls import what_chance_keeps
from nodelens.components.results.results_table import noted, results_table
from nodelens.components.results.static import as_html
from nodelens.components.text import hint, listed_notes, problem
from nodelens.pages import PAGES
from nodelens.pages.recipe_panel import steps_in_words
from nodelens.pages.tools.filter_forms import describe
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.columns import first_columns
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import filters_in_force
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.disclosure import Disclosure, for_analyses, harmless_notes

_DATA = "data:application/octet-stream;base64,"
_LEADERS = 5


def _of_its_columns(measure: Measure, opened: OpenGraph) -> Any:
    return _of_columns(opened, list(map(opened.columns.column_of, recipes_of(measure))))


def _all_parts() -> list[ReportPart]:
    """Return the sections that the tabs declare. A measure that no tab reports shows its columns."""
    parts = [part for page in PAGES for panels in page.with_all_parts() for part in panels.reported]
    declared = {part.measure.name for part in parts if part.measure}
    for one in measures().values():
        if one.in_report is not None and one.name not in declared:
            parts.append(
                ReportPart(one.name, one.title, one.in_report, partial(_of_its_columns, one), (), one)
            )
    return sorted(parts, key=lambda part: part.order)


def section_names() -> list[str]:
    return list(dict.fromkeys(part.name for part in _all_parts()))


def _applies(part: ReportPart, graph: Graph) -> bool:
    if not (measure := part.measure):
        return graph.roles.time is not None
    if measure.needs == "signs" and not graph.signed:
        return False
    if measure.topic in ("brokers", "what_if") and not graph.m:
        return False
    return measure.topic != "attributes" or bool(telling_columns(graph))


def _with_saved_controls(part: ReportPart, opened: OpenGraph) -> Callable[[], Any]:
    return partial(part.draw, opened, *(saved_values(group, opened.settings) for group in part.controls))


def _of_columns(opened: OpenGraph, columns: list[Column]) -> Any:
    rows = []
    for column in columns:
        values = opened.columns.values(column)
        title = opened.columns.title(column)
        scripts.show(title, opened.columns.variable(column))
        if column.is_grouped:
            said = counted(values.nunique(), "group")
        else:
            said = "highest: " + ", ".join(opened.names[values.astype(float).nlargest(_LEADERS).index])
        meaning = column.recipe.declaration.meaning if column.recipe else ""
        rows.append((noted(title, meaning), said))
    return results_table([], rows)


def _section(opened: OpenGraph, title: str, draw: Callable[[], Any]) -> str:
    def with_script() -> Children:
        with scripts.recording(opened.variable) as script:
            drawn = draw()
        used = html.Details(
            [html.Summary("Parameters, as Python"), html.Pre(script_text(opened, script))], className="fold"
        )
        return [drawn, used if script.results else None]

    try:
        children = wait_for_jobs(with_script, with_progress=True)
    except InputError as error:
        children = [problem(error.message)]
    return as_html(opened, html.Section([html.H2(title), *children], className="stack"))


def _sections(opened: OpenGraph, parts: list[tuple[str, Callable[[], Any], float]]) -> list[str]:
    """Return the HTML of each part, which is a title, a function that draws it, and its effort."""
    total = sum(effort for _, _, effort in parts)
    done = 0.0
    sections = []
    for title, draw, effort in parts:
        with progress.stage(done / total, (done + effort) / total), progress.only_forward():
            sections.append(_section(opened, title, draw))
        done += effort
    return sections


def _filter_in_words(step: Filter, whole: OpenGraph, analysed: OpenGraph) -> str:
    """Return what a filter keeps, unless that would tell of a withheld column or of a hidden node."""
    if isinstance(step, OfNodeColumn) and step.column not in analysed.columns.listed():
        return "Nodes by a column that is not in this report"
    if isinstance(step, Selection):
        return "A selection of nodes"
    if isinstance(step, Ego) and step.node not in analysed.graph.ids:
        return "Around a node that is not in this report"
    return describe(step, whole)


def _introduction(document: Document, analysed: OpenGraph) -> Children:
    graph = document.shown.graph
    whole = document.whole.graph
    filters = [
        _filter_in_words(one, document.whole, analysed)
        for one in filters_in_force(document.state.filters, document.outcomes)
    ]
    filtered = (
        f"All figures are for the filtered graph. The whole one has {whole.size_in_words()}. The filters:"
    )
    notes = harmless_notes(analysed)
    parts: Children = [html.H1(graph.name or "Network"), html.P(graph.size_in_words())]
    if graph is not whole:
        parts += html.P(filtered, className="filtered"), listed_notes(filters)
    if notes:
        parts += html.P("How it was read:"), listed_notes(notes)
    if steps := steps_in_words(document.whole):
        parts += html.P("What was changed after that:"), listed_notes(steps)
    return parts


def _sources(document: Document, disclosure: Disclosure) -> str:
    """Return HTML that holds the source files if the user asked for that, and else says that it doesn't."""
    files = [file for file in document.state.recipe.files if file.is_present]
    if not files:
        return ""
    if not disclosure.with_sources:
        return '<p class="hint">The files that the graph was read from are not in this report.</p>'
    links = [
        f'<a download="{escape(file.name)}" href="{_DATA}{b64encode(file.load().data).decode()}">'
        f"{escape(file.name)}</a>"
        for file in files
    ]
    return f"<p>This report holds its source files, with all their rows and columns: {', '.join(links)}.</p>"


def report_of(document: Document, disclosure: Disclosure, only: Sequence[str] | None = None) -> bytes:
    """Return the report, with each panel as the user left it. ``only`` names some of the sections."""
    names = section_names()
    if only is None:
        only = names
    else:
        only = [one_of("A section", name.lower(), names) for name in only]
    with document.lock:
        shown = document.shown
        # On a copy, the panels' previews and tables don't replace those on show.
        scratch = for_analyses(shown, disclosure)
        introduction = as_html(scratch, _introduction(document, scratch)) + _sources(document, disclosure)
    parts = [
        (part.title, _with_saved_controls(part, scratch), part.effort)
        for part in _all_parts()
        if part.name in only and _applies(part, scratch.graph)
    ]
    usual = {column.key for column in first_columns(shown.graph)}
    results = scratch.columns.results().values()
    if added := [column for column in results if column.source == "measure" and column.key not in usual]:
        parts.append(("Computed columns", partial(_of_columns, scratch, added), 1))
    try:
        sections = _sections(scratch, parts)
    finally:
        scratch.close()
    credit = as_html(
        scratch,
        hint(
            "Made with nodelens. ",
            what_chance_keeps(scratch.graph, "random"),
            " ",
            what_chance_keeps(scratch.graph, "rewired"),
        ),
    )
    after = f'<div class="sections">{"".join(sections)}</div>{credit}<script>{get_plotlyjs()}</script>'
    return standalone(shown, introduction, after, added=disclosure.added).encode(errors="replace")
