"""The records of one pair become one edge."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel, prefetch
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import counted

REPEATS = {
    "sum": "added up",
    "mean": "averaged",
    "max": "the largest",
    "min": "the smallest",
    "first": "the first",
}
KERNEL_FROM = 100_000  # records: for fewer, loading a kernel costs more than it saves
_AHEAD = 32  # records: how early a slot is fetched from memory


class Pairs(NamedTuple):
    """Which records join the same nodes. Edges are numbered in the order of their first records."""

    first_record: Array  # of each edge
    edge_of_record: Array


@dataclass(frozen=True)
class MergeRule:
    """How a graph's records merge. It is settled once, and then holds under every filter and edit."""

    repeats: str = "sum"  # one of REPEATS
    mirrored: bool = False  # each tie is listed both ways, and counts once
    count: str | None = None  # the column that counts an edge's records, where there are no weights


@kernel
def _number_keys(keys: Array, bits: int) -> tuple[Array, Array]:
    """Return the first row of each distinct key, and each row's key numbered by first appearance.

    The hash table has 2**bits slots. A slot holds a key, and its number plus 1.
    """
    slots = np.zeros(2 << bits, np.int64)
    shift = np.uint64(64 - bits)
    mask = (2 << bits) - 1
    spread = np.uint64(0x9E3779B97F4A7C15)
    firsts = np.empty(len(keys), np.int32)
    numbers = np.empty(len(keys), np.int32)
    count = 0
    for row, key in enumerate(keys):
        if row + _AHEAD < len(keys):
            prefetch(slots, 2 * np.intp(np.uint64(keys[row + _AHEAD]) * spread >> shift))
        slot = 2 * np.intp(np.uint64(key) * spread >> shift)
        while slots[slot + 1] and slots[slot] != key:
            slot = (slot + 2) & mask
        if not slots[slot + 1]:
            firsts[count] = row
            count += 1
            slots[slot], slots[slot + 1] = key, count
        numbers[row] = slots[slot + 1] - 1
    return firsts[:count], numbers


def _by_first_appearance(keys: Array) -> Pairs:
    numbers = pd.factorize(keys)[0].astype(np.int32)
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    return Pairs(firsts.astype(np.int32), numbers)


def find_pairs(records: Records, directed: bool) -> Pairs | None:
    """Return which records join the same nodes, or None if no pair repeats."""
    keys = records.pair_keys(directed)
    ordered = np.sort(keys)
    distinct = 1 + np.count_nonzero(ordered[1:] != ordered[:-1])
    del ordered
    if distinct >= len(keys):
        return None
    if len(keys) < KERNEL_FROM:
        return _by_first_appearance(keys)
    return Pairs(*_number_keys(keys, int(1.5 * distinct).bit_length()))


@kernel
def _renumber(edges: Array, most: int) -> tuple[Array, Array]:
    numbered = np.zeros(most, np.int32)  # each edge's new number, plus 1
    firsts = np.empty(len(edges), np.int32)
    numbers = np.empty(len(edges), np.int32)
    count = 0
    for row, edge in enumerate(edges):
        is_new = numbered[np.uint32(edge)] == 0  # without a branch, which would often be guessed wrong
        firsts[count] = row
        count += is_new
        numbered[np.uint32(edge)] += count * is_new
        numbers[row] = numbered[np.uint32(edge)] - 1
    return firsts[:count], numbers


def pairs_among(pairs: Pairs, rows: Array | slice) -> Pairs:
    """Return the Pairs of the records at ``rows``. Their edges are known, so no pair is looked up again."""
    edges = pairs.edge_of_record[rows]
    if len(edges) < KERNEL_FROM:
        return _by_first_appearance(edges)
    return Pairs(*_renumber(edges, len(pairs.first_record)))


def is_mirrored(records: Records, alike_in: tuple[str, ...] = ()) -> bool:
    """Return whether every tie is also listed the other way round, with the same weight.

    The two listings must also agree in the columns ``alike_in``, such as the time.
    """
    forward = records.sources < records.targets
    backward = records.sources > records.targets
    if not forward.any() or np.count_nonzero(forward) != np.count_nonzero(backward):
        return False
    links = forward | backward
    forward = forward[links]
    tie = pd.factorize(records.pair_keys(directed=False)[links])[0]
    for name in alike_in:
        values = pd.factorize(records.data[name], use_na_sentinel=False)[0][links]
        tie = pd.factorize(tie * len(links) + values)[0]
    if np.bincount(tie, np.where(forward, 1, -1)).any():
        return False
    weights = records.weights[links]
    return np.allclose(np.bincount(tie, weights * forward), np.bincount(tie, weights * ~forward), 1e-12, 0)


def one_way(records: Records, pairs: Pairs) -> Array:
    """Return the rows of a mirrored list whose records run as the first of their pair does."""
    return np.flatnonzero(records.sources == records.sources[pairs.first_record][pairs.edge_of_record])


