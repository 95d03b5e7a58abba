"""Figures for each kind of tie, beneath a figure that counts all the kinds together."""

import pandas as pd
from dash import html

from nodelens.algorithms.structure.kinds import compare_kinds
from nodelens.components.numbers import number
from nodelens.components.results_table import results_table, with_download
from nodelens.components.text import hint
from nodelens.workspace.documents.open_graph import OpenGraph


def table_of_kinds(opened: OpenGraph, figures: pd.DataFrame) -> html.Div:
    """Return a table of ``figures``, which has a row a kind."""
    rows = [
        (kind or "no kind", *("–" if pd.isna(value) else number(value) for value in row))
        for kind, row in figures.iterrows()
    ]
    shown = results_table(["Kind", *map(str.capitalize, figures.columns)], rows)
    remark = hint(f"The other figures count all {len(opened.graph.kinds):,} kinds of tie together.")
    return html.Div(
        [with_download(opened, "kinds", "By kind of tie", shown, figures.reset_index()), remark],
        className="stack",
    )


def by_kind(opened: OpenGraph, *names: str) -> html.Div | None:
    """Return a table of these columns of ``compare_kinds``, if the graph has several kinds of tie."""
    if len(opened.graph.kinds) < 2:
        return None
    figures = opened.run("kinds", "Measuring each kind of tie", compare_kinds)
    return table_of_kinds(opened, figures[list(names)].dropna(axis=1, how="all"))
