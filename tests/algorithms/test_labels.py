import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Solution
from nodelens.algorithms.labels.recording import UNREACHED, record
from nodelens.algorithms.labels.seeds import Seeds
from samples import small_graphs, without_loops


def dense_problem(oracle, labels):
    """S and Y."""
    weights = nx.to_numpy_array(without_loops(oracle))
    scale = np.where(weights.any(axis=1), weights.sum(axis=1), 1) ** -0.5
    seeds = np.array(
        [[labels.get(node) == name for name in sorted(set(labels.values()))] for node in oracle], float
    )
    return scale[:, None] * weights * scale, seeds


@given(small_graphs(directed=False, least=3), st.sampled_from([0.1, 0.9, 0.99]))
def test_spreading_equals_its_closed_form(oracle, alpha):
    labels = {"0": "a", "1": "b", "2": "a"}
    step, seeds = dense_problem(oracle, labels)
    result = alg.propagate(nl.Graph.from_networkx(oracle), labels, alpha=alpha)
    assert result.scores.to_numpy() == pytest.approx(
        (1 - alpha) * np.linalg.solve(np.eye(len(step)) - alpha * step, seeds), abs=1e-9
    )
    reachable = set().union(*(nx.node_connected_component(oracle, node) for node in labels))
    assert set(result.labels.dropna().index) == reachable


def test_a_long_chain_is_labelled_by_its_nearer_end():
    labels = alg.propagate(nl.Graph.from_networkx(nx.path_graph(400)), {0: "a", 399: "b"}, alpha=0.5).labels
    assert labels.tolist() == ["a"] * 200 + ["b"] * 200


def record_spreading(graph, labels, alpha=0.9, truth=None):
    choice = Choice.of("spreading", alpha=alpha)
    return record(Solution.of(graph, Seeds.of(graph, labels), choice, True), truth)


def test_frames_are_the_iterates():
    oracle = nx.relabel_nodes(nx.karate_club_graph(), str)
    graph, labels = nl.Graph.from_networkx(oracle), {"0": "Mr. Hi", "33": "Officer"}
    recording = record_spreading(graph, labels, truth=graph.nodes["club"].rename(int))
    step, seeds = dense_problem(oracle, labels)
    scores = seeds
    for frame in recording.frames[:-1]:
        assert frame[0].tolist() == np.where(scores.any(axis=1), scores.argmax(axis=1), UNREACHED).tolist()
        scores = 0.9 * step @ scores + 0.1 * seeds
    right = (recording.result.labels == graph.nodes["club"]).drop(list(labels))
    assert (recording.accuracy, recording.tested) == (right.mean(), 32)
    assert recording.curves["distance"].is_monotonic_decreasing


def test_frames_of_a_large_graph_stay_within_bounds():
    labels = {100 * at: "ab"[at % 2] for at in range(2000)}
    recording = record_spreading(alg.watts_strogatz(200_000, 2, 0), labels, alpha=0.99)
    assert len(recording.curves) > len(recording.frames) > 10
    assert recording.frames.nbytes <= 16_000_000


@pytest.mark.parametrize(
    ("labels", "cause"), [({}, "No node has a label"), ({"nobody": 1}, "no node 'nobody'")]
)
def test_bad_labels_are_named(labels, cause):
    with pytest.raises(nl.InputError, match=cause):
        alg.propagate(alg.example("karate"), labels)


def test_a_larger_sample_keeps_the_smaller():
    truth = pd.Series(list("aaaaabbbbc"))
    few, more = alg.sample_labels(truth, 1), alg.sample_labels(truth, 3)
    assert more.value_counts().to_dict() == {"a": 3, "b": 3, "c": 1}
    assert set(few.index) < set(more.index)


def test_more_classes_than_lanes():
    oracle = nx.relabel_nodes(nx.karate_club_graph(), str)
    labels = {str(node): f"class {node:02}" for node in range(19)}
    step, seeds = dense_problem(oracle, labels)
    scores = alg.propagate(nl.Graph.from_networkx(oracle), labels).scores.to_numpy()
    assert scores == pytest.approx(0.1 * np.linalg.solve(np.eye(34) - 0.9 * step, seeds), abs=1e-9)
