import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import nodelens as nl
from nodelens import algorithms as alg


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation"])
@pytest.mark.parametrize("columns", [3, 20])
def test_each_kind_of_graph_matches_all_distances(metric, columns):
    points = np.random.default_rng(0).normal(size=(80, columns))
    distances = cdist(points, points, metric) + np.diag([np.inf] * 80)
    nearest = distances <= np.sort(distances)[:, [4]]
    reach = np.quantile(distances[np.isfinite(distances)], 0.1) * 1.001
    weights = np.exp(-((distances / reach) ** 2))
    expected = {
        "knn": nearest | nearest.T,
        "mutual": nearest & nearest.T,
        "epsilon": distances <= reach,
        "gaussian": weights * (weights >= 1e-4),
    }
    for kind, matrix in expected.items():
        graph = alg.similarity_graph(points, kind, 5, epsilon=reach, gamma=reach**-2, metric=metric)
        assert graph.to_scipy().toarray() == pytest.approx(matrix.astype(float)), kind


def test_twins_are_neighbours_and_no_point_is_its_own():
    graph = alg.similarity_graph(np.repeat([[0.0], [9.0]], 6, axis=0), k=2)
    assert (graph.self_loops, alg.components(graph).nunique()) == (0, 2)
    assert alg.degree(graph).min() >= 2


def test_columns_are_chosen_and_scaled_and_gaps_reported():
    rng = np.random.default_rng(1)
    plain = rng.normal(size=(40, 2))
    table = pd.DataFrame(plain * [1, 1000], columns=["height", "income"])
    table = table.assign(ID=range(40), **{"class": rng.integers(2, size=40)}, name=table.index.astype(str))
    graph = alg.similarity_graph(table, k=3, scale="standard")
    assert graph.edges.equals(alg.similarity_graph(plain / plain.std(axis=0), k=3).edges)
    assert list(graph.nodes) == list(table)
    table.loc[[3, 5], "income"] = np.nan, np.inf
    assert "2 in 'income'. Each counts as its column's mean" in alg.similarity_graph(table).notes[1]
    assert set(alg.similarity_graph(table, missing="drop").ids) == set(table["name"]) - {"3", "5"}
    with pytest.raises(nl.InputError, match="2 in 'income'"):
        alg.similarity_graph(table, missing="refuse")


def test_no_array_holds_all_pairs():
    points = np.random.default_rng(0).normal(size=(12_000, 30))
    tracemalloc.start()
    graph = alg.similarity_graph(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert graph.m > 60_000
    assert peak < 12_000**2 / 3


def test_too_wide_a_reach_is_refused():
    with pytest.raises(nl.InputError, match="Too many edges at this distance"):
        alg.similarity_graph(np.random.default_rng(0).random((20_000, 2)), "epsilon", epsilon=2)


def one_label_a_moon(n, seed):
    points, classes = make_moons(n, noise=0.05, random_state=seed)
    shown = np.full(n, -1)
    shown[[classes.argmin(), classes.argmax()]] = 0, 1
    return points, shown


@pytest.mark.parametrize("machine", ["LaplacianSVM", "LaplacianRLS"])
def test_one_label_a_moon_is_enough(machine):
    unseen, make = make_moons(1000, noise=0.05, random_state=99), getattr(alg, machine)
    for seed in range(3):
        assert make().fit(*one_label_a_moon(300, seed)).score(*unseen) > 0.98
        assert make(intrinsic=0).fit(*one_label_a_moon(300, seed)).score(*unseen) < 0.9


def test_both_machines_solve_the_problems_of_the_paper():
    points, classes = make_moons(60, noise=0.2, random_state=0)
    shown, signs = np.r_[classes[:20], [-1] * 40], 2.0 * classes[:20] - 1
    links = kneighbors_graph(points, 7).toarray()
    links = np.maximum(links, links.T)
    kernel, laplacian = rbf_kernel(points, gamma=3), np.diag(links.sum(axis=1)) - links
    # The kernel that the graph deforms (Sindhwani, Niyogi and Belkin 2005) makes both supervised problems.
    deformed = kernel @ np.linalg.inv(0.01 * np.eye(60) + 20 / 60**2 * laplacian @ kernel)
    settings = {"intrinsic": 20, "ambient": 0.01, "gamma": 3}
    oracle = SVC(kernel="precomputed", C=1 / 40, tol=1e-8).fit(deformed[:20, :20], signs)
    found = alg.LaplacianSVM(**settings).fit(points, shown).decision_function(points)
    assert found == pytest.approx(oracle.decision_function(deformed[:, :20]), abs=1e-4)
    system = np.block([[deformed[:20, :20] + 20 * np.eye(20), np.ones((20, 1))], [np.ones(20), 0]])
    *weights, offset = np.linalg.solve(system, np.r_[signs, 0])
    found = alg.LaplacianRLS(**settings).fit(points, shown).decision_function(points)
    assert found == pytest.approx(deformed[:, :20] @ weights + offset, abs=1e-6)


def test_many_points_and_named_classes():
    points, classes = make_blobs(3000, centers=[(0, 0), (6, 0), (0, 6)], cluster_std=0.7, random_state=0)
    names = np.array(["ash", "elm", "oak"], object)[classes]
    shown = np.r_[names[:12], [-1] * 2988]
    assert alg.LaplacianSVM(max_centres=100).fit(points, shown).score(points, names) > 0.99


@pytest.mark.parametrize("machine", ["LaplacianSVM", "LaplacianRLS"])
def test_they_are_scikit_learn_estimators(machine):
    known = {"check_classifiers_classes": "It takes −1 for a class."}
    check_estimator(getattr(alg, machine)(max_centres=60), expected_failed_checks=known, on_skip=None)