def _pairs_in_both_orders(records: Records, pairs: Pairs) -> int:
    is_opposite = records.sources != records.sources[pairs.first_record][pairs.edge_of_record]
    flags = np.zeros(len(pairs.first_record), bool)
    flags[pairs.edge_of_record[is_opposite]] = True
    return int(flags.sum())


def count_column(records: Records) -> str:
    column = "count"
    while column in records.data:
        column += "_rows"
    return column


def rule_for(
    records: Records, pairs: Pairs | None, roles: Roles, directed: bool, repeats: str
) -> tuple[MergeRule, list[str]]:
    """Return the rule by which these records merge, and a note for each kind of merge."""
    if pairs is None:
        return MergeRule(repeats), []
    is_summed = roles.count in records.data
    alike_in = (*roles.columns().values(), *[str(roles.count)] * is_summed)
    mirrored = not directed and is_mirrored(records, alike_in)
    notes = ["Every edge is listed both ways, so each counts once."] if mirrored else []
    ties = len(one_way(records, pairs)) if mirrored else len(records.sources)
    edges = len(pairs.first_record)
    if ties == edges or is_summed:
        return MergeRule(repeats, mirrored), notes
    merged = f"Merged {counted(ties - edges, 'repeated edge')}, and kept every row as a record"
    if not directed and not mirrored and (both_ways := _pairs_in_both_orders(records, pairs)) > 1:
        what = "opposite row" if both_ways == ties - edges else "repeated or opposite row"
        merged = f"Merged {counted(ties - edges, what)}, and kept every row as a record"
        notes.append(f"The file may be directed: it lists {counted(both_ways, 'pair')} in both orders.")
    if "weight" in records.data:
        return MergeRule(repeats, mirrored), [*notes, f"{merged}; their weights are {REPEATS[repeats]}."]
    column = count_column(records)
    notes.append(f"{merged}; the column '{column}' holds how often each was listed.")
    return MergeRule(repeats, mirrored, column), notes


def merged_weights(records: Records, pairs: Pairs, roles: Roles, rule: MergeRule) -> Array:
    rows = one_way(records, pairs) if rule.mirrored else slice(None)
    weights = records.weights[rows]
    edges = pairs.edge_of_record[rows]
    if rule.repeats == "sum":
        return np.bincount(edges, weights, len(pairs.first_record)).astype(np.float64, copy=False)
    if rule.repeats == "mean" and (counts := roles.counts_in(records.data)) is not None:
        return np.bincount(edges, weights * counts[rows]) / np.bincount(edges, counts[rows])
    return pd.Series(weights).groupby(edges).agg(rule.repeats).to_numpy()


def _joined_kinds(kinds: pd.Series, pairs: Pairs) -> pd.Series:
    """Return each edge's kinds, in the order in which the records first name them."""
    codes, names = pd.factorize(kinds)
    known = codes >= 0
    distinct = np.unique(pairs.edge_of_record[known].astype(np.int64) * len(names) + codes[known])
    edges, codes = np.divmod(distinct, max(len(names), 1))
    starts = np.flatnonzero(np.diff(edges, prepend=-1))
    everyone = range(len(pairs.first_record))
    if len(starts) == len(edges):
        return pd.Series(names.take(codes), edges).reindex(everyone)
    texts = np.array([f", {name}" for name in names], object)
    joined = pd.Series(np.add.reduceat(texts[codes], starts), edges[starts], dtype="str").str[2:]
    return joined.reindex(everyone)


def merged_data(
    records: Records, pairs: Pairs, roles: Roles, rule: MergeRule, meanings: Mapping[str, str]
) -> pd.DataFrame:
    """Return a row of attributes for each edge.

    An edge has its records' earliest time, latest end, shortest length and all their kinds. Its other values
    are those of its first record.
    """
    given = records.data
    edge = pairs.edge_of_record
    data = given.iloc[pairs.first_record].reset_index(drop=True)
    if "weight" in given:
        data["weight"] = merged_weights(records, pairs, roles, rule)
    for name, dtype in given.dtypes.items():
        if name != "weight" and dtype.kind in "iuf" and meanings[name] == "length":
            data[name] = given[name].groupby(edge).min().array
    for name, extreme in ((roles.time, "min"), (roles.end, "max")):
        if name is not None and given[name].dtype.kind in "iufM":
            # Where records have ends, a gap means "since ever" or "still", which outlasts any time.
            data[name] = getattr(given[name].groupby(edge), extreme)(skipna=roles.end is None).array
    if roles.kind is not None:
        data[roles.kind] = _joined_kinds(given[roles.kind], pairs)
    counted_rows = one_way(records, pairs) if rule.mirrored else slice(None)
    if rule.count:
        data[rule.count] = np.bincount(edge[counted_rows])
    if (counts := roles.counts_in(given)) is not None:
        data[roles.count] = np.bincount(edge[counted_rows], counts[counted_rows]).astype(np.int64)
    return data
