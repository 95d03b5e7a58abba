from unittest.mock import patch

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.links import neighbours
from samples import GRAPHS, small_graphs, without_loops

ORACLES = {
    "common_neighbours": lambda graph: (
        (u, v, len(nx.common_neighbors(graph, u, v))) for u, v in nx.non_edges(graph)
    ),
    "jaccard": nx.jaccard_coefficient,
    "adamic_adar": nx.adamic_adar_index,
    "resource_allocation": nx.resource_allocation_index,
    "preferential_attachment": nx.preferential_attachment,
}


def expected(oracle, score):
    return {
        frozenset((u, v)): value for u, v, value in ORACLES[score](nx.Graph(without_loops(oracle))) if value
    }


def by_pair(table):
    return {frozenset((u, v)): value for u, v, value in table.itertuples(index=False)}


def check_top(oracle, score, top):
    known = expected(oracle, score)
    found = alg.predict_links(nl.Graph.from_networkx(oracle), score, top)
    assert found["score"].tolist() == pytest.approx(sorted(known.values(), reverse=True)[:top])
    assert [known[pair] for pair in by_pair(found)] == pytest.approx(found["score"].tolist())


@pytest.mark.parametrize("score", ORACLES)
@pytest.mark.parametrize("oracle", GRAPHS.values(), ids=GRAPHS)
def test_ranking_matches_networkx(oracle, score):
    check_top(oracle, score, 25)
    graph, known = nl.Graph.from_networkx(oracle), expected(oracle, score)
    threshold, node = sorted(known.values())[-40], graph.ids[alg.degree(graph).argmax()]
    above = {pair: value for pair, value in known.items() if value >= threshold - 1e-12}
    assert by_pair(alg.predict_links(graph, score, None, threshold)) == pytest.approx(above)
    own = {pair: value for pair, value in known.items() if node in pair}
    assert by_pair(alg.predict_links(graph, score, None, node=node)) == pytest.approx(own)


@given(small_graphs(), st.sampled_from(list(ORACLES)), st.integers(1, 20))
def test_ranking_matches_networkx_on_any_small_graph(oracle, score, top):
    check_top(oracle, score, top)


@given(small_graphs(), st.sampled_from(list(ORACLES)[:4]), st.integers(1, 6), st.integers(1, 5))
def test_ranking_is_exact_when_hubs_are_only_looked_up(oracle, score, top, hub_degree):
    with patch.object(neighbours, "_HUB_DEGREE", hub_degree):
        check_top(oracle, score, top)


@pytest.mark.parametrize("score", list(ORACLES)[:4])
@pytest.mark.parametrize("hub_degree", [1, 8, 30])
def test_ranking_is_exact_among_many_hubs(score, hub_degree, monkeypatch):
    monkeypatch.setattr(neighbours, "_HUB_DEGREE", hub_degree)
    for oracle in (nx.wheel_graph(60), nx.powerlaw_cluster_graph(150, 3, 0.5, seed=1)):
        check_top(nx.relabel_nodes(oracle, str), score, 40)


@pytest.mark.parametrize("score", list(ORACLES)[:4])
def test_common_neighbours_add_up_to_the_score(score):
    graph = alg.example("karate")
    source, target, value = alg.predict_links(graph, score).iloc[0]
    assert alg.common_neighbours(graph, source, target, score)["adds"].sum() == pytest.approx(value)
