"""Placing components so that none overlaps another."""

import numpy as np

from nodelens.algorithms.arrays import Array


def component_discs(sizes: Array) -> tuple[Array, Array]:
    """The radius and the centre of each component's disc, from their sizes in falling order."""
    radii = 0.7 * np.sqrt(sizes - 1)
    radii[0] *= 1 + 1.5 * (1 - sizes[1:2].sum() / sizes[0])  # a giant gets more room for each node
    return radii, pack_in_rings(radii + 0.7)


def pack_in_rings(radii: Array) -> Array:
    """Centres for discs: the first in the middle, and the others in rings around it, largest first."""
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
        inner, order = ring + radii[order[0]], order[count:]
    return centres
