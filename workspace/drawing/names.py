"""Which names are drawn, and where, so that none covers another. assets/canvas/labels.mjs does the same."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.workspace.drawing.scene import Scene
from nodelens.workspace.views.appearance import are_numbers
from nodelens.workspace.views.scenery import Group
from nodelens.workspace.views.style_constants import STYLE

Box = tuple[float, float, float, float]  # left, top, right, bottom
Ruler = Callable[[str, float, bool], float]  # the width of a text, from its size and whether it is bold


class Name(NamedTuple):
    text: str
    box: Box
    size: float
    group: int | None  # the colour code of the group that it names
    is_bold: bool


def _clear_of(others: Array, boxes: list[Box]) -> list[Box]:
    """Return the boxes that overlap none of the ``others``, which have a row each."""
    sides = np.array(boxes).reshape(-1, 4, 1)
    across = (sides[:, 0] < others[:, 2]) & (others[:, 0] < sides[:, 2])
    down = (sides[:, 1] < others[:, 3]) & (others[:, 1] < sides[:, 3])
    overlaps: Any = (across & down).any(axis=1)
    return [box for box, is_covered in zip(boxes, overlaps, strict=True) if not is_covered]


def _count(scene: Scene) -> int:
    if len(scene.points) <= STYLE.MOST_NAMES:
        return round(STYLE.MOST_NAMES * scene.look.name_count)
    fitting = scene.window.width * scene.window.height / STYLE.PIXELS_A_NAME
    if are_numbers(scene.names):
        fitting /= STYLE.ROOM_FOR_A_NUMBER
    fitting *= scene.window.zoom**STYLE.NAMES_ZOOM_POWER
    return round(scene.look.name_count * np.clip(fitting, STYLE.FEWEST_NAMES, STYLE.MOST_NAMES))


def names_to_draw(scene: Scene, width_of: Ruler) -> list[Name]:
    width, height = scene.window[:2]
    in_view: Any = ((scene.points > 0) & (scene.points < [width, height])).all(axis=1)
    largest = np.argsort(-scene.shares, kind="stable")
    nodes = largest[in_view[largest]][: _count(scene)].tolist()
    radii = scene.radii
    asked = np.flatnonzero(
        scene.names.isin(scene.look.always_named) | scene.names.index.isin(scene.look.always_named)
    ).tolist()
    leaders = {group.node for group in scene.groups if group.is_leaders}
    wanted: list[tuple[int, Group | None]] = [(node, None) for node in asked if node not in leaders]
    wanted += [(group.node, group) for group in scene.groups]
    wanted += [(node, None) for node in nodes if node not in leaders and node not in asked]
    cores = STYLE.NODE_CORE * radii
    discs = np.c_[scene.points - cores[:, None], scene.points + cores[:, None]][nodes]
    texts = scene.names.array
    drawn: list[Name] = []
    taken = np.empty((len(wanted), 4))  # the boxes of those
    for rank, (node, group) in enumerate(wanted):
        whole = group.text if group else texts[node]
        if len(whole) <= STYLE.LONGEST_NAME:
            text = whole
        else:
            text = f"{whole[: STYLE.LONGEST_NAME - 1]}…"
        x, y = scene.points[node].tolist()
        usual = STYLE.GROUP_NAME_SIZE if group else STYLE.NAME_SIZE
        size = round(scene.look.name_size * (usual + STYLE.NAME_GROWTH * float(scene.shares[node]) ** 2))
        is_bold = bool(group) or (rank < STYLE.BOLD_NAMES and not scene.groups)
        across = width_of(text, size, is_bold) + 4
        gap = float(radii[node]) + 1
        corners = [
            (x + gap, y - size / 2),
            (x - gap - across, y - size / 2),
            (x - across / 2, y - gap - size),
            (x - across / 2, y + gap + 1),
        ]
        if group and not group.is_leaders:
            corners.insert(0, (x - across / 2, y - size / 2))
        boxes = [(left, top, left + across, top + size + 1) for left, top in corners]
        boxes = [box for box in boxes if min(box[:2]) >= 0 and box[2] <= width and box[3] <= height]
        boxes = _clear_of(taken[: len(drawn)], boxes)
        clear = _clear_of(discs, boxes)
        may_cover_a_node = rank < len(asked) + len(scene.groups) + STYLE.NAMES_THAT_MAY_COVER
        if clear or (boxes and may_cover_a_node):
            drawn.append(Name(text, (clear or boxes)[0], size, group.code if group else None, is_bold))
            taken[len(drawn) - 1] = drawn[-1].box
    return drawn


def edge_labels_to_draw(scene: Scene, lines: Array, names: list[Name], width_of: Ruler) -> list[Name]:
    """Return a label for the middle of each edge that has room there, the widest edges first."""
    edges = scene.edges
    size = round(STYLE.EDGE_LABEL_SIZE * scene.look.name_size)
    if edges.labels is None or not len(lines):
        return []
    middles = (lines[:, lines.shape[1] // 2] + lines[:, (lines.shape[1] - 1) // 2]) / 2
    lengths = np.hypot(*(lines[:, 0] - lines[:, -1]).T)
    order = np.argsort(-(lengths if edges.strengths is None else edges.strengths), kind="stable")
    has_room = (
        ((middles > 0) & (middles < scene.window[:2])).all(axis=1)
        & (lengths > 4 * size)
        & (edges.labels != "")
    )
    drawn: list[Name] = []
    for edge in order[has_room[order]][: STYLE.MOST_EDGE_LABELS]:
        x, y = middles[edge]
        across = width_of(edges.labels[edge], size, False) + 4
        box = x - across / 2, y - size / 2, x + across / 2, y + size / 2 + 1
        if _clear_of(np.array([other.box for other in (*names, *drawn)]).reshape(-1, 4), [box]):
            drawn.append(Name(edges.labels[edge], box, size, None, False))
    return drawn
