"""The Python that gives a panel's results. It is written out from the expressions that computed them."""

import keyword
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.declarations.expressions import Expression, Variable, as_python, call

_MODULES = {"np": "numpy", "pd": "pandas"}
_RESERVED = ("g", "whole", "log", "work", "alg", "nl", "np", "pd", "print", "len", "str", "float", "object")


@dataclass
class Script:
    """The results that a panel has shown of ``graph``, which the script calls g."""

    graph: Variable
    results: dict[str, Variable] = field(default_factory=dict)

    def add(self, result: Variable) -> None:
        """Add a result to print.

        A result for another graph, such as one that is compared with this, has no place here.
        """
        if all(one is self.graph for one in result.variables() if one.name == self.graph.name):
            self.results[result.name] = result

    def text(self, start: Callable[[set[str]], list[str]]) -> str:
        """Return the script. ``start`` returns the lines that make the graphs of some names, such as g."""
        used = [one for result in self.results.values() for one in result.variables()]
        given = {one.name for one in used if one.definition is None}
        made = [f"{one.name} = {as_python(one.definition)}" for one in used if one.definition is not None]
        steps = [*start(given), *dict.fromkeys(made)]
        imports = [
            f"import {module} as {short}"
            for short, module in (_MODULES | {"nl": "nodelens"}).items()
            if any(re.search(rf"\b{short}\.", step) for step in steps)
        ]
        prints = [f"print({name})" for name in self.results]
        return "\n".join([*imports, "from nodelens import algorithms as alg", "", *steps, "", *prints, ""])


_script: ContextVar[Script | None] = ContextVar("script", default=None)


@contextmanager
def recording(graph: Variable) -> Iterator[Script]:
    token = _script.set(script := Script(graph))
    try:
        yield script
    finally:
        _script.reset(token)


def identifier(name: str) -> str:
    """Return any text as the name of a variable."""
    name = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    if not name[:1].isalpha():
        return f"column_{name}"
    if keyword.iskeyword(name) or name in _RESERVED:
        return f"{name}_"
    return name


def show(name: str, expression: Any, **known: Any) -> Variable:
    """Return a result that the script prints.

    It is evaluated when it is asked for, unless ``value`` gives it.
    """
    result = Variable(identifier(name), expression, **known)
    if script := _script.get():
        script.add(result)
    return result


def typed_in(column: Column, graph: Variable) -> Expression:
    """Return a column that no measure makes, such as clicked labels, with its values spelled out."""
    assert column.values is not None
    values = column.values.dropna()
    values = values[values.index.isin(graph.value.ids)]
    if values.dtype == "str":
        dtype = "str"
    elif values.dtype.kind in "iuf":
        dtype = "float"
    else:
        dtype = "object"
    return call(pd.Series, values.to_dict(), dtype=dtype).method("reindex", graph.attribute("ids"))
