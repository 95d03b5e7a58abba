"""``nodelens.show``. It imports the web framework only when it is called."""

import os
import sys
import threading
from html import escape
from importlib import import_module
from typing import Any

import pandas as pd

from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.formats import column_names
from nodelens.formats.reading import read


def as_graph(network: Any) -> Graph:
    """A DataFrame is an adjacency matrix if its rows and columns have the same names, and otherwise edges."""
    if isinstance(network, Graph):
        return network
    if isinstance(network, str | os.PathLike):
        return read(network)
    if hasattr(network, "is_multigraph"):
        return Graph.from_networkx(network)
    if not isinstance(network, pd.DataFrame):
        if not hasattr(network, "shape"):
            raise InputError(
                f"Can't show a {type(network).__name__}. Give a graph, a DataFrame, a matrix or a path."
            )
        return Graph.from_scipy(network)
    if not isinstance(network.index, pd.RangeIndex) and network.index.equals(network.columns):
        return Graph.from_scipy(network.to_numpy(float), network.index)
    if len(network.columns) < 2:
        raise InputError("A table of edges needs two columns.")
    source, target = network.columns[list(column_names.find_ends(list(map(str, network.columns))) or (0, 1))]
    return Graph.from_pandas(network, source, target)


def _in_a_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def _picture(graph: Graph, height: int) -> str:
    from nodelens.components.standalone import standalone
    from nodelens.workspace.documents.open_graph import OpenGraph
    from nodelens.workspace.documents.reading import Reading

    page = escape(standalone(OpenGraph(graph, Reading(graph))))
    style = f"width: 100%; height: {height}px; border: 1px solid #dfe3e9"
    return f'<iframe title="Network" srcdoc="{page}" style="{style}"></iframe>'


def show(network: Any, dashboard: bool = False, height: int = 560, port: int | None = None) -> None:
    """Show a Graph, a NetworkX graph, a DataFrame, a matrix or a file.

    In a notebook, the picture appears inline and is saved with it. ``dashboard=True`` opens the whole
    dashboard instead, which runs for as long as the kernel. Elsewhere, the dashboard opens in the browser,
    and the call returns on Ctrl+C.
    """
    graph, inline = as_graph(network), _in_a_notebook()
    if inline and not dashboard:
        import_module("IPython.display").display(
            {"text/html": _picture(graph, whole_number("height", height, 100)), "text/plain": repr(graph)},
            raw=True,
        )
        return
    from nodelens.server import create_app, listen

    server = listen(create_app(graph), port=port)
    if inline:
        threading.Thread(target=server.run, name="nodelens-server", daemon=True).start()
    else:
        server.run()
