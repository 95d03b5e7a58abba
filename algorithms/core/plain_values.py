"""Typed values, such as filters and steps, to and from the plain dicts that files and programs hold."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar

import numpy as np

from nodelens.algorithms.core.windows import as_date
from nodelens.algorithms.errors import InputError, bad_parameter, one_of, quote, real_number, whole_number

Bound = float | str | None  # a number, an ISO date, or no bound
Texts = tuple[str, ...]
Numbers = tuple[float, ...]


def _texts(name: str, given: object) -> Texts:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise bad_parameter(name, f"must be a list, not {quote(given)}.")
    return tuple(map(str, given))


def _numbers(name: str, given: object) -> Numbers:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise bad_parameter(name, f"must be a list, not {quote(given)}.")
    return tuple(real_number(name, one, -1e9, 1e9) for one in given)


def _bound(name: str, given: object) -> Bound:
    if isinstance(given, datetime.date):
        return given.isoformat()
    if isinstance(given, str):
        as_date(given)
        return given
    return None if given is None else real_number(name, given, -np.inf)


_CHECKS: dict[Any, Callable[[str, Any], Any]] = {
    bool: lambda _name, given: bool(given),
    str: lambda _name, given: str(given),
    int: whole_number,
    Texts: _texts,
    Numbers: _numbers,
    Bound: _bound,
}


@dataclass(frozen=True)
class PlainValue:
    """A value whose fields are checked when it is made. ``kind`` tells its class in a dict."""

    kind: ClassVar[str]

    def __post_init__(self) -> None:
        for field in fields(self):
            if check := _CHECKS.get(field.type):
                object.__setattr__(self, field.name, check(field.name, getattr(self, field.name)))

    def as_dict(self) -> dict[str, Any]:
        """Return the value's kind, and the fields that differ from their defaults."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        changed = {field.name: value for field, value in values.items() if value != field.default}
        return {"kind": self.kind, **changed}


_Value = TypeVar("_Value", bound=PlainValue)


def from_dict(given: object, classes: Iterable[type[_Value]], noun: str) -> _Value:
    """Return the value that a dict describes. ``noun`` is what messages call it."""
    if not isinstance(given, Mapping):
        raise InputError(f"A {noun} is a dict, not {quote(given)}.")
    by_kind = {one.kind: one for one in classes}
    kind = one_of(f"A {noun}'s kind", given.get("kind"), by_kind)
    names = [field.name for field in fields(by_kind[kind])]
    for name in given:
        one_of(f"A field of the {noun} {kind}", name, ["kind", *names])
    try:
        return by_kind[kind](**{name: given[name] for name in names if name in given})
    except (TypeError, KeyError) as error:
        raise InputError(f"The {noun} {kind} needs the fields {', '.join(names)}.") from error
