"""Lessons are TOML files. docs/teaching.md describes them, and assets/teaching plays them."""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import Any

from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.models.examples import EXAMPLES
from nodelens.formats.reading import open_work
from nodelens.formats.recipes.reading import Reading
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

ViewCheck = Callable[[dict[str, Any]], None]  # raises InputError if the dashboard has no such view
_LESSON: dict[str, type] = {"title": str, "about": str, "step": list}
_STEP: dict[str, type] = {
    "graph": dict,
    "before": dict,
    "hide": str,
    "ask": str,
    "choices": list,
    "after": dict,
    "answer": str,
    "shows": str,
}
_VIEW: dict[str, type] = {"page": str, "tabs": list, "set": dict, "colour": str, "size": str}
_KINDS: dict[type, str] = {str: "text in quotes", list: "a list", dict: "a table"}


@cache
def built_in() -> dict[str, bytes]:
    files = sorted(resources.files("nodelens.assets.lessons").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): file.read_bytes() for file in files if file.name.endswith(".toml")
    }


def _check(table: Any, fields: dict[str, type], *needed: str) -> None:
    if not isinstance(table, dict):
        raise InputError(f"{quote(table)} must be a table.")
    for name, value in table.items():
        if not isinstance(value, fields[one_of("A field", name, fields)]):
            raise InputError(f"{name} must be {_KINDS[fields[name]]}.")
    for name in needed:
        if not table.get(name):
            raise InputError(f"{name} is missing.")


def _model_settings(graph: dict[str, Any]) -> dict[str, Any]:
    usual = {
        one.name: one.default
        for one in measures("models")[one_of("model", graph.get("model"), measures("models"))].parameters
    }
    return usual | {
        one_of("A setting of the model", name, usual): value
        for name, value in graph.items()
        if name != "model"
    }


def _check_step(step: Any, check_view: ViewCheck) -> None:
    _check(step, _STEP, "before", "ask", "answer")
    one_of("hide", step.setdefault("hide", "results"), ("results", "all", "nothing"))
    for view in (step["before"], step.get("after", {})):
        _check(view, _VIEW)
        check_view({"page": step["before"].get("page"), **view})
    if "example" in step.get("graph", {}):
        one_of("example", step["graph"]["example"], EXAMPLES)
    elif "graph" in step:
        _model_settings(step["graph"])


def read_lesson(content: bytes, check_view: ViewCheck) -> dict[str, Any]:
    """Return a checked lesson. A step without a graph gets that of the step before."""
    try:
        lesson = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"A lesson is a TOML file in UTF-8, and this isn't: {error}.") from error
    _check(lesson, _LESSON, "title", "step")
    graph = None
    for number, step in enumerate(lesson["step"], 1):
        try:
            _check_step(step, check_view)
        except InputError as error:
            raise error.detached(f"Step {number}: ") from error
        graph = step["graph"] = step.get("graph", graph)
    return lesson


def document_for(asked: dict[str, Any]) -> Document:
    if "example" in asked:
        reading = Reading.generated(example=asked["example"])
    else:
        reading = Reading.generated(model=asked["model"], settings=_model_settings(asked))
    document = Document(OpenGraph.of_work(open_work(reading)))
    document.is_lesson = True
    return document


def copy_of(own: Document) -> Document:
    """Return the user's graph for a lesson, with its look and filters, and each control at its default."""
    document = Document(OpenGraph.of_work(replace(own.project(), settings={})))
    document.is_lesson = True
    return document
