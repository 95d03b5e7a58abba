"""The table that opens a paper: the usual figures, with a column for each kind of tie or each graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.positions.centralisation import of_degrees
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.degrees import reciprocity
from nodelens.algorithms.structure.kinds import main_kinds
from nodelens.algorithms.ties.population import silent_nodes, ties_of

SILENT = "Nodes that did not answer"
COUNTS = ("Nodes", SILENT, "Ties", "Isolates", "Components", "Diameter")
_ROWS = (
    *COUNTS[:3], "Density", "Mean degree", "Isolates", "Components", "Reciprocity", "Transitivity",
    "Mean distance", "Diameter", "Degree centralisation", "In-degree centralisation",
    "Out-degree centralisation",
)  # fmt: skip


def _figures(graph: Graph, kinds: list[str]) -> dict[str, Any]:
    ends = graph.m * (1 if graph.directed else 2)
    found: dict[str, Any] = {
        "Nodes": graph.n,
        SILENT: silent_nodes(graph, kinds, None).sum() or np.nan,
        "Ties": graph.m,
        "Isolates": (graph.adjacency().degrees() == 0).sum(),
        "Components": components(graph).nunique(),
    }
    if graph.n > 1:
        found |= {"Density": ends / (graph.n * (graph.n - 1)), "Mean degree": ends / graph.n}
    if graph.n > 2:
        found |= {f"{name.capitalize()} centralisation": value for name, value in of_degrees(graph).items()}
    if graph.m:
        paths = path_lengths(graph, affordable_samples(graph))
        found |= {
            "Reciprocity": reciprocity(graph) if graph.directed else np.nan,
            "Transitivity": clustering(graph).transitivity,
            "Mean distance": paths.mean,
            "Diameter": paths.diameter if paths.exact else np.nan,
        }
    return found


def descriptives(graph: Graph, others: Sequence[Graph] = ()) -> pd.DataFrame:
    """Return the usual figures of a network, with a column for each of its six largest kinds of tie.

    Weights and self-loops are ignored. With direction, the mean degree is that of ties out, and components
    and transitivity ignore the arrows. Distances are within the largest component, and follow the arrows. On
    a large graph their mean is estimated from a sample of nodes, and there is no diameter.

    Parameters
    ----------
    graph : Graph
        The network.
    others : list of Graph, optional
        Further networks, for further columns.

    Returns
    -------
    DataFrame
        A row a figure. One that doesn't apply is NaN.

    Examples
    --------
    >>> descriptives(Graph("abc", [0, 1], [1, 2], name="chain")).loc["Ties"].to_dict()
    {'chain': 2.0}
    """
    columns: list[tuple[str, Graph, list[str]]] = []
    for one in (graph, *map(as_graph, others)):
        title = one.name or "Network"
        before = f"{title}: " if others else ""
        by_kind = [
            (before + (kind or "No kind"), ties_of(one, [kind]), [kind]) for kind in sorted(main_kinds(one))
        ]
        columns += by_kind or [(title, one, one.kinds)]
    found = []
    for done, (_, part, kinds) in enumerate(columns):
        with progress.part(done, len(columns)):
            found.append(_figures(part, kinds))
    names = column_names.distinct([name for name, _, _ in columns], 0)
    table = pd.DataFrame(found, names, list(_ROWS), float).T.dropna(how="all")
    table.attrs = {
        "directed": [part.directed for _, part, _ in columns],
        "is_sampled": any(affordable_samples(part) for _, part, _ in columns),
    }
    return table
