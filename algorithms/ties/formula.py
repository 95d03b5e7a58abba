"""Reads a formula as statnet's users write it. It is parsed, and nothing in it is ever run."""

import math
import re
from typing import Any, NamedTuple

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote

_TOKEN = re.compile(
    r"""\s*(?:(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|“[^”]*”|‘[^’]*’)"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?"
    r"|(?P<name>[^\W\d][\w.$]*)|(?P<comment>#.*)|(?P<sign><-|\S))"
)
_CONSTANTS = {"TRUE": True, "T": True, "True": True, "FALSE": False, "F": False, "False": False, "NULL": None}
_DEEPEST = 10
_LONGEST_RANGE = 1_000


class Call(NamedTuple):
    """One term of a formula, such as ``gwesp(0.25, fixed=TRUE)``."""

    name: str
    arguments: list[Any]
    keywords: dict[str, Any]
    text: str  # as it was written


class Formula(NamedTuple):
    left: str | None  # what stands before a ~
    calls: list[Call]


class _Token(NamedTuple):
    sort: str
    text: str
    start: int
    end: int


def as_text(name: str) -> str:
    """Return a column's or a kind's name as a formula spells it."""
    return '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def _unquoted(text: str) -> str:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), text[1:-1])


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [
            _Token(sort, found[sort], found.start(sort), found.end())
            for found in _TOKEN.finditer(text.replace("−", "-"))
            if (sort := str(found.lastgroup)) != "comment"
        ]
        self._place = 0

    def _peek(self, ahead: int = 0) -> _Token:
        if self._place + ahead < len(self._tokens):
            return self._tokens[self._place + ahead]
        return _Token("end", "", len(self._text), len(self._text))

    def _takes(self, sign: str) -> bool:
        is_there = self._peek().text == sign
        self._place += is_there
        return is_there

    def _fault(self, wanted: str) -> InputError:
        found = self._peek()
        where = "at its end" if found.sort == "end" else f"at {quote(self._text[found.start :])}"
        return InputError(f"The formula needs {wanted} {where}.")

    def _expect(self, sign: str) -> None:
        if not self._takes(sign):
            raise self._fault(quote(sign))

    def _word(self) -> str:
        token = self._peek()
        if token.sort not in ("name", "text"):
            raise self._fault("a name")
        self._place += 1
        return _unquoted(token.text) if token.sort == "text" else token.text

    def _function(self, depth: int) -> Any:
        name = self._word()
        values, _ = self._arguments(depth)
        if name == "c":
            return [one for value in values for one in (value if isinstance(value, list) else [value])]
        if name == "log" and len(values) == 1 and isinstance(values[0], float) and values[0] > 0:
            return math.log(values[0])
        raise InputError(
            f"Inside a term, a formula can use c(…) and log(a number), but not this {quote(name)}."
        )

    def _single(self, depth: int) -> Any:
        token = self._peek()
        if depth > _DEEPEST:
            raise self._fault("fewer brackets")
        if self._takes("-"):
            value = self._single(depth + 1)
            if not all(isinstance(one, float) for one in (value if isinstance(value, list) else [value])):
                raise InputError("In a formula, only numbers can follow a minus sign.")
            return [-one for one in value] if isinstance(value, list) else -value
        if self._takes("("):
            value = self._value(depth + 1)
            self._expect(")")
            return value
        if token.sort == "number":
            self._place += 1
            return float(token.text)
        if token.sort == "name" and self._peek(1).text == "(":
            return self._function(depth + 1)
        self._takes("~")  # statnet's other way to name a column
        word = self._word()
        return _CONSTANTS.get(word, word) if token.sort == "name" else word

    def _value(self, depth: int) -> Any:
        first = self._single(depth)
        if not self._takes(":"):
            return first
        last = self._single(depth)
        if not (isinstance(first, float) and isinstance(last, float) and 0 <= last - first < _LONGEST_RANGE):
            raise InputError("A range in a formula runs from a number to a larger one, as 1:3 does.")
        return [first + step for step in range(int(last - first) + 1)]

    def _arguments(self, depth: int) -> tuple[list[Any], dict[str, Any]]:
        arguments: list[Any] = []
        keywords: dict[str, Any] = {}
        if not self._takes("(") or self._takes(")"):
            return arguments, keywords
        while True:
            if self._peek(1).text == "=":
                name = self._word()
                self._expect("=")
                keywords[name] = self._value(depth)
            else:
                arguments.append(self._value(depth))
            if not self._takes(","):
                self._expect(")")
                return arguments, keywords

    def _call(self) -> Call:
        start = self._peek().start
        if self._peek().sort != "name":
            raise self._fault("a term, such as edges,")
        name = self._word()
        if name == "offset" or (name[0].isupper() and self._peek(1).text == "~"):
            raise InputError(f"Terms that hold other terms, as {quote(name)} does, are not supported.")
        arguments, keywords = self._arguments(0)
        return Call(name, arguments, keywords, self._text[start : self._peek(-1).end])

    def formula(self) -> Formula:
        if self._peek(1).text in ("<-", "="):  # a whole line of R may be pasted
            self._place += 2
        is_in_a_call = self._takes("ergm") or self._takes("formula")
        if is_in_a_call:
            self._expect("(")
        left = self._word() if self._peek(1).text == "~" else None
        self._takes("~")
        calls = [self._call()]
        while self._takes("+"):
            calls.append(self._call())
        if self._peek().text == ",":
            raise InputError("Give the formula alone. Constraints and R's other arguments are not supported.")
        if is_in_a_call:
            self._expect(")")
        if self._peek().sort != "end":
            raise self._fault("a + between its terms")
        return Formula(left, calls)


def parse(text: str) -> Formula:
    if not isinstance(text, str):
        raise InputError("A formula is a text, such as 'edges + nodematch(\"office\")'.")
    limits.check("characters in a model's formula", len(text), limits.MODEL_FORMULA)
    return _Parser(text).formula()
