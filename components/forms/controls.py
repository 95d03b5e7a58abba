"""Controls made from a measure's declared parameters, and their values made into its keywords."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, MATCH, Dash, Input, Output, State, html, set_props

from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page_words import note_label
from nodelens.components.frame.scripts import script
from nodelens.components.text import fold

IN_BROWSER = ("model", "edit", "layout-kind")  # groups that say nothing about the open graph


class Controls(Input):
    """All the controls of a group, as one input."""

    def __init__(self, group: str) -> None:
        super().__init__({"controls": group, "name": ALL, "slides": ALL}, "value")

    @staticmethod
    def by_name(listed: list[dict[str, Any]]) -> dict[str, Any]:
        return {control["id"]["name"]: control.get("value") for control in listed}


def remembered(key: str) -> dict[str, Any]:
    """Return the keywords with which the browser remembers a control that belongs to no document."""
    return {"persistence": key, "persistence_type": "session"}


def setting_name(group: str, name: str) -> str:
    return f"{group}.{name}"


def prefix_of(chosen: Settings) -> str:
    """Return a prefix by which a control is remembered apart for each choice of other settings.

    Settings that have been through the browser may come in another order, and with 1 for 1.0.
    """
    return "".join(f"{str(chosen[name]).removesuffix('.0')} " for name in sorted(chosen))


def saved_values(group: str, saved: Settings) -> dict[str, Any]:
    """Return a group's controls as the user left them, in the form in which a panel gets them."""
    start = setting_name(group, "")
    return {name.removeprefix(start): value for name, value in saved.items() if name.startswith(start)}


def options(titles: dict[str, str]) -> list[dict[str, str]]:
    return [{"value": value, "label": title} for value, title in titles.items()]


def _slider_place(parameter: Parameter, value: Any) -> float | None:
    """Return where a slider starts, or None if it can't show the value. assets/sliders.mjs moves it later."""
    number = as_typed(value)
    if not isinstance(number, Real) or (parameter.logarithmic and number <= 0):
        return None
    return math.log10(number) if parameter.logarithmic else float(number)


def _number(parameter: Parameter, value: Any, common: Settings) -> html.Div:
    """Return a slider with a number box. The box holds the value, and may go beyond the slider."""
    low, high, step = parameter.span or (0, 0, 1 if isinstance(parameter.default, int) else 0.1)
    box = dmc.NumberInput(
        value=value,
        step=step,
        allowDecimal=not isinstance(step, int),
        allowedDecimalSeparators=["."] if isinstance(step, int) else [".", ","],
        hideControls=bool(parameter.span),
        debounce=500,
        w=84,
        **common,
        **labelled(parameter.label),
    )
    slider: Any = html.Span()
    if parameter.span:
        if parameter.logarithmic:
            low = math.log10(low)
            high = math.log10(high)
            step = 0.01
        group = common["id"]["controls"]
        place = _slider_place(parameter, value)
        slider = dmc.Slider(
            id={"controls": group, "name": common["id"]["name"], "slider": True},
            value=low if place is None else place,
            min=low,
            max=high,
            step=step,
            size="sm",
            thumbLabel=parameter.label,
            name="logarithmic" + " whole" * isinstance(parameter.span[2], int)
            if parameter.logarithmic
            else "linear",
            updatemode="drag" if parameter.logarithmic else "mouseup",
            showLabelOnHover=False,
            className="no-bubble" if parameter.logarithmic else "",
            **(remembered(group) if group in IN_BROWSER else {}),
        )
    return html.Div([html.Span(parameter.label), slider, box], className="control", title=parameter.help)


def control(group: str, parameter: Parameter, saved: Settings, prefix: str = "") -> Any:
    """Return the control for a parameter.

    ``saved`` holds the document's settings. remembering.py puts each change there.
    """
    note_label(group, parameter)
    name = {"controls": group, "name": prefix + parameter.name, "slides": bool(parameter.span)}
    common = {"id": name, "size": "xs", **(remembered(group) if group in IN_BROWSER else {})}
    value = saved.get(setting_name(group, prefix + parameter.name), parameter.default)
    if isinstance(parameter.default, bool):
        box = dmc.Checkbox(value="on", label=parameter.label, description=parameter.help or None, size="xs")
        return dmc.CheckboxGroup(box, value=["on"] if value else [], **common)
    if isinstance(parameter.default, list):
        tags = dmc.TagsInput(value=value, placeholder="Add", **common, **labelled(parameter.label))
        return html.Div([html.Span(parameter.label), tags], className="control choice", title=parameter.help)
    if not parameter.choices:
        return _number(parameter, value, common)
    short = len(parameter.choices) > 1 and sum(len(title) + 3 for title in parameter.choices.values()) < 37
    choice = {
        "data": options(dict(parameter.choices)),
        "value": value if value in list(parameter.choices) else parameter.default,
        **common,
        **labelled(parameter.label),
    }
    if short:
        chooser = dmc.SegmentedControl(**choice)
    else:
        chooser = dmc.Select(allowDeselect=False, **choice)
    return html.Div([html.Span(parameter.label), chooser], className="control choice", title=parameter.help)


def controls(
    group: str, parameters: Iterable[Parameter], graph: Graph | None, saved: Settings, prefix: str = ""
) -> Children:
    """Return the controls that apply to ``graph``, with the advanced ones folded away."""
    shown = [
        (one.advanced, control(group, one.fitted_to(graph), saved, prefix))
        for one in parameters
        if one.applies_to(graph)
    ]
    folded = [made for advanced, made in shown if advanced]
    return [made for advanced, made in shown if not advanced] + (
        [fold("More settings", *folded)] if folded else []
    )


def set_control(group: str, parameter: Parameter, value: Any, prefix: str = "") -> None:
    """Call this in a callback."""
    set_props(
        {"controls": group, "name": prefix + parameter.name, "slides": bool(parameter.span)}, {"value": value}
    )


def settings(parameters: Iterable[Parameter], values: Settings, prefix: str = "") -> dict[str, Any]:
    """Return a keyword for each parameter. One without a control keeps its default."""
    chosen: dict[str, Any] = {}
    for parameter in parameters:
        value = values.get(prefix + parameter.name, parameter.default)
        if parameter.only_with and not chosen[parameter.only_with]:
            value = parameter.default
        elif isinstance(parameter.default, bool):
            value = bool(value)
        elif not parameter.choices and not isinstance(parameter.default, list):
            whole = isinstance(parameter.span[2] if parameter.span else parameter.default, int)
            least: Any = min(parameter.span[0], 0) if parameter.span else 0
            value = (whole_number if whole else real_number)(parameter.label, as_typed(value), least)
        chosen[parameter.name] = value
    return chosen


def as_typed(value: Any) -> Any:
    """Return a number box's value as a number.

    The box reports a number that ends in a point or a zero, such as 0.50, as text.
    """
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value


def register(app: Dash) -> None:
    slider, box = ({"controls": MATCH, "name": MATCH, part: True} for part in ("slider", "slides"))
    app.clientside_callback(
        script("sliders", "follow"),
        Output(slider, "value"),
        Output(box, "value"),
        Input(slider, "value"),
        Input(box, "value"),
        State(slider, "name"),
        prevent_initial_call=True,  # a call for each of a page's sliders would hold it up
    )
