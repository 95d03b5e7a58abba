"""Communities, features, three steps and two modes."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.links import neighbours
from nodelens.algorithms.links.known import Known, feature_columns
from samples import GRAPHS, small_graphs, without_loops


def check(graph, score, expected, top=15, **options):
    """The ranking, one node's links and the reasons all agree with ``expected``, by pair."""
    expected = {frozenset(pair): value for pair, value in expected.items() if value > 1e-6}
    predictor = alg.LinkPredictor(graph, score, **options)
    found = predictor.predict(top)
    assert found["score"].tolist() == pytest.approx(sorted(expected.values(), reverse=True)[:top], abs=1e-5)
    for source, target, value in found[:3].itertuples(index=False):
        assert expected[frozenset((source, target))] == pytest.approx(value, abs=1e-5)
        assert predictor.reasons(source, target)["adds"].sum() == pytest.approx(value, abs=1e-5)
        own = {frozenset((u, v)): value for u, v, value in predictor.predict(None, node=source).to_numpy()}
        assert own == pytest.approx({pair: one for pair, one in expected.items() if source in pair}, abs=1e-5)


def three_step_paths(oracle, u, v):
    return [(a, b) for a in oracle[u] for b in oracle[v] if oracle.has_edge(a, b)]


@pytest.mark.parametrize("name", ["plain", "disconnected"])
def test_the_community_score_matches_networkx(name):
    oracle = nx.Graph(GRAPHS[name].edges)
    graph = nl.Graph.from_networkx(oracle)
    nx.set_node_attributes(oracle, alg.louvain(graph).labels.to_dict(), "community")
    check(graph, "community", {(u, v): value for u, v, value in nx.cn_soundarajan_hopcroft(oracle)})


@given(small_graphs(directed=False), st.integers(1, 20))
def test_three_steps_match_their_definition(oracle, top):
    graph, oracle = nl.Graph.from_networkx(oracle), without_loops(oracle)
    expected = {
        (u, v): sum((oracle.degree(a) * oracle.degree(b)) ** -0.5 for a, b in three_step_paths(oracle, u, v))
        for u, v in nx.non_edges(oracle)
    }
    check(graph, "three_steps", expected, top, two_mode=False)


@pytest.mark.parametrize("mix", [0, 0.3, 1])
def test_cosine_and_its_mix_match_scikit_learn(mix):
    oracle = GRAPHS["plain"]
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(70, 5)), list(oracle))
    cosines = pd.DataFrame(cosine_similarity(features), features.index, features.index)
    expected = {
        (u, v): mix * cosines.loc[u, v] + (1 - mix) * shared / (1 + shared)
        for u, v, shared in nx.adamic_adar_index(oracle)
    }
    score = "feature_cosine" if mix == 1 else "mixed"
    check(nl.Graph.from_networkx(oracle), score, expected, features=features[::-1], mix=mix)


def test_columns_computed_from_the_edges_are_no_features():
    graph = alg.example("karate")
    extra = {"Degree": alg.degree(graph), "modularity_class": alg.louvain(graph).labels, "age": range(34)}
    graph = graph.with_nodes(graph.nodes.assign(**extra, **alg.force_layout(graph), Label=graph.ids))
    assert feature_columns(graph) == ["club", "age"]
    with pytest.raises(nl.InputError, match="needs features"):
        alg.predict_links(alg.erdos_renyi(20, 0.3), "feature_cosine")


def test_two_modes_get_only_links_across():
    oracle = nx.davis_southern_women_graph()
    graph, degree = nl.Graph.from_networkx(oracle), dict(oracle.degree)
    side = nx.get_node_attributes(oracle, "bipartite")
    across = {(u, v): three_step_paths(oracle, u, v) for u, v in nx.non_edges(oracle) if side[u] != side[v]}
    definitions = {
        "common_neighbours": lambda u, v, paths: len(paths),
        "jaccard": lambda u, v, paths: len(paths) / (degree[u] * degree[v]),
        "adamic_adar": lambda u, v, paths: sum(
            (np.log(degree[a]) * np.log(degree[b])) ** -0.5 for a, b in paths
        ),
        "resource_allocation": lambda u, v, paths: sum((degree[a] * degree[b]) ** -0.5 for a, b in paths),
        "preferential_attachment": lambda u, v, paths: degree[u] * degree[v],
    }
    for score, definition in definitions.items():
        check(graph, score, {pair: definition(*pair, paths) for pair, paths in across.items()}, 40)
    learned = alg.predict_links(graph, "learned", None)
    assert {frozenset(pair) for pair in learned.iloc[:, :2].to_numpy()} == set(map(frozenset, across))
    trial = alg.evaluate_links(graph, repeats=2)
    assert set(trial.index) == {*definitions, "learned"}
    assert trial["chance_precision"].iloc[0] == pytest.approx(9 / (len(across) + 9))
    source, target, _ = alg.predict_links(graph, two_mode=False).iloc[0]
    assert side[source] == side[target]


@pytest.mark.parametrize("products_first", [True, False])
def test_many_customers_of_few_products_are_ranked_from_the_products(products_first, monkeypatch):
    monkeypatch.setattr(neighbours, "_FEW_WALKS", 0)
    sizes = (3, 400) if products_first else (400, 3)
    oracle = nx.relabel_nodes(nx.bipartite.random_graph(*sizes, 0.5, seed=0), str)
    graph, side = nl.Graph.from_networkx(oracle), nx.get_node_attributes(oracle, "bipartite")
    assert neighbours.Paths.of(Known.of(graph, [], None), "jaccard")._not_walked_from().sum() == 400
    across = [(u, v) for u, v in nx.non_edges(oracle) if side[u] != side[v]]
    check(graph, "common_neighbours", {pair: len(three_step_paths(oracle, *pair)) for pair in across}, 200)


def test_reasons_beyond_the_listed_paths_still_add_up():
    oracle = nx.complete_bipartite_graph(40, 40)
    oracle.remove_edge(0, 40)
    reasons = alg.LinkPredictor(nl.Graph.from_networkx(oracle), "common_neighbours").reasons(0, 40)
    assert (len(reasons), reasons["adds"].sum()) == (1001, 39 * 39)


def test_the_learned_score_finds_what_a_clique_lacks():
    oracle = nx.ring_of_cliques(60, 7)
    missing = [(7 * clique + 2, 7 * clique + 5) for clique in range(0, 60, 6)]
    oracle.remove_edges_from(missing)
    graph = nl.Graph.from_networkx(oracle)
    assert len(list(combinations(oracle, 2))) > 80_000  # so candidates are chosen
    predictor = alg.LinkPredictor(graph, "learned")
    found = predictor.predict(10)
    assert {(int(u), int(v)) for u, v, _ in found.to_numpy()} == set(missing)
    source, target, chance = found.iloc[0]
    reasons = predictor.reasons(source, target)
    assert reasons["adds"].sum() == pytest.approx(np.log(chance / (1 - chance)))
    assert set(reasons["reason"][1:3]) == {"shared neighbours", "longer paths"}
    assert predictor.predict(1, node=target)["score"][0] == chance
    assert found.equals(alg.predict_links(graph, "learned", 10))
