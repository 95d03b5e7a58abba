"""Short round trips through a symmetric table of distances. A trip lists each stop once, from stop 0."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csgraph

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress

_LONGEST_STRETCH = 3


def trip_length(apart: Array, trip: Array) -> float:
    return float(apart[trip, np.roll(trip, -1)].sum())


def spanning_tree_length(apart: Array) -> float:
    """Return the length of the stops' minimum spanning tree.

    A round trip less one leg is a spanning tree, so no trip is shorter than the lightest tree.
    """
    offset = apart.max() or 1  # SciPy takes 0 for no edge
    tree = csgraph.minimum_spanning_tree(np.triu(1 + apart / offset, 1)).tocoo()
    return float(apart[tree.row, tree.col].sum())


def nearest_neighbour(apart: Array) -> Array:
    trip = [0]
    left = np.arange(1, len(apart))
    while len(left):
        trip.append(left[apart[trip[-1], left].argmin()])
        left = left[left != trip[-1]]
    return np.array(trip)


def _two_opt(apart: Array, trip: Array) -> Array:
    """Return the trip after the best exchange of two legs, which turns round the stretch between them."""
    after = np.roll(trip, -1)
    legs = apart[trip, after]
    change = np.triu(apart[np.ix_(trip, trip)] + apart[np.ix_(after, after)] - legs - legs[:, None], 2)
    first, second = np.unravel_index(change.argmin(), change.shape)
    return np.r_[trip[: first + 1], trip[second:first:-1], trip[second + 1 :]]


def _or_opt(apart: Array, trip: Array) -> Array:
    """Return the trip after the best move of up to three successive stops to another leg, either way."""
    best = trip
    best_change = 0.0
    for size in range(1, min(_LONGEST_STRETCH, len(trip) - 2) + 1):
        for start in range(len(trip)):
            stretch, rest = np.split(np.roll(trip, -start), [size])
            saved = apart[rest[-1], stretch[0]] + apart[stretch[-1], rest[0]] - apart[rest[-1], rest[0]]
            for way in (stretch, stretch[::-1]):
                change = (
                    apart[rest[:-1], way[0]] + apart[way[-1], rest[1:]] - apart[rest[:-1], rest[1:]] - saved
                )
                if change.min() < best_change:
                    best = np.insert(rest, change.argmin() + 1, way)
                    best_change = change.min()
    return np.roll(best, -best.argmin())


def improvements(apart: Array, trip: Array) -> Iterator[tuple[str, Array]]:
    """Yield each shorter trip and the move that gave it, until neither 2-opt nor Or-opt finds one."""
    while True:
        progress.report()
        for name, move in (("2-opt", _two_opt), ("Or-opt", _or_opt)):
            moved = move(apart, trip)
            if trip_length(apart, moved) < trip_length(apart, trip) * (1 - 1e-12):
                trip = moved
                yield name, trip
                break
        else:
            return


def shortest_trip(apart: Array) -> Array:
    """Return the shortest round trip, exactly.

    Held and Karp's table holds the shortest way from stop 0 through each set, ending at each member.
    """
    others = len(apart) - 1
    sets = np.arange(1 << others)
    inner = apart[1:, 1:]
    cost = np.full((len(sets), others), np.inf)
    cost[1 << np.arange(others), np.arange(others)] = apart[0, 1:]
    for size in range(2, others + 1):
        layer = sets[np.bitwise_count(sets) == size]
        for last in range(others):
            holding = layer[layer >> last & 1 == 1]
            cost[holding, last] = (cost[holding ^ 1 << last] + inner[:, last]).min(axis=1)
    trip = [0]
    left = len(sets) - 1
    while left:
        last = int((cost[left] + apart[1:, trip[-1]]).argmin())
        trip.append(last + 1)
        left ^= 1 << last
    return np.array(trip)
