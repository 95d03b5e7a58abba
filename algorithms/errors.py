"""The error for bad input, and the checks that raise it for parameters."""

import math
import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """A file or a parameter can't be used. The message names the cause, and the line where there is one."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.line = line

    def detached(self, prefix: str = "") -> "InputError":
        """A copy to keep, without the frames of its traceback, which may hold a whole file."""
        copy = ValueError.__new__(type(self), prefix + str(self))
        vars(copy).update(vars(self))
        return copy


class MissingColumn(InputError):
    """A column that was asked for isn't there."""


def quote(value: object) -> str:
    """A user's value as it appears in a message: quoted, short and on one line."""
    text = " ".join(str(value).split())
    return f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'"


def counted(count: int, noun: str) -> str:
    """``counted(2, "edge")`` is "2 edges"."""
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def _range_in_words(low: float, high: float) -> str:
    limit = f" ({high.variable})" if hasattr(high, "variable") else ""
    return f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}{limit}"


def whole_number(name: str, value: Any, low: int = 0, high: float = math.inf) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number {_range_in_words(low, high)}, not {quote(value)}.")
    return int(value)


def real_number(name: str, value: Any, low: float = 0, high: float = math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a number {_range_in_words(low, high)}, not {quote(value)}.")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quote(value)}.")
    return value
