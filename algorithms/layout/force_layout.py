"""A position for every node: each component is laid out alone, and then they are packed."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import one_of, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.embedding import embed
from nodelens.algorithms.layout.finishing import inflate, long_side_level, rein_in, scale_into
from nodelens.algorithms.layout.multilevel import lay_out_component
from nodelens.algorithms.layout.overlap import make_room
from nodelens.algorithms.layout.packing import component_discs, with_lone_nodes_in_rows
from nodelens.algorithms.layout.recall import with_more_recall
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import component_numbers

STYLES = {"readable": "Readable", "neighbours": "Nearest neighbours", "springs": "Springs alone"}
_FRAMES = 7  # of each stage
_EXAGGERATIONS = {  # of the edges' pull, at each step. More of it keeps wider gaps between clusters
    "readable": np.r_[np.geomspace(4, 1.6, 110), [1.6] * 30],
    "neighbours": np.r_[np.geomspace(4, 0.8, 220), [0.8] * 60],
}
_EMBEDDED_FROM = 100  # nodes: springs alone draw a smaller graph well, and keep its symmetries
_INFLATED_FROM = 30
# Beyond these, the readable style would make the first picture late.
_MOST_NODES = 25_000
_MOST_EDGES = 400_000


def _springs(graph: Graph, weighted: bool) -> Adjacency:
    """Return the adjacency whose weights are the edges' pulls.

    Heavier edges pull harder, but by the square root, or one heavy edge would hide its two ends.
    """
    adjacency = graph.adjacency()
    if not (weighted and graph.weighted and graph.m) or adjacency.weights.min() <= 0:
        return adjacency.unweighted() if graph.weighted else adjacency
    pull = np.sqrt(adjacency.weights)
    return adjacency._replace(weights=np.clip(pull / pull.mean(), 0.1, 10))


def _component(ordered: Adjacency, first: int, last: int) -> Adjacency:
    edges = slice(ordered.starts[first], ordered.starts[last])
    starts = ordered.starts[first : last + 1] - ordered.starts[first]
    return Adjacency(starts, ordered.neighbours[edges] - np.int32(first), ordered.weights[edges])


def _is_embedded(part: Adjacency, style: str) -> bool:
    if style == "readable":
        return _EMBEDDED_FROM <= part.n <= _MOST_NODES and len(part.neighbours) <= 2 * _MOST_EDGES
    return style == "neighbours" and part.n >= 10


def _stages(
    part: Adjacency, rng: np.random.Generator, frames: int, gravity: float, style: str
) -> Iterator[tuple[float, Array]]:
    """Yield one component's (share done, positions) on the way, and last its layout."""
    is_embedded = _is_embedded(part, style)
    rotation = None
    if is_embedded:
        spring_frames = frames
    elif frames == 1:
        spring_frames = 1
    else:
        spring_frames = 2 * frames
    for done, settling in lay_out_component(part, rng, spring_frames, gravity):
        if rotation is None:  # once, or the picture would spin
            rotation = long_side_level(settling)
        positions = settling @ rotation
        yield 0.99 * done / (1 + is_embedded), positions
    if is_embedded:
        for frame, embedded in enumerate(embed(part, positions, _EXAGGERATIONS[style], frames)):
            yield 0.5 + 0.49 * frame / frames, (positions := embedded)
    if style == "neighbours":
        if is_embedded:
            positions = with_more_recall(part, positions)
        yield 1.0, positions
    elif is_embedded:
        yield 1.0, inflate(rein_in(positions), part.degrees(), 0.8 * gravity**0.5)
    elif style == "readable" and _INFLATED_FROM <= part.n < _EMBEDDED_FROM:
        yield 1.0, make_room(inflate(positions, part.degrees(), 0.5), part.degrees())
    elif frames > 1:
        yield 1.0, make_room(rein_in(positions), part.degrees())
    else:
        yield 1.0, positions


def layout_frames(
    graph: Graph, seed: int = 0, weighted: bool = True, gravity: float = 1.0, style: str = "readable"
) -> Iterator[Array]:
    """Yield n × 2 positions as the largest component settles. The last one is the layout."""
    return _frames(graph, seed, weighted, gravity, style, every=True)


def _frames(
    graph: Graph, seed: int, weighted: bool, gravity: float, style: str, every: bool
) -> Iterator[Array]:
    style = one_of("style", style, STYLES)
    gravity = real_number("gravity", gravity, 0.01, 100)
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
            with progress.aside():
                *_, (_, positions) = _stages(part, rng, 1, 1.0, style)
            shapes[shape] = scale_into(positions, radii[number])
        local[order[bounds[number] : bounds[number + 1]]] = shapes[shape]

    giant = order[: sizes[0]]
    for done, positions in _stages(_component(ordered, 0, sizes[0]), rng, _FRAMES, gravity, style):
        progress.report(1 - (1 - done) * sizes[0] / graph.n)
        if done == 1 or every:
            shown = positions if done == 1 else rein_in(positions)
            local[giant] = scale_into(shown, radii[0])
            yield with_lone_nodes_in_rows(local + centres[component], sizes[component] == 1)


def force_layout(
    graph: Graph, seed: int = 0, weighted: bool = True, gravity: float = 1.0, style: str = "readable"
) -> pd.DataFrame:
    """Lay out the undirected view by forces, and return the columns x and y by id.

    Every ``style`` starts from multilevel Barnes–Hut ForceAtlas2, and "springs" stops there. "readable" then
    draws clusters together and gives each node room. "neighbours" puts as many as it can of a node's
    neighbours nearest to it, though nodes may then cover each other.

    Weights are ignored if any is zero or negative. ``gravity`` multiplies the pull towards the centre.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    gravity : float, default 1.0
        A factor on the pull towards the centre.
    style : str, default "readable"
        "readable", "springs" or "neighbours".

    Returns
    -------
    DataFrame
        x and y by id.

    References
    ----------
    Jacomy, Venturini, Heymann and Bastian (2014). ForceAtlas2, a continuous graph layout algorithm for handy
    network visualization designed for the Gephi software.

    Examples
    --------
    >>> force_layout(Graph("abc", [0, 1], [1, 2])).shape
    (3, 2)
    """
    (positions,) = deque(_frames(graph, seed, weighted, gravity, style, every=False), maxlen=1)
    return pd.DataFrame(positions, graph.ids, ["x", "y"])
