"""A topic's figures beside those of many random graphs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.positions.centralisation import centralisation
from nodelens.algorithms.structure.bow_tie import bow_tie
from nodelens.algorithms.structure.clustering import Clustering, clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.cores import core_number
from nodelens.algorithms.structure.degrees import assortativity, degree_spread
from nodelens.algorithms.structure.null_models import Figures, against_fitting_models, returned_arcs
from nodelens.algorithms.structure.paradox import friendship_paradox
from nodelens.algorithms.structure.summary import size_summary

_FEWEST_TRIANGLES = 30


def affordable_draws(graph: Graph) -> int:
    """Return how many random graphs to draw.

    A large graph's random twins hardly differ, so a few are enough there.
    """
    return int(np.clip(300_000 // (graph.n + graph.m + 1), 5, 100))


def _size(graph: Graph) -> Figures:
    figures = size_summary(graph)
    return {name: figures[name] for name in ("components", "largest_component", "max_degree")}


def _degrees(graph: Graph, mode: str = "total") -> Figures:
    return {
        "spread": degree_spread(graph, mode),
        "assortativity": assortativity(graph),
        **returned_arcs(graph),
    }


def _clustering(graph: Graph) -> Figures:
    found = clustering(graph)
    return {"mean": found.mean, "transitivity": found.transitivity, "triangles": found.triangles}


def _paths(graph: Graph) -> Figures:
    found = path_lengths(graph, affordable_samples(graph))
    return {"mean": found.mean, "diameter": found.diameter}


def _cores(graph: Graph) -> Figures:
    cores = core_number(graph).to_numpy()
    return {"deepest": cores.max(initial=0), "members": (cores == cores.max(initial=0)).sum()}


def _components(graph: Graph, strong: bool = False) -> Figures:
    sizes = np.bincount(components(graph, strong))
    return {"components": len(sizes), "largest": sizes.max(initial=0), "single": (sizes == 1).sum()}


def _bow_tie(graph: Graph) -> Figures:
    return {str(part): count for part, count in bow_tie(graph).value_counts(sort=False).items()}


def _paradox(graph: Graph) -> Figures:
    return friendship_paradox(graph)._asdict()


def _centralisation(graph: Graph) -> Figures:
    return centralisation(graph).dropna().to_dict()


_TOPICS: dict[str, Callable[..., Figures]] = {
    "size": _size,
    "degrees": _degrees,
    "clustering": _clustering,
    "paths": _paths,
    "cores": _cores,
    "centralisation": _centralisation,
    "components": _components,
    "bow_tie": _bow_tie,
    "paradox": _paradox,
}


def against_chance(graph: Graph, topic: str, seed: int = 0, **settings: Any) -> dict[str, Comparison]:
    """Return a topic's figures by name, each beside 5 to 100 random graphs. An undefined figure is left out.

    The topics are size, degrees (with ``mode``), clustering, paths, cores, centralisation, components
    (with ``strong``), paradox and bow_tie. The last is set beside graphs that keep every node's degrees.

    Parameters
    ----------
    graph : Graph
        The network.
    topic : str
        Which figures.
    seed : int, default 0
        The same seed gives the same result.
    **settings
        The topic's own.

    Returns
    -------
    dict[str, Comparison]
        Each figure beside chance, by name.

    Examples
    --------
    >>> against_chance(Graph(range(30), [0] * 29, range(1, 30)), "size")["max_degree"].is_above
    True
    """
    measure = partial(_TOPICS[one_of("topic", topic, _TOPICS)], **settings)
    # A node without arcs in, or without arcs out, can't be in the core, so chance must keep the degrees.
    model = "rewired" if topic == "bow_tie" else "random"
    table = against_fitting_models(
        graph, affordable_draws(graph), whole_number("seed", seed), [model], measure
    )
    return {name: Comparison.of_row(row) for (name, _), row in table.iterrows()}


def clustering_trend(graph: Graph, found: Clustering) -> Comparison | None:
    """Test whether local clustering rises with the degree. Return None with too few triangles to tell.

    Nodes without a triangle count too: leaving them out, as a log axis does, makes a slope from nothing.
    """
    degrees = graph.adjacency().degrees()
    if found.triangles < _FEWEST_TRIANGLES or len(set(degrees[degrees > 1])) < 3:
        return None
    logs = np.log(degrees[degrees > 1])
    local = found.local.to_numpy()[degrees > 1]
    products = (logs - logs.mean()) * (local - local.mean())
    # A triangle counts at three nodes, so there are a third as many independent cases.
    return Comparison.with_error(products.mean(), 0, products.std() * np.sqrt(3 / len(products)))
