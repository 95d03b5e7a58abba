"""Networks that are pure chance but for how they were made, so that nothing in them is a finding."""

import networkx as nx
import numpy as np
import pandas as pd

import nodelens as nl


def papers(seed, count=120, authors=250, uneven=False):
    """Teams of two to eight, drawn at random. If ``uneven``, some authors write far more than others."""
    rng = np.random.default_rng(seed)
    shares = rng.lognormal(0, 1, authors) if uneven else np.ones(authors)
    teams = [
        rng.choice(authors, rng.integers(2, 9), replace=False, p=shares / shares.sum()) for _ in range(count)
    ]
    return pd.DataFrame(
        {
            "Authors": ["; ".join(f"Author{one:04}" for one in team) for team in teams],
            "Year": rng.integers(2010, 2025, count),
        }
    )


def linked(table, folder, **options):
    table.to_csv(folder / "papers.csv", index=False)
    return nl.read(folder / "papers.csv", link="Authors", **options)


def flows(seed, noise=0.5, regions=1, n=30):
    """A full table of moves between towns, by their sizes. Moves within a region are five times as many."""
    rng = np.random.default_rng(seed)
    sizes, region = rng.lognormal(0, 1, n), np.arange(n) % regions
    of_pair = np.triu(rng.lognormal(0, noise, (n, n)), 1)
    within = np.where(region[:, None] == region, 5, 1)
    moves = rng.poisson(50 * np.outer(sizes, sizes) * (of_pair + of_pair.T) * within)
    return nl.Graph.from_scipy(moves, directed=True)


def both_ways(seed):
    """A random graph, with each edge written as two arcs."""
    return nl.Graph.from_networkx(nx.gnm_random_graph(150, 400, seed).to_directed())


def overlapping_kinds(seed, directed=False):
    """A random graph, in which most pairs have both kinds of tie."""
    rng = np.random.default_rng(seed)
    pairs = np.array(nx.gnm_random_graph(100, 400, seed, directed).edges)
    advice, friendship = (pairs[rng.random(len(pairs)) < 0.8] for _ in range(2))
    kinds = pd.DataFrame({"kind": ["advice"] * len(advice) + ["friendship"] * len(friendship)})
    return nl.Graph(range(100), *np.r_[advice, friendship].T, kinds, directed=directed)


def two_modes(seed):
    """Many people, who each go to a few of a few events."""
    return nl.Graph.from_networkx(nx.bipartite.gnmk_random_graph(200, 15, 500, seed))
