"""The layouts that the Look tool offers, each as the frames of a placement."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.layout.arrangements import circular_layout, radial_layout
from nodelens.algorithms.layout.by_group import group_layout
from nodelens.algorithms.layout.force_layout import layout_frames
from nodelens.algorithms.layout.maps import on_a_map
from nodelens.algorithms.layout.overlap import without_overlap
from nodelens.algorithms.layout.rows import layered_layout, two_row_layout
from nodelens.algorithms.spectrum.embedding import eigenmap_layout, eigenmaps, is_crowded
from nodelens.workspace.documents.file_look import on_screen
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs

LAYOUTS = {
    "force": "Force",
    "groups": "By group",
    "circular": "Circle",
    "radial": "Radial",
    "spectral": "Spectral",
    "columns": "Two columns",
    "layers": "Layers",
    "two_rows": "Two rows",
}


def _fitted(points: Array) -> Array:
    if len(points) > 1:
        places = on_screen(points, y_up=True)
    else:
        places = np.zeros(points.shape)
    if places is None:
        raise InputError("Most nodes have no value in these columns, or all have the same.")
    return places


def _from_columns(opened: OpenGraph, x: str, y: str, axes: str) -> Array:
    columns = [wait_for_jobs(lambda name=name: opened.columns.values(name)) for name in (x, y)]  # type: ignore[misc]
    if odd := [column.name for column in columns if column.dtype.kind not in "iufb"]:
        raise InputError(f"The column {quote(odd[0])} doesn't hold numbers.")
    points = np.column_stack([column.to_numpy(float, na_value=np.nan) for column in columns])
    if axes == "square" and len(points):
        known = np.ma.masked_invalid(points)
        points = points / np.where((spread := known.ptp(axis=0).filled(0)) > 0, spread, 1)
    return _fitted(on_a_map(points) if axes == "map" else points)


def frames_of(opened: OpenGraph, kind: str, **chosen: Any) -> Iterator[Array]:
    graph = opened.graph
    if kind == "force":
        yield from layout_frames(graph, **chosen)
    elif kind == "circular":
        if chosen["groups"]:
            groups = wait_for_jobs(lambda: opened.columns.values(chosen["groups"]))
        else:
            groups = None
        yield _fitted(circular_layout(graph, groups).to_numpy())
    elif kind == "groups":
        yield _fitted(
            group_layout(graph, wait_for_jobs(lambda: opened.columns.values(chosen["by"]))).to_numpy()
        )
    elif kind in ("layers", "two_rows"):
        yield _fitted((layered_layout if kind == "layers" else two_row_layout)(graph).to_numpy())
    elif kind == "radial":
        yield _fitted(radial_layout(graph, **chosen).to_numpy())
    elif kind == "spectral":
        points = eigenmaps(graph)
        yield eigenmap_layout(graph, points, True, is_crowded(points))
    else:
        yield _from_columns(opened, **chosen)


def moved_apart(positions: Array, radii: Array) -> Iterator[Array]:
    yield without_overlap(positions.astype(float), radii)
