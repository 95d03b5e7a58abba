"""Per-node results by name, each with its default settings."""

from collections.abc import Callable, Iterable

import pandas as pd

from nodelens.algorithms.centrality import centralities
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.structure.clustering import local_clustering
from nodelens.algorithms.structure.components import components

PIXELS_A_UNIT = 50  # other programs take a layout's units for pixels


def computed_columns(graph: Graph, names: Iterable[str]) -> pd.DataFrame:
    """The name layout gives the two columns x and y."""
    functions: dict[str, Callable[[Graph], pd.Series | pd.DataFrame]] = {
        "community": lambda graph: louvain(graph).labels,
        "component": components,
        "clustering": local_clustering,
        **{name: measure.function for name, measure in centralities().items()},
        "layout": lambda graph: PIXELS_A_UNIT * force_layout(graph),
    }
    chosen = [one_of("A column to add", name.lower(), functions) for name in dict.fromkeys(names)]
    return pd.concat([graph.nodes[[]], *(functions[name](graph) for name in chosen)], axis=1)
