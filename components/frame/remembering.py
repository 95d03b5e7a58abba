"""A change of a page's control is a user's act: it goes into the document, and can be undone."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from dash import ALL, Dash, Input, ctx

from nodelens.algorithms.declarations.columns import ColumnRecipe
from nodelens.algorithms.errors import InputError
from nodelens.components.forms.controls import IN_BROWSER, Controls, setting_name
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

Results = Callable[[OpenGraph, dict[str, Any], str], list[ColumnRecipe]]

_results: dict[str, Results] = {}


def stores(group: str) -> Callable[[Results], Results]:
    """Return a decorator that declares the columns which a change of this group's controls stores.

    The function takes the graph, the controls' values, and the name of the one that changed.
    """

    def declare(function: Results) -> Results:
        _results[group] = function
        return function

    return declare


def saved_choices(opened: OpenGraph, name: str, choices: Collection[str], usual: list[str]) -> list[str]:
    """Return the value of a menu that ``remember`` is declared for, without what it no longer offers."""
    return [one for one in opened.settings.get(name, usual) if one in choices]


def saved_choice(opened: OpenGraph, name: str, choices: Collection[str], usual: str) -> str:
    if opened.settings.get(name) in choices:
        return opened.settings[name]
    return usual


def remember(panels: Panels, name: str, part: str = "value") -> None:
    """Keep a component's value in the document's settings, under its id. Its layout reads it from there."""

    def keep(value: Any, key: str) -> None:
        if ctx.triggered_id and workspace().has(key):
            change(key, lambda document: document.set_settings({name: value}))

    panels.callback(Input(name, part), PAGE_GRAPH)(keep)


def _remember_controls(_values: object, key: str) -> None:
    changed = [
        control
        for control in ctx.inputs_list[0]
        if control["id"] in ctx.triggered_prop_ids.values()
        and control["id"]["controls"] not in (*IN_BROWSER, "look")  # the look has its own place in the state
    ]

    def make(document: Document) -> bool:
        changes = {}
        recipes = []
        for control in changed:
            group = control["id"]["controls"]
            name = control["id"]["name"]
            changes[setting_name(group, name)] = control.get("value")
            if group in _results:
                values = Controls.by_name(
                    [one for one in ctx.inputs_list[0] if one["id"]["controls"] == group]
                )
                with suppress(InputError):  # the panel says what is wrong with a typed number
                    recipes += _results[group](document.shown, values, name)
        return document.set_settings(changes, recipes)

    if changed and workspace().has(key):
        change(key, make)


def register(app: Dash) -> None:
    every = Input({"controls": ALL, "name": ALL, "slides": ALL}, "value")
    app.callback(every, PAGE_GRAPH, prevent_initial_call=True)(_remember_controls)
