"""The backend of NetworkX, and the estimators among scikit-learn's own."""

import os
import subprocess
import sys
from fractions import Fraction
from functools import partial

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from nodelens import algorithms as alg
from nodelens import networkx_backend


@pytest.mark.parametrize("name", networkx_backend._SUPPORTED)
@pytest.mark.parametrize("directed", [False, True])
def test_the_backend_gives_what_networkx_gives(name, directed):
    network = nx.relabel_nodes(
        nx.gnm_random_graph(30, 70, 0, directed or name == "triadic_census"), lambda node: (node, "x")
    )
    nx.set_edge_attributes(network, {edge: 1 + at % 3 for at, edge in enumerate(network.edges)}, "km")
    function = getattr(nx, name)
    weights = [{one: "km"} for one in ("weight", "distance") if one in networkx_backend._SUPPORTED[name]]
    for keywords in ({}, *weights):
        assert function(network, backend="nodelens", **keywords) == pytest.approx(
            function(network, **keywords), abs=2e-5
        )


@pytest.mark.parametrize("function", [nx.betweenness_centrality, nx.edge_betweenness_centrality])
@pytest.mark.parametrize("seed", range(4))
def test_paths_are_tied_only_where_networkx_ties_them(function, seed):
    network, rng = nx.gnm_random_graph(30, 120, seed, directed=seed % 2), np.random.default_rng(seed)
    nx.set_edge_attributes(network, {edge: int(rng.integers(1, 8)) / 10 for edge in network.edges}, "km")
    assert function(network, weight="km", backend="nodelens") == pytest.approx(function(network, weight="km"))


@pytest.mark.parametrize("odd", [Fraction(1, 10), np.float32(0.1), 2**60, 1e-20])
def test_lengths_that_doubles_would_add_differently_are_declined(odd):
    network = nx.Graph([(0, 1, {"km": odd}), (1, 2, {"km": 1}), (0, 2, {"km": 1})])
    with pytest.raises(NotImplementedError):
        nx.betweenness_centrality(network, weight="km", backend="nodelens")


@pytest.mark.parametrize(
    "estimator",
    [
        alg.LaplacianRLS,
        alg.LaplacianSVM,
        partial(alg.EigenfunctionClassifier, method="landmarks", n_landmarks=20),
    ],
)
@pytest.mark.parametrize("state", [None, np.random.RandomState(0), 7])
def test_random_state_takes_what_scikit_learn_takes(estimator, state):
    points = np.r_[np.linspace(0, 1, 50), np.linspace(2, 3, 50)][:, None]
    fitted = estimator(random_state=state).fit(points, [7] + [-1] * 98 + [8])
    assert fitted.predict([[0.1], [2.9]]).tolist() == [7, 8]


@pytest.mark.filterwarnings("ignore:Note. conversions")
def test_it_declines_what_it_lacks_so_that_networkx_falls_back(monkeypatch):
    network, calls, ours = nx.karate_club_graph(), [], networkx_backend.betweenness_centrality
    monkeypatch.setattr(
        networkx_backend, "betweenness_centrality", lambda *a, **k: calls.append(1) or ours(*a, **k)
    )
    with nx.config.backend_priority(algos=["nodelens"]):
        found = nx.betweenness_centrality(network, endpoints=True)
        assert not calls
        nx.betweenness_centrality(network)
        assert calls
    assert found == nx.betweenness_centrality(network, endpoints=True)


@pytest.mark.slow
def test_the_own_tests_of_networkx_pass_on_it(tmp_path):
    modules = [
        *(f"centrality.tests.test_{name}_centrality" for name in ("betweenness", "closeness", "harmonic")),
        "link_analysis.tests.test_pagerank",
        *(f"tests.test_{name}" for name in ("cluster", "core", "triads")),
    ]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:dash", "-p", "no:cacheprovider", "--pyargs"]
    environment = os.environ | {"NETWORKX_TEST_BACKEND": "nodelens", "NETWORKX_FALLBACK_TO_NX": "True"}
    run = subprocess.run(
        [*command, *(f"networkx.algorithms.{name}" for name in modules)],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-3000:]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["LaplacianRLS", "LaplacianSVM", "EigenfunctionClassifier"])
def test_the_estimators_pass_the_checks_of_scikit_learn(name):
    found = check_estimator(getattr(alg, name)(), on_fail=None)
    assert {
        one["check_name"]: repr(one["exception"])[:200] for one in found if one["status"] == "failed"
    } == {}


def test_sparse_rows_give_the_same_probabilities():
    points = alg.point_set("moons", 100)
    rows, given = points[["x", "y"]].to_numpy(), np.where(points.index < 10, points["class"].astype(int), -1)
    dense, thin = (
        alg.LaplacianRLS().fit(one, given).predict_proba(one) for one in (rows, sparse.csr_array(rows))
    )
    np.testing.assert_allclose(dense, thin)
