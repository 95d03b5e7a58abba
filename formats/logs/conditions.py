"""Tests that a log's rows must pass before they are summed, such as "amount>=100"."""

import operator
import re
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.windows import as_date, close_of
from nodelens.algorithms.errors import InputError, quote

SIGNS = {">=": "is from", "<=": "is up to", ">": "is above", "<": "is below", "=": "is", "!=": "is not"}
_FORM = re.compile(r"(.+?)(>=|<=|!=|==?|>|<)(.*)", re.DOTALL)
_JOINED = re.compile(r"\s(and|or|&&?)\s+\w[^=<>!,]*(=|!=|<|>)", re.IGNORECASE)
_UNIX_DIGITS = 9  # or more; a date such as 20230315 has fewer
_ANSWERS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def _unquoted(value: str) -> str:
    return re.sub(r"^(['\"])(.*)\1$", r"\2", value.strip())


def _span_of(value: str, are_dates: bool) -> tuple[Any, Any]:
    """Return the first and the last that a value stands for. "2023-03" is all of that month."""
    if are_dates and value.isdecimal() and len(value) >= _UNIX_DIGITS:
        return as_date(int(value)), as_date(int(value))
    if are_dates:
        return as_date(value), close_of(value)
    try:
        number = float(_ANSWERS.get(value.lower(), value))
    except ValueError:
        raise InputError(f"{quote(value)} is no number, which this test needs.") from None
    return number, number


class Condition(NamedTuple):
    column: str
    sign: str  # one of SIGNS
    value: str

    @classmethod
    def parsed(cls, text: str) -> Self:
        if not (found := _FORM.fullmatch(text)):
            raise InputError(f"{quote(text)} is no test of a column, such as amount>=100 or kind=call,text.")
        if _JOINED.search(found[3]):
            raise InputError(
                f"{quote(text)} has several tests. Give each on its own, or a list such as kind=call,text."
            )
        return cls(found[1].strip().strip("'\""), found[2].replace("==", "="), found[3].strip())

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value}"

    @property
    def is_of_order(self) -> bool:
        return self.sign in _ORDERS

    @property
    def _listed(self) -> list[str]:
        return [_unquoted(one) for one in self.value.split(",")]

    def in_truths(self) -> Self:
        """Return the test for texts that say true or false, where it has 1 or 0, or yes or no."""
        words = {"1": "true", "yes": "true", "0": "false", "no": "false"}
        return self._replace(value=",".join(words.get(one.lower(), one) for one in self._listed))

    def may_pass_between(self, extremes: pd.Series) -> bool:
        """Return False if neither a gap nor any value from the first of these to the second can pass."""
        if extremes.hasnans or self.sign == "!=" or "" in self._listed:
            return True
        if self.is_of_order:
            return bool(self.passing(extremes).any())
        least, greatest = extremes
        spans = [_span_of(one, extremes.dtype.kind == "M") for one in self._listed]
        return any(first <= greatest and least <= last for first, last in spans)

    def passing(self, values: pd.Series) -> Array:
        """Return a flag for each value. They are texts, numbers, or dates in UTC."""
        are_dates = values.dtype.kind == "M"
        if self.is_of_order:
            first, last = _span_of(_unquoted(self.value), are_dates)
            return _ORDERS[self.sign](values, first if self.sign in (">=", "<") else last).to_numpy()
        if values.dtype.kind == "O":
            is_listed = values.isin(
                [self.value, _unquoted(self.value), *self._listed]
            ).to_numpy()  # a text may have a comma of its own
        else:
            spans = [
                values.between(*_span_of(one, are_dates)) if one else values.isna() for one in self._listed
            ]
            is_listed = np.any(spans, axis=0)
        return is_listed == (self.sign == "=")
