"""Networks that lie in space, such as streets, where nearness explains who is tied to whom."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import spatial

from nodelens.algorithms.attributes.homophily import against_shuffles
from nodelens.algorithms.attributes.kinds import as_numbers
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.discovery.finding import Finding, Inquiry, share, ties_of
from nodelens.algorithms.graph import Graph

_NEAREST = 10
_MOSTLY = 0.7


def _numbers(nodes: pd.DataFrame, *patterns: str) -> list[Array] | None:
    """Return for each pattern the first column of numbers whose name fits, or None if one has none."""
    names = [name for name, kind in nodes.dtypes.items() if kind.kind in "iuf"]
    fitting = [[name for name in names if re.fullmatch(one, name.casefold())] for one in patterns]
    if not all(fitting):
        return None
    return [as_numbers(nodes[found[0]]) for found in fitting]


def points_on_the_globe(graph: Graph) -> Array | None:
    """Return each node's place on the unit sphere, with NaN where it is unknown, or None without places."""
    angles = _numbers(graph.nodes, "lat(itude)?", "longitude|long?|lng")
    if angles is None:
        return None
    north, east = np.radians(angles)
    return np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]


def _points(graph: Graph) -> Array | None:
    """Return the nodes' places. x and y are places only if the edges have lengths, and else a layout."""
    if (points := points_on_the_globe(graph)) is not None:
        return points
    if "length" not in graph.record_meanings.values():
        return None
    sides = _numbers(graph.nodes, "x", "y")
    return None if sides is None else np.column_stack(sides)


def nearness(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield a finding if most ties join a node to one of those that lie nearest to it."""
    graph = inquiry.graph
    points = _points(inquiry.graph)
    if points is None:
        return
    is_placed = ~np.isnan(points.sum(axis=1))
    links = (graph.sources != graph.targets) & is_placed[graph.sources] & is_placed[graph.targets]
    points = points[is_placed]
    are_distinct = 2 * len(np.unique(points, axis=0)) > len(points)
    if 2 * links.sum() < graph.m or len(points) <= 2 * _NEAREST or not are_distinct:
        return
    points = points / abs(points).max()
    number = np.cumsum(is_placed) - 1
    tails = number[graph.sources[links]]
    heads = number[graph.targets[links]]
    reach = spatial.KDTree(points).query(points, [_NEAREST + 1])[0][:, 0] * (1 + 1e-9)

    def near_share(places: Array) -> float:
        first = places[tails]
        second = places[heads]
        lengths = np.linalg.norm(points[first] - points[second], axis=1)
        return float(np.mean(lengths <= np.maximum(reach[first], reach[second])))

    found = against_shuffles(near_share, np.arange(len(points)), 20, inquiry.seed)
    p_value = inquiry.allowed(found.p_value)
    if p_value is not None and found.observed >= _MOSTLY:
        yield Finding(
            "nearness",
            "Ties join near places",
            f"{share(found.observed).capitalize()} of the {ties_of(graph)} between placed nodes "
            f"join one to another that is among its {_NEAREST} nearest. "
            "That alone makes triangles and regions.",
            f"with the places shuffled, {share(found.expected)} would",
            0.97,
            p_value,
        )
