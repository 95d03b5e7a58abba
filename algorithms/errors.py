"""The error for bad input, and the checks that raise it for parameters."""

import math
import re
from collections.abc import Collection
from numbers import Integral, Real

from nodelens.algorithms.messages import Message, parameter


class InputError(ValueError):
    """A file or a parameter can't be used. The message names the cause, and the line where there is one."""

    def __init__(self, message: str, line: int | None = None) -> None:
        self.cause = Message(message)  # without the line
        self.message = self.cause if line is None else Message(f"Line {line}: ", self.cause)
        self.line = line
        super().__init__(self.message)

    @property
    def option(self) -> str | None:
        """The name of the option or parameter that the error is about, if it is about one."""
        return next((mention.name for mention in self.message.mentions), None)

    @property
    def without_advice(self) -> Message:
        """The message for a place where the option that would settle it stands beside it, as a menu."""
        return self.message

    def detached(self, prefix: str = "") -> "InputError":
        """Return a copy to keep, without the frames of its traceback, which may hold a whole file."""
        message = Message(prefix, self.message)
        copy = ValueError.__new__(type(self), message)
        vars(copy).update(vars(self), message=message)
        return copy


class MissingColumn(InputError):
    """A column that was asked for isn't there."""


def quote(value: object) -> str:
    """Return a user's value as it appears in a message: quoted, short and on one line."""
    text = " ".join(str(value).split())
    return f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "2 edges"."""
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    word = noun if count == 1 else plural
    return f"{count:,} {word}"


def bad_parameter(name: str, complaint: str) -> InputError:
    """Return the error for a parameter. ``complaint`` follows its name, as in "must be even."."""
    return InputError(Message(parameter(name), " ", complaint))


def _range_in_words(low: float, high: float) -> str:
    limit = f" ({high.variable})" if hasattr(high, "variable") else ""
    if high == math.inf:
        return f"of at least {low:,}"
    return f"from {low:,} to {high:,}{limit}"


def whole_number(name: str, value: object, low: int = 0, high: float = math.inf) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise bad_parameter(name, f"must be a whole number {_range_in_words(low, high)}, not {quote(value)}.")
    return int(value)


def real_number(name: str, value: object, low: float = 0, high: float = math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        raise bad_parameter(name, f"must be a number {_range_in_words(low, high)}, not {quote(value)}.")
    return float(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise bad_parameter(name, f"must be one of {', '.join(choices)}, not {quote(value)}.")
    return value
