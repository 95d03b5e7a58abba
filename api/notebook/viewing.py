"""``nodelens.view``. It imports the widget only when it is called."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pandas as pd

from nodelens.showing import as_graph

if TYPE_CHECKING:
    from nodelens.notebook.widget import View


def view(
    network: Any,
    colour: Any = None,
    size: Any = None,
    labels: Any = None,
    *,
    positions: pd.DataFrame | None = None,
    camera: "View | None" = None,
    height: int = 560,
    **settings: Any,
) -> "View":
    """Show a network in a notebook, with search, a legend, selection and the timeline.

    It opens no port, and loads nothing from the internet. The notebook keeps a still picture of it.

    Parameters
    ----------
    network : object
        A Graph, a graph of NetworkX or igraph, a DataFrame of edges, a matrix or a path.
    colour : object, optional
        A column's name, a measure's name, or values by id. "" is none.
    size : object, optional
        As ``colour``.
    labels : object, optional
        A column or values to name the nodes by, or False.
    positions : DataFrame, optional
        x and y by id, with y upward.
    camera : View, optional
        Another view, whose camera this one shares, and at first its positions.
    height : int, default 560
        In pixels.
    **settings
        The Look tool's settings, such as ``edge_colour`` or ``backbone``.

    Returns
    -------
    View
        A widget, whose ``selection`` and ``positions`` follow the user, and whose ``colour`` can be set.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> shown = nl.view(alg.example("karate"), colour="club", size="pagerank")
    >>> shown.selection = ["0", "33"]
    >>> shown.colour
    'club'
    """
    if not find_spec("anywidget"):
        raise ImportError("nodelens.view needs anywidget. Install it with: pip install 'nodelens[notebook]'")
    from nodelens.notebook.widget import View

    graph = as_graph(network)
    if camera is not None and positions is None and graph.ids.isin(camera.graph.ids).all():
        positions = camera.positions
    look = {
        role: given
        for role, given in (("colour", colour), ("size", size), ("labels", labels))
        if given is not None
    }
    made = View(graph, positions, height, look | settings)
    if camera is not None:
        made.follow(camera)
    return made
