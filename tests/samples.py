"""Graphs to test on, and ways to compare them."""

import random

import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import strategies as st

import nodelens as nl


def _weighted(graph):
    rng = random.Random(1)
    for _, _, values in graph.edges(data=True):
        values["weight"] = rng.choice([0.5, 1, 2, 4])
    return graph


GRAPHS = {
    "plain": nx.gnm_random_graph(70, 220, seed=1),
    "weighted": _weighted(nx.gnm_random_graph(70, 220, seed=2)),
    "directed": nx.gnm_random_graph(70, 330, seed=3, directed=True),
    "directed, weighted": _weighted(nx.gnm_random_graph(70, 330, seed=4, directed=True)),
    "disconnected": nx.disjoint_union_all([nx.karate_club_graph(), nx.path_graph(5), nx.empty_graph(3)]),
    "directed, disconnected": _weighted(nx.gnm_random_graph(150, 170, seed=5, directed=True)),
    "bipartite": nx.grid_2d_graph(6, 7),
}
GRAPHS = {name: nx.relabel_nodes(graph, str) for name, graph in GRAPHS.items()}


@st.composite
def small_graphs(draw, directed=None, weighted=None, least=0):
    """With lone nodes, self-loops and several components."""
    n = draw(st.integers(least, 12))
    graph = nx.DiGraph() if (draw(st.booleans()) if directed is None else directed) else nx.Graph()
    graph.add_nodes_from(map(str, range(n)))
    weights = st.sampled_from(
        [0.5, 1, 2, 4] if (draw(st.booleans()) if weighted is None else weighted) else [1]
    )
    if n:
        node = st.sampled_from(list(graph))
        graph.add_weighted_edges_from(draw(st.lists(st.tuples(node, node, weights), max_size=30)))
    return graph


def without_loops(graph):
    graph = graph.copy()
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph


def edge_set(graph: nl.Graph):
    rows = graph.edges[["source", "target", "weight"]].itertuples(index=False)
    return {(*((u, v) if graph.directed else sorted((u, v))), weight) for u, v, weight in rows}


def edges_in(text, directed=False):
    """ "a-b b-c:2" as ``edge_set`` would give it."""
    edges = [
        (*edge.partition(":")[0].split("-"), float(edge.partition(":")[2] or 1)) for edge in text.split()
    ]
    return {(*((u, v) if directed else sorted((u, v))), weight) for u, v, weight in edges}


def assert_edges(graph: nl.Graph, text, directed=False):
    """Arcs may be written as a>b."""
    text, directed = text.replace(">", "-"), directed or ">" in text
    assert (graph.directed, edge_set(graph)) == (directed, edges_in(text, directed))


def _karate_with(weights=None, names=None):
    graph = nl.Graph.from_networkx(nx.karate_club_graph())
    nodes = graph.nodes
    if names:
        nodes = pd.DataFrame(
            {names[0]: np.resize(names, 34), f"{names[0]} size": np.arange(34) / 3},
            [f"{names[place % len(names)]}{place}" for place in range(34)],
        )
    edges = pd.DataFrame({"weight": np.resize(weights or [1], graph.m)})
    return nl.Graph(nodes, graph.sources, graph.targets, edges, name=names[0] if names else "")


def _signed_log():
    """Arcs that repeat, with both signs, two kinds and a gap among the dates."""
    rng, count = np.random.default_rng(0), 150
    data = {
        "weight": rng.choice([-3, -1, 1, 2, 5], count),
        "time": pd.Series(pd.date_range("2024-01-01", periods=count, tz="UTC")).mask(np.arange(count) == 7),
        "kind": rng.choice(["loan", "sale"], count),
    }
    return nl.Graph(range(15), *rng.integers(0, 15, (2, count)), pd.DataFrame(data), directed=True)


MARKUP = '<img src=x onerror="console.error(1)"><b>%{x}$a$'
ODD_GRAPHS = {
    "empty": nl.Graph([], [], []),
    "one node": nl.Graph("a", [], []),
    "no edges": nl.Graph("abcde", [], []),
    "only self-loops": nl.Graph("abc", [0, 1, 2], [0, 1, 2], directed=True),
    "thousands of components": nl.Graph(range(4001), range(0, 4000, 2), range(1, 4000, 2)),
    "complete": nl.Graph.from_networkx(nx.complete_graph(12)),
    "negative weights": _karate_with([-1.5, 2, 0]),
    "a signed log": _signed_log(),
    "zero weights": _karate_with([0]),
    "odd names": _karate_with(names=[MARKUP, "\u202eשלום עולם", "long " * 400, "</script>"]),
}
