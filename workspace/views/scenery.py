"""What a picture has besides its nodes and edges: the backbone, the groups' hulls, a map, and bundles.

The canvas and ``nodelens.draw`` both take these from here.
"""

from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.bundling import bundled
from nodelens.algorithms.layout.maps import great_circles, is_worldwide, on_a_map, projected
from nodelens.algorithms.structure.backbone import backbone_order
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import HUES
from nodelens.workspace.views.column_styles import coloured_groups, look_in_use, node_colours

_SAMPLED = 5_000  # nodes from which the hulls are found
_MOST_HULLED = 200_000  # edges: more would hide a hull, and its layer would slow a move
_LEAST_MEMBERS = 3
_LEAST_PURITY = 0.6  # of the nodes in a hull, the share that are members. A scattered group gets no hull
_MOST_ROUTES = 100_000  # edges: more are drawn straight
_PIECES = 16
_LEAST_REGION = 2  # degrees: in a smaller one, the outlines would be too coarse to be true


def drawn_edges(opened: OpenGraph) -> Array | None:
    """Return a flag for each edge, or None if all are drawn.

    What is connected stays so, whatever the share.
    """
    share = look_in_use(opened).backbone or 1
    graph = opened.graph
    if share >= 1 or not graph.m:
        return None
    order, needed = opened.results.jobs.result(
        "backbone", "order", "Finding the backbone", lambda: backbone_order(graph)
    )
    flags = np.zeros(len(graph.sources), bool)
    flags[order[: max(round(share * graph.m), needed)]] = True
    return flags


class Group(NamedTuple):
    code: int  # of its colour
    text: str
    node: int  # at which the text stands
    is_leaders: bool  # the text is that node's own name, and takes its place
    hull: list[int]  # nodes, in order around it; none if the group is scattered


def _hull(points: Array, members: Array, codes: Array, nearest: Array) -> list[int]:
    """Return a hull around the members that stand among their group, so that strays don't stretch it."""
    at_home = members[(codes[nearest[members]] == codes[members, None]).mean(axis=1) >= 0.5]
    if len(at_home) < max(_LEAST_MEMBERS, len(members) / 2):
        return []
    apart = np.hypot(*(points[at_home] - np.median(points[at_home], axis=0)).T)
    at_home = at_home[apart <= max(2.3 * np.median(apart), np.sort(apart)[_LEAST_MEMBERS - 1])]
    hull = ConvexHull(points[at_home], qhull_options="QJ")
    inside = (points @ hull.equations[:, :2].T + hull.equations[:, 2] <= 1e-6).all(axis=1)
    is_pure = (codes[inside] == codes[members[0]]).sum() >= _LEAST_PURITY * inside.sum()
    return at_home[hull.vertices].tolist() if is_pure else []


def groups_to_draw(opened: OpenGraph, column: Column) -> list[Group]:
    """Return the groups that have a colour of their own, the largest first."""
    codes, legend = node_colours(opened, column)
    positions = opened.positions.placement().settled()
    graph = opened.graph
    if not legend.get("groups") or graph.n <= _LEAST_MEMBERS:
        return []
    sample = np.sort(np.random.default_rng(0).permutation(graph.n)[:_SAMPLED])
    points = positions[sample].astype(float)
    sampled = codes[sample]
    nearest = KDTree(points).query(points, min(5, len(points)))[1]
    named = coloured_groups(opened, column)
    groups = []
    sizes = np.bincount(sampled, minlength=HUES)[:HUES]
    for code in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= _LEAST_MEMBERS)].tolist():
        members = np.flatnonzero(sampled == code)
        name, leader, is_own_name = named.loc[code]
        if graph.m <= _MOST_HULLED:
            hull = sample[_hull(points, members, sampled, nearest)].tolist()
        else:
            hull = []
        if is_own_name or leader not in graph.ids:
            middle = np.hypot(*(points[members] - np.median(points[members], axis=0)).T).argmin()
            groups.append(Group(code, name, int(sample[members[middle]]), False, hull))
        else:
            text = name if opened.names[leader].isdigit() else opened.names[leader]
            groups.append(Group(code, text, int(graph.ids.get_loc(leader)), True, hull))
    return groups


class Map(NamedTuple):
    outlines: list[Array]  # in the layout's coordinates; none where there is no map
    routes: Array | None  # for each edge, points along its way. A NaN breaks the line


