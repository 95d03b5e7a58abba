"""What all verdicts share."""

import math

from nodelens.algorithms.evidence import Comparison
from nodelens.components.results.numbers import number

TOO_CLOSE = "too close to call"


def otherwise(found: Comparison, alike: str, question: str) -> str:
    """Return what to say of a difference that isn't claimed: ``alike``, or that ``question`` is open."""
    if found.is_too_close_to_call:
        return f"{question} is {TOO_CLOSE}."
    return alike


def with_spread(found: Comparison) -> str:
    """Return the mean and the standard deviation by chance, as text."""
    if not found.spread > 1e-9:
        return number(found.expected)
    places = max(-math.floor(math.log10(found.spread)), 0)  # down to the spread's first digit
    return f"{found.expected:z,.{places}f} ± {found.spread:,.{places}f}"


def by_chance(found: Comparison | None, what: str = "random") -> str:
    """Return the line beneath a figure that gives its value by chance."""
    return f"{what}: {with_spread(found) if found else 'undefined'}"
