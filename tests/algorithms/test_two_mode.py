import networkx as nx
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms import limits
from nodelens.algorithms.structure import two_mode
from samples import edge_set


@pytest.mark.parametrize("side", [0, 1])
def test_projection_matches_networkx(side, monkeypatch):
    monkeypatch.setattr(two_mode, "_PAIRS_A_CHUNK", 50)
    both = nx.bipartite.random_graph(30, 20, 0.12, seed=1)
    members = [node for node, mode in both.nodes(data="bipartite") if mode == side]
    oracle = nl.Graph.from_networkx(nx.bipartite.weighted_projected_graph(both, members))
    projected = alg.project(nl.Graph.from_networkx(both), side)
    assert (set(projected.ids), edge_set(projected)) == (set(oracle.ids), edge_set(oracle))


def test_a_node_without_a_side_is_opposite_its_neighbours():
    path = nx.path_graph(5)
    nx.set_node_attributes(path, {0: "a", 1: "b", 2: "a", 4: "a"}, "kind")
    assert alg.sides(nl.Graph.from_networkx(path)).tolist() == list("ababa")


def test_one_mode_and_too_many_pairs_are_refused(monkeypatch):
    with pytest.raises(nl.InputError, match="two modes"):
        alg.project(alg.example("karate"), "Officer")
    monkeypatch.setattr(limits, "EDGES", 100)
    with pytest.raises(nl.InputError, match="edges in the projection: 190"):
        alg.project(nl.Graph.from_networkx(nx.complete_bipartite_graph(20, 2)), 0)
