"""Nodes as points, by the lowest solutions of Lv = λDv: Laplacian eigenmaps."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.finishing import scale_into
from nodelens.algorithms.layout.packing import component_discs
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.spectrum.eigenvalues import TOLERANCE, checked
from nodelens.algorithms.spectrum.solver import lowest_eigenpairs
from nodelens.algorithms.structure.components import component_numbers

MAIN_SHARE = 0.05  # smaller components would use up the lowest eigenvectors, and show nothing


def main_components(adjacency: Adjacency) -> tuple[Array, int]:
    """Return each node's component, and how many components are main ones. The largest always is."""
    if not len(adjacency.neighbours):
        raise InputError("The graph has no edges, so all its eigenvalues are 0.")
    component = component_numbers(adjacency)
    return component, int((np.bincount(component) >= max(MAIN_SHARE * adjacency.n, 2)).sum()) or 1


def eigenmaps(
    graph: Graph, dimensions: int = 2, weighted: bool = True, tolerance: float = TOLERANCE
) -> pd.DataFrame:
    """Return the lowest non-constant solutions of Lv = λDv (Belkin and Niyogi 2003).

    They are the columns eigenmap_1, eigenmap_2 and so on. Each component with at least 5% of the nodes is
    solved alone, with vᵀDv = 1, and so is the largest. The other nodes have no value. ``attrs`` holds the
    largest component's eigenvalues, and their error.

    Parameters
    ----------
    graph : Graph
        The network.
    dimensions : int, default 2
        How many.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    tolerance : float, optional
        The error at which the solver stops, as a share of the eigenvalue.

    Returns
    -------
    DataFrame
        A column for each dimension, by id.

    References
    ----------
    Belkin and Niyogi (2003). Laplacian eigenmaps for dimensionality reduction and data representation.

    Examples
    --------
    >>> eigenmaps(Graph("abc", [0, 1], [1, 2]), 1)["eigenmap_1"].abs().round(2).tolist()
    [0.71, 0.0, 0.71]
    """
    dimensions, tolerance = checked(dimensions, tolerance)
    adjacency = graph.strength_adjacency(weighted, "The Laplacian")
    component, main = main_components(adjacency)
    points = np.full((graph.n, dimensions), np.nan)
    solved = []
    for number in range(main):
        nodes = np.flatnonzero(component == number)
        part = adjacency.among(nodes)
        with progress.part(number, main):
            solved.append(lowest_eigenpairs(part, True, dimensions, tolerance))
        points[nodes] = 0
        points[nodes, : len(solved[-1].values)] = solved[-1].vectors / np.sqrt(part.strengths())[:, None]
    table = pd.DataFrame(points, graph.ids, [f"eigenmap_{axis + 1}" for axis in range(dimensions)])
    table.attrs = {"eigenvalues": solved[0].values.tolist(), "error": max(found.error for found in solved)}
    return table


def is_crowded(points: pd.DataFrame) -> bool:
    """Return whether along some axis, four nodes in five lie within a twentieth of the range."""
    least, low, high, most = points.quantile([0, 0.1, 0.9, 1]).to_numpy()
    return bool((high - low < 0.05 * (most - least)).any())


def eigenmap_layout(graph: Graph, points: pd.DataFrame, weighted: bool = True, spread: bool = False) -> Array:
    """Return two columns of ``eigenmaps`` as n × 2 positions, with small components as circles around them.

    ``spread`` replaces each coordinate by its rank, since a few nodes often take up all the range.
    """
    component = component_numbers(graph.strength_adjacency(weighted, "The Laplacian"))
    sizes = np.bincount(component)
    radii, centres = component_discs(sizes)
    angle = 2 * np.pi * pd.Series(component).groupby(component).cumcount().to_numpy() / sizes[component]
    local = 0.8 * radii[component, None] * np.c_[np.cos(angle), np.sin(angle)]
    for number in np.unique(component[points.iloc[:, 0].notna()]):
        own = points[component == number]
        if spread:
            own = own.round(12).rank()
        local[component == number] = scale_into(own.to_numpy(), float(radii[number]))
    return local + centres[component]
