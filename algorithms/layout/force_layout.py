"""A position for every node: each component is laid out alone, and then they are packed."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.finishing import long_side_level, rein_in, scale_into
from nodelens.algorithms.layout.multilevel import lay_out_component
from nodelens.algorithms.layout.overlap import make_room
from nodelens.algorithms.layout.packing import component_discs
from nodelens.algorithms.structure.components import component_numbers

_FRAMES = 14


def _springs(graph: Graph, weighted: bool) -> Adjacency:
    """Heavier edges pull harder, but by the square root, or one heavy edge would hide its two ends."""
    adjacency = graph.adjacency()
    if not (weighted and graph.weighted and graph.m) or adjacency.weights.min() <= 0:
        return adjacency.unweighted() if graph.weighted else adjacency
    pull = np.sqrt(adjacency.weights)
    return adjacency._replace(weights=np.clip(pull / pull.mean(), 0.1, 10))


def _component(ordered: Adjacency, first: int, last: int) -> Adjacency:
    edges = slice(ordered.starts[first], ordered.starts[last])
    starts = ordered.starts[first : last + 1] - ordered.starts[first]
    return Adjacency(starts, ordered.neighbours[edges] - np.int32(first), ordered.weights[edges])


def layout_frames(
    graph: Graph, seed: int = 0, weighted: bool = True, gravity: float = 1.0
) -> Iterator[Array]:
    """Yield n × 2 positions as the largest component settles. The last one is the layout."""
    return _frames(graph, seed, weighted, gravity, every=True)


def _frames(graph: Graph, seed: int, weighted: bool, gravity: float, every: bool) -> Iterator[Array]:
    rng = np.random.default_rng(whole_number("seed", seed))
    if not graph.n:
        yield np.zeros((0, 2))
        return
    springs = _springs(graph, weighted)
    component = component_numbers(springs)
    sizes = np.bincount(component)
    order = np.argsort(component, kind="stable")
    ordered = springs.among(order) if len(sizes) > 1 else springs
    bounds = np.r_[0, np.cumsum(sizes)]
    radii, centres = component_discs(sizes)

    local = np.zeros((graph.n, 2))
    shapes: dict[bytes, Array] = {}  # thousands of small components have only a few shapes between them
    for number in range(1, np.count_nonzero(sizes > 1)):
        progress.report((bounds[number] - sizes[0]) / graph.n)
        part = _component(ordered, bounds[number], bounds[number + 1])
        shape = b"|".join(array.tobytes() for array in part)
        if shape not in shapes:
            *_, (_, positions) = lay_out_component(part, rng, frames=1)
            shapes[shape] = scale_into(positions @ long_side_level(positions), radii[number])
        local[order[bounds[number] : bounds[number + 1]]] = shapes[shape]

    giant, part, rotation = order[: sizes[0]], _component(ordered, 0, sizes[0]), None
    for done, positions in lay_out_component(part, rng, _FRAMES, real_number("gravity", gravity, 0.01, 100)):
        progress.report(1 - (1 - done) * sizes[0] / graph.n)
        if rotation is None:  # once, or the picture would spin
            rotation = long_side_level(positions)
        if done < 1 and not every:
            continue
        shown = rein_in(positions @ rotation)
        local[giant] = scale_into(make_room(shown, part.degrees()) if done == 1 else shown, radii[0])
        yield local + centres[component]


def force_layout(graph: Graph, seed: int = 0, weighted: bool = True, gravity: float = 1.0) -> pd.DataFrame:
    """Columns x and y by id, from multilevel Barnes–Hut ForceAtlas2 on the undirected view.

    Weights are ignored if any is zero or negative. ``gravity`` multiplies the pull towards the centre.

    >>> force_layout(Graph("abc", [0, 1], [1, 2])).shape
    (3, 2)
    """
    (positions,) = deque(_frames(graph, seed, weighted, gravity, every=False), maxlen=1)
    return pd.DataFrame(positions, graph.ids, ["x", "y"])
