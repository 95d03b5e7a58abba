"""nodelens as a backend of NetworkX: ``nx.betweenness_centrality(G, backend="nodelens")``.

It has the functions whose results it matches, and declines any argument or graph for which it would not.
"""

import inspect
from numbers import Integral, Real
from typing import Any, ClassVar

import networkx as nx
import numpy as np
import pandas as pd

from nodelens import algorithms as alg
from nodelens.algorithms.brokers.edge_betweenness import edge_betweenness_from
from nodelens.algorithms.centrality.betweenness import betweenness_from
from nodelens.algorithms.centrality.closeness import total_distances
from nodelens.algorithms.core.arrays import ratio
from nodelens.algorithms.graph import Graph

# For each function, the arguments that may differ from their defaults.
_SUPPORTED = {
    "betweenness_centrality": ("normalized", "weight", "seed"),
    "edge_betweenness_centrality": ("normalized", "weight", "seed"),
    "closeness_centrality": ("distance",),
    "harmonic_centrality": ("distance",),
    "pagerank": ("alpha", "weight"),
    "clustering": (),
    "average_clustering": (),
    "core_number": (),
    "triadic_census": (),
}
_COUNTING_LOOPS = ("pagerank", "core_number", "triadic_census")
_NO_SLACK = 1.0  # to NetworkX, a path of 0.1 + 0.2 is longer than one of 0.3


class Converted:
    """A NetworkX graph with its nodes numbered. NetworkX keeps it until the graph changes."""

    __networkx_backend__: ClassVar = "nodelens"

    def __init__(self, network: nx.Graph, weight: str | None) -> None:
        self.keys = list(network)
        self.pairs = list(network.edges)
        place = {key: at for at, key in enumerate(self.keys)}
        ends = np.array([(place[tail], place[head]) for tail, head in self.pairs], int).reshape(-1, 2)
        if weight is None:
            data = None
        else:
            data = pd.DataFrame(
                {"weight": [float(value) for *_, value in network.edges(data=weight, default=1)]}
            )
        self.graph = Graph(range(len(place)), ends[:, 0], ends[:, 1], data, directed=network.is_directed())

    def is_directed(self) -> bool:
        return self.graph.directed

    def is_multigraph(self) -> bool:
        return False

    def by_key(self, values: pd.Series) -> dict[Any, Any]:
        return dict(zip(self.keys, values.tolist(), strict=True))


def convert_from_nx(
    network: nx.Graph, *, edge_attrs: dict[str, Any] | None = None, **_others: Any
) -> Converted:
    return Converted(network, next(iter(edge_attrs or ()), None))


def convert_to_nx(result: Any, **_others: Any) -> Any:
    return result


def can_run(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool | str:
    """Return True if nodelens can answer this call, or else the reason why not."""
    signature = inspect.signature(getattr(nx, name))
    given = signature.bind(*arguments, **keywords)
    given.apply_defaults()
    network = given.arguments["G"]
    weight = given.arguments.get("weight", given.arguments.get("distance"))
    for parameter, value in list(given.arguments.items())[1:]:
        default = signature.parameters[parameter].default
        is_usual = (
            value is default
            or (isinstance(value, Real) and value == default)
            or default is inspect.Parameter.empty
        )
        if parameter not in _SUPPORTED[name] and not is_usual:
            return f"nodelens has no {parameter}"
    if not isinstance(network, nx.Graph) or network.is_multigraph() or not network.number_of_edges():
        return "nodelens takes a simple NetworkX graph with edges"
    if name in _COUNTING_LOOPS and nx.number_of_selfloops(network):
        return "nodelens ignores self-loops"
    if not 0 <= given.arguments.get("alpha", 0) <= 0.999:
        return "nodelens needs an alpha from 0 to 0.999"
    if weight is None:
        return True
    if callable(weight):
        return "nodelens needs weights that are numbers above 0"
    return _can_use([value for *_, value in network.edges(data=weight, default=1)], "betweenness" in name)


def _can_use(weights: list[Any], are_lengths: bool) -> bool | str:
    """Return True, or the reason why not. Which paths are tied depends on how their lengths are rounded."""
    if not all(isinstance(value, Real) and 0 < float(value) < np.inf for value in weights):
        return "nodelens needs weights that are numbers above 0"
    if not are_lengths:
        return True
    if not all(isinstance(value, Integral | float) for value in weights):
        return "nodelens adds lengths as doubles"
    if float(min(weights)) * 2**52 < sum(map(float, weights)):
        return "nodelens would lose the smallest weights beside the largest"
    return True


def betweenness_centrality(
    G: Converted, k: None = None, normalized: bool = True, weight: str | None = None, *_: Any, **__: Any
) -> dict[Any, float]:
    everyone = np.arange(G.graph.n)
    return G.by_key(betweenness_from(G.graph, everyone, weight is not None, normalized, "weight", _NO_SLACK))


def edge_betweenness_centrality(
    G: Converted, k: None = None, normalized: bool = True, weight: str | None = None, *_: Any, **__: Any
) -> dict[Any, float]:
    everyone = np.arange(G.graph.n)
    values = edge_betweenness_from(G.graph, everyone, weight is not None, normalized, "weight", _NO_SLACK)
    return dict(zip(G.pairs, values.tolist(), strict=True))


def closeness_centrality(
    G: Converted, u: None = None, distance: str | None = None, *_: Any, **__: Any
) -> dict[Any, float]:
    """Return the closeness, in NetworkX's order of operations, to agree with it to the last bit."""
    reached, distances, others = total_distances(
        G.graph, distance is not None, "weight", "in", None, 0, False
    )
    return G.by_key(pd.Series(ratio(reached, distances.total) * (reached / others)))


def harmonic_centrality(
    G: Converted, nbunch: None = None, distance: str | None = None, *_: Any, **__: Any
) -> dict[Any, float]:
    return G.by_key(alg.harmonic_closeness(G.graph, distance is not None, normalized=False))


def pagerank(
    G: Converted,
    alpha: float = 0.85,
    personalization: None = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: None = None,
    weight: str | None = "weight",
    dangling: None = None,
) -> dict[Any, float]:
    return G.by_key(alg.pagerank(G.graph, alpha, weight is not None))


def clustering(G: Converted, *_: Any, **__: Any) -> dict[Any, float]:
    return G.by_key(alg.local_clustering(G.graph, directed=G.is_directed()))


def average_clustering(G: Converted, *_: Any, **__: Any) -> float:
    return float(np.mean(list(clustering(G).values())))


def core_number(G: Converted) -> dict[Any, int]:
    return G.by_key(alg.core_number(G.graph))


def triadic_census(G: Converted, nodelist: None = None) -> dict[str, int]:
    return {name: int(count) for name, count in alg.triad_census(G.graph).items()}
