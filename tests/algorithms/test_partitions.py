"""Leiden, comparing partitions, their robustness, and Louvain's recorded run."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.communities.quality import column_quality
from nodelens.algorithms.communities.recording import record_louvain
from samples import small_graphs, without_loops


def sets(labels):
    return [set(members) for members in labels.groupby(labels).groups.values()]


def test_louvain_recovers_the_football_conferences(data):
    graph = nl.read(data / "networks" / "football.gml")
    found = [alg.louvain(graph, seed=seed).labels for seed in range(10)]
    scores = [metrics.normalized_mutual_info_score(graph.nodes["value"], labels) for labels in found]
    assert min(scores[0], np.median(scores)) > 0.85  # now and then a seed merges more conferences


@given(small_graphs(directed=False), st.sampled_from([0, 0.5, 1, 3]))
def test_leidens_communities_are_connected_and_nested(oracle, resolution):
    found, oracle = alg.leiden(nl.Graph.from_networkx(oracle), resolution), without_loops(oracle)
    assert all(nx.is_connected(oracle.subgraph(members)) for members in sets(found.labels))
    assert all((later.groupby(level).nunique() == 1).all() for level, later in pairwise(found.levels))
    if oracle.size():
        assert found.modularity == pytest.approx(
            nx.community.modularity(oracle, sets(found.labels), resolution=resolution)
        )


def test_leiden_improves_on_louvain():
    graph = alg.holme_kim(5000, 2, 0.3)
    assert min(alg.leiden(graph, seed=seed).modularity for seed in range(3)) > max(
        alg.louvain(graph, seed=seed).modularity for seed in range(3)
    )
    assert alg.leiden(alg.example("karate"), weighted=False).modularity == pytest.approx(0.4198, abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("abc")), min_size=1, max_size=30))
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_agreement_matches_scikit_learn(pairs):
    first, second = map(list, zip(*pairs, strict=True))
    found = alg.compare_partitions(first, second)
    assert found.nmi == pytest.approx(metrics.normalized_mutual_info_score(first, second), abs=1e-9)
    assert found.ari == pytest.approx(metrics.adjusted_rand_score(first, second))
    expected = pd.crosstab(np.array(first), np.array(second))
    assert found.cross_table().stack().to_dict() == expected.stack().to_dict()


def test_partitions_are_matched_by_id_and_gaps_left_out():
    found = alg.compare_partitions(
        {1: "x", 2: "x", 3: "y", 4: None}, pd.Series({"3": 0, "4": 0, "2": 1, "1": 1})
    )
    assert (found.nmi, found.nodes) == (pytest.approx(1), 3)
    assert found.cross_table(1).to_numpy().tolist() == [[2]]


def test_the_criteria_of_a_set_follow_their_definitions():
    oracle, members = nx.karate_club_graph(), {0, 1, 2, 3, 7, 13}
    inner, outer = oracle.subgraph(members).size(), nx.cut_size(oracle, members)
    assert alg.set_quality(alg.example("karate"), members).iloc[3:].tolist() == pytest.approx(
        [
            nx.density(oracle.subgraph(members)),
            2 * inner / 6,
            nx.edge_expansion(oracle, members),
            outer / (6 * 28),
            nx.conductance(oracle, members),
            outer / (2 * inner + outer) + outer / (2 * (78 - inner) + outer),
            (inner - nx.volume(oracle, members) ** 2 / (4 * 78)) / 4,
        ]
    )
    quality, modularity = column_quality(alg.example("karate"), dict.fromkeys(members, "in"))
    assert quality["outer_edges"].to_dict() == {"in": outer}
    alone = [{node} for node in oracle if node not in members]
    assert modularity == pytest.approx(nx.community.modularity(oracle, [members, *alone], weight=None))


@given(small_graphs())
def test_collapsing_sums_the_matrix_by_community(oracle):
    graph, group = nl.Graph.from_networkx(oracle), np.arange(len(oracle)) % 3
    member = group[:, None] == np.unique(group)
    expected = member.T @ nx.to_numpy_array(without_loops(oracle)) @ member
    expected -= np.diag(expected.diagonal()) / 2 * (not graph.directed)
    collapsed = alg.collapse_communities(graph, group)
    assert np.array_equal(collapsed.to_scipy().toarray(), expected)
    assert collapsed.nodes["nodes"].tolist() == member.sum(axis=0).tolist()


def test_planted_groups_are_robust_and_random_ones_are_not():
    planted, random = alg.planted_partition(4, 40, 0.4, 0.02), alg.erdos_renyi(160, 0.1)
    assert alg.community_stability(planted).nodes.min() == 1
    shaky = alg.community_stability(random, repeats=3)
    runs = [alg.louvain(random, seed=seed).labels for seed in range(3)]
    assert shaky.nmi == pytest.approx(
        np.mean([metrics.normalized_mutual_info_score(runs[a], runs[b]) for a, b in ((0, 1), (0, 2), (1, 2))])
    )
    own, *others = (set(run.index[run == run["7"]]) for run in runs)
    assert shaky.nodes["7"] == pytest.approx(np.mean([len(own & one) / len(own | one) for one in others]))
    assert alg.modularity_against_null(planted, 10)["z"] > 20
    assert abs(alg.modularity_against_null(random, 10)["z"]) < 3
    sweep = alg.resolution_sweep(planted, [0.01, 0.7, 1.4, 10])
    assert sweep["communities"].tolist()[:3] == [1, 4, 4]
    assert sweep["nmi"][1.4] == pytest.approx(1)


@given(small_graphs(directed=False))
def test_the_recorded_run_climbs_to_louvains_result(oracle):
    graph = nl.Graph.from_networkx(oracle)
    states = record_louvain(graph, seed=1)
    assert states[-1].community.tolist() == alg.louvain(graph, seed=1).labels.tolist()
    for before, state in pairwise(states):
        rise = state.modularity - before.modularity
        assert (
            rise > 0 if state.phase == "move" else rise > -1e-12 and (state.phase == "result" or rise < 1e-12)
        )
        if graph.m:
            parts = sets(graph.series(state.community, ""))
            assert state.modularity == pytest.approx(
                nx.community.modularity(without_loops(oracle), parts), abs=1e-12
            )
