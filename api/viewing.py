"""``nodelens.view``. It imports the widget only when it is called."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pandas as pd

from nodelens.showing import as_graph

if TYPE_CHECKING:
    from nodelens.widget import View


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
    """
    if not find_spec("anywidget"):
        raise ImportError("nodelens.view needs anywidget. Install it with: pip install 'nodelens[notebook]'")
    from nodelens.widget import View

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
