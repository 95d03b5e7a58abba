"""A column from a formula over others, such as ``pagerank / degree``.

simpleeval walks the parsed formula, and is left only the operators and functions here. Nothing is compiled,
and there are no attributes, subscripts or loops. Every value is a whole column.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from simpleeval import InvalidExpression, SimpleEval

from nodelens.algorithms import limits
from nodelens.algorithms.declarations.columns import ColumnRecipe, recipes_of
from nodelens.algorithms.declarations.expressions import Variable
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`|\d[\w.]*|[^\W\d]\w*(\s*\()?|[<>!=]=|<>|[=^×÷−&|#]""")
_SPELLINGS = {
    "=": "==",
    "<>": "!=",
    "^": "**",
    "×": "*",
    "÷": "/",
    "−": "-",
    "true": "True",
    "false": "False",
}
_SPELLINGS |= {word: word for word in ("and", "or", "not", "if", "else")}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SYNTAX_HINT = (
    "A formula has columns, numbers, texts in quotes, + - * / ^, comparisons, and, or, not, and functions."
)


def _name_for_message(column: pd.Series) -> str:
    return "a part of the formula" if column.name is None else quote(column.name)


def _numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind not in "biuf":
        raise InputError(f"Arithmetic needs numbers, and {_name_for_message(column)} holds none.")
    return column.astype(float)


def _booleans(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "b":
        raise InputError(
            f"A comparison is needed here, such as degree > 5, and {_name_for_message(column)} is none."
        )
    return column.astype("boolean")


def _on_numbers(function: Callable[..., Any]) -> Callable[..., pd.Series]:
    def apply(*columns: pd.Series) -> pd.Series:
        found = pd.Series(function(*map(_numbers, columns)), columns[0].index, float).rename(None)
        return found.where(np.isfinite(found))

    return apply


def _compared(test: Callable[..., pd.Series], left: pd.Series, right: pd.Series) -> pd.Series:
    if {left.dtype.kind, right.dtype.kind} <= {"M", "O"} and "M" in (left.dtype.kind, right.dtype.kind):
        left, right = (pd.to_datetime(side, utc=True, format="ISO8601") for side in (left, right))
    elif left.dtype.kind in "biuf" and right.dtype.kind in "biuf":
        left = _numbers(left)
        right = _numbers(right)
    elif left.dtype != right.dtype:
        both = f"{_name_for_message(left)} and {_name_for_message(right)}"
        raise InputError(f"One of {both} holds numbers, and the other doesn't.")
    return test(left, right).astype("boolean").mask(left.isna() | right.isna()).rename(None)


def _contains(texts: pd.Series, parts: pd.Series) -> pd.Series:
    pairs = zip(texts.astype(str).fillna(""), parts.astype(str).fillna(""), strict=True)
    return pd.Series([part.casefold() in text.casefold() for text, part in pairs], texts.index, "boolean")


FUNCTIONS: dict[str, Callable[..., pd.Series]] = {
    "abs": _on_numbers(lambda x: abs(x)),
    "sqrt": _on_numbers(lambda x: np.sqrt(x)),
    "log": _on_numbers(lambda x: np.log(x)),
    "log10": _on_numbers(lambda x: np.log10(x)),
    "exp": _on_numbers(lambda x: np.exp(x)),
    "round": _on_numbers(lambda x, places=0: np.rint(x * 10.0**places) / 10.0**places),
    "min": _on_numbers(lambda x, *more: reduce(np.minimum, more, x) if more else x.min()),
    "max": _on_numbers(lambda x, *more: reduce(np.maximum, more, x) if more else x.max()),
    "mean": _on_numbers(lambda x: x.mean()),
    "median": _on_numbers(lambda x: x.median()),
    "sum": _on_numbers(lambda x: x.sum()),
    "sd": _on_numbers(lambda x: x.std()),
    "rank": _on_numbers(lambda x: x.rank(method="min", ascending=False)),
    "missing": lambda column: column.isna().astype("boolean"),
    "contains": _contains,
}


def parsed(text: str, known: Collection[str]) -> tuple[ast.expr, list[str]]:
    """Return the formula's tree and the columns that it uses. In the tree, the nth column is named cN."""
    limits.check("characters in a formula", len(text), limits.FORMULA)
    used: dict[str, str] = {}

    def rewritten(found: re.Match[str]) -> str:
        token = found[0]
        word = found[0].rstrip("( \t\n").lower()
        if word in _SPELLINGS:
            bracket = "(" if found[1] else ""
            return _SPELLINGS[word] + bracket
        if token in ("&", "|", "#"):
            raise InputError(f"A formula has no {token}. Join comparisons with the words and, or and not.")
        if found[1]:
            if word not in FUNCTIONS:
                raise InputError(f"There is no function {quote(word)}. There are {', '.join(FUNCTIONS)}.")
            return f"{word}("
        if token[0] in "\"'":
            return repr(token[1:-1])
        if token[0] in "<>!=" or token[0].isdigit():
            return token
        name = token.strip("`")
        alike = [name] if name in known else [one for one in known if one.casefold() == name.casefold()]
        if len(alike) != 1:
            near = "".join(f" Did you mean `{one}`?" for one in get_close_matches(name, list(known), 1))
            raise InputError(
                f"There is no column {quote(name)}.{near} A text goes in quotes, "
                "and a name with spaces in backticks."
            )
        return f" {used.setdefault(alike[0], f'c{len(used)}')} "

    python = " ".join(_TOKEN.sub(rewritten, text).splitlines()).strip()
    try:
        return ast.parse(python, mode="eval").body, list(used)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"This formula can't be read. {_SYNTAX_HINT}") from None


