"""What there is to draw, in pixels. It has what the canvas is sent, and sizes it as assets/canvas does."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.formats.values.looks import hex_of_channels
from nodelens.workspace.documents.look import BY_SOURCE, Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views import appearance, column_styles, remarks, scenery, timeline
from nodelens.workspace.views.appearance import Colouring
from nodelens.workspace.views.details import Details, details_of
from nodelens.workspace.views.legends import Legend
from nodelens.workspace.views.palettes import colours_by_code, palette
from nodelens.workspace.views.style_constants import STYLE


class Window(NamedTuple):
    """The part of the layout that is on show."""

    width: float
    height: float
    x: float  # its middle
    y: float
    scale: float  # pixels for a unit of the layout
    zoom: float = 1.0  # the scale, over that at which the whole graph fits

    @classmethod
    def around(cls, positions: Array, width: float, height: float | None) -> "Window":
        """Return a window that holds all the positions.

        Without a ``height``, it has the shape of the layout.
        """
        if len(positions) < 20:
            margin = 80
        elif len(positions) <= 150:
            margin = 54
        else:
            margin = 18
        if len(positions):
            low, high = (positions.min(axis=0), positions.max(axis=0))
        else:
            low, high = np.zeros((2, 2))
        spans = np.maximum(high - low, 1e-3).astype(float)
        height = height or round(
            np.clip((width - 2 * margin) * spans[1] / spans[0] + 2 * margin, 0.4 * width, width)
        )
        scale = (np.maximum(np.array([width, height]) - 2 * margin, 20) / spans).min()
        x, y = (low + high) / 2
        return cls(width, height, x, y, scale)

    def pixels(self, points: Array) -> Array:
        return (points - np.array([self.x, self.y])) * self.scale + np.array([self.width, self.height]) / 2


class Edges(NamedTuple):
    """Those that are drawn."""

    ends: Array
    colours: Array | None  # None for grey
    strengths: Array | None  # from 0 to 1
    routes: Array | None  # on a map or in bundles, in pixels
    labels: Array | None
    lanes: Array  # of a curve among those of its pair, from 0


@dataclass
class Scene:
    window: Window
    look: Look
    palette: dict[str, str]
    directed: bool
    names: pd.Series
    points: Array
    shares: Array  # of the nodes' sizes, from 0 to 1
    colours: Array
    hues: list[str]  # by colour code
    shapes: Array | None
    edges: Edges
    groups: list[scenery.Group]
    outlines: list[Array]
    legends: list[Legend]  # of the colours
    notes: list[str]
    node_count_for_sizing: int  # the nodes for which there must be room
    time: str  # the window that is on show, if there is one
    rings: Array | None  # the nodes that are new in it

    @property
    def radii(self) -> Array:
        spacing = (
            np.sqrt(self.window.width * self.window.height / max(self.node_count_for_sizing, 1))
            * self.window.zoom**STYLE.SPACING_ZOOM_POWER
        )
        least = np.clip(STYLE.RADIUS * spacing**STYLE.RADIUS_POWER, STYLE.LEAST_RADIUS, STYLE.MIDDLE_RADIUS)
        mean = self.shares.mean() if len(self.shares) else 0
        most = np.clip(STYLE.RADIUS_RATIO * least + 1, STYLE.MIDDLE_RADIUS, STYLE.MOST_RADIUS)
        extra = min(most - least, STYLE.MOST_MEAN_GROWTH * least / max(mean, 0.01))
        return self.look.node_size * (least + self.look.size_range * extra * self.shares)


def _visible(colour: str, colours: dict[str, str]) -> str:
    """Return a file's own colour, shaded if it would vanish in the background, as on the canvas."""
    given, surface, text = (
        np.array(list(bytes.fromhex(one[1:]))) for one in (colour, colours["surface"], colours["text"])
    )
    if abs(given - surface).max() > STYLE.LEAST_CONTRAST:
        return colour
    return hex_of_channels(*(given + STYLE.SHADING * (text - given))) or colour


def _hues(legend: Legend, colours: dict[str, str]) -> Array:
    own = [one and _visible(one, colours) for one in legend.get("colours", ())]
    by_code = colours_by_code(legend | {"colours": own}, colours)
    return np.array([one or colours["hue-255"] for one in by_code])


def _edge_colouring(opened: OpenGraph, look: Look, nodes: Colouring) -> Colouring | None:
    if look.edge_colour not in ("", BY_SOURCE):
        codes, legend = wait_for_jobs(lambda: column_styles.edge_colours(opened, look.edge_colour))
        return Colouring(codes, legend | {"title": f"edges: {look.edge_colour}"})
    colouring = column_styles.edge_colours_from_nodes(opened, look, nodes)
    return colouring and Colouring(colouring.codes, colouring.legend | {"title": ""})


