"""Figures for each kind of tie, beneath a figure that counts all the kinds together."""

import pandas as pd
from dash import html

from nodelens.algorithms.meanings.column_names import listed
from nodelens.algorithms.structure.kinds import compare_kinds, main_kinds
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table, with_download
from nodelens.components.text import hint
from nodelens.workspace.documents.open_graph import OpenGraph


def pooled_note(opened: OpenGraph) -> html.P | None:
    """Return what stands above a page's main figures, if they count several kinds of tie as one."""
    count = len(opened.graph.kinds)
    if count < 2:
        return None
    return hint(
        f"These figures count the {count:,} kinds of tie together. "
        "The table “By kind of tie” below has them apart."
    )


def other_kinds_note(opened: OpenGraph) -> html.P | None:
    """Return which kinds of tie are not measured on their own, if there are any."""
    kinds = opened.graph.kinds
    measured = main_kinds(opened.graph)
    others = [kind or "no kind" for kind in kinds if kind not in measured]
    if len(kinds) < 2 or not others:
        return None
    return hint(
        f"Not measured apart: {listed(others)}. Only the six largest relations are. "
        "Filter can show any kind alone."
    )


def table_of_kinds(opened: OpenGraph, figures: pd.DataFrame) -> html.Div:
    """Return a table of ``figures``, which has a row a kind."""
    rows = [
        (kind or "no kind", *("–" if pd.isna(value) else number(value) for value in row))
        for kind, row in figures.iterrows()
    ]
    shown = results_table(["Kind", *map(str.capitalize, figures.columns)], rows)
    if figures.isna().any(axis=None):
        undefined = hint("A dash: undefined for this kind.")
    else:
        undefined = None
    return html.Div(
        [
            with_download(opened, "kinds", "By kind of tie", shown, figures.reset_index()),
            undefined,
            other_kinds_note(opened),
        ],
        className="stack",
    )


def by_kind(opened: OpenGraph, *names: str) -> html.Div | None:
    """Return a table of these columns of ``compare_kinds``, if the graph has several kinds of tie."""
    if len(opened.graph.kinds) < 2:
        return None
    figures = opened.results.run("kinds", "Measuring each kind of tie", compare_kinds)
    return table_of_kinds(opened, figures[list(names)].dropna(axis=1, how="all"))


def together_note(opened: OpenGraph) -> html.P | None:
    """Return a note for figures that count several kinds of tie as one, and have no table by kind."""
    if (count := len(opened.graph.kinds)) < 2:
        return None
    return hint(f"This counts the {count:,} kinds of tie together. Filter can show any kind alone.")


def kinds_in_a_steady_order(opened: OpenGraph) -> list[str]:
    """Return the main kinds in the whole graph's order, so that a filter doesn't change which comes first."""
    order = main_kinds((opened.whole or opened).graph)
    return sorted(
        main_kinds(opened.graph), key=lambda kind: order.index(kind) if kind in order else len(order)
    )
