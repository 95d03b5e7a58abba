"""Menus of columns. They also offer measures that have yet to be computed."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from nodelens.algorithms.declarations.columns import Column, recipes_of
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.attributes import labelled
from nodelens.components.frame.remembering import saved_choices
from nodelens.workspace.documents.open_graph import OpenGraph


def number_menu(opened: OpenGraph, name: str, label: str, default: str) -> Parameter:
    """Return a menu of centralities and numeric columns. ``default`` names a centrality."""
    centralities = measures("centrality")
    offered = {opened.columns.key_of(recipes_of(one)[0].output.name) for one in centralities.values()}
    choices = {f"measure:{name}": measure.title for name, measure in centralities.items()}
    for key, column in opened.columns.listed().items():
        is_numeric = column.kind == "number"
        if column.source == "file":
            is_numeric = pd.api.types.is_numeric_dtype(opened.graph.nodes[key])
        if is_numeric and column.source != "clicks" and key not in offered:
            choices[f"column:{key}"] = opened.columns.title(column)
    return Parameter(name, label, f"measure:{default}", choices=choices)


def number_column(opened: OpenGraph, choice: str) -> Column:
    """Return the column that was chosen in a ``number_menu``.

    A measure has the settings with which it is stored, or else its usual ones.
    """
    kind, _, name = choice.partition(":")
    if kind == "measure":
        name = opened.columns.key_of(recipes_of(measures()[name])[0].output.name)
    return opened.columns.find(name)


def partition_columns(opened: OpenGraph) -> dict[str, str]:
    """Return the titles of the columns that put nodes in groups. The communities come first."""

    def is_partition(column: Column) -> bool:
        if column.source != "file":
            return column.source == "measure"
        values = opened.columns.values(column)
        return 1 < values.nunique() < values.count()

    return {
        f"column:{key}": opened.columns.title(column)
        for key, column in opened.columns.listed().items()
        if column.is_grouped and is_partition(column)
    }


def group_menu(opened: OpenGraph) -> Parameter:
    return Parameter("groups", "Groups", next(iter(choices := partition_columns(opened))), choices=choices)


def chosen_column(opened: OpenGraph, menu: Parameter, values: Settings) -> Column:
    """Return the column that was chosen in a menu.

    A choice that it no longer offers gives way to the first.
    """
    choice = values.get(menu.name, "")
    return opened.columns.find((choice if choice in menu.choices else menu.default).removeprefix("column:"))


def column_chooser(
    name: str, label: str, columns: list[str], usual: list[str], opened: OpenGraph
) -> html.Div:
    """Return a menu for any number of ``columns``. With none chosen, the ``usual`` ones stand."""
    said = ", ".join(usual) if len(usual) <= 3 else f"{len(usual):,} columns"
    menu = dmc.MultiSelect(
        id=name,
        data=columns,
        value=saved_choices(opened, name, columns, []),
        placeholder=said or "Choose",
        searchable=True,
        clearable=True,
        limit=200,
        size="xs",
        className="column-chooser",
        **labelled(label),
    )
    return html.Div([html.Span(label), menu], className="control choice")
