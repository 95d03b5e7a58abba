"""Menus of columns. They also offer measures that have yet to be computed."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from nodelens.algorithms.measure import Parameter
from nodelens.components.attributes import labelled
from nodelens.components.controls import remembered
from nodelens.workspace.documents.open_graph import OpenGraph


def number_menu(opened: OpenGraph, name: str, label: str, default: str) -> Parameter:
    """``default`` names a centrality."""
    measures = {f"measure:{name}": measure.title for name, measure in centralities().items()}
    computed = {opened.columns.key_of(name) for name in centralities()}
    columns = {
        f"column:{name}": name
        for name, categorical in opened.columns().items()
        if name not in computed
        and (not categorical or name in opened.graph.nodes)
        and pd.api.types.is_numeric_dtype(opened.columns.values(name))
    }
    return Parameter(name, label, f"measure:{default}", choices=measures | columns)


def number_column(opened: OpenGraph, choice: str) -> tuple[str, pd.Series]:
    """The column's name and its values. A measure keeps the settings with which it was last shown."""
    kind, _, name = choice.partition(":")
    name = opened.columns.key_of(name) if kind == "measure" else name
    return name, opened.columns.values(name)


def partition_columns(opened: OpenGraph) -> dict[str, str]:
    """Those that put nodes in groups, unlike names. The communities come first."""
    community = opened.columns.key_of("community")
    return {
        f"column:{name}": name
        for name, categorical in opened.columns().items()
        if name == community
        or (categorical and 1 < opened.columns.values(name).nunique() < opened.columns.values(name).count())
    }


def column_chooser(name: str, label: str, columns: list[str], usual: list[str], key: str) -> html.Div:
    """Any number of ``columns``. With none chosen, the ``usual`` ones stand."""
    said = ", ".join(usual) if len(usual) <= 3 else f"{len(usual):,} columns"
    menu = dmc.MultiSelect(
        id=name,
        data=columns,
        value=[],
        placeholder=said or "Choose",
        searchable=True,
        clearable=True,
        limit=200,
        size="xs",
        className="column-chooser",
        **labelled(label),
        **remembered(key),
    )
    return html.Div([html.Span(label), menu], className="control choice")
