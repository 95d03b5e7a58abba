"""Whether two columns of numbers without a header count the same nodes, or two kinds such as users and films.

If user 5 and film 5 have nothing to do with each other, all that relates the two columns is at the level
of chance: rows such as "5, 5", pairs in both orders, and how alike a number's counts in the two are.
"""

from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.formats.roles.evidence import Sample
from nodelens.formats.roles.pairs import MANY_ROWS, Ends
from nodelens.formats.tables.rows import Rows

Kinds: TypeAlias = Literal["one", "two", "unclear"]
_LARGEST_ID = 20_000_000
_ROWS_TO_BE_SURE = 500
_DENSE = 0.9  # of the numbers up to a column's largest, the share that it holds
_SURE_OF_LOOPS = 7  # where chance gives so many, fewer than one file in a thousand has none


def _holds_ratings(column: Sample) -> bool:
    """Return True for whole or half stars, or for marks out of ten."""
    found = column.numbers
    return found is not None and bool(found.isin(np.arange(21) / 2).all() and found.nunique() > 2)


def _whole_numbers(cells: pa.Array) -> Array | None:
    try:
        numbers = pc.cast(cells, pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return numbers if numbers.min() >= 0 and numbers.max() <= _LARGEST_ID else None


def _is_above_chance(found: float, expected: float) -> bool:
    """Return True if there are clearly more. The factor allows for ids that were given out in some order."""
    return bool(found > 2 * expected + 3 * np.sqrt(expected) + 1)


def _counts_go_together(first: Array, second: Array) -> bool:
    """Return True if a number that is frequent in one column is so in the other, as a busy node is.

    Early users and early films both tend to have more rows, so each count is set against the one before it.
    """
    both = (first > 0) & (second > 0)
    steps = np.diff(np.log([first[both], second[both]]))
    if steps.shape[1] < MANY_ROWS or not steps.std(axis=1).all():
        return False
    return bool(np.corrcoef(steps)[0, 1] > max(0.2, 5 / np.sqrt(steps.shape[1])))


def _counts(sources: Array, targets: Array) -> tuple[Array, Array]:
    """Return how often each number stands in the first column, and in the second."""
    size = max(sources.max(), targets.max()) + 1
    first, second = (np.bincount(end, minlength=size).astype(float) for end in (sources, targets))
    return first, second


def _are_related(sources: Array, targets: Array) -> bool:
    """Return True if a number means the same in both columns."""
    size = max(sources.max(), targets.max()) + 1
    sources, targets = np.divmod(np.unique(sources * size + targets), size)
    first, second = _counts(sources, targets)
    rows = len(sources)
    loops = int(np.count_nonzero(sources == targets))
    by_chance = first @ second / rows
    if _is_above_chance(loops, by_chance) or (not loops and by_chance >= _SURE_OF_LOOPS):
        return True
    # A list of undirected ties often has the smaller id first in every row, or in every row the larger.
    falling = first @ (np.cumsum(second) - second) / rows
    is_in_order = (sources <= targets).all() or (sources >= targets).all()
    if is_in_order and min(falling, rows - by_chance - falling) >= 3:
        return True
    if _counts_go_together(first, second):
        return True
    returned = np.isin(sources * size + targets, targets * size + sources).sum() - loops
    return _is_above_chance(returned / 2, np.minimum(first[targets] * second[sources] / rows, 1).sum() / 2)


def _by_ranges(sources: Array, targets: Array, are_rated: bool) -> Kinds:
    """Return what the two columns' ranges suggest, supposing that nothing relates the columns."""
    first, second = _counts(sources, targets)
    if not first @ second:
        return "one"  # no number stands in both columns, so plain edges keep the two sides apart
    if min(first.max(), second.max()) == 1:
        return "one"  # a row for each node gives its class or its parent, and is no log
    # People seldom rate themselves, so rows such as "5, 5" are what shows that the two are not the same.
    has_loops = bool((sources == targets).any())
    largest = np.array([sources.max(), targets.max()])
    used = np.count_nonzero([first, second], axis=1)
    are_dense = used >= _DENSE * largest
    ranges_differ = largest.max() > 1.1 * largest.min() or (has_loops and used.max() > 2 * used.min())
    if not are_rated:
        return "unclear" if ranges_differ and has_loops and are_dense.all() else "one"
    if ranges_differ:
        return "two" if has_loops and are_dense.any() and len(sources) >= _ROWS_TO_BE_SURE else "unclear"
    narrower, wider = sorted(counts[counts > 0].var() for counts in (first, second))
    return "unclear" if has_loops and wider > 4 * narrower else "one"


def _are_few_ratings(sources: Array, targets: Array, has_more_columns: bool) -> bool:
    """Return True if a short list may be of users and films. So few rows allow no test against chance.

    Users and films are each counted from the same first number, without gaps. A list of ties that someone
    typed may be so too, but it seldom links a node to itself or has a time beside each weight.
    """
    has_gaps = any(len(np.unique(end)) <= np.ptp(end) for end in (sources, targets))
    if has_gaps or sources.min() != targets.min():
        return False
    return bool((sources == targets).any() or (has_more_columns and sources.max() != targets.max()))


def kinds_of_node(ends: Ends, columns: list[Sample], body: Rows) -> Kinds:
    """Return how many kinds of node the ends count. It is "one" unless something speaks for two."""
    if ends.source.numbers is None or ends.target.numbers is None:
        return "one"
    are_rated = any(map(_holds_ratings, columns[ends.target.place + 1 :][:1]))
    lower, higher = sorted(end.numbers.max() for end in ends if end.numbers is not None)
    if not are_rated and higher < 1.25 * lower:  # this spares most long edge lists the full check
        return "one"
    sources, targets = (_whole_numbers(body.column(end.place)) for end in ends)
    if sources is None or targets is None:
        return "one"
    if len(body) < MANY_ROWS:
        is_unclear = are_rated and _are_few_ratings(sources, targets, len(columns) > 3)
        return "unclear" if is_unclear else "one"
    kinds = _by_ranges(sources, targets, are_rated)
    return "one" if kinds == "one" or _are_related(sources, targets) else kinds
