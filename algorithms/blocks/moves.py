"""The kernels of the search: a first grouping, moves of single nodes, and the cost of merging two groups."""

import math
from typing import NamedTuple

import numpy as np

from nodelens.algorithms.blocks.counting import Tables, ends_cost, log_factorial
from nodelens.algorithms.blocks.description import Links
from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel

_TRIES = 6  # other groups that a node weighs in a sweep
_LN2 = math.log(2)


class Tallies(NamedTuple):
    arcs: Array  # from each group to each. An undirected edge inside a group counts once
    by_degree: Array  # nodes by degree class and group
    sizes: Array  # for each group: its nodes, its ends out and its ends in
    costs: Array  # what those three cost


class Around(NamedTuple):
    """One node's arcs out (row 0) and in (row 1)."""

    counts: Array  # by group
    groups: Array  # those in which the count isn't 0
    lengths: Array  # how many those are


@inner_kernel
def _group_cost(directed: bool, known: Tables, nodes: int, out: int, into: int) -> float:
    cost = ends_cost(known, out, nodes)
    return cost + ends_cost(known, into, nodes) + log_factorial(known.factorials, nodes) if directed else cost


@kernel
def tally(links: Links, known: Tables, group: Array) -> Tallies:
    count = group.max() + 1
    arcs = np.zeros((count, count), np.int32)
    sizes = np.zeros((count, 3), np.int64)
    by_degree = np.zeros((links.degree_class.max() + 1, count), np.int32)
    costs = np.zeros(count)
    for node, own in enumerate(group):
        for side in range(len(links.degree_class)):
            by_degree[links.degree_class[side, node], own] += 1
        sizes[own, 0] += 1
        sizes[own, 1] += links.starts[node + 1] - links.starts[node]
        sizes[own, 2] += links.starts_in[node + 1] - links.starts_in[node]
        for arc in range(links.starts[node], links.starts[node + 1]):
            arcs[own, group[links.heads[arc]]] += 1
    for own in range(count):
        arcs[own, own] //= 1 if links.directed else 2
        costs[own] = _group_cost(links.directed, known, sizes[own, 0], sizes[own, 1], sizes[own, 2])
    return Tallies(arcs, by_degree, sizes, costs)


@inner_kernel
def _count_arcs_by_group(
    starts: Array, others: Array, group: Array, node: int, side: int, around: Around
) -> None:
    counts, groups, lengths = around
    for at in range(lengths[side]):
        counts[side, groups[side, at]] = 0
    length = 0
    for arc in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
        groups[side, length] = other = np.uint32(group[np.uint32(others[arc])])
        length += counts[side, other] == 0
        counts[side, other] += 1
    lengths[side] = length


@inner_kernel
def _count_into_group(
    links: Links, known: Tables, tallies: Tallies, around: Around, node: int, own: int, by: int
) -> None:
    """Count a node into the tallies of the group ``own``, or with ``by`` −1 out of them."""
    arcs, by_degree, sizes, costs = tallies
    counts, groups, lengths = around
    for at in range(lengths[0]):
        other = groups[0, at]
        arcs[own, other] += by * counts[0, other]
        if not links.directed:
            arcs[other, own] = arcs[own, other]
    for at in range(lengths[1]):
        arcs[groups[1, at], own] += by * counts[1, groups[1, at]]
    for side in range(len(links.degree_class)):
        by_degree[links.degree_class[side, node], own] += by
    sizes[own, 0] += by
    sizes[own, 1] += by * (links.starts[node + 1] - links.starts[node])
    sizes[own, 2] += by * (links.starts_in[node + 1] - links.starts_in[node])
    costs[own] = _group_cost(links.directed, known, sizes[own, 0], sizes[own, 1], sizes[own, 2])


