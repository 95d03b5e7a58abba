"""A scene as a file, by Matplotlib."""

import warnings
from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Circle, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from scipy.spatial import ConvexHull

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.runtime import progress
from nodelens.workspace.drawing.caption import RAMP, Part, caption_of
from nodelens.workspace.drawing.fonts import missing_font_message
from nodelens.workspace.drawing.names import edge_labels_to_draw, names_to_draw
from nodelens.workspace.drawing.paper import Paper, Picture, drawing, text_width
from nodelens.workspace.drawing.scene import Scene
from nodelens.workspace.views.details import CORNERS
from nodelens.workspace.views.style_constants import STYLE

SUFFIXES = (".svg", ".pdf", ".png")
_TYPE = 0.92  # of a size on the canvas, since DejaVu runs wide
_BASELINE = 0.34  # of a size on the canvas, below the middle of a line


def _width_of(text: str, size: float, is_bold: bool) -> float:
    return text_width(text, _TYPE * size, is_bold)


def _ground(axes: Axes, scene: Scene) -> None:
    """Draw the map, and the groups' hulls with round corners."""
    land = PolyCollection(
        scene.outlines,
        facecolors=scene.palette["land"],
        edgecolors=scene.palette["surface"],
        linewidths=0.6,
        zorder=0,
    )
    axes.add_collection(land, autolim=False)
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    for group in (one for one in scene.groups if one.hull):
        reach = (scene.radii[group.hull, None, None] + STYLE.HULL_REACH) * np.c_[np.cos(turns), np.sin(turns)]
        around = (scene.points[group.hull, None] + reach).reshape(-1, 2)
        hull = around[ConvexHull(around).vertices]
        axes.add_collection(
            PolyCollection(
                [hull], facecolors=scene.hues[group.code], alpha=STYLE.HULL_OPACITY, linewidths=0, zorder=1
            ),
            autolim=False,
        )


