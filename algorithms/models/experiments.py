"""Random graphs as they grow, beside what theory expects of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms import limits
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.preferential import barabasi_albert
from nodelens.algorithms.models.uniform import erdos_renyi
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.components import component_numbers


def giant_share(mean_degree: Array) -> Array:
    """Return the share S of a large G(n, p) in its giant component: the largest root of S = 1 − exp(−cS)."""
    c = np.maximum(mean_degree, 1 + 1e-6)
    return np.where(mean_degree > 1, 1 + special.lambertw(-c * np.exp(-c)).real / c, 0.0)


@dataclass(frozen=True)
class GiantSweep:
    graph: Graph  # at the last step, with its edges in the order of their arrival
    curve: pd.DataFrame  # by mean degree: p, edges, the largest and second component's share, and theory
    ranks: Array  # step × node: 0 in the largest component, 1 in the second, 2 in another, 3 alone


def giant_sweep(n: int, top: float = 4.0, steps: int = 80, seed: int = 0) -> GiantSweep:
    """Follow one G(n, p) as its mean degree p(n − 1) rises from 0 to ``top``.

    An edge that has appeared stays.

    Parameters
    ----------
    n : int
        The number of nodes.
    top : float, default 4.0
        The last mean degree.
    steps : int, default 80
        How many lead there.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    GiantSweep
        The graph, and its components at each step.

    Examples
    --------
    >>> giant_sweep(500).curve.loc[2.0, "theory"].round(3).item()
    0.797
    """
    n = whole_number("n", n, 2, limits.NODES)
    steps = whole_number("steps", steps, 1, 1000)
    limits.check("nodes × steps", n * steps, limits.CELLS)
    last = erdos_renyi(n, real_number("top", top, 0, n - 1) / (n - 1), seed)
    rng = np.random.default_rng([seed, 1])
    order = rng.permutation(last.m)
    arrivals = np.sort(rng.uniform(0, top, last.m))
    tails = last.sources[order]
    heads = last.targets[order]
    degrees = np.linspace(0, top, steps + 1).round(12)
    counts = np.searchsorted(arrivals, degrees)
    ranks = np.empty((steps + 1, n), np.uint8)
    shares = []
    for step, count in enumerate(counts):
        progress.report(step / steps)
        ends = np.r_[tails[:count], heads[:count]], np.r_[heads[:count], tails[:count]]
        component = component_numbers(Adjacency.from_arcs(n, *ends, np.ones(2 * count)))
        sizes = np.bincount(component, minlength=2)
        ranks[step] = np.where(sizes[component] > 1, np.minimum(component, 2), 3)
        shares.append(sizes[:2] / n)
    curve = pd.DataFrame(shares, pd.Index(degrees, name="mean_degree"), ["largest", "second"])
    curve = curve.assign(theory=giant_share(degrees), p=degrees / (n - 1), edges=counts)
    return GiantSweep(Graph(range(n), tails, heads, name=last.name), curve, ranks)


def hub_growth(degree: float, growth: Array, m: int, uniform: float) -> Array:
    """Return what mean-field theory makes of a node's ``degree`` once its graph is ``growth`` times as large.

    It solves dk/dn = ((1 − uniform) k / 2 + uniform m) / n, so in the end k grows as n^(1/(α − 1)).
    """
    rate = (1 - uniform) / 2
    return degree + (rate * degree + uniform * m) * np.log(growth) * special.exprel(rate * np.log(growth))


@dataclass(frozen=True)
class Growth:
    graph: Graph  # with its nodes and edges in the order of their arrival
    m: int
    uniform: float

    def edges_at(self, size: int) -> int:
        """Return how many edges there are among the first ``size`` nodes, for a size from m + 1 up."""
        return self.m * (size - self.m)

    def degrees_at(self, size: int) -> Array:
        count = self.edges_at(size)
        return np.bincount(np.r_[self.graph.sources[:count], self.graph.targets[:count]], minlength=size)

    def curve(self, sizes: Array) -> pd.DataFrame:
        """Return the largest degree at each size, beside theory.

        The theory is what ``hub_growth`` expects of the node that starts with the most links.
        """
        theory = hub_growth(self.m, sizes / (self.m + 1), self.m, self.uniform)
        largest = [self.degrees_at(size).max() for size in sizes]
        return pd.DataFrame({"largest": largest, "theory": theory}, pd.Index(sizes, name="n"))


def growth(n: int, m: int, uniform: float = 0.0, seed: int = 0) -> Growth:
    """Return the graph that ``barabasi_albert`` gives, at every size on its way.

    Parameters
    ----------
    n : int
        The number of nodes.
    m : int
        The links of each new node.
    uniform : float, default 0.0
        The probability that a new node picks its targets uniformly.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Growth
        The graph and its growth.

    Examples
    --------
    >>> growth(100, 2).degrees_at(3).tolist()
    [1, 1, 2]
    """
    graph = barabasi_albert(n, m, uniform, seed)
    newer = np.maximum(graph.sources, graph.targets)
    older = np.minimum(graph.sources, graph.targets)
    order = np.argsort(newer, kind="stable")
    return Growth(Graph(graph.ids, newer[order], older[order], name=graph.name), int(m), float(uniform))


def scaling(
    m: int = 2, uniform: float = 0.0, n: int = 100_000, repeats: int = 5, seed: int = 0
) -> pd.DataFrame:
    """Return the largest degree and the transitivity of two models' graphs, by size.

    The models are Barabási–Albert ("ba_") and Erdős–Rényi ("er_"). Each figure is the mean of ``repeats``
    graphs of mean degree 2m, at sizes from 100 to n. The columns that end in "_theory" hold: the growth of
    ``hub_growth`` from the first size on; (m − 1)(ln n)² / 8n, which is for uniform = 0 and large n (Bollobás
    and Riordan 2003); the degree that one node in n reaches; and p.

    Parameters
    ----------
    m : int, default 2
        The links of each new node.
    uniform : float, default 0.0
        The probability that a new node picks its targets uniformly.
    n : int, default 100000
        The largest size.
    repeats : int, default 5
        How many graphs of each.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a size.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.scaling(n=200, repeats=1)) > 0
    True
    """
    n = whole_number("n", n, 200, limits.NODES)
    m = whole_number("m", m, 1, 40)
    repeats = whole_number("repeats", repeats, 1, 1000)
    seed = whole_number("seed", seed)
    limits.check("edges", n * m, limits.EDGES)
    sizes = np.geomspace(100, n, 1 + round(3 * np.log10(n / 100))).round().astype(int)
    p = 2 * m / (sizes - 1)
    rows = []
    seeds = np.random.SeedSequence(seed).generate_state(len(sizes) * repeats).reshape(-1, repeats)
    for size, chance, draws in zip(sizes, p, seeds, strict=True):
        for repeat, draw in enumerate(draws):
            progress.report((sizes[sizes < size].sum() + size * repeat / repeats) / sizes.sum())
            row = {"n": size}
            with progress.aside():
                pair = {"ba": barabasi_albert(size, m, uniform, draw), "er": erdos_renyi(size, chance, draw)}
                for name, graph in pair.items():
                    row[f"{name}_degree"] = graph.adjacency().degrees().max()
                    row[f"{name}_clustering"] = clustering(graph).transitivity
            rows.append(row)
    table = pd.DataFrame(rows).groupby("n").mean()
    return table.assign(
        ba_degree_theory=hub_growth(table["ba_degree"].iloc[0], sizes / sizes[0], m, uniform),
        ba_clustering_theory=(m - 1) * np.log(sizes) ** 2 / (8 * sizes),
        er_degree_theory=special.bdtrik(1 - 1 / sizes, sizes - 1, p) + 1,
        er_clustering_theory=p,
    )
