"""What all verdicts share."""

import numpy as np

from nodelens.algorithms.evidence import Comparison
from nodelens.components.numbers import number

TOO_CLOSE = "too close to call"


def otherwise(found: Comparison, alike: str, question: str) -> str:
    """For a difference that isn't claimed: ``alike``, or that ``question`` is open."""
    return f"{question} is {TOO_CLOSE}." if found.is_too_close_to_call else alike


def with_spread(found: Comparison) -> str:
    """Chance's mean and standard deviation."""
    if not found.spread > 1e-9:
        return number(found.expected)
    spread = np.format_float_positional(found.spread, 1, fractional=False, trim="-")
    return f"{number(found.expected)} ± {spread}"


def by_chance(found: Comparison | None, what: str = "random") -> str:
    """What stands beneath a figure."""
    return f"{what}: {with_spread(found) if found else 'undefined'}"
