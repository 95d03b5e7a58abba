"""The travelling salesman's round trip through chosen nodes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from nodelens.algorithms import limits
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths import tour_moves
from nodelens.algorithms.paths.dijkstra import distances_between, search_from
from nodelens.algorithms.paths.edge_lengths import path_adjacency
from nodelens.algorithms.paths.routes import trace_back
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks

EXACT_UP_TO = 15


@dataclass(frozen=True)
class Tour:
    nodes: list[str]  # the stops in order; the trip returns from the last to the first
    length: float
    lower_bound: float  # the length of the stops' minimum spanning tree
    optimal: bool  # proved to be the shortest
    steps: pd.DataFrame  # a row for each trip on the way: the move that gave it, its length and its nodes
    walk: list[str]  # every node passed along the edges, and back to the first; empty for coordinates


def _straight_distances(graph: Graph, stops: Array, coordinates: pd.DataFrame) -> Array:
    points = by_id(coordinates, graph.ids[stops]).apply(pd.to_numeric, errors="coerce")
    placed = np.isfinite(points.to_numpy(np.float64, na_value=np.nan)).all(axis=1)
    if not placed.all():
        raise InputError(f"The node {quote(points.index[placed.argmin()])} has no coordinates.")
    return cdist(*[points.to_numpy(np.float64)] * 2)


def _walk(lengths: Adjacency, trip: Array) -> list[int]:
    def leg(ends: tuple[int, int]) -> list[int]:
        return trace_back(lengths, *search_from(lengths, ends[0]), ends[1])[1:]

    return [trip[0], *(node for nodes in map_chunks(leg, list(pairwise([*trip, trip[0]]))) for node in nodes)]


def tour(
    graph: Graph,
    nodes: Iterable[Hashable],
    weighted: bool = False,
    length: str = "weight",
    coordinates: pd.DataFrame | None = None,
) -> Tour:
    """Find a short round trip through ``nodes``, by nearest neighbour, and then 2-opt and Or-opt.

    With up to 15 stops, the trip is the shortest. Distances are shortest paths in the undirected view, with
    ``weighted`` and ``length`` as for ``closeness``, or straight lines between ``coordinates``, which has a
    row for each id.

    Parameters
    ----------
    graph : Graph
        The network.
    nodes : list of ids
        The stops' ids.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".
    coordinates : DataFrame, optional
        Places by id, for straight lines.

    Returns
    -------
    Tour
        The trip, its length and a lower bound.

    Examples
    --------
    >>> tour(Graph("abcd", [0, 1, 2, 3], [1, 2, 3, 0]), "acbd").length
    4.0
    """
    stops = pd.unique(graph.positions(nodes))
    limits.check("stops", len(stops), limits.TOUR_STOPS)
    if len(stops) < 3:
        raise InputError(f"A round trip needs at least 3 stops, not {len(stops)}.")
    if coordinates is None:
        lengths = path_adjacency(graph, weighted, length, "both")
    else:
        lengths = path_adjacency(graph, False, "weight", "both")
    with progress.stage(0, 0.5):
        if coordinates is None:
            apart = distances_between(lengths, stops)
        else:
            apart = _straight_distances(graph, stops, coordinates)
    if not np.isfinite(apart[0]).all():
        first, lost = graph.ids[stops[[0, apart[0].argmax()]]]
        raise InputError(f"No path joins {quote(first)} and {quote(lost)}. Choose stops in one component.")

    trips = [("nearest neighbour", tour_moves.nearest_neighbour(apart))]
    trips += tour_moves.improvements(apart, trips[0][1])
    if len(stops) <= EXACT_UP_TO:
        trips.append(("Held–Karp", tour_moves.shortest_trip(apart)))
    rows = [
        (move, tour_moves.trip_length(apart, trip), graph.ids[stops[trip]].tolist()) for move, trip in trips
    ]
    with progress.stage(0.5, 1):
        walk = _walk(lengths, stops[trips[-1][1]]) if coordinates is None else []
    return Tour(
        nodes=rows[-1][2],
        length=rows[-1][1],
        lower_bound=tour_moves.spanning_tree_length(apart),
        optimal=len(stops) <= EXACT_UP_TO,
        steps=pd.DataFrame(rows, columns=["move", "length", "nodes"]),
        walk=graph.ids[walk].tolist(),
    )
