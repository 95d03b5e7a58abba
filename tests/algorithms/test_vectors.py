"""Vectors, labels from features where linked nodes differ, and several labels a node."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from label_scores import blogcatalog, micro_f1
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.label_sets import holds_sets, spilled_columns
from nodelens.algorithms.spectrum.low_rank import left_vectors


def test_the_rough_singular_values_are_near_those_of_a_dense_svd():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(80, 6)) @ rng.normal(size=(6, 50)) + 0.1 * rng.normal(size=(80, 50))
    vectors, sizes = left_vectors(sparse.csr_array(matrix), 6, 0)
    exact, exact_sizes, _ = np.linalg.svd(matrix)
    assert sizes == pytest.approx(exact_sizes[:6], rel=1e-3)
    assert abs(np.diag(vectors.T @ exact[:, :6])) == pytest.approx(1, abs=1e-3)


def test_blogcatalog_is_within_half_a_point_of_dense_netmf(data):
    graph, flags = blogcatalog(data)
    assert micro_f1(alg.embed(graph), flags) > 0.413 - 0.005


def test_weights_and_columns_shape_the_vectors():
    halves = np.arange(60) % 2
    complete = nl.Graph.from_scipy(np.where(halves[:, None] == halves, 20.0, 1) - 20 * np.eye(60))
    assert (alg.most_alike(alg.embed(complete, 2), "0").index.astype(int) % 2 == 0).all()
    random = alg.erdos_renyi(200, 0.02, seed=1)
    teams = random.with_nodes(pd.DataFrame({"team": list("abcd") * 50}, random.ids))
    flags = pd.get_dummies(teams.nodes["team"])
    assert (
        micro_f1(alg.embed(teams, 16, features=["team"]), flags)
        > 0.8
        > 0.45
        > micro_f1(alg.embed(teams, 16), flags)
    )


def test_new_nodes_are_placed_among_their_like_and_move_no_other():
    whole = alg.planted_partition(4, 60, 0.2, 0.01)
    is_old = np.arange(whole.n) % 6 > 0
    before = alg.embed(whole.subgraph(is_old), 16)
    after = alg.embed(whole, known=before)
    pd.testing.assert_frame_equal(after[is_old], before)
    groups = whole.nodes["group"].to_numpy()
    assert LogisticRegression().fit(before, groups[is_old]).score(after[~is_old], groups[~is_old]) > 0.95


@pytest.mark.parametrize("graph", [nl.Graph("abc", [0], [1]), alg.complete_graph(5), alg.lattice(4, 4)])
def test_a_tiny_graph_gets_all_its_dimensions(graph):
    vectors = alg.embed(graph, 32)
    assert vectors.shape == (graph.n, 32)
    assert np.isfinite(vectors).all(axis=None)
    assert not vectors[graph.adjacency().degrees() == 0].any(axis=None)


@pytest.mark.parametrize("known", [24, 240])
@pytest.mark.parametrize("inside", [0.0, 0.012])
def test_where_linked_nodes_differ_features_do_as_well_as_alone(inside, known):
    chances = np.where(np.eye(3), inside, 0.012).tolist()
    gaps = []
    for seed in range(3):
        graph = nl.Graph.from_networkx(nx.stochastic_block_model([160] * 3, chances, seed=seed))
        rng = np.random.default_rng(seed)
        classes = np.arange(480) // 160
        features = rng.normal(size=(480, 12)) + 1.6 * np.eye(3, 12)[classes]
        shown, hidden = np.split(rng.permutation(480), [known])
        filled = alg.fill_labels(
            graph, pd.Series(classes[shown], graph.ids[shown]), features=features, numeric=False
        )
        alone = (
            LogisticRegression().fit(features[shown], classes[shown]).score(features[hidden], classes[hidden])
        )
        gaps.append((filled.table["label"].to_numpy()[hidden] == classes[hidden]).mean() - alone)
    assert np.mean(gaps) > -0.02


def test_several_labels_are_filled_and_the_record_holds_on_other_nodes(data):
    graph, flags = blogcatalog(data)
    filled = alg.fill_labels(graph, flags[::2])
    guessed = filled.table["label"][1::2].str.get_dummies("; ").reindex(columns=flags.columns, fill_value=0)
    score = f1_score(flags[1::2], guessed, average="micro")
    assert score > 2 * filled.held_out.baseline
    assert filled.held_out.score == pytest.approx(score, abs=0.03)


def test_lists_texts_and_spilled_columns_give_the_same_labels():
    graph = alg.planted_partition(3, 30, 0.4, 0.02)
    lists = graph.nodes["group"].map(
        dict(zip(graph.nodes["group"].unique(), [["art"], ["art", "sea"], ["sea"]], strict=True))
    )
    spilled = pd.DataFrame({"tag 1": lists.str[0], "tag 2": lists.str[1]})
    assert spilled_columns(spilled) == ["tag 1", "tag 2"]
    for given in (lists[::2], lists[::2].str.join(" | "), lists[::2].str.join(", "), spilled[::2]):
        assert alg.fill_labels(graph, given).table["label"].tolist() == lists.str.join("; ").tolist()


def test_towns_with_their_state_are_no_lists_and_a_graph_may_have_no_columns():
    assert not holds_sets(pd.Series(["Austin, TX", "Dallas, TX", "Austin, MN", "Duluth, MN"] * 3))
    assert spilled_columns(nl.Graph("ab", [0], [1]).nodes) == []


def test_the_vectors_do_not_depend_on_the_threads():
    graph = alg.barabasi_albert(1500, 4)
    with threadpool_limits(2):
        on_two = alg.embed(graph)
    with threadpool_limits(1):
        assert (np.sum(on_two * alg.embed(graph), axis=0) > 0).all()
