"""What sets each group apart, by the file's own columns."""

from typing import Any

import numpy as np
import pandas as pd
from dash import Input

from nodelens.algorithms.attributes.kinds import telling_columns
from nodelens.algorithms.attributes.measures import PROFILES
from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.measure import Settings
from nodelens.components.forms.columns import chosen_column, group_menu
from nodelens.components.forms.controls import Controls, control
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import isolation
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import table
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import hues_of

tab = Section(
    "profiles",
    "Profiles",
    wide=True,
    words=(
        "What the members of a group have in common",
        "What sets a community apart",
    ),
)
NO_COLUMNS = (
    "This needs a column about the nodes, such as a department or an age. Add a node table on the Data page."
)
_TRAITS_SHOWN = 3


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not telling_columns(opened.graph):
        return [reading(NO_COLUMNS)]
    return [control("profiles", group_menu(opened), opened.settings), slot("profiles"), slot("profiled")]


def _trait(row: Any, is_numeric: bool) -> tuple[str, str, str]:
    if is_numeric:
        return f"{row.column} is {row.value}", number(row.inside), number(row.outside)
    return f"{row.column}: {row.value}", percent(row.inside), percent(row.outside)


@tab.panel("profiles", Controls("profiles"))
def results(opened: OpenGraph, values: Settings) -> Children:
    column = chosen_column(opened, group_menu(opened), values)
    labels = opened.columns.variable(column)
    traits = opened.results.measure(PROFILES, {"labels": labels}).value
    group, names = groups_of(opened.graph, labels.evaluate(), gaps=True)
    sizes = np.bincount(group[group >= 0], minlength=len(names))
    listed = traits.groupby("group").head(_TRAITS_SHOWN)
    places = names.get_indexer(listed["group"])
    rows = [_trait(row, not opened.columns.find(row.column).is_grouped) for row in listed.itertuples()]
    frame = pd.DataFrame(rows, columns=["trait", "in it", "elsewhere"])
    frame.insert(0, "group", names[places].astype(str))
    frame.insert(1, "nodes", sizes[places])
    said = "No column sets any of these groups apart by more than chance."
    if len(traits):
        said = (
            f"Of {counted(len(names), 'group')}, the columns set {traits['group'].nunique():,} apart, "
            f"most often {quote(traits['column'].mode()[0])}."
        )
    everything = csv_link(opened, "all-traits", traits, "All traits")
    return [
        reading(said),
        table(
            opened,
            "traits",
            "Their clearest traits",
            frame,
            "group",
            places,
            hues_of(sizes)[places],
            also=everything,
        )
        if len(traits)
        else None,
        hint("For a number, the two figures are means.") if len(traits) else None,
        formula(
            PROFILES.formula,
            PROFILES.meaning,
            "It is listed if p < 0.01, times the number of groups and values tried.",
        ),
        show("profiles", colour=opened.columns.showing(column)),
    ]


@tab.panel("profiled", Input("selection", "data"), Controls("profiles"), scripted=False)
def isolated(opened: OpenGraph, selection: Selected | None, values: Settings) -> Children:
    if not selection or selection["kind"] != "group":
        return []
    labels = opened.columns.values(chosen_column(opened, group_menu(opened), values))
    return isolation(selection, "group", pd.Series(groups_of(opened.graph, labels, gaps=True)[0]))


tab.reports(PROFILES, "profiles", results, "profiles")
