"""Each method against a dense solve of its definition."""

from itertools import islice

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.linalg import spsolve

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels import comparison
from nodelens.algorithms.labels.methods import METHODS, Choice
from nodelens.algorithms.labels.seeds import Seeds
from samples import GRAPHS, small_graphs, without_loops

LABELS = {"0": "a", "1": "b", "2": "a"}


def dense(oracle, labels):
    """L, Y and which nodes are labelled."""
    weights = nx.to_numpy_array(without_loops(oracle))
    seeds = np.array(
        [[labels.get(node) == name for name in sorted(set(labels.values()))] for node in oracle], float
    )
    return np.diag(weights.sum(axis=1)) - weights, seeds, seeds.any(axis=1)


def scores(oracle, labels, method, **parameters):
    return alg.propagate(nl.Graph.from_networkx(oracle), labels, method, **parameters).scores.to_numpy()


@given(small_graphs(directed=False, least=3))
def test_harmonic_equals_its_closed_form(oracle):
    laplacian, expected, known = dense(oracle, LABELS)
    expected[~known] = (
        -np.linalg.pinv(laplacian[~known][:, ~known]) @ laplacian[~known][:, known] @ expected[known]
    )
    assert scores(oracle, LABELS, "harmonic") == pytest.approx(expected, abs=1e-8)


@given(small_graphs(directed=False, least=3), st.sampled_from([0, 0.5]))
def test_soft_harmonic_equals_its_closed_form(oracle, gamma):
    laplacian, seeds, known = dense(oracle, LABELS)
    identity = np.eye(len(seeds))
    system = (laplacian + gamma * identity) / np.where(known, 3, 0.1)[:, None] + identity
    found = scores(oracle, LABELS, "soft_harmonic", c_labelled=3, c_unlabelled=0.1, gamma=gamma)
    assert found == pytest.approx(np.linalg.solve(system, seeds), abs=1e-8)


@given(small_graphs(directed=False, least=3))
def test_poisson_solves_its_equation_in_each_component(oracle):
    (laplacian, seeds, known), found = dense(oracle, LABELS), scores(oracle, LABELS, "poisson")
    for component in nx.connected_components(oracle):
        inside = np.isin(list(oracle), list(component))
        if (inside & known).any():
            seeds[inside & known] -= seeds[inside & known].mean(axis=0)
        assert laplacian.diagonal()[inside] @ found[inside] == pytest.approx([0, 0], abs=1e-8)
    assert laplacian @ found == pytest.approx(seeds, abs=1e-8)


def test_spectral_equals_its_closed_form():
    laplacian, seeds, known = dense(GRAPHS["weighted"], LABELS)
    values, vectors = (one[..., :6] for one in np.linalg.eigh(laplacian))
    weighed = vectors.T * 7 * known
    expected = vectors @ np.linalg.solve(np.diag(values) + weighed @ vectors, weighed @ seeds)
    assert scores(GRAPHS["weighted"], LABELS, "spectral", eigenvectors=6, c_labelled=7) == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize("method", METHODS)
@given(small_graphs(least=3))
def test_a_node_gets_only_a_label_that_can_reach_it(method, oracle):
    graph, numbers = nl.Graph.from_networkx(oracle), {"0": -2, "1": 5, "2": 1}
    classes, amounts = (
        alg.propagate(graph, LABELS, method),
        alg.propagate(graph, numbers, method, numeric=True),
    )
    for component in nx.connected_components(oracle.to_undirected()):
        nodes, present = list(component), {LABELS[node] for node in component & set(LABELS)}
        assert classes.labels[nodes].isin(present).all() if present else classes.labels[nodes].isna().all()
        assert amounts.labels[nodes].between(-2, 5).all() if present else amounts.labels[nodes].isna().all()


