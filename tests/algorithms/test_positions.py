"""Positions against searches of every split, planted roles, NetworkX and the figures of R's sna 2.8."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import social

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.positions.ego_networks import alike_by_chance
from nodelens.algorithms.positions.images import ties_as_matrix
from nodelens.algorithms.positions.roles import distances


def with_blocks(sizes, chances, seed=0, directed=True):
    return nl.Graph.from_networkx(nx.stochastic_block_model(sizes, chances, seed=seed, directed=directed))


@pytest.mark.parametrize("seed", range(8))
def test_the_core_is_the_best_of_every_split(seed):
    n = 10
    graph = nl.Graph.from_networkx(nx.gnp_random_graph(n, 0.35, seed, directed=bool(seed % 2)))
    ties = graph.to_scipy().toarray()

    def fit(in_core):
        counts = (in_core[:, None] == in_core) & ~np.eye(n, dtype=bool)
        ideal = np.outer(in_core, in_core)[counts]
        return np.corrcoef(ties[counts], ideal)[0, 1] if ideal.std() and ties[counts].std() else -1

    found = alg.core_periphery(graph, rewired=0)
    assert found.fit == pytest.approx(fit((found.labels == "core").to_numpy()))
    assert found.fit == pytest.approx(max(fit(split >> np.arange(n) & 1) for split in range(2**n)))


def test_coreness_recovers_a_product():
    sizes = np.linspace(0.1, 0.95, 200)
    ties = np.triu(np.random.default_rng(0).random((200, 200)) < np.outer(sizes, sizes), 1)
    found = alg.core_periphery(nl.Graph.from_scipy(ties | ties.T), rewired=0)
    assert np.corrcoef(found.coreness, sizes)[0, 1] > 0.97


def test_a_core_beyond_the_degrees_is_a_finding_and_hubs_alone_are_none():
    planted = with_blocks([12, 100], [[0.95, 0.06], [0.06, 0.015]], directed=False)
    (found,) = (one for one in alg.findings(planted, most=20) if one.topic == "core")
    assert set(found.nodes) == set(map(str, range(12)))
    for seed in range(4):
        topics = [one.topic for one in alg.findings(alg.rewired(planted, seed), most=20)]
        assert not {"core", "roles"} & set(topics)


def test_planted_roles_are_found_with_their_image():
    chances = [[0.05, 0.7, 0.0], [0.0, 0.05, 0.6], [0.1, 0.0, 0.05]]
    graph = with_blocks([30, 20, 10], chances)
    found = alg.roles(graph)
    assert found.labels.tolist() == [0] * 30 + [1] * 20 + [2] * 10
    ties = graph.to_scipy().toarray()
    assert found.image.loc[0, 1] == pytest.approx(ties[:30, 30:50].mean())
    assert found.image.loc[2, 2] == pytest.approx(ties[50:, 50:].sum() / 90)
    assert found.chance.is_above


def test_roles_that_lean_on_each_other_are_a_finding_and_groups_are_not():
    leaning = with_blocks([20] * 3, [[0.05, 0.6, 0.05], [0.6, 0.05, 0.05], [0.05, 0.05, 0.6]], directed=False)
    assert "roles" in [one.topic for one in alg.findings(leaning)]
    assert "roles" not in [one.topic for one in alg.findings(alg.planted_partition(3, 20, 0.6, 0.05))]


def test_roles_tell_kinds_of_tie_apart_and_reach_beyond_their_sample():
    half = np.arange(20) < 10
    within = (half[:, None] == half) * (1 - np.eye(20))
    found = alg.roles(social.of_matrices({"liking": within, "rivalry": (half[:, None] != half) + 0.0}))
    assert (found.count, found.fit, found.image.loc[("rivalry", 0), 1]) == (2, 1, 1)
    large = with_blocks([1500, 1000, 10, 10], [[0, 0, 0.9, 0], [0, 0, 0, 0.9], [0] * 4, [0] * 4])
    labels = alg.roles(large, 4, rewired=0).labels
    assert labels.tolist()[:2500] == [0] * 1500 + [1] * 1000


def test_distances_and_centralisation_are_those_of_sna(data):
    networks = social.networks(data)
    monks = networks["sampson"]
    first = monks.positions(["John Bosco", "Gregory", "Basil", "Peter", "Bonaventure", "Berthold"])
    assert (distances([ties_as_matrix(monks)], first)[0] ** 2).round().tolist() == [0, 8, 17, 18, 22, 17]
    assert alg.centralisation(monks).tolist() == pytest.approx(
        [0.38062284, 0.06920415, 0.0919023, 0.20246231], abs=1e-6
    )
    families = networks["florentine-marriage"]
    assert alg.centralisation(families).tolist() == pytest.approx(
        [0.2666667, np.nan, 0.3834921], abs=1e-6, nan_ok=True
    )
    assert alg.centralisation(families.subgraph(families.ids != "Pucci"))["closeness"] == pytest.approx(
        0.3224523, abs=1e-6
    )


def test_ego_networks_equal_a_count_in_networkx():
    rng = np.random.default_rng(0)
    peer = nx.gnp_random_graph(40, 0.1, 1)
    nodes = pd.DataFrame({"team": rng.choice(["a", "b", "c", None], 40), "pay": rng.normal(size=40)})
    graph = nl.Graph.from_networkx(peer).with_nodes(nodes)
    by_team, by_pay = (alg.ego_networks(graph, name) for name in nodes)
    for node in (one for one in peer if peer.degree(one) > 1):
        around = nodes.loc[list(peer[node])]
        shares = around["team"].value_counts(normalize=True)
        own = nodes.loc[node]
        alike = shares.get(own["team"], 0) if len(shares) and pd.notna(own["team"]) else np.nan
        expected = [
            len(around),
            nx.density(peer.subgraph(around.index)),
            alike,
            1 - (shares**2).sum() if len(shares) else np.nan,
        ]
        assert by_team.iloc[node].tolist() == pytest.approx(expected, nan_ok=True)
        assert by_pay.iloc[node, 2:].tolist() == pytest.approx(
            [abs(around["pay"] - own["pay"]).mean(), around["pay"].std(ddof=0)]
        )
    complete = nl.Graph.from_networkx(nx.complete_graph(40)).with_nodes(nodes)
    for name in nodes:
        found = alg.ego_networks(complete, name).iloc[:, 2].tolist()
        assert alike_by_chance(nodes[name], name == "team").tolist() == pytest.approx(found, nan_ok=True)
