"""The logarithms of the counts that a description length is made of."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel

_EXACT_BELOW = 10_000
_LOOKED_UP_BELOW = 256  # totals for which the search looks up the exact count
_LOWEST_LOG_U = -12.0
_HIGHEST_LOG_U = 4.0
_ROWS_PER_UNIT = 1024  # rows of the tables for each unit of ln u


class Tables(NamedTuple):
    factorials: Array
    sums: Array  # ln q, by total and by parts
    szekeres: Array  # ln f(u) and g(u)


def _szekeres(u: Array) -> tuple[Array, Array]:
    """Return ln f(u) and g(u), in q(a, b) ≈ f(u) / a · exp(√a g(u)), where u = b / √a (Szekeres 1951)."""
    v = u.copy()
    for _ in range(60):
        v = u * np.sqrt(special.spence(np.exp(-v)))
    rest = -np.expm1(-v) - u**2 / 2 * np.exp(-v)
    return np.log(v / (2**1.5 * np.pi * u * np.sqrt(rest))), 2 * v / u - u * np.log(-np.expm1(-v))


@kernel
def _allow_part(ways: Array, part: int) -> None:
    for total in range(part, len(ways)):
        ways[total] += ways[total - part]


def log_sums(totals: Array, parts: Array) -> Array:
    """Return ln q(a, b) for each total a and number of parts b.

    q counts the ways to write a as a sum of at most b parts, or alike of parts that are at most b.
    """
    parts = np.minimum(parts, totals)
    found = np.zeros(len(totals))
    is_exact = totals < _EXACT_BELOW
    ways = np.zeros(totals[is_exact].max(initial=0) + 1)
    allowed = 0
    ways[0] = 1
    for most in np.unique(parts[is_exact]).tolist():
        for part in range(allowed + 1, most + 1):
            _allow_part(ways, part)
        allowed = most
        asked = is_exact & (parts == most)
        found[asked] = np.log(ways[totals[asked]])
    a = totals[~is_exact]
    b = parts[~is_exact]
    if len(a):
        log_f, g = _szekeres(b / np.sqrt(a))
        few_parts = log_choices(a - 1, b - 1) - special.gammaln(b + 1)  # where the formula is poor
        found[~is_exact] = np.where(b < a**0.25, few_parts, log_f - np.log(a) + np.sqrt(a) * g)
    return found


def log_choices(among: Array | float, chosen: Array | float) -> Array:
    return special.gammaln(among + 1) - special.gammaln(chosen + 1) - special.gammaln(among - chosen + 1)


@cache
def tables() -> Tables:
    sums = np.zeros((_LOOKED_UP_BELOW, _LOOKED_UP_BELOW))
    ways = np.r_[1.0, np.zeros(_LOOKED_UP_BELOW - 1)]
    for part in range(1, _LOOKED_UP_BELOW):
        _allow_part(ways, part)
        sums[:, part] = np.log(ways)
    u = np.exp(np.arange(_LOWEST_LOG_U, _HIGHEST_LOG_U + 1, 1 / _ROWS_PER_UNIT))
    return Tables(special.gammaln(np.arange(1.0, 2**16)), sums, np.stack(_szekeres(u), axis=1))


@inner_kernel
def log_factorial(factorials: Array, count: int) -> float:
    return float(factorials[np.uint32(count)] if count < len(factorials) else math.lgamma(count + 1.0))


@inner_kernel
def ends_cost(known: Tables, ends: int, nodes: int) -> float:
    """Return ln e! + ln q(e, n), for a group of n nodes with e ends of edges.

    It is near enough for the search.
    """
    if nodes == 0:
        return 0.0
    if ends < _LOOKED_UP_BELOW:
        return float(known.factorials[ends] + known.sums[ends, min(nodes, ends)])
    log_ends = math.log(ends)
    place = (min(math.log(nodes) - log_ends / 2, _HIGHEST_LOG_U) - _LOWEST_LOG_U) * _ROWS_PER_UNIT
    row = int(place)
    rest = place % 1
    log_f = known.szekeres[row, 0] * (1 - rest) + known.szekeres[row + 1, 0] * rest
    g = known.szekeres[row, 1] * (1 - rest) + known.szekeres[row + 1, 1] * rest
    return float(log_factorial(known.factorials, ends) + log_f - log_ends + math.sqrt(ends) * g)
