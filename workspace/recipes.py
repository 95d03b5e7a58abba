"""The Python that gives a page's results. A panel notes each step while it draws."""

import keyword
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nodelens import algorithms


class Code(str):
    """Stands in a script as it is. Any other text becomes a string literal."""


@dataclass
class Recipe:
    opened: Any
    lines: list[str] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)  # what each variable holds on the page
    uses_graph: bool = False
    uses_results: bool = False  # columns that were computed on other pages


_recipe: ContextVar[Recipe | None] = ContextVar("recipe", default=None)
GRAPH = Code("g")


@contextmanager
def noting(opened: Any) -> Iterator[Recipe]:
    token = _recipe.set(recipe := Recipe(opened))
    try:
        yield recipe
    finally:
        _recipe.reset(token)


def _is_public(function: Any) -> bool:
    return (
        getattr(function, "__name__", "") in algorithms.__all__
        and getattr(algorithms, function.__name__) is function
    )


def literal(value: Any) -> str:
    """Users' text goes through ``repr``, so it can never become code."""
    if isinstance(value, Code):
        if recipe := _recipe.get():
            recipe.uses_graph |= value is GRAPH
        return str(value)
    if isinstance(value, np.ndarray | np.generic | pd.Index):
        return literal(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float({str(value)!r})"
    return f"alg.{value.__name__}" if callable(value) else repr(value)


def call(function: Callable[..., Any] | str, /, *arguments: Any, **keywords: Any) -> Code:
    """A public function's, or that of the code given."""
    listed = [*map(literal, arguments), *(f"{name}={literal(value)}" for name, value in keywords.items())]
    return Code(f"{function if isinstance(function, str) else literal(function)}({', '.join(listed)})")


def column(name: str) -> Code:
    recipe = _recipe.get()
    if recipe and name not in recipe.opened.graph.nodes:
        recipe.uses_results = recipe.uses_graph = True
        return Code(f"work.columns[{name!r}]")
    return Code(f"{literal(GRAPH)}.nodes[{name!r}]")


def do(statement: str) -> None:
    if (recipe := _recipe.get()) and statement not in recipe.lines:
        recipe.lines.append(statement)


def note(name: str, code: str, value: Any = None) -> Code:
    """Adds ``name = code``, and returns the name. With the page's ``value`` of it, the script prints it."""
    name = re.sub(r"\W+", "_", name.lower())
    name += "_" * keyword.iskeyword(name)
    if (recipe := _recipe.get()) and (line := f"{name} = {code}") not in recipe.lines:
        recipe.lines.append(line)
        if value is not None:
            recipe.values[name] = value
    return Code(name)


def note_call(
    opened: Any, name: str, function: Callable[..., Any], settings: Mapping[str, Any], value: Any
) -> None:
    """Only a public function of the panel's own graph."""
    recipe = _recipe.get()
    if not recipe or recipe.opened is not opened or not _is_public(function):
        return
    code = call(function, GRAPH, **settings)
    if function is algorithms.beside_random:
        pair = note(f"{name} and random", code)
        note(name, f"{pair}[0]", value[0])
        note(f"random {name}", f"{pair}[1]", value[1])
    else:
        note(name, code, None if isinstance(function, type) else value)
