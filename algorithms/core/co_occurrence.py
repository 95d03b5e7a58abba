"""Links between the members of groups, such as the authors of a paper, or the items in a basket.

Each group gives one record for each pair of its members, so a filter on the records still counts rightly.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted, one_of, whole_number
from nodelens.algorithms.messages import Message, how_to_change, option

COUNTINGS = {"full": "full: each pair gets 1", "fractional": "fractional: 1 / (k − 1)"}
NORMALISATIONS = {
    "none": "no",
    "association": "association strength",
    "cosine": "cosine",
    "jaccard": "Jaccard",
}


class Memberships(NamedTuple):
    """Member ``members[i]`` belongs to group ``groups[i]``. Both are numbered from 0."""

    groups: Array
    members: Array

    def take(self, which: Array) -> "Memberships":
        return Memberships(self.groups[which], self.members[which])

    def once_each(self) -> "Memberships":
        """Return the memberships without repeats, by group, and within a group in the order of listing."""
        keys = self.groups.astype(np.int64) << 32 | self.members
        ordered = np.sort(keys)
        has_repeats = (ordered[1:] == ordered[:-1]).any()
        distinct = self.take(~pd.Index(keys).duplicated()) if has_repeats else self
        return distinct.take(np.argsort(distinct.groups, kind="stable"))


@dataclass(frozen=True)
class Counting:
    counting: str = "full"
    normalise: str = "none"
    least: int = 1  # groups that a member must be in
    least_shared: int = 1  # groups that a pair must share
    most: int = 500  # members of a group that are linked; they make 124,750 pairs

    def __post_init__(self) -> None:
        one_of("counting", self.counting, COUNTINGS)
        one_of("normalise", self.normalise, NORMALISATIONS)
        for name, lowest in (("least", 1), ("least_shared", 1), ("most", 2)):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), lowest))


class Words(NamedTuple):
    """What notes call a member and a group, in the singular."""

    member: str
    group: str


class Links(NamedTuple):
    kept: Array  # the members that stay. The ends are positions among these
    counts: Array  # the number of groups that each of them is in
    sources: Array
    targets: Array
    groups: Array  # of each record
    weights: Array
    notes: list[str]


def _places(groups: Array) -> tuple[Array, Array]:
    """Return, for each entry of a sorted list, its place within its group, and that group's size."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups], sizes[groups]


def _all_pairs(groups: Array) -> tuple[Array, Array]:
    """Return the positions of all pairs of an entry and a later entry of the same group."""
    place, size = _places(groups)
    later = size - place - 1
    if (total := int(later.sum())) > limits.EDGES:
        raise limits.OverLimit(
            Message(
                f"Too many pairs: {total:,}, and {limits.in_words(limits.EDGES)}. Raise ",
                option("least"),
                ", or lower ",
                option("most"),
                ".",
            )
        )
    entries = np.arange(len(groups), dtype=np.int32)
    start = (entries + 1 - (np.cumsum(later) - later)).astype(np.int32)
    return np.repeat(entries, later), np.repeat(start, later) + np.arange(total, dtype=np.int32)


def divisors(how: str, first: Array, second: Array, together: Array, groups: int) -> Array:
    """Return what each record's weight is divided by, under the normalisation ``how``.

    ``first`` and ``second`` are the counts of the record's two ends, and ``together`` is the summed weight of
    its pair.
    """
    if how == "association":  # scaled so that 1 is what chance would give
        return first * second / groups
    if how == "cosine":
        return np.sqrt(first * second)
    return first + second - together


def link_members(memberships: Memberships, n: int, rule: Counting, words: Words) -> Links:
    """Return a record for each pair of members in each group.

    ``memberships`` has no repeats, as ``once_each`` gives them. There are ``n`` members.
    """
    counts = np.bincount(memberships.members, minlength=n)
    sizes = np.bincount(memberships.groups)
    is_kept = (counts >= rule.least) | (rule.least == 1)
    notes = []
    if not is_kept.all():
        memberships = memberships.take(is_kept[memberships.members])
        left_out = counted(int((~is_kept).sum()), words.member)
        notes.append(f"Left out {left_out} with fewer than {counted(rule.least, words.group)}.")
    place, size = _places(memberships.groups)
    if (beyond := place >= rule.most).any():
        notes.append(
            Message(
                f"Capped {counted(int((place == rule.most).sum()), words.group)} with up to "
                f"{counted(int(size.max()), words.member)}: only the first "
                f"{rule.most:,} of each are linked. ",
                how_to_change("most"),
            )
        )
        memberships = memberships.take(~beyond)
    members = (np.cumsum(is_kept, dtype=np.int32) - 1)[memberships.members]
    first, second = _all_pairs(memberships.groups)
    groups = memberships.groups[first]
    first = members[first]
    second = members[second]
    sources = np.minimum(first, second)
    targets = np.maximum(first, second)
    counts = counts[is_kept]
    weights = 1 / (sizes[groups] - 1) if rule.counting == "fractional" else np.ones(len(groups))
    strong: Array | slice = slice(None)
    if rule.normalise != "none" or rule.least_shared > 1:
        pair = pd.factorize(sources.astype(np.int64) << 32 | targets)[0]
        if rule.normalise != "none":
            together = np.bincount(pair, weights)[pair]
            weights /= divisors(
                rule.normalise, counts[sources], counts[targets], together, int(np.count_nonzero(sizes))
            )
        if (weak := np.bincount(pair) < rule.least_shared).any():
            strong = ~weak[pair]
            notes.append(
                f"Left out {counted(int(weak.sum()), 'pair')} with fewer than "
                f"{counted(rule.least_shared, words.group)} in common."
            )
    return Links(
        np.flatnonzero(is_kept),
        counts,
        sources[strong],
        targets[strong],
        groups[strong],
        weights[strong],
        notes,
    )
