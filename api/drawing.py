"""``nodelens.draw``. It imports what draws only when it is called."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, one_of, quote, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.temporal.steps import Step, window_bounds
from nodelens.formats.storage import drafts
from nodelens.showing import as_graph

if TYPE_CHECKING:
    from nodelens.workspace.documents.document import Document

Values: TypeAlias = str | pd.Series | Mapping[Any, Any] | None


def _with_values(graph: Graph, role: str, values: Values) -> tuple[Graph, str | None]:
    """Return the graph, and the name of the column that has the values."""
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
    look: str | os.PathLike[str] | None = None,
    every: Step | None = None,
    cumulative: bool = False,
    **settings: Any,
) -> Path:
    """Save the picture that the dashboard would show of a network, as .svg, .pdf or .png.

    A .gif plays the graph's time, in windows of the length ``every``, which may be ``cumulative``.

    ``colour`` and ``size`` are the name of a node column or of a measure, or values by id, or "" for none.
    ``labels`` is a column or values too, or False. ``positions`` has x and y by id, with y upward.
    ``width`` and ``height`` are in points, and by default the height suits the layout. A PNG is ``pixels``
    wide. ``look`` is a file saved from the Look tool. Other keywords are that tool's settings, such as
    ``title``, ``backbone`` or ``edge_colour``: docs/pictures.md lists them. A UserWarning names any
    characters for which the machine has no font.

    Parameters
    ----------
    network : object
        A Graph, a graph of NetworkX or igraph, a DataFrame of edges, a matrix or a path.
    path : path
        Its suffix names the format.
    colour : str, Series or dict, optional
        A column's name, a measure's name, or values by id. "" is none.
    size : str, Series or dict, optional
        As ``colour``.
    labels : str, Series or dict or bool, optional
        A column or values to name the nodes by, or False.
    positions : DataFrame, optional
        x and y by id, with y upward.
    width : int, default 1000
        In points.
    height : int, optional
        In points. By default it suits the layout.
    pixels : int, default 2400
        The width of a PNG.
    look : path, optional
        A file that was saved from the Look tool.
    every : str or float, optional
        A window's length, such as "30min", "1W" or "1M", or a number. By default a round one.
    cumulative : bool, default False
        Whether a GIF's window grows.
    **settings
        The Look tool's settings.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> nl.draw(alg.example("karate"), "club.svg", colour="club").name
    'club.svg'
    """
    from nodelens.workspace.documents.from_files import document_of

    graph = as_graph(network)
    if isinstance(labels, bool):
        settings["names"], labels = labels, None
    for role, values in (("colour", colour), ("size", size), ("label", labels)):
        graph, name = _with_values(graph, role, values)
        if name is not None:
            settings[role] = name
    if positions is not None:
        places = by_id(positions.iloc[:, :2].set_axis(["viz x", "viz y"], axis=1), graph.ids)
        graph = graph.with_nodes(graph.nodes.assign(**places.astype(float))).with_y_up(True)
    document = document_of(graph)
    opened = document.whole
    if positions is not None and opened.file_look.is_scattered and opened.file_look.positions is not None:
        opened.positions.place(opened.file_look.positions)
    return _save(document, Path(path), look, settings, (width, height), pixels, (every, cumulative))


def draw_files(
    files: Sequence[Path | str],
    out: Path,
    settings: dict[str, Any],
    size: tuple[int, int | None],
    pixels: int,
    look: Path | None = None,
    play: tuple[Step | None, bool] = (None, False),
    **options: Any,
) -> Path:
    """Draw the files' graph. A .nodelens file is drawn with its saved filters, look and layout."""
    from nodelens.workspace.documents.from_files import document_from

    return _save(document_from(files, **options), out, look, settings, size, pixels, play)


def save_picture(document: "Document", out: Path) -> Path:
    """Save the document's picture as it stands, in the usual size."""
    return _save(document, out, None, {}, (1000, None), int(document.state.look.pixels), (None, False))


def _saved_look(path: str | os.PathLike[str]) -> dict[str, Any]:
    from nodelens.workspace.documents.look_file import read_look

    try:
        return read_look(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Can't read {quote(path)}: {error.strerror}.") from error


def _save(
    document: "Document",
    path: Path,
    look: str | os.PathLike[str] | None,
    settings: dict[str, Any],
    size: tuple[int, int | None],
    pixels: int,
    play: tuple[Step | None, bool],
) -> Path:
    """Save the document's picture, and close the document."""
    from nodelens.workspace.documents.naming import restyle_by_names
    from nodelens.workspace.drawing.animation import Play, animated
    from nodelens.workspace.drawing.painting import SUFFIXES, content_of, picture_of
    from nodelens.workspace.drawing.scene import scene_of
    from nodelens.workspace.views.column_styles import look_in_use
    from nodelens.workspace.views.timeline import Axis

    try:
        suffix = one_of("A picture's suffix", path.suffix.lower(), (*SUFFIXES, ".gif"))
        opened = document.shown
        width = whole_number("width", size[0], 200, 10_000)
        height = size[1] and whole_number("height", size[1], 200, 10_000)
        restyle_by_names(document, (_saved_look(look) if look else {}) | settings)
        pixels = whole_number("pixels", pixels, 100, 20_000)
        if suffix == ".gif":
            every, cumulative = play
            axis = Axis(
                opened.without_time_window.value,
                str(every),
                window_bounds(opened.without_time_window.value, every),
            )
            how = Play(axis, None if cumulative else 1, (width, height))
            picture = animated(opened, how, min(pixels, width))
        elif play != (None, False):
            raise InputError("Only a .gif plays through time.")
        else:
            picture = picture_of(scene_of(opened, look_in_use(opened), (width, height)), suffix, pixels)
        drafts.save({path: content_of(picture)})
    finally:
        document.close()
    return path
