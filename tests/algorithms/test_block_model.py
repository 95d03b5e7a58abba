"""The block model, against graph-tool's figures and planted structure."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.blocks import moves
from nodelens.algorithms.blocks.counting import log_sums, tables
from nodelens.algorithms.blocks.description import Links, cost_of_counts, length_of

# graph-tool 2.98: one group, and the best of three runs of minimize_blockmodel_dl.
PUBLISHED = {
    "karate.gml": (222.9, 222.9),
    "football.gml": (2035.5, 1787.4),
    "polbooks.gml": (1513.7, 1343.9),
    "polblogs.gml": (60362.1, 51918.8),
    "cora_edgelist.txt": (37961.6, 34883.4),
    "facebook_combined.txt": (407281.0, 206269.5),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_it_compresses_as_well_as_graph_tool(name, data):
    graph, (one_group, best) = nl.read(data / "networks" / name), PUBLISHED[name]
    fit = alg.block_model(graph, directed=False)
    assert fit.one_group == pytest.approx(one_group, abs=0.06)
    assert fit.description_length <= 1.002 * best
    assert fit.description_length == pytest.approx(alg.description_length(graph, fit.labels, directed=False))


def test_a_directed_description_is_as_long_as_graph_tools():
    arcs = np.unique(np.random.default_rng(0).integers(40, size=(200, 2)), axis=0)
    graph = nl.Graph(range(40), *arcs.T, directed=True)
    assert alg.description_length(graph, np.arange(40) % 3) == pytest.approx(683.2621143548962)


def test_sums_are_counted_exactly_and_then_closely():
    assert np.exp(log_sums(np.array([5, 5, 100, 0]), np.array([2, 9, 100, 3]))) == pytest.approx(
        [3, 7, 190_569_292, 1]
    )
    exact, near = log_sums(np.array([9_999, 10_000]), np.array([300, 300]))
    assert near == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("directed", [False, True])
def test_the_cost_of_a_move_and_of_a_merge_is_the_change_in_the_description(directed):
    graph = nl.Graph.from_networkx(nx.gnm_random_graph(30, 90, 1, directed))
    links, group = Links.of(graph, None), (np.arange(30) % 4).astype(np.int32)
    tallies, length = moves.tally(links, tables(), group), length_of(links, group)
    costs = (
        moves.merging_costs(directed, tables(), tallies) + cost_of_counts(links, 3) - cost_of_counts(links, 4)
    )
    for one, other in combinations(range(4), 2):
        merged = np.unique(np.where(group == one, other, group), return_inverse=True)[1]
        assert costs[one, other] == pytest.approx(length_of(links, merged) - length)
    for node, sure in enumerate(moves.certainties(links, tables(), tallies, group, False)):
        others = [length_of(links, np.where(np.arange(30) == node, to, group)) for to in range(4)]
        assert sure == pytest.approx(1 / np.exp(length - np.array(others)).sum())


@pytest.mark.parametrize("directed", [False, True])
def test_a_random_graph_gets_one_group(directed):
    graphs = [nx.gnm_random_graph(200, 150 * (1 + seed), seed, directed) for seed in range(10)]
    assert {alg.block_model(nl.Graph.from_networkx(one)).groups for one in graphs} == {1}


@pytest.mark.parametrize(
    ("chances", "directed"),
    [
        (np.eye(3) * 0.2 + 0.01, False),
        (0.21 - np.eye(3) * 0.2, False),
        (np.roll(np.eye(3), 1, axis=1) * 0.15 + 0.01, True),
    ],
    ids=["dense groups", "groups that avoid themselves", "a cycle"],
)
def test_planted_blocks_are_found(chances, directed):
    graph = nl.Graph.from_networkx(
        nx.stochastic_block_model([60] * 3, chances.tolist(), seed=0, directed=directed)
    )
    fit = alg.block_model(graph)
    assert fit.groups == 3
    assert alg.compare_partitions(fit.labels, graph.nodes["block"]).ari > 0.95
    assert (fit.matrix.to_numpy() if directed else np.triu(fit.matrix)).sum() == graph.m
    assert fit.labels.equals(alg.block_model(graph).labels)