@pytest.mark.parametrize("method", ["spreading", "harmonic", "soft_harmonic", "poisson"])
@pytest.mark.parametrize("name", ["weighted", "bipartite"])
def test_the_steps_lead_to_the_limit(method, name):
    graph = nl.Graph.from_networkx(GRAPHS[name])
    problem = Choice.of(method).problem(
        graph, Seeds.of(graph, pd.Series(list("aba"), graph.ids[[0, 41, 9]])), True
    )
    assert next(islice(problem.iterates(), 4000, None)) == pytest.approx(problem.limit(), abs=1e-6)


@pytest.mark.parametrize("method", ["harmonic", "poisson"])
def test_a_long_graph_is_solved_to_the_end(method):
    graph = nl.Graph.from_networkx(nx.path_graph(20_000))
    found = alg.propagate(graph, {0: "a", 19_999: "b"}, method)
    assert found.labels.tolist() == ["a"] * 10_000 + ["b"] * 10_000
    assert np.diff(found.scores["b"]) == pytest.approx(1 / 19_999 if method == "harmonic" else 0.5, rel=1e-5)


def test_numbers_are_regressed_by_the_same_solver():
    graph = alg.point_graph("swiss_roll", 1500, noise=0.01)
    truth, laplacian = graph.nodes["along"], alg.laplacian(graph).tocsr()
    expected = spsolve(laplacian[60:, 60:].tocsc(), -laplacian[60:, :60] @ truth[:60].to_numpy())
    assert alg.propagate(graph, truth[:60], "harmonic", numeric=True).labels[60:].to_numpy() == pytest.approx(
        expected
    )
    errors = alg.evaluate_labels(graph, truth[:60], numeric=True)
    assert (errors["rmse"] < errors["baseline"] / 2).all()


def test_auto_leaves_harmonic_where_it_collapses():
    graph = alg.planted_partition(2, 1500, 0.03, 0.008)
    truth = graph.nodes["group"]
    labels = pd.concat([truth[:30], truth[-12:]])
    accuracy = {
        one: (alg.propagate(graph, labels, one).labels == truth).mean() for one in ("harmonic", "auto")
    }
    assert accuracy["harmonic"] < 0.6 < 0.75 < accuracy["auto"]


def test_published_accuracies_are_met_on_cora(data):
    whole = nl.read(data / "networks/cora_edgelist.txt", nodes=data / "networks/cora_labels.txt")
    graph = nl.Graph.from_networkx(whole.to_networkx().subgraph(whole.ids[alg.components(whole) == 0]))
    curve = alg.label_curve(graph, graph.nodes["class"], [5], ["spreading", "harmonic", "poisson"], 20)
    assert (100 * curve["accuracy"]).tolist() == pytest.approx([64.7, 51.8, 68.8], abs=3)


def test_a_parameter_of_another_method_is_refused():
    with pytest.raises(nl.InputError, match="harmonic has no parameter gamma"):
        alg.propagate(alg.example("karate"), LABELS, "harmonic", gamma=1)


def test_a_comparison_on_many_nodes_leaves_out_the_methods_that_need_eigenvectors(monkeypatch):
    monkeypatch.setattr(comparison, "_MANY_NODES", 34)
    graph = alg.example("karate")
    clubs = graph.nodes["club"]
    found, draws = comparison.compare_methods(graph, clubs, clubs.value_counts(), True)
    assert set(found.index.unique(1)) == {"spreading", "harmonic", "soft_harmonic", "poisson"}
    assert (found.index.unique(0).tolist(), draws) == ([1, 5, 0], 1)


@pytest.mark.parametrize("count", [5, 20])
def test_dropping_methods_early_costs_auto_little(count, monkeypatch):
    graph, scores = alg.planted_partition(6, 150, 0.04, 0.004), []
    truth = graph.nodes["group"]
    for large in (np.inf, 0):
        monkeypatch.setattr("nodelens.algorithms.labels.choosing._LARGE_GRAPH", large)
        found = [
            alg.propagate(graph, alg.sample_labels(truth, count, seed), "auto").labels for seed in range(4)
        ]
        scores.append(np.mean([(one == truth).mean() for one in found]))
    assert scores[1] > scores[0] - 0.02