@inner_kernel
def _cost_of_joining(
    links: Links, known: Tables, tallies: Tallies, around: Around, node: int, own: int
) -> float:
    """Return the cost of adding a node to the group ``own``, once it has been counted out of its group."""
    arcs, by_degree, sizes, costs = tallies
    counts, groups, lengths = around
    out = sizes[own, 1] + links.starts[node + 1] - links.starts[node]
    into = sizes[own, 2] + links.starts_in[node + 1] - links.starts_in[node]
    cost = _group_cost(links.directed, known, sizes[own, 0] + 1, out, into) - costs[own]
    for side in range(len(links.degree_class)):
        cost -= math.log(by_degree[links.degree_class[side, node], own] + 1)
    for side in range(2):
        for at in range(lengths[side]):
            other = groups[side, at]
            before = arcs[other, own] + (other == own) * counts[0, own] if side else arcs[own, other]
            cost -= log_factorial(known.factorials, before + counts[side, other])
            cost += log_factorial(known.factorials, before)
    return cost if links.directed else cost - counts[0, own] * _LN2


@kernel
def _no_arcs(count: int) -> Around:
    return Around(np.zeros((2, count), np.int32), np.zeros((2, count + 1), np.uint32), np.zeros(2, np.int64))


@inner_kernel
def _random_neighbour(links: Links, node: int, draw: float) -> int:
    out = links.starts[node + 1] - links.starts[node]
    into = links.starts_in[node + 1] - links.starts_in[node]
    at = int(draw * (out + into))
    if at < out:
        return int(links.heads[links.starts[node] + at])
    return int(links.tails[links.starts_in[node] + at - out]) if into else node


@kernel
def sweep(
    links: Links, known: Tables, tallies: Tallies, group: Array, heats: Array, rng: np.random.Generator
) -> None:
    """Move nodes between groups, in one pass over the nodes for each heat.

    At heat 0 a node takes the best group that it tries. It tries those of its neighbours, and of theirs,
    which is where it belongs if groups aren't dense.
    """
    count = len(tallies.costs)
    around = _no_arcs(count)
    tried = np.zeros(count, np.int64)
    turn = 0
    for heat in heats:
        for node in range(len(group)):
            own = best = int(group[node])
            if tallies.sizes[own, 0] == 1:
                continue
            turn += 1
            tried[own], lowest = turn, np.inf
            for attempt in range(_TRIES):
                peer = _random_neighbour(links, node, rng.random())
                if attempt % 2:
                    peer = _random_neighbour(links, peer, rng.random())
                other = int(group[peer]) if attempt < _TRIES - 1 else int(rng.random() * count)
                if tried[other] == turn:
                    continue
                tried[other] = turn
                if lowest == np.inf:
                    _count_arcs_by_group(links.starts, links.heads, group, node, 0, around)
                    _count_arcs_by_group(links.starts_in, links.tails, group, node, 1, around)
                    _count_into_group(links, known, tallies, around, node, own, -1)
                    lowest = _cost_of_joining(links, known, tallies, around, node, own)
                cost = _cost_of_joining(links, known, tallies, around, node, other)
                if cost < lowest or (
                    cost - lowest < 12 * heat and rng.random() < math.exp((lowest - cost) / heat)
                ):
                    best = other
                    lowest = cost
            if lowest < np.inf:
                group[node] = best
                _count_into_group(links, known, tallies, around, node, best, 1)


@kernel
def certainties(links: Links, known: Tables, tallies: Tallies, group: Array, moves: bool) -> Array:
    """Return the probability of each node's group, while the other nodes stay.

    With ``moves``, each node first moves to its best group.
    """
    count = len(tallies.costs)
    around = _no_arcs(count)
    costs = np.empty(count)
    sure = np.ones(len(group))
    for node in range(len(group)):
        own = int(group[node])
        _count_arcs_by_group(links.starts, links.heads, group, node, 0, around)
        _count_arcs_by_group(links.starts_in, links.tails, group, node, 1, around)
        _count_into_group(links, known, tallies, around, node, own, -1)
        for other in range(count):
            costs[other] = _cost_of_joining(links, known, tallies, around, node, other)
        for other in range(count if moves and tallies.sizes[own, 0] else 0):
            own = other if costs[other] < costs[own] else own
        odds = 0.0
        for other in range(count):
            odds += math.exp(costs[own] - costs[other])
        group[node], sure[node] = own, 1 / odds
        _count_into_group(links, known, tallies, around, node, own, 1)
    return sure


