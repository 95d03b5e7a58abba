"""A computation as a tree, which can be both run and written out as Python.

The app computes its results through these, so the script that it offers is the code that it ran.

>>> longest = call(max, Variable("names", value=["Ada", "Cleo"]), key=len).method("upper")
>>> longest.python(), longest.evaluate()
('max(names, key=len).upper()', 'CLEO')
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, Generic, TypeVar, overload

import numpy as np
import pandas as pd

_Value = TypeVar("_Value", covariant=True)
_Result = TypeVar("_Result")
_UNKNOWN: Any = object()
_MODULES = {
    "": "builtins",
    "alg": "nodelens.algorithms",
    "nl": "nodelens",
    "nl.edits": "nodelens.edits",
    "np": "numpy",
    "pd": "pandas",
}
_OPERATORS = {
    "==": operator.eq,
    "<": operator.lt,
    ">=": operator.ge,
    "&": operator.and_,
    "%": operator.mod,
    "*": operator.mul,
    "-": operator.sub,
}


def public_name(function: Any) -> str | None:
    """Return what a script calls the function, such as "alg.pagerank", or None if it isn't public."""
    name = getattr(function, "__name__", "")
    for short, module in _MODULES.items():
        public = getattr(import_module(module), name, None)
        if public is function or getattr(public, "__wrapped__", None) is function:
            return f"{short}.{name}" if short else name
    return None


def as_python(value: Any, in_full: bool = False) -> str:
    """Return the value as Python. Users' text goes through ``repr``, so it can never become code."""
    if isinstance(value, Expression):
        return value.python(in_full)
    if isinstance(value, np.ndarray):
        return f"np.array({as_python(value.tolist())})"
    if isinstance(value, np.generic | pd.Index):
        return as_python(value.tolist())
    if isinstance(value, Mapping):
        items = (f"{as_python(key)}: {as_python(item, in_full)}" for key, item in value.items())
        return "{" + ", ".join(items) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(as_python(item, in_full) for item in value) + "]"
    if isinstance(value, slice):
        return ":".join("" if end is None else as_python(end) for end in (value.start, value.stop))
    if isinstance(value, float) and not np.isfinite(value):
        return f"float({str(value)!r})"
    if callable(value):
        if not (name := public_name(value)):
            raise TypeError(f"A script can't call {value!r}, which is not public.")
        return name
    return repr(value)


def _value_of(part: Any) -> Any:
    return part.evaluate() if isinstance(part, Expression) else part


class Expression(Generic[_Value]):
    """``parts`` are what it is made of: other expressions, and plain values."""

    parts: tuple[Any, ...] = ()

    def evaluate(self) -> _Value:
        raise NotImplementedError

    def python(self, in_full: bool = False) -> str:
        """Return the code. With ``in_full``, each variable is replaced by its definition."""
        raise NotImplementedError

    @property
    def key(self) -> str:
        """A text that is the same for expressions that give the same result on one graph."""
        return self.python(in_full=True)

    def variables(self) -> Iterator["Variable"]:
        """Yield the variables that it uses, each after the ones that it needs itself."""
        for part in self.parts:
            if isinstance(part, Expression):
                yield from part.variables()

    def attribute(self, name: str) -> "Expression":
        return _Attribute(self, name)

    def item(self, key: Any) -> "Expression":
        return _Item(self, key)

    def method(self, name: str, /, *arguments: Any, **keywords: Any) -> "Expression":
        return _Call(self.attribute(name), arguments, keywords)


class Variable(Expression[_Value]):
    """A name for the value of ``definition``, which is computed once. Without a name, it stands in line."""

    @overload
    def __init__(self, name: str, definition: Expression[_Value], value: object = ...) -> None: ...

    @overload
    def __init__(
        self: "Variable[Any]", name: str, definition: object = None, value: object = ...
    ) -> None: ...

    def __init__(self, name: str, definition: Any = None, value: Any = _UNKNOWN) -> None:
        self.name = name
        self.definition = definition
        self._value = value
        self.parts = (definition,)

    @property
    def value(self) -> _Value:
        return self.evaluate()

    def evaluate(self) -> _Value:
        if self._value is _UNKNOWN:
            self._value = _value_of(self.definition)
        return self._value

    def python(self, in_full: bool = False) -> str:
        if self.definition is None or (self.name and not in_full):
            return self.name
        return as_python(self.definition, in_full)

    def variables(self) -> Iterator["Variable"]:
        yield from super().variables()
        if self.name:
            yield self


class _Attribute(Expression):
    def __init__(self, owner: Expression, name: str) -> None:
        self.parts = (owner,)
        self._name = name

    def evaluate(self) -> Any:
        return getattr(self.parts[0].evaluate(), self._name)

    def python(self, in_full: bool = False) -> str:
        return f"{self.parts[0].python(in_full)}.{self._name}"


class _Item(Expression):
    def __init__(self, owner: Expression, key: Any) -> None:
        self.parts = (owner, key)

    def evaluate(self) -> Any:
        owner, key = map(_value_of, self.parts)
        return owner[key]

    def python(self, in_full: bool = False) -> str:
        owner, key = (as_python(part, in_full) for part in self.parts)
        return f"{owner}[{key}]"


class _Call(Expression):
    def __init__(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self._function = function
        self._arguments = arguments
        self._keywords = keywords
        self.parts = (function, *arguments, *keywords.values())

    def evaluate(self) -> Any:
        keywords = {name: _value_of(value) for name, value in self._keywords.items()}
        return _value_of(self._function)(*map(_value_of, self._arguments), **keywords)

    def python(self, in_full: bool = False) -> str:
        listed = [as_python(value, in_full) for value in self._arguments]
        for name, value in self._keywords.items():
            code = as_python(value, in_full)
            listed.append(f"{name}={code}" if name.isidentifier() else f"**{{{name!r}: {code}}}")
        return f"{as_python(self._function, in_full)}({', '.join(listed)})"


class ListOf(Expression[list[Any]]):
    def __init__(self, *items: Any) -> None:
        self.parts = items

    def evaluate(self) -> list[Any]:
        return list(map(_value_of, self.parts))

    def python(self, in_full: bool = False) -> str:
        return as_python(self.parts, in_full)


class Operation(Expression):
    """Such as ``Operation(classes, ">=", 0)``."""

    def __init__(self, left: Any, symbol: str, right: Any) -> None:
        self.parts = (left, right)
        self._symbol = symbol

    def evaluate(self) -> Any:
        return _OPERATORS[self._symbol](*map(_value_of, self.parts))

    def python(self, in_full: bool = False) -> str:
        left, right = (as_python(part, in_full) for part in self.parts)
        return f"({left} {self._symbol} {right})"


@overload
def call(function: Expression, /, *arguments: object, **keywords: object) -> Expression: ...


@overload
def call(function: type[dict], /, *arguments: object, **keywords: object) -> Expression[dict]: ...


@overload
def call(
    function: Callable[..., _Result], /, *arguments: object, **keywords: object
) -> Expression[_Result]: ...


def call(function: object, /, *arguments: object, **keywords: object) -> Expression:
    """Return the call of a public function, or of one of NumPy's, pandas' or Python's own."""
    return _Call(function, arguments, keywords)


NUMPY = Variable("np", value=np)
