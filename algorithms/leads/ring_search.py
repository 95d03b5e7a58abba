"""A bounded search for directed cycles of records. It never lists all the cycles of a graph."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel
from nodelens.algorithms.leads.flows import Flows
from nodelens.algorithms.runtime.pool import map_chunks, spans

LONGEST = 8
LEAST_PASSED_ON = 0.8  # of an amount, from one record to the next in time
_BRANCHING = 1.2  # records that may follow one, on average. The bands are as wide as that allows
_SMALL = 30_000  # records: in fewer, wider bands cost little
_STARTS_A_CHUNK = 20_000
_RINGS_A_CHUNK = 200_000
_RINGS_A_START = 5_000
_MEAN_STEPS = 2_000  # from a record. Once a chunk has used as many, the rest of its records get a twentieth


class Found(NamedTuple):
    rings: Array  # a row of records for each, in their order and padded with −1
    is_complete: bool


@inner_kernel
def _first_from(keys: Array, low: int, high: int, least: int) -> int:
    """Return the first place from ``low`` up to ``high`` whose key is at least ``least``."""
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < least:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _search(
    starts: Array,
    tails: Array,
    heads: Array,
    keys: Array,
    amounts: Array,
    width: int,
    is_chained: bool,
    first: int,
    last: int,
    most_steps: int,
    rings: Array,
) -> tuple[int, bool]:
    """Fill in the rings that begin with the records from ``first`` to ``last``.

    The records are sorted by tail and key.
    Each later record has a key within ``width`` above the first one's, or if ``is_chained`` above that of the
    one before. Return how many there are, and whether no limit was reached.
    """
    longest = rings.shape[1]
    path = np.empty(longest, np.int64)
    next_place = np.empty(longest, np.int64)
    count = 0
    is_complete = True
    steps_left = _MEAN_STEPS * (last - first) + 10 * most_steps
    for start in range(first, last):
        path[0] = start
        depth = 0
        is_new = True
        steps = most_steps if steps_left > 0 else _MEAN_STEPS // 20
        most_rings = min(count + _RINGS_A_START, len(rings))
        while depth >= 0:
            record = path[depth]
            node = heads[record]
            least = keys[record] if is_chained else keys[start] + 1
            if is_new:
                next_place[depth] = _first_from(keys, starts[node], starts[node + 1], least)
                is_new = False
            other = next_place[depth]
            if other == starts[node + 1] or keys[other] > least + width:
                depth -= 1
                continue
            next_place[depth] += 1
            steps -= 1
            steps_left -= 1
            if steps < 0 or count == most_rings:
                is_complete = False
                break
            if len(amounts) and not LEAST_PASSED_ON * amounts[record] <= amounts[other] <= amounts[record]:
                continue
            if heads[other] == tails[start]:
                if depth >= 1:
                    rings[count] = -1
                    rings[count, : depth + 1] = path[: depth + 1]
                    rings[count, depth + 1] = other
                    count += 1
                continue
            is_on_the_path = False
            for earlier in range(depth):
                is_on_the_path |= heads[path[earlier]] == heads[other]
            if depth + 2 < longest and not is_on_the_path:
                depth += 1
                path[depth] = other
                is_new = True
    return count, is_complete


def onward_records(flows: Flows) -> float:
    """Return how many records leave the target of a record, on average."""
    return float(np.bincount(flows.sources, minlength=flows.n)[flows.targets].mean())


def _within_bands(flows: Flows, keys: Array, share: float, is_chained: bool) -> Found:
    """Return the rings whose records' ``keys``, which are ranks, lie within this share of all the ranks."""
    order = np.argsort(flows.sources.astype(np.int64) << 32 | keys)
    starts = np.r_[0, np.cumsum(np.bincount(flows.sources, minlength=flows.n))]
    amounts = flows.amounts[order] if is_chained and flows.amounts is not None else np.empty(0)
    arrays = starts, flows.sources[order], flows.targets[order], keys[order], amounts
    width = int(min(share, 1) * len(flows))

    def search(span: tuple[int, int]) -> Found:
        rings = np.empty((_RINGS_A_CHUNK, LONGEST), np.int32)
        count, is_complete = _search(*arrays, width, is_chained, *span, int(limits.RING_STEPS), rings)
        return Found(np.where(rings[:count] < 0, -1, order[rings[:count]]), is_complete)

    return _together(list(map_chunks(search, spans(len(flows), _STARTS_A_CHUNK))))


def _together(found: list[Found]) -> Found:
    return Found(np.concatenate([one.rings for one in found]), all(one.is_complete for one in found))


def _share_passed_on(amounts: Array) -> float:
    """Return the chance that a random amount could be what is left of another."""
    ordered = np.sort(amounts)
    some = ordered[:: len(ordered) // 1000 + 1]
    within = np.searchsorted(ordered, some, "right") - np.searchsorted(ordered, LEAST_PASSED_ON * some)
    return float(within.mean() / len(ordered))


def candidate_rings(flows: Flows) -> Found:
    """Return the cycles whose amounts are close, and those that run in order of time. Some may be in both."""
    branching = _BRANCHING * (1.5 if len(flows) < _SMALL else 1)
    share = branching / max(onward_records(flows), 1e-9)
    found = []
    if flows.amounts is not None:
        ranks = np.empty(len(flows), np.int64)
        ranks[np.argsort(flows.amounts)] = np.arange(len(flows))
        found.append(_within_bands(flows, ranks, share, is_chained=False))
    if flows.times is not None:
        _, moment, counts = np.unique(flows.times, return_inverse=True, return_counts=True)
        passing = 1 if flows.amounts is None else _share_passed_on(flows.amounts)
        found.append(
            _within_bands(flows, (np.cumsum(counts) - counts)[moment], share / passing, is_chained=True)
        )
    if not found:
        found.append(_within_bands(flows, np.arange(len(flows)), 1, is_chained=False))
    return _together(found)
