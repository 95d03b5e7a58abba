"""The search for the shortest description: start with too many groups, merge, split again, and repeat."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nodelens.algorithms.blocks import moves
from nodelens.algorithms.blocks.counting import tables
from nodelens.algorithms.blocks.description import Links, cost_of_counts, length_of
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import side_by_side

MOST_GROUPS = 1024  # the tallies are dense
_DEGREE_BINS = 32
_MERGED_AT_ONCE = 0.25  # of the groups
_COOLING_HEATS = np.linspace(1, 0, 10)  # one for each sweep
_HEATS_AFTER_A_MERGE = np.array([0.3, 0])
_ROUNDS = 6  # of splitting and merging again
_LEAST_GAIN = 3e-3  # the share of the description that a round must save for another to follow


class Fit(NamedTuple):
    length: float  # without the terms that are the same for every grouping
    group: Array


def _renumbered(group: Array) -> Array:
    return (np.cumsum(np.bincount(group) > 0, dtype=np.int32) - 1)[group]


def _merged(costs: Array, worth: float) -> Array:
    """Return each group's new number after a round of merging.

    The cheapest pairs merge while they cost under ``worth``, and at least one pair does.
    """
    count = len(costs)
    partners = np.minimum(costs, costs.T).argmin(axis=1)
    into = np.arange(count)
    prices = np.minimum(costs, costs.T).min(axis=1)
    is_taken = np.zeros(count, bool)
    for rank, one in enumerate(np.argsort(prices)[: int(2 * _MERGED_AT_ONCE * count) + 1].tolist()):
        if rank and prices[one] > worth:
            break
        if not is_taken[one] and not is_taken[partners[one]]:
            into[one], is_taken[one], is_taken[partners[one]] = partners[one], True, True
    if 8 * is_taken.sum() < (prices <= worth).sum():
        # Where groups are all alike, as on a path, each picks the same partner, and one pair a round would
        # merge.
        for one in np.argsort(prices)[: int(2 * _MERGED_AT_ONCE * count)].tolist():
            offers = np.where(is_taken, np.inf, np.minimum(costs[one], costs[:, one]))
            if not is_taken[one] and offers.min() <= worth:
                into[one], is_taken[one], is_taken[offers.argmin()] = offers.argmin(), True, True
    return into


class _Search:
    def __init__(self, links: Links, adjacency: Adjacency, rng: np.random.Generator) -> None:
        self.links = links
        self.adjacency = adjacency
        self.rng = rng
        self.known = tables()
        self.by_count = np.r_[np.inf, cost_of_counts(links, np.arange(1, min(adjacency.n, MOST_GROUPS) + 1))]

    def _swept(self, group: Array, heats: Array) -> tuple[Fit, moves.Tallies]:
        group = _renumbered(group)
        tallies = moves.tally(self.links, self.known, group)
        moves.sweep(self.links, self.known, tallies, group, heats, self.rng)
        length = moves.tallied_length(self.links.directed, self.known, tallies)
        return Fit(length + self.by_count[len(tallies.costs)], group), tallies

    def first_groups(self, count: int, by_parity: bool) -> Array:
        """Return a first grouping, of cells around random nodes.

        Their odd and even layers are a start for groups that aren't dense. Small components, which no single
        move could carry over, start together if their mean degrees are alike.
        """
        n = self.adjacency.n
        seeds = self.rng.choice(n, max(count // (1 + by_parity), 1), replace=False)
        cell, depth = moves.grow_cells(*self.adjacency[:2], np.zeros(n, np.int32), seeds)
        degrees = np.bincount(cell, self.adjacency.degrees()) / np.bincount(cell)
        alike = np.minimum(6 * np.log1p(degrees), _DEGREE_BINS - 1).astype(int)[cell]
        return np.where(cell < len(seeds), _DEGREE_BINS + 2 * cell + by_parity * depth % 2, alike)

    def split(self, group: Array, by_cells: bool) -> Array:
        """Split groups in two, as many as there is room for: around two of their nodes, or at random."""
        count = group.max() + 1
        halves = self.rng.integers(2, size=len(group))
        if by_cells:
            order = self.rng.permutation(len(group))
            order = order[np.argsort(group[order], kind="stable")]
            firsts = np.searchsorted(group[order], np.arange(count))
            seeds = order[np.unique(np.minimum(np.r_[firsts, firsts + 1], len(group) - 1))]
            cell = moves.grow_cells(*self.adjacency[:2], group, seeds)[0]
            degrees = self.adjacency.degrees()
            of_cell, of_group = (
                (np.bincount(part, degrees) / np.bincount(part))[part] for part in (cell, group)
            )
            halves = np.where(cell < len(seeds), cell % 2, of_cell > of_group)
        has_room = self.rng.permutation(count) < MOST_GROUPS - count
        return 2 * group + halves * has_room[group]

    def descend(self, group: Array) -> Iterator[Fit]:
        """Yield the best fit so far after each round of merging, until that no longer pays, and once more."""
        best, tallies = self._swept(group, _COOLING_HEATS)
        fit = best
        while (count := len(tallies.costs)) > 1 and fit is best:
            yield best
            costs = moves.merging_costs(self.links.directed, self.known, tallies)
            into = _merged(costs, self.by_count[count] - self.by_count[count - 1])
            fit, tallies = self._swept(into[fit.group], _HEATS_AFTER_A_MERGE)
            best = fit if fit.length < best.length else best
        yield self._swept(best.group, np.r_[_COOLING_HEATS, 0])[0]
        yield best


def _best_of(descents: list[Iterator[Fit]]) -> Fit:
    """Run the descents side by side, and return their best fit. They can be cancelled between two steps."""
    best = Fit(np.inf, np.empty(0))
    while any(steps := side_by_side([partial(next, one, None) for one in descents])):
        progress.report()
        best = min(best, *filter(None, steps), key=lambda fit: fit.length)
    return best


def best_groups(links: Links, adjacency: Adjacency, seed: int) -> Array:
    """Return each node's group in the best fit that is found.

    Two searches differ in how they start and split. More than about √m groups seldom pay.
    """
    first, second = (_Search(links, adjacency, rng) for rng in np.random.default_rng(seed).spawn(2))
    count = int(min(np.sqrt(links.edges) + 2, adjacency.n, MOST_GROUPS - _DEGREE_BINS))
    best = _best_of(
        [first.descend(first.first_groups(count, False)), second.descend(second.first_groups(count, True))]
    )
    scale = length_of(links, best.group)
    for done in range(_ROUNDS):
        progress.report((done + 1) / (_ROUNDS + 1))
        fit = _best_of(
            [first.descend(first.split(best.group, False)), second.descend(second.split(best.group, True))]
        )
        gain = best.length - fit.length
        best = min(best, fit, key=lambda one: one.length)
        if gain < _LEAST_GAIN * scale:
            break
    return best.group
