"""The nodes that span holes in the network, or groups, or that others can't do without."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nodelens.algorithms.brokers.measures import CONSTRAINT, CUT_NODES, EFFECTIVE_SIZE, PARTICIPATION
from nodelens.algorithms.declarations.columns import as_input
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Parameter, Settings
from nodelens.components.forms.columns import chosen_column, group_menu
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.numbers import number
from nodelens.components.results.ranking import ranking
from nodelens.components.results.signs import signs_note
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

_MEASURES = {one.name: one for one in (EFFECTIVE_SIZE, CONSTRAINT, PARTICIPATION, CUT_NODES)}
tab = Section(
    "brokers",
    "Brokers",
    words=(
        "Who connects separate groups",
        "Go-betweens and intermediaries",
        *(one.title for one in _MEASURES.values()),
        "Structural holes",
        "Gatekeepers, who control the flow of information",
        "Articulation points",
    ),
)
_MEASURE = Parameter(
    "measure", "Measure", EFFECTIVE_SIZE.name, choices={name: one.title for name, one in _MEASURES.items()}
)


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there are no brokers.")]
    groups = replace(group_menu(opened), label="Participation in", advanced=True)
    parameters = _MEASURE, groups, replace(WEIGHTS_AS_STRENGTHS, advanced=True)
    return [*controls("brokers", parameters, opened.graph, opened.settings), slot("brokers")]


@tab.panel("brokers", Controls("brokers"))
def results(opened: OpenGraph, values: Settings) -> Children:
    measure = _MEASURES.get(values.get("measure", ""), EFFECTIVE_SIZE)
    chosen = measure_settings(measure, values)
    meaning = measure.meaning
    if measure is PARTICIPATION:
        groups = chosen_column(opened, group_menu(opened), values)
        chosen["groups"] = as_input(groups)
        meaning += f" The groups are by {groups.name}; More settings has others."
    found = opened.results.measure(measure, chosen)
    scores = found.value
    [column] = opened.columns.preview(measure, chosen, found)
    degrees = opened.graph.adjacency().degrees()
    said = "No node has a value."
    if measure is CUT_NODES and not scores.any():
        said = "There is no cut node: the rest stay joined without any one."
    elif scores.count():
        first = scores.argmin() if measure is CONSTRAINT else scores.argmax()
        name = opened.names.iloc[first]
        value = scores.iloc[first]
        said = (
            f"{name} {'is freest' if measure is CONSTRAINT else 'leads'}, "
            f"with {number(value)} on {counted(degrees[first], 'contact')}."
        )
        if measure is CUT_NODES:
            said = (
                f"There {'is' if (scores > 0).sum() == 1 else 'are'} "
                f"{counted((scores > 0).sum(), 'cut node')}. {name} cuts off the most: {value:,}."
            )
        if level := int(np.isclose(scores, value, rtol=1e-9, atol=0).sum()) - 1:
            said += f" That value is shared with {counted(level, 'other node')}."
    return [
        hint(meaning),
        reading(said),
        signs_note(opened.graph, chosen.get("weighted", False)),
        ranking(
            opened,
            "brokers",
            "Ranking",
            pd.DataFrame({measure.name: scores, "contacts": degrees}),
            measure is CONSTRAINT,
        ),
        formula(measure.formula, "Arrows count both ways."),
        keep_button(opened, column),
        show("brokers", colour=column),
    ]


tab.reports(EFFECTIVE_SIZE, "brokers", results, "brokers", title="Brokers")
