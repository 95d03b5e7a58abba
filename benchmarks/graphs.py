"""The graphs that speed is measured on."""

from pathlib import Path

import numpy as np
import pandas as pd

import nodelens as nl
from nodelens import algorithms as alg

TESTS = str(Path(__file__).parent.parent / "tests")  # benchmarks borrow from the tests, and never the reverse
PUBLIC = {
    "facebook": "facebook_combined.txt",
    "as-22july06": "as-22july06.gml",
    "power-grid": "power-grid.gexf",
    "blogcatalog": "blogcatalog.adjlist",
}
GENERATED = {"million": 1_000_000, "ten-million": 10_000_000}
SMALL = {"fifty-thousand": 50_000}  # generated too, and measured only when it is named


def generated(edges: int) -> nl.Graph:
    """Ten edges a node, and degrees that fall as k^−2.5 up to 3,000. The nodes come in random order.

    Three edges in four lie inside planted groups of 200 to 5,000 nodes.
    """
    rng, n = np.random.default_rng(0), edges // 10
    bounds = np.cumsum(np.exp(rng.uniform(np.log(200), np.log(5000), n // 200)).astype(int))
    bounds = np.r_[0, bounds[bounds < n - 200], n]
    reach = np.r_[0, np.cumsum(np.minimum(1 + rng.pareto(1.5, n), 400))]
    drawn = int(1.15 * edges)
    tails = np.searchsorted(reach, rng.uniform(0, reach[-1], drawn)) - 1
    group, inside = np.searchsorted(bounds, tails, "right") - 1, rng.random(drawn) < 0.75
    low, high = reach[bounds[group]] * inside, np.where(inside, reach[bounds[group + 1]], reach[-1])
    heads = np.searchsorted(reach, rng.uniform(low, high)) - 1
    pairs = np.unique((np.minimum(tails, heads) * n + np.maximum(tails, heads))[tails != heads])
    ends = rng.permutation(n)[np.stack(np.divmod(rng.permutation(pairs)[:edges], n))]
    graph = nl.Graph(range(n), *ends)
    return graph.subgraph(alg.components(graph) == 0)


def dense(edges: int, share: float) -> nl.Graph:
    """Return a graph in which this share of all pairs is linked, with random weights."""
    rng = np.random.default_rng(0)
    n = round((2 * edges / share) ** 0.5)
    sources, targets = np.nonzero(np.triu(rng.random((n, n)) < share, 1))
    weights = pd.DataFrame({"weight": rng.uniform(0.1, 1, len(sources))})
    return nl.Graph(range(n), sources, targets, weights)


def named(name: str, data: Path) -> nl.Graph:
    """Connected, undirected and without weights or attributes."""
    if edges := (GENERATED | SMALL).get(name):
        return generated(edges)
    graph = nl.read(data / "networks" / PUBLIC[name], directed=False)
    return nl.Graph(graph.ids, graph.sources, graph.targets)