def evaluated(tree: ast.expr, columns: list[pd.Series], index: pd.Index) -> pd.Series:
    def value(node: ast.expr) -> pd.Series:
        return engine.eval("", node)

    def constant(node: ast.Constant) -> pd.Series:
        if not isinstance(node.value, int | float | str):
            raise InvalidExpression
        given = float(node.value) if type(node.value) is int else node.value
        return pd.Series(given, index)

    def comparison(node: ast.Compare) -> pd.Series:
        pairs = zip(node.ops, pairwise(map(value, (node.left, *node.comparators))), strict=True)
        return reduce(operator.and_, (_compared(_COMPARISONS[type(test)], *sides) for test, sides in pairs))

    def joined(node: ast.BoolOp) -> pd.Series:
        join = operator.and_ if isinstance(node.op, ast.And) else operator.or_
        return reduce(join, (_booleans(value(part)) for part in node.values))

    def choice(node: ast.IfExp) -> pd.Series:
        test = _booleans(value(node.test))
        yes = value(node.body)
        no = value(node.orelse)
        _compared(operator.eq, yes, no)  # both must be of one kind
        if yes.dtype != no.dtype and yes.dtype.kind not in "MO":
            yes = _numbers(yes)
            no = _numbers(no)
        return yes.where(test.fillna(False), no).mask(test.isna())

    operators: dict[type, Callable[..., pd.Series]] = {
        kind: _on_numbers(function) for kind, function in _ARITHMETIC.items()
    }
    names = {f"c{place}": _with_basic_type(column) for place, column in enumerate(columns)}
    engine = SimpleEval(operators | {ast.Not: lambda column: ~_booleans(column)}, FUNCTIONS, names)
    engine.nodes = {kind: engine.nodes[kind] for kind in (ast.Name, ast.BinOp, ast.UnaryOp, ast.Call)} | {
        ast.Constant: constant,
        ast.Compare: comparison,
        ast.BoolOp: joined,
        ast.IfExp: choice,
    }
    try:
        with np.errstate(all="ignore"):
            return value(tree)
    except InputError:
        raise
    except (InvalidExpression, KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError(f"This formula can't be computed. {_SYNTAX_HINT}") from None


def _with_basic_type(column: pd.Series) -> pd.Series:
    """Return the column as numbers, booleans, dates or text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        category_type = float if column.dtype.categories.dtype.kind in "iuf" else str
        column = column.astype(category_type)
    if column.dtype.kind == "b":
        return column.astype("boolean")
    if column.dtype.kind in "iufM":
        return column
    return column.astype(str)


def computable() -> dict[str, ColumnRecipe]:
    """Return, by name, the recipes of the measures' node columns that need no choice."""
    recipes = (recipe for one in measures().values() if not one.needs for recipe in recipes_of(one))
    return {recipe.output.name: recipe for recipe in recipes if recipe.output.of == "nodes"}


def formula(graph: Graph, text: str, /, **columns: pd.Series) -> pd.Series:
    """Return the formula's value for each node. A gap, or a division by 0, gives a gap.

    A name is one of ``columns``, else of the nodes' own, else a measure with its usual settings.

    Parameters
    ----------
    graph : Graph
        The network.
    text : str
        The formula, as docs/findings.md describes.
    **columns
        Further values by id, under the names that it uses.

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> formula(Graph("abc", [0, 1], [1, 2]), "degree / max(degree)").tolist()
    [0.5, 1.0, 0.5]
    """
    given = {"id": graph.ids.to_series(), **graph.nodes, **columns}
    recipes = computable()
    tree, used = parsed(str(text), given.keys() | recipes.keys())
    values = []
    for name in used:
        if name in given:
            values.append(given[name].reindex(graph.ids))
        else:
            values.append(recipes[name].expression(Variable("g", value=graph)).evaluate())
    return evaluated(
        tree, [one.rename(name) for one, name in zip(values, used, strict=True)], graph.ids
    ).rename("formula")
