"""``nodelens.draw``. It imports what draws only when it is called."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from nodelens.algorithms.errors import InputError, one_of, quote, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.tables import by_id
from nodelens.formats.drafts import write_together
from nodelens.formats.options import ReadReport
from nodelens.showing import as_graph

Values: TypeAlias = str | pd.Series | Mapping[Any, Any] | None


def _with_values(graph: Graph, role: str, values: Values) -> tuple[Graph, str | None]:
    """The graph, and the name of the column that has the values."""
    if values is None or isinstance(values, str):
        return graph, values
    column = pd.Series(values)
    name = str(column.name or role)
    return graph.with_nodes(graph.nodes.assign(**{name: by_id(column, graph.ids)})), name


def draw(
    network: Any,
    path: str | os.PathLike[str],
    colour: Values = None,
    size: Values = None,
    labels: Values | bool = None,
    *,
    positions: pd.DataFrame | None = None,
    width: int = 1000,
    height: int | None = None,
    pixels: int = 2400,
    **look: Any,
) -> Path:
    """Save the picture that the dashboard would show of a network, as .svg, .pdf or .png.

    ``colour`` and ``size`` are the name of a node column or of a measure, or values by id, or "" for none.
    ``labels`` is a column or values too, or False. ``positions`` has x and y by id, with y upward.
    ``width`` and ``height`` are in points, and by default the height suits the layout. A PNG is ``pixels``
    wide. Other keywords are the settings of the Look page: title, notes, backbone (the share of the edges to
    draw), edge_colour, curved, hulls, tinted, palette, ramp, scale, node_size, name_size, name_count,
    edge_width and edge_opacity.
    """
    from nodelens.workspace.documents.document import Document
    from nodelens.workspace.documents.open_graph import OpenGraph
    from nodelens.workspace.documents.reading import Reading

    graph = as_graph(network)
    if isinstance(labels, bool):
        look["names"], labels = labels, None
    for role, values in (("colour", colour), ("size", size), ("label", labels)):
        graph, name = _with_values(graph, role, values)
        if name is not None:
            look[role] = name
    if positions is not None:
        places = by_id(positions.iloc[:, :2].set_axis(["viz x", "viz y"], axis=1), graph.ids)
        graph = graph.with_nodes(graph.nodes.assign(**places.astype(float)))
    document = Document(opened := OpenGraph(graph, Reading(graph), ReadReport(y_up=True)))
    if positions is not None and opened.file_look.positions is not None:
        opened.positions.place(opened.file_look.positions)
    return _save(document, Path(path), look, (width, height), pixels)


def draw_files(
    files: Sequence[Path],
    out: Path,
    look: dict[str, Any],
    size: tuple[int, int | None],
    pixels: int,
    **options: Any,
) -> Path:
    """Of a .nodelens file, it is what the filters leave, in the saved look and layout."""
    from nodelens.workspace.documents.from_files import document_from

    return _save(document_from(files, **options), out, look, size, pixels)


def _save(document: Any, path: Path, look: dict[str, Any], size: tuple[int, int | None], pixels: int) -> Path:
    """Of a ``Document``, which is closed afterwards."""
    from nodelens.workspace.documents.look import BY_SOURCE
    from nodelens.workspace.drawing.painting import SUFFIXES, painted
    from nodelens.workspace.drawing.scene import scene_of
    from nodelens.workspace.views.dressing import look_in_use

    suffix, opened = one_of("A picture's suffix", path.suffix.lower(), SUFFIXES), document.shown
    width, height = (
        whole_number("width", size[0], 200, 10_000),
        size[1] and whole_number("height", size[1], 200, 10_000),
    )
    for role in ("colour", "size"):  # the dashboard does without a column that has gone, and a script is told
        if look.get(role):
            look[role] = opened.columns.find(look[role]).key
    if look.get("label") and look["label"] not in opened.graph.nodes:
        raise InputError(f"The nodes have no column {quote(look['label'])}.")
    if look.get("edge_colour"):
        look["edge_colour"] = opened.graph.roles.column_for(look["edge_colour"], opened.graph.edge_data)
        one_of("edge_colour", look["edge_colour"], [BY_SOURCE, *opened.columns.of_edges])
    try:
        document.restyle(look)
        scene = scene_of(opened, look_in_use(opened), (width, height))
        write_together({path: painted(scene, suffix, whole_number("pixels", pixels, 100, 20_000))})
    except OSError as error:
        raise InputError(f"Can't write {quote(path)}: {error.strerror}.") from error
    finally:
        document.close()
    return path
