import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from samples import small_graphs, without_loops


def groups(labels):
    return [set(members.index) for _, members in labels.groupby(labels)]


@given(small_graphs(directed=False), st.sampled_from([0.5, 1, 2]))
def test_modularity_is_that_of_networkx(oracle, resolution):
    graph = nl.Graph.from_networkx(oracle)
    assume(graph.m)
    found = alg.louvain(graph, resolution)
    expected = nx.community.modularity(without_loops(oracle), groups(found.labels), resolution=resolution)
    assert found.modularity == pytest.approx(expected)
    assert alg.modularity(graph, found.labels, resolution) == pytest.approx(expected)


def test_planted_groups_are_found():
    graph = alg.planted_partition(6, 50, 0.3, 0.005)
    assert sorted(map(sorted, groups(alg.louvain(graph).labels))) == sorted(
        map(sorted, groups(graph.nodes["group"]))
    )


def test_levels_nest_and_a_seed_repeats():
    graph = alg.barabasi_albert(2000, 2)
    found = alg.louvain(graph, seed=3)
    assert len(found.levels) > 2
    assert found.levels[-1].equals(found.labels)
    for fine, coarse in zip(found.levels, found.levels[1:], strict=False):
        assert (coarse.groupby(fine).nunique() == 1).all()
    assert alg.louvain(graph, seed=3).labels.equals(found.labels)
    assert not alg.louvain(graph, seed=4).labels.equals(found.labels)
    assert alg.louvain(graph, resolution=4).labels.nunique() > found.labels.nunique()


def test_quality_matches_networkx():
    oracle = nx.relabel_nodes(nx.karate_club_graph(), str)
    graph = nl.Graph.from_networkx(oracle)
    quality = alg.community_quality(graph, graph.nodes["club"])
    for club, row in quality.iterrows():
        members = [node for node, own in oracle.nodes(data="club") if own == club]
        assert row["outer_edges"] == nx.cut_size(oracle, members)
        assert row["internal_density"] == pytest.approx(nx.density(oracle.subgraph(members)))
        assert row["conductance"] == pytest.approx(nx.cut_size(oracle, members) / nx.volume(oracle, members))
