"""Placing components so that none overlaps another."""

import numpy as np

from nodelens.algorithms.core.arrays import Array

_LONE_GAP = 1.4


def component_discs(sizes: Array) -> tuple[Array, Array]:
    """Return the radius and the centre of each component's disc, from their sizes in falling order."""
    radii = 0.7 * np.sqrt(sizes - 1)
    radii[0] *= 1 + 1.5 * (1 - sizes[1:2].sum() / sizes[0])  # a giant gets more room for each node
    return radii, pack_in_rings(radii + 0.7)


def pack_in_rings(radii: Array) -> Array:
    """Return centres for discs: the first in the middle, and the others in rings around it, largest first."""
    centres = np.zeros((len(radii), 2))
    order = 1 + np.argsort(-radii[1:], kind="stable")
    inner = radii[0]
    while len(order):
        ring = inner + radii[order[0]]
        candidates = order[: int(np.pi * ring / radii[order[-1]]) + 1]
        arcs = 2 * np.arcsin(radii[candidates] / ring)
        ends = np.cumsum(arcs)
        count = max(int(np.searchsorted(ends, 2 * np.pi, "right")), 1)
        # A ring that is nearly full is spread evenly; a few discs stay together, at the side.
        stretch = 2 * np.pi / ends[count - 1] if ends[count - 1] > np.pi else 1
        angles = (ends[:count] - arcs[:count] / 2 - ends[count - 1] / 2) * stretch
        centres[order[:count]] = ring * np.c_[np.cos(angles), np.sin(angles)]
        inner = ring + radii[order[0]]
        order = order[count:]
    return centres


def with_lone_nodes_in_rows(positions: Array, is_lone: Array) -> Array:
    """Return the positions, with the nodes without an edge in rows beneath the rest.

    A ring of them would leave most of the picture empty.
    """
    others = positions[~is_lone]
    count = np.count_nonzero(is_lone)
    if not count or count > len(others):
        return positions
    low = others.min(axis=0)
    high = others.max(axis=0)
    rows = int(np.ceil(count / max((high[0] - low[0]) // _LONE_GAP + 1, 1)))
    row, column = np.divmod(np.arange(count), across := int(np.ceil(count / rows)))
    gap = min((high[0] - low[0]) / max(across - 1, 1), 3 * _LONE_GAP)
    positions = positions.copy()
    positions[is_lone, 0] = (low[0] + high[0]) / 2 + gap * (column - (across - 1) / 2)
    positions[is_lone, 1] = high[1] + 2.5 + _LONE_GAP * row
    return positions