@cache
def _countries() -> list[Array]:
    lines = resources.files("nodelens.assets").joinpath("countries.txt").read_text("utf-8").splitlines()
    return [np.array(line.split(), float).reshape(-1, 2) for line in lines if not line.startswith("#")]


def _around_the_back(ways: Array) -> Array:
    """Return the ways, with each that crosses the date line ended there and continued from the other rim."""
    crosses = abs(np.diff(ways[:, :, 0])) > 180
    rows = np.flatnonzero(crosses.any(axis=1))
    at = crosses[rows].argmax(axis=1)
    places = np.arange(ways.shape[1] + 3)
    longer = ways[:, np.minimum(places, ways.shape[1] - 1)]
    before = ways[rows, at]
    after = ways[rows, at + 1]
    rim = 180 * np.sign(before[:, 0])
    latitudes = before[:, 1] + (after[:, 1] - before[:, 1]) * (rim - before[:, 0]) / (
        after[:, 0] + 2 * rim - before[:, 0] + 1e-12
    )
    longer[rows] = ways[rows[:, None], np.where(places <= at[:, None], places, np.maximum(places - 3, 0))]
    for step, place in enumerate((np.c_[rim, latitudes], np.nan, np.c_[-rim, latitudes]), 1):
        longer[rows, at + step] = place
    return longer


def _world(opened: OpenGraph) -> Map | None:
    """Return the world map, or None unless most nodes stand where their longitude and latitude put them."""
    look = opened.file_look
    graph = opened.graph
    whole = opened.whole or opened
    if (
        not look.is_map
        or not look.axes
        or look.positions is None
        or whole.file_look.positions is None
        or not graph.n
    ):
        return None
    positions = opened.positions.placement().settled()
    stays = abs(positions - look.positions).max(axis=1) <= 1e-3
    if stays.mean() < 0.5:
        return None
    everywhere = whole.graph.nodes[list(look.axes)].to_numpy(float, na_value=np.nan)
    known = np.isfinite(everywhere).all(axis=1)
    worldwide = is_worldwide(everywhere)
    on_paper = on_a_map(everywhere)[known]
    on_screen = whole.file_look.positions[known].astype(float)
    stretch = np.ptp(on_screen, axis=0).max() / np.ptp(on_paper, axis=0).max() * np.array([1, -1])
    shift = (on_screen - stretch * on_paper).mean(axis=0)

    def placed(places: Array) -> Array:
        return (stretch * projected(places, worldwide) + shift).astype(np.float32)

    if np.ptp(everywhere[known], axis=0).max() >= _LEAST_REGION:
        outlines = list(map(placed, _countries()))
    else:
        outlines = []
    if len(graph.sources) > _MOST_ROUTES:
        return Map(outlines, None)
    places = everywhere[opened.filtering.kept_nodes] if opened.whole else everywhere
    routes = placed(_around_the_back(great_circles(places[graph.sources], places[graph.targets], _PIECES)))
    moved = ~(stays[graph.sources] & stays[graph.targets])
    routes[moved] = _straight(positions, graph, routes.shape[1])[moved]
    return Map(outlines, routes)


def _straight(positions: Array, graph: Graph, points: int) -> Array:
    along = np.linspace(0, 1, points, dtype=np.float32)[:, None]
    return (1 - along) * positions[graph.sources, None] + along * positions[graph.targets, None]


def map_of(opened: OpenGraph) -> Map:
    """Return the outlines, and the ways of edges that aren't straight.

    Only those that are drawn are bundled.
    """
    outlines, routes = _world(opened) or Map([], None)
    graph = opened.graph
    if not opened.look.bundled or len(graph.sources) > _MOST_ROUTES:
        return Map(outlines, routes)
    flags = drawn_edges(opened)
    positions = opened.positions.placement().settled()
    drawn = graph.sources != graph.targets if flags is None else flags

    def bundle() -> Array:
        if routes is None:
            lines = _straight(positions, graph, _PIECES + 1)
        else:
            lines = routes.copy()
        lines[drawn] = bundled(lines[drawn])
        return lines

    key = hash((positions.tobytes(), drawn.tobytes()))
    return Map(outlines, opened.results.jobs.result("bundles", key, "Bundling the edges", bundle))