def _to_either_side(lanes: Array) -> Array:
    return (1 + lanes // 2) * (-1) ** lanes


def _lines(scene: Scene) -> Array:
    """Return points along each edge."""
    if scene.edges.routes is not None:
        return scene.edges.routes
    ends = scene.points[scene.edges.ends]
    if not scene.look.curved or len(ends) > STYLE.MOST_STROKES:
        return ends
    along = np.linspace(0, 1, STYLE.CURVE_SEGMENTS + 1)[:, None]
    way = (ends[:, 1] - ends[:, 0])[:, None]
    bends = (
        STYLE.BEND
        * (1 + scene.edges.lanes if scene.directed else _to_either_side(scene.edges.lanes))[:, None, None]
    )
    return ends[:, :1] + along * way + 4 * bends * along * (1 - along) * way[..., ::-1] * [1, -1]


def _arrowheads(scene: Scene, lines: Array, widths: Array) -> tuple[Array, Array]:
    """Return the arrowheads' corners, and which edges are long enough to have one."""
    heads = scene.points[scene.edges.ends[:, 1]]
    radii = scene.radii[scene.edges.ends[:, 1]]
    outside = np.nan_to_num(np.hypot(*(lines - heads[:, None]).T).T) > radii[:, None] + 6
    last = lines.shape[1] - 1 - outside[:, ::-1].argmax(axis=1)
    way = heads - lines[np.arange(len(lines)), last]
    way /= np.maximum(np.hypot(*way.T), 1e-9)[:, None]
    tips = heads - radii[:, None] * way
    barbs = (STYLE.BARB + STYLE.BARB_BY_RADIUS * scene.radii.min() + STYLE.BARB_BY_WIDTH * widths)[:, None]
    bases = tips - barbs * way
    aside = STYLE.BARB_SPREAD * barbs * way[:, ::-1] * [1, -1]
    return np.stack([tips, bases + aside, bases - aside], axis=1), outside.any(axis=1)


def _widths(scene: Scene) -> Array:
    count = len(scene.edges.ends)
    usual = np.clip(STYLE.WIDTH / count**STYLE.WIDTH_POWER, STYLE.LEAST_WIDTH, STYLE.MOST_WIDTH)
    widths = np.full(count, scene.look.edge_width * usual)
    if scene.edges.strengths is not None:
        widths *= STYLE.LIGHTEST_WIDTH + STYLE.WIDTH_BY_WEIGHT * scene.edges.strengths
    return widths


def _opacity(scene: Scene) -> float:
    usual = STYLE.OPACITY / len(scene.edges.ends) ** STYLE.OPACITY_POWER
    usual *= scene.window.zoom**STYLE.OPACITY_ZOOM_POWER
    opacity = np.clip(usual, STYLE.LEAST_OPACITY, STYLE.MOST_OPACITY) * scene.look.edge_opacity
    if scene.edges.colours is not None:
        opacity *= STYLE.COLOURED_OPACITY
    return min(opacity, 1)


def _edges(axes: Axes, scene: Scene) -> None:
    edges = scene.edges
    if not (count := len(edges.ends)):
        return
    widths = _widths(scene)
    alpha = _opacity(scene)
    if edges.colours is None:
        colours = np.full(count, scene.palette["edge"])
    else:
        colours = edges.colours
    lines = _lines(scene)
    distinct, which = np.unique(colours, return_inverse=True)
    inks = np.array(list(map(to_rgb, distinct)))[which]
    strokes = LineCollection(
        list(lines),
        colors=inks,
        linewidths=widths,
        alpha=alpha,
        zorder=2,
        rasterized=count > STYLE.MOST_VECTORS,
        gid="edges",
    )
    axes.add_collection(strokes, autolim=False)
    if scene.directed and count <= STYLE.MOST_STROKES:
        corners, has_one = _arrowheads(scene, lines, widths)
        axes.add_collection(
            PolyCollection(
                list(corners[has_one]),
                facecolors=inks[has_one],
                alpha=min(STYLE.BARB_OPACITY * alpha, 1),
                linewidths=0,
                zorder=2,
            ),
            autolim=False,
        )


def _outline(corners: int, turn: float) -> Path:
    """Return a node's shape, with the area of a circle of radius 1."""
    if not corners:
        return Path.unit_circle()
    angles = 2 * np.pi * (np.arange(corners + 1) + turn) / corners
    reach = np.sqrt(2 * np.pi / (corners * np.sin(2 * np.pi / corners)))
    return Path(reach * np.c_[np.sin(angles), np.cos(angles)], closed=True)


def _nodes(axes: Axes, scene: Scene) -> None:
    order = np.argsort(-scene.shares, kind="stable")[::-1]
    radii = scene.radii[order]
    outlines = [_outline(*one) for one in CORNERS]
    marks = PathCollection(
        outlines[:1] if scene.shapes is None else [outlines[shape] for shape in scene.shapes[order]],
        radii**2,
        offsets=scene.points[order],
        offset_transform=axes.transData,
        transform=IdentityTransform(),
        facecolors=scene.colours[order],
        edgecolors=scene.palette["surface"],
        linewidths=np.where(radii > 3, 0.8, 0),
        zorder=3,
        rasterized=len(order) > STYLE.MOST_VECTORS,
        gid="nodes",
    )
    axes.add_collection(marks, autolim=False)
    if scene.rings is not None:
        across = 2 * (scene.radii[scene.rings] + STYLE.RING_GAP)
        axes.scatter(
            scene.points[scene.rings, 0],
            scene.points[scene.rings, 1],
            across**2,
            facecolors="none",
            edgecolors=scene.palette["link"],
            linewidths=STYLE.RING_WIDTH,
            zorder=4,
        )


def _names(paper: Paper, axes: Axes, scene: Scene) -> None:
    if not scene.look.names:
        return
    ink = np.array(to_rgb(scene.palette["text"]))
    names = names_to_draw(scene, _width_of)
    of_edges = edge_labels_to_draw(scene, _lines(scene), names, _width_of)
    for rank, (text, box, size, group, is_bold) in enumerate([*names, *of_edges]):
        colour = ink if rank < len(names) else np.array(to_rgb(scene.palette["muted"]))
        if group is not None:
            colour = ink + STYLE.GROUP_NAME_TINT * (np.array(to_rgb(scene.hues[group])) - ink)
        start = box[0] + 2, box[1] + (0.5 + _BASELINE) * size + 0.5
        paper.write(axes, text, start, _TYPE * size, is_bold, scene.palette["surface"], halo=STYLE.HALO)
        paper.write(axes, text, start, _TYPE * size, is_bold, tuple(colour))


def _caption(paper: Paper, axes: Axes, scene: Scene, parts: list[Part]) -> None:
    for part in parts:
        if len(part.colours) == 1:
            axes.add_artist(Circle((part.x + 5, part.y), 5, color=part.colours[0], linewidth=0))
        elif part.colours:
            for step in range(0, RAMP, 2):
                axes.add_artist(
                    Rectangle((part.x + step, part.y - 5), 3, 10, color=part.colours[step], linewidth=0)
                )
        colour = scene.palette["muted" if part.is_muted else "text"]
        start = part.x + part.lead, part.y + _BASELINE * part.size
        paper.write(axes, part.text, start, _TYPE * part.size, part.is_bold, colour)


def _paint(paper: Paper, scene: Scene, caption: list[Part], height: float) -> None:
    network = paper.area(scene.window.height)
    for layer in (_ground, _edges, _nodes):
        progress.report()
        layer(network, scene)
    _names(paper, network, scene)
    _caption(paper, paper.area(height), scene, caption)


def bitmaps_of(scenes: Iterable[Scene], pixels: int) -> Iterator[tuple[Array, set[str]]]:
    """Yield each scene's RGBA pixels, with the characters that no font has. The scenes share one window."""
    papers: dict[float, Paper] = {}
    for scene in scenes:
        with drawing():
            parts, height = caption_of(scene, _width_of)
            if height not in papers:
                papers[height] = Paper(".png", scene.window.width, height, scene.palette["surface"])
            paper = papers[height]
            _paint(paper, scene, parts, height)
            bitmap = paper.bitmap(pixels)
            paper.wipe()
        yield bitmap, paper.unwritten


def picture_of(scene: Scene, suffix: str, pixels: int) -> Picture:
    """Return the scene as a file. ``pixels`` is the width of a PNG, and of any bitmap in the other two."""
    one_of("A picture's suffix", suffix, SUFFIXES)
    with drawing():
        parts, height = caption_of(scene, _width_of)
        paper = Paper(suffix, scene.window.width, height, scene.palette["surface"])
        _paint(paper, scene, parts, height)
        return paper.finished(pixels)


def content_of(picture: Picture) -> bytes:
    """Return the file, with a UserWarning if it has boxes in the place of characters."""
    if message := missing_font_message(picture.unwritten):
        warnings.warn(message, stacklevel=4)
    return picture.content


def painted(scene: Scene, suffix: str, pixels: int) -> bytes:
    """Return the scene as a file, for a script, which learns of a missing font by a warning."""
    return content_of(picture_of(scene, suffix, pixels))