@inner_kernel
def _saving_by_pooling(factorials: Array, first: int, second: int) -> float:
    """Return the length that is saved where two counts become one."""
    together = log_factorial(factorials, first + second)
    return together - log_factorial(factorials, first) - log_factorial(factorials, second)


@kernel
def _save_by_pooling(factorials: Array, table: Array, has_diagonal: bool, costs: Array) -> None:
    """Subtract from ``costs`` what pooling each two columns of ``table`` saves.

    The columns are groups. Only two counts above 0 save anything, so a sparse table is quick.
    """
    filled = np.empty(len(costs), np.int64)
    for row in range(len(table)):
        length = 0
        for column in range(len(costs)):
            filled[length] = column
            length += table[row, column] > 0 and not (has_diagonal and column == row)
        for at in range(length):
            for later in range(at + 1, length):
                one = filled[at]
                other = filled[later]
                costs[one, other] -= _saving_by_pooling(factorials, table[row, one], table[row, other])


@kernel
def merging_costs(directed: bool, known: Tables, tallies: Tallies) -> Array:
    """Return the cost of merging each two groups, above the diagonal of a matrix.

    What it saves to have one group fewer is left out.
    """
    arcs, by_degree, sizes, alone = tallies
    factorials = known.factorials
    costs = np.full((len(alone), len(alone)), np.inf)
    for one in range(len(alone)):
        for other in range(one + 1, len(alone)):
            nodes = sizes[one, 0] + sizes[other, 0]
            out = sizes[one, 1] + sizes[other, 1]
            cost = (
                _group_cost(directed, known, nodes, out, sizes[one, 2] + sizes[other, 2])
                - alone[one]
                - alone[other]
            )
            inside = arcs[one, one] + arcs[other, other]
            forth = arcs[one, other]
            back = arcs[other, one] * directed
            cost -= _saving_by_pooling(factorials, arcs[one, one], arcs[other, other]) + _saving_by_pooling(
                factorials, forth, back
            )
            costs[one, other] = (
                cost - _saving_by_pooling(factorials, inside, forth + back) - (not directed) * forth * _LN2
            )
    _save_by_pooling(factorials, by_degree, False, costs)
    _save_by_pooling(factorials, arcs, True, costs)
    if directed:
        _save_by_pooling(factorials, arcs.T.copy(), True, costs)
    return costs


@kernel
def tallied_length(directed: bool, known: Tables, tallies: Tallies) -> float:
    """Return the terms of the description length that depend on who is in which group."""
    total = tallies.costs.sum()
    for count in tallies.by_degree.ravel():
        total -= log_factorial(known.factorials, count)
    for one in range(len(tallies.costs)):
        total -= (not directed) * tallies.arcs[one, one] * _LN2
        for other in range(0 if directed else one, len(tallies.costs)):
            total -= log_factorial(known.factorials, tallies.arcs[one, other])
    return float(total)


@kernel
def grow_cells(starts: Array, neighbours: Array, within: Array, seeds: Array) -> tuple[Array, Array]:
    """Return each node's nearest seed, by steps inside its group of ``within``, and how far that is.

    Each piece that no seed reaches is a further cell.
    """
    cell = np.full(len(within), -1, np.int32)
    depth = np.zeros(len(within), np.int32)
    queue = np.empty(len(within), np.int32)
    found = len(seeds)
    cells = len(seeds)
    unseen = 0
    for number, seed in enumerate(seeds):
        queue[number], cell[seed] = seed, number
    for done in range(len(within)):
        if done == found:
            while cell[unseen] >= 0:
                unseen += 1
            queue[found], cell[unseen], found, cells = unseen, cells, found + 1, cells + 1
        node = queue[done]
        for other in neighbours[starts[node] : starts[node + 1]]:
            if cell[other] < 0 and within[other] == within[node]:
                cell[other], depth[other] = cell[node], depth[node] + 1
                queue[found], found = other, found + 1
    return cell, depth