def _edges(
    opened: OpenGraph, look: Look, nodes: Colouring, details: Details, routes: Array | None
) -> tuple[Edges, list[Legend], list[str]]:
    """Return the edges to draw, with their legend and their note if they have any."""
    graph = opened.graph
    flags = wait_for_jobs(lambda: scenery.drawn_edges(opened))
    notes = []
    links = graph.sources != graph.targets
    rows = np.random.default_rng(0).permutation(np.flatnonzero(links if flags is None else flags))[
        : STYLE.MOST_HAIRLINES
    ]
    if len(rows) < graph.m:
        notes.append(f"{'a random' if flags is None else 'backbone:'} {len(rows):,} of {graph.m:,} edges")
    strengths = details.widths
    if strengths is None and graph.weighted and look.by_weight:
        strengths = appearance.sizes(pd.Series(graph.weights).where(links))[0]
    if len(rows) > STYLE.MOST_STROKES:
        strengths = None
    colouring = _edge_colouring(opened, look, nodes)
    lanes = np.zeros(len(rows), int)
    if colouring:
        colouring = colouring._replace(codes=colouring.codes[rows])
    if (
        colouring
        and colouring.legend["title"]
        and (strands := column_styles.edge_strands(opened, look.edge_colour))
    ):
        kept, strengths = np.isin(strands.edges, rows), details.widths  # the weight is that of all the curves
        rows = strands.edges[kept]
        legend = strands.colouring.legend | {"title": colouring.legend["title"]}
        colouring = Colouring(strands.colouring.codes[kept], legend)
        lanes = np.arange(len(rows)) - np.searchsorted(rows, rows)
    edges = Edges(
        np.c_[graph.sources[rows], graph.targets[rows]],
        _hues(colouring.legend, palette(look.palette, look.ramp))[colouring.codes] if colouring else None,
        None if strengths is None else strengths[rows],
        None if routes is None else routes[rows],
        None if details.labels is None else np.where(lanes == 0, details.labels[rows], ""),
        lanes,
    )
    return edges, [colouring.legend] if colouring and colouring.legend["title"] else [], notes


def _arrivals(opened: OpenGraph, axis: timeline.Axis | None) -> Array | None:
    """Return the nodes that get a ring for being new in the window, or None if none does."""
    if not opened.filtering.window:
        return None
    try:
        axis = axis or timeline.axis_of(opened)
    except InputError:  # the canvas then has no timeline either
        return None
    nodes = timeline.arrivals(opened, axis, axis.steps_of(opened.filtering.window)[1])
    if 0 < len(nodes) <= STYLE.MOST_ARRIVALS:
        return nodes
    return None


def scene_of(
    opened: OpenGraph,
    look: Look,
    window: Window | tuple[float, float | None],
    axis: timeline.Axis | None = None,
    colouring: Colouring | None = None,
) -> Scene:
    """Return all that there is to draw of a graph. ``look`` names columns that the graph has.

    ``window`` may be only a size, which then holds all. ``axis`` has other steps of time than the timeline's,
    and ``colouring`` takes the place of the look's colours.
    """
    graph = opened.graph
    colours = palette(look.palette, look.ramp)
    notes = []
    positions = wait_for_jobs(opened.positions.placement().settled)
    if isinstance(window, Window):
        window = window
    else:
        window = Window.around(positions, *window)
    nodes = Colouring(np.zeros(graph.n, np.uint8), {"kind": "none", "title": ""})
    shares = np.full(graph.n, 0.1)
    groups = []
    if colouring:
        nodes = colouring
    elif look.colour:
        column = opened.columns.find(look.colour)
        codes, legend = wait_for_jobs(lambda: column_styles.node_colours(opened, column))
        nodes = Colouring(codes, legend | {"title": opened.columns.title(column)})
        groups = scenery.groups_to_draw(opened, column)
    if look.size:
        sizes = opened.columns.find(look.size)
        shares, extremes = wait_for_jobs(lambda: column_styles.node_sizes(opened, sizes))
        notes.append(appearance.size_note("size", opened.columns.title(sizes), extremes))
    outlines, routes = wait_for_jobs(lambda: scenery.map_of(opened))
    details = wait_for_jobs(lambda: details_of(opened, look))
    hues = _hues(nodes.legend, colours)
    edges, edge_legends, edge_notes = _edges(
        opened, look, nodes, details, None if routes is None else window.pixels(routes)
    )
    notes += details.notes + edge_notes
    if filtered := remarks.filter_remark(opened):
        notes.append(filtered)
    if unplaced := remarks.unplaced_remark(opened):
        notes.append(unplaced)
    rings = _arrivals(opened, axis)
    if rings is not None:
        notes.append("thin ring: new")
    return Scene(
        window=window,
        look=look,
        palette=colours,
        directed=graph.directed,
        names=opened.names,
        points=window.pixels(positions),
        shares=shares,
        colours=hues[nodes.codes],
        hues=hues.tolist(),
        shapes=details.shapes,
        edges=edges,
        groups=[group._replace(hull=[]) for group in groups] if outlines or not look.hulls else groups,
        outlines=list(map(window.pixels, outlines)),
        legends=[nodes.legend, *edge_legends] if colouring or look.colour else edge_legends,
        notes=notes,
        node_count_for_sizing=opened.node_count_for_sizing,
        time=remarks.window_remark(opened),
        rings=rings,
    )
