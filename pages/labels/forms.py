"""The menus of columns and methods that the tabs share."""

from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import ALL, Input, Output, ctx, html

from nodelens.algorithms.labels.methods import METHODS, Choice
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Parameter, Settings
from nodelens.components.forms.controls import control, options, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Panels
from nodelens.components.frame.remembering import remember, saved_choice
from nodelens.components.text import fold, hint
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling

panels = Panels()
OWN = ":own"  # columns are offered as "column:NAME" or "number:NAME", so that none can be taken for this
_METHOD = Parameter("method", "Method", "auto", choices={name: one.title for name, one in METHODS.items()})


def menu(name: str, label: str, titles: dict[str, str], opened: OpenGraph) -> html.Label:
    select = dmc.Select(
        id=name,
        data=options(titles),
        value=saved_choice(opened, name, titles, next(iter(titles))),
        allowDeselect=False,
        size="xs",
        searchable=len(titles) > 30,
        limit=200,
    )
    return html.Label([html.Span(label), select], className="control choice")


def truths(opened: OpenGraph) -> dict[str, str]:
    classes = {f"column:{name}": opened.columns.title(name) for name in labelling.class_columns(opened)}
    return classes | {f"number:{name}": f"{name} (numbers)" for name in labelling.number_columns(opened)}


def truth_of(opened: OpenGraph, choice: str) -> tuple[pd.Series, pd.Series | None]:
    """Return a column, and the sizes of its classes unless it holds numbers."""
    kind, _, name = choice.partition(":")
    if kind == "number":
        return (labelling.numbers_in(opened, name), None)
    return labelling.classes_in(opened, name)


def method_form(opened: OpenGraph, group: str, default: str, *more: Any) -> Children:
    """Return a menu, and below it the chosen method's own controls. ``more`` are folded away."""
    saved = opened.settings
    shown: list[Any] = []
    folded: list[Any] = []
    for name, method in METHODS.items():
        plain, advanced = (
            [control(group, one, saved, f"{name}.") for one in method.parameters if one.advanced == wanted]
            for wanted in (False, True)
        )
        parts = [hint(method.meaning), *plain], [*advanced, html.P(method.formula, className="formula")]
        for place, (into, children) in enumerate(zip((shown, folded), parts, strict=True)):
            named = {"method-form": group, "method": name, "place": place}
            into.append(html.Div(children, id=named, className="stack", hidden=name != default))
    weights = [control(group, WEIGHTS_AS_STRENGTHS, saved)] * opened.graph.weighted
    chooser = html.Div(control(group, replace(_METHOD, default=default), saved), id=f"{group}-method")
    return [chooser, *shown, fold("More settings, and the formula", *more, *weights, *folded)]


def chosen_method(values: Settings) -> tuple[Choice, bool]:
    """Return the method, and whether it uses weights."""
    name, weighted = settings([_METHOD, WEIGHTS_AS_STRENGTHS], values).values()
    return Choice.of(name, **settings(METHODS[name].parameters, values, f"{name}.")), weighted


for _menu in ("truth", "compared-truth", "gappy", "own-classes"):
    remember(panels, _menu)


@panels.callback(
    Output({"method-form": "labels", "method": ALL, "place": ALL}, "hidden"),
    Input({"controls": "labels", "name": "method", "slides": False}, "value"),
    on_load=True,
)
def show_its_controls(method: str) -> list[bool]:
    return [form["id"]["method"] != method for form in ctx.outputs_list]
