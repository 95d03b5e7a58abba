"""``nodelens.show``. It imports the web framework only when it is called."""

import os
import sys
import threading
from collections.abc import Sequence
from html import escape
from importlib import import_module
from typing import Any

from nodelens.algorithms.core import accepting
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.formats.reading import read


def as_graph(network: Any) -> Graph:
    if isinstance(network, str | os.PathLike):
        return read(network)
    return accepting.as_graph(network)


def _in_a_notebook() -> bool:
    if "IPython" in sys.modules:
        shell = sys.modules["IPython"].get_ipython()
    else:
        shell = None
    return hasattr(shell, "kernel")


def _picture(graph: Graph, height: int, columns: Sequence[str]) -> str:
    from nodelens.components.network_view.standalone import standalone
    from nodelens.workspace.documents.open_graph import OpenGraph

    page = escape(standalone(OpenGraph(graph), added=columns))
    style = f"width: 100%; height: {height}px; border: 1px solid #dfe3e9"
    return f'<iframe title="Network" srcdoc="{page}" style="{style}"></iframe>'


def show(
    network: Any,
    dashboard: bool = False,
    height: int = 560,
    port: int | None = None,
    *,
    columns: Sequence[str] = (),
) -> None:
    """Show a Graph, a NetworkX graph, a DataFrame, a matrix or a file.

    In a notebook, the picture appears inline and is saved with it. ``dashboard=True`` opens the whole
    dashboard instead, which runs for as long as the kernel. Elsewhere, the dashboard opens in the browser,
    and the call returns on Ctrl+C.

    Parameters
    ----------
    network : object
        A Graph, a graph of NetworkX or igraph, a DataFrame of edges, a matrix or a path.
    dashboard : bool, default False
        In a notebook, whether to open the whole dashboard.
    height : int, default 560
        In pixels.
    port : int, optional
        The dashboard's. By default 8050, or any free one.
    columns : Sequence[str], default ()
        The nodes' columns that an inline picture holds, besides those that it is drawn by.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> nl.show(alg.example("karate"))  # doctest: +SKIP
    """
    graph = as_graph(network)
    inline = _in_a_notebook()
    if inline and not dashboard:
        import_module("IPython.display").display(
            {
                "text/html": _picture(graph, whole_number("height", height, 100), columns),
                "text/plain": repr(graph),
            },
            raw=True,
        )
        return
    from nodelens.server import create_app, listen

    server = listen(create_app(graph), port=port)
    if inline:
        threading.Thread(target=server.run, name="nodelens-server", daemon=True).start()
    else:
        server.run()
