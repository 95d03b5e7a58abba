"""Graphs that are built by rule, with nothing left to chance."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.pairs import nth_pair

CELLS = {"square": "Square", "triangular": "Triangular", "hexagonal": "Hexagonal"}


def complete_graph(n: int) -> Graph:
    """Return the graph in which every pair of the n nodes is linked.

    Parameters
    ----------
    n : int
        The number of nodes.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> complete_graph(5).m
    10
    """
    n = whole_number("n", n, 0, limits.NODES)
    limits.check("edges", n * (n - 1) // 2, limits.EDGES)
    return Graph(range(n), *nth_pair(np.arange(n * (n - 1) // 2)), name=f"Complete graph (n={n:,})")


def lattice(rows: int, columns: int, cells: str = "square") -> Graph:
    """Return a flat grid with "square", "triangular" or "hexagonal" cells.

    The columns x and y place its nodes.

    Parameters
    ----------
    rows : int
        How many.
    columns : int
        How many.
    cells : str, default "square"
        Their shape.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> lattice(3, 4).m
    17
    """
    rows = whole_number("rows", rows, 1)
    columns = whole_number("columns", columns, 1)
    limits.check("nodes", rows * columns, limits.NODES)
    node = np.arange(rows * columns)
    row, column = np.divmod(node, columns)
    steps = [(column < columns - 1, np.ones_like(node)), (row < rows - 1, np.full_like(node, columns))]
    x = column.astype(float)
    y = row.astype(float)
    if one_of("cells", cells, CELLS) == "triangular":
        aside = 2 * (row % 2) - 1
        steps.append(((row < rows - 1) & (column + aside >= 0) & (column + aside < columns), columns + aside))
        x = x + row % 2 / 2
        y = y * np.sqrt(3) / 2
    elif cells == "hexagonal":
        goes_down = (row + column) % 2 == 0
        steps[1] = (steps[1][0] & goes_down, steps[1][1])
        x = x * np.sqrt(3) / 2
        y = 1.5 * y + goes_down / 2
    sources = np.concatenate([node[has] for has, _ in steps])
    targets = np.concatenate([(node + step)[has] for has, step in steps])
    name = f"{CELLS[cells]} lattice ({rows:,} by {columns:,})"
    return Graph(pd.DataFrame({"x": x, "y": y}), sources, targets, name=name)


def hierarchical(levels: int, size: int = 5) -> Graph:
    """Return a graph of modules within modules, on size^levels nodes (Ravasz and Barabási 2003).

    The first level is a clique around node 0. Each further level adds size − 1 copies of all so far, and
    links the outermost nodes of the copies to node 0.

    Parameters
    ----------
    levels : int
        How many.
    size : int, default 5
        The nodes of the first clique.

    Returns
    -------
    Graph
        The graph.

    References
    ----------
    Ravasz and Barabási (2003). Hierarchical organization in complex networks.

    Examples
    --------
    >>> hierarchical(2).m
    66
    """
    levels = whole_number("levels", levels, 1, 20)
    size = whole_number("size", size, 3, 1000)
    limits.check("nodes", size**levels, limits.NODES)
    copies = [size ** (levels - level) * (size - 1) ** level for level in range(2, levels + 1)]
    limits.check("edges", size**levels * (size - 1) // 2 + sum(copies), limits.EDGES)
    ends = np.array(nth_pair(np.arange(size * (size - 1) // 2)))
    outermost = np.arange(1, size)
    for level in range(1, levels):
        offsets = size**level * np.arange(size)[:, None]
        outermost = (offsets[1:] + outermost).ravel()
        ends = np.hstack([(ends[:, None] + offsets).reshape(2, -1), [0 * outermost, outermost]])
    return Graph(range(size**levels), *ends, name=f"Hierarchical ({levels} levels of {size})")
