"""Lets a function of a Graph take a graph of NetworkX or igraph, a DataFrame or a matrix."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names


def as_graph(network: Any) -> Graph:
    """Return the network as a Graph.

    A DataFrame is an adjacency matrix if its rows and columns have the same names, and otherwise edges.
    """
    if isinstance(network, Graph):
        return network
    if hasattr(network, "is_multigraph"):
        return Graph.from_networkx(network)
    if hasattr(network, "get_edgelist"):  # igraph's, whose vertices may have names
        return Graph.from_networkx(network.to_networkx(vertex_attr_hashable="name"))
    if not isinstance(network, pd.DataFrame):
        if not hasattr(network, "shape"):
            raise InputError(
                f"A {type(network).__name__} is no network. Give a graph, a DataFrame or a matrix."
            )
        return Graph.from_scipy(network)
    if not isinstance(network.index, pd.RangeIndex) and network.index.equals(network.columns):
        return Graph.from_scipy(network.to_numpy(float), network.index)
    if len(network.columns) < 2:
        raise InputError("A table of edges needs two columns.")
    source, target = network.columns[list(column_names.find_ends(list(map(str, network.columns))) or (0, 1))]
    return Graph.from_pandas(network, source, target)


def taking_any_graph(function: Callable[..., Any], module: str) -> Callable[..., Any]:
    """Wrap ``function`` so that it takes any network for a Graph, and ``original_keys=True``.

    A function that takes no Graph stays as it is.
    """
    places = {
        name: at
        for at, (name, one) in enumerate(inspect.signature(function).parameters.items())
        if one.annotation is Graph
    }
    if not places:
        return function

    @wraps(function)
    def converting(*given: Any, original_keys: bool = False, **keywords: Any) -> Any:
        arguments = list(given)
        graphs = []
        for name, at in places.items():
            if at < len(arguments):
                graphs.append(as_graph(arguments[at]))
                arguments[at] = graphs[-1]
            elif name in keywords:
                graphs.append(as_graph(keywords[name]))
                keywords[name] = graphs[-1]
        result = function(*arguments, **keywords)
        return graphs[0].with_original_keys(result) if original_keys else result

    converting.__module__ = module  # where a pool of processes looks for it
    return converting
