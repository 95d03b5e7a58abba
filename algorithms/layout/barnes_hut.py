"""Repulsion between all nodes in O(n log n): a far group of nodes acts as one body (Barnes and Hut 1986)."""

import numpy as np

from nodelens.algorithms.core.arrays import Array, first_kernel, kernel, vector_kernel

_LEAF_SIZE = 24
_OPENING = 1.0  # a cell acts as one body from this many times its width away
X, Y, MASS, WIDTH = range(4)
FIRST, LAST, SKIP = range(3)


@first_kernel
def build_tree(positions: Array, mass: Array) -> tuple[Array, Array, Array, Array]:
    """Build the tree by halving boxes along their longer side.

    Returns the bodies in tree order, their nodes, and the cells. Cells are stored depth first, so a cell's
    first child follows it, and SKIP leads past all its children.
    """
    n = len(mass)
    bodies = np.empty((n, 3), np.float32)
    nodes = np.arange(n)
    for node in range(n):
        bodies[node, X], bodies[node, Y], bodies[node, MASS] = (
            positions[node, 0],
            positions[node, 1],
            mass[node],
        )
    cells = np.empty((2 * n, 4), np.float32)
    spans = np.empty((2 * n, 3), np.int32)
    pending = [(0, n)]
    count = 0
    while pending:
        first, last = pending.pop()
        left = right = bodies[first, X]
        bottom = top = bodies[first, Y]
        total = moment_x = moment_y = 0.0
        for body in range(first, last):
            x = bodies[body, X]
            y = bodies[body, Y]
            weight = bodies[body, MASS]
            left = min(left, x)
            right = max(right, x)
            bottom = min(bottom, y)
            top = max(top, y)
            total += weight
            moment_x += weight * x
            moment_y += weight * y
        cells[count, X], cells[count, Y], cells[count, MASS] = moment_x / total, moment_y / total, total
        cells[count, WIDTH] = max(right - left, top - bottom)
        spans[count, FIRST], spans[count, LAST] = first, last
        count += 1
        if last - first > _LEAF_SIZE:
            axis, middle = (X, (left + right) / 2) if right - left > top - bottom else (Y, (bottom + top) / 2)
            cut = first
            for body in range(first, last):
                below = bodies[body, axis] < middle
                for column in range(3):
                    bodies[body, column], bodies[cut, column] = bodies[cut, column], bodies[body, column]
                nodes[body], nodes[cut] = nodes[cut], nodes[body]
                cut += below
            if cut in (first, last):  # all in one place
                cut = (first + last) // 2
            pending.append((cut, last))
            pending.append((first, cut))
    for cell in range(count - 1, -1, -1):
        is_leaf = spans[cell, LAST] - spans[cell, FIRST] <= _LEAF_SIZE
        spans[cell, SKIP] = cell + 1 if is_leaf else spans[spans[cell + 1, SKIP], SKIP]
    return bodies, nodes, cells[:count], spans[:count]


@vector_kernel
def _push_from(
    x: np.float32, y: np.float32, xs: Array, ys: Array, masses: Array
) -> tuple[float, float, float]:
    push_x = push_y = stiffness = np.float32(0)
    for source in range(len(masses)):
        dx = x - xs[source]
        dy = y - ys[source]
        squared = dx * dx + dy * dy
        strength = masses[source] / (squared + np.float32(1e-4)) if squared > 0 else np.float32(0)
        push_x += strength * dx
        push_y += strength * dy
        stiffness += strength
    return float(push_x), float(push_y), float(stiffness)


@kernel
def gather_sources(bodies: Array, cells: Array, spans: Array, leaf: int, sources: Array) -> int:
    """List in ``sources`` the near bodies and far cells that push a leaf's nodes, and return how many."""
    count = cell = 0
    while cell < len(cells):
        squared = (cells[cell, X] - cells[leaf, X]) ** 2 + (cells[cell, Y] - cells[leaf, Y]) ** 2
        if squared > (_OPENING * cells[cell, WIDTH] + 0.7 * cells[leaf, WIDTH]) ** 2:
            for column in range(3):
                sources[column, count] = cells[cell, column]
            count += 1
            cell = spans[cell, SKIP]
            continue
        if spans[cell, SKIP] == cell + 1:
            for body in range(spans[cell, FIRST], spans[cell, LAST]):
                for column in range(3):
                    sources[column, count] = bodies[body, column]
                count += 1
        cell += 1
    return count


@first_kernel
def repel(
    bodies: Array, nodes: Array, cells: Array, spans: Array, first: int, last: int, forces: Array
) -> None:
    """Set ``forces`` to the push m_i m_j / d and its stiffness, for the leaves among cells first..last.

    The nodes of a leaf share one walk of the tree.
    """
    sources = np.empty((3, len(nodes)), np.float32)
    for leaf in range(first, last):
        if spans[leaf, SKIP] != leaf + 1:
            continue
        count = gather_sources(bodies, cells, spans, leaf, sources)
        xs = sources[X, :count]
        ys = sources[Y, :count]
        masses = sources[MASS, :count]
        for body in range(spans[leaf, FIRST], spans[leaf, LAST]):
            push = _push_from(bodies[body, X], bodies[body, Y], xs, ys, masses)
            for column in range(3):
                forces[nodes[body], column] = bodies[body, MASS] * push[column]
