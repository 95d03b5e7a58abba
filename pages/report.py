"""The report: the network, and the main pages' own results, in one HTML file that works offline."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from dash import html
from plotly.offline import get_plotlyjs

from nodelens.algorithms import progress
from nodelens.algorithms.errors import InputError
from nodelens.components.standalone import standalone
from nodelens.components.static import as_html
from nodelens.components.text import hint, listed_notes, problem
from nodelens.pages.centrality import ranking
from nodelens.pages.communities import find
from nodelens.pages.explore.filter_forms import describe
from nodelens.pages.links import predictions
from nodelens.pages.structure import clustering, cores, degrees, paths, power_law, size
from nodelens.workspace.documents import scripts
from nodelens.workspace.jobs import waited
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.scripts import script_of
from nodelens.workspace.documents.document import Document

# Each panel's name, title and function, and its inputs if the user has given it none.
_SECTIONS: list[tuple[str, str, Callable[..., Any], list[Any]]] = [
    ("size", "Size", size.results, []),
    ("degrees", "Degrees", degrees.results, [{}]),
    ("power-law", "Power law", power_law.results, [{}]),
    ("clustering", "Clustering", clustering.results, []),
    ("path-lengths", "Paths", paths.results, [{}]),
    ("cores", "Cores", cores.results, []),
    ("communities", "Communities", find.results, [{}]),
    ("centrality", "Centrality", ranking.results, ["pagerank", {}]),
    ("links", "Likely missing links", predictions.ranking, [{}, [], {}, "top", None]),
]


def _section(opened: OpenGraph, title: str, draw: Callable[[], Any]) -> str:
    def noted() -> list[Any]:
        with recipes.noting(opened) as recipe:
            drawn = draw()
        used = html.Details(
            [html.Summary("Parameters, as Python"), html.Pre(script_of(opened, recipe))], className="fold"
        )
        return [drawn, used if recipe.values else None]

    try:
        children = waited(noted)
    except InputError as error:
        children = [problem(str(error))]
    return as_html(opened, html.Section([html.H2(title), *children], className="stack"))


def _introduction(document: Document) -> list[Any]:
    graph, whole = document.shown.graph, document.whole.graph
    steps = zip(document.state.filters, document.steps, strict=True)
    filters = [describe(one, document.whole) for one, step in steps if not one["off"] and not step.problem]
    filtered = (
        f"All figures are for the filtered graph. The whole one has {whole.size_in_words()}. The filters:"
    )
    return [
        html.H1(graph.name or "Network"),
        html.P(graph.size_in_words()),
        [html.P(filtered, className="filtered"), listed_notes(filters)] if graph is not whole else None,
        listed_notes(graph.notes),
    ]


def report_of(document: Document) -> bytes:
    """A panel has the settings with which the user last saw it."""
    with document.lock:
        shown, introduction = document.shown, _introduction(document)
    # The panels keep columns and tables, which must not change those on show.
    scratch = OpenGraph(shown.graph, shown.reading, replace(shown.read_report), shown.whole)
    scratch.kept_nodes, scratch.look, sections = shown.kept_nodes, shown.look, []
    try:
        for done, (name, title, panel, usual) in enumerate(_SECTIONS):
            progress.report(done / len(_SECTIONS))
            sections.append(_section(scratch, title, partial(panel, scratch, *shown.asked.get(name, usual))))
    finally:
        scratch.close()
    credit = as_html(
        scratch,
        hint("Made with nodelens. “Random” is a graph with as many nodes and edges, placed by chance."),
    )
    after = f'<div class="sections">{"".join(sections)}</div>{credit}<script>{get_plotlyjs()}</script>'
    return standalone(shown, as_html(scratch, introduction), after).encode(errors="replace")
