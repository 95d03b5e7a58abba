"""Every measure on weights of any size, and on chains, hubs and scattered pairs."""

import numpy as np
import pytest

import nodelens as nl
from awkward import MEASURES, SHAPES, few_labels, with_weights
from nodelens import algorithms as alg
from nodelens.algorithms.centrality import leading_vector
from nodelens.algorithms.links import neighbours

pytestmark = pytest.mark.filterwarnings("error")
IGNORE_WEIGHTS = {"block_model", "learned", "findings", "cliques", "triad_census", "epidemic", "force_layout"}
# Their pulls stand beside the weights in the equations, and so share their unit.
PULLS = {
    "soft_harmonic": {"c_labelled": 1, "c_unlabelled": 0.01, "gamma": 0.01},
    "spectral": {"c_labelled": 100},
}
GRAPH = alg.barabasi_albert(320, 3)
WEIGHTS = np.random.default_rng(0).uniform(1, 7, GRAPH.m)


def measured(name, unit):
    graph = with_weights(GRAPH, WEIGHTS * unit)
    if name not in PULLS:
        return MEASURES[name](graph)
    return alg.propagate(
        graph, few_labels(graph), name, **{key: unit * one for key, one in PULLS[name].items()}
    ).labels


@pytest.mark.parametrize(
    "name", [pytest.param(one, marks=[pytest.mark.slow] * (one in IGNORE_WEIGHTS)) for one in MEASURES]
)
def test_the_unit_of_the_weights_changes_no_ranking(name):
    usual = measured(name, 1)
    for unit in (1e-300, 1e-165, 1e-9, 1e9, 1e300):
        found = measured(name, unit)
        if usual.dtype.kind == "f" and usual.any():
            assert np.allclose(found / abs(found).max(), usual / abs(usual).max(), atol=1e-6), unit
        else:
            assert found.equals(usual), unit


@pytest.mark.parametrize("name", sorted(MEASURES.keys() - IGNORE_WEIGHTS))
def test_weights_of_every_size_at_once_give_numbers_or_a_refusal(name):
    graph = with_weights(GRAPH, 10 ** np.random.default_rng(0).uniform(-300, 300, GRAPH.m))
    if name in ("laplacian_spectrum", "eigenmaps", "spectral_clustering", "spectral"):
        with pytest.raises(nl.InputError, match="did not converge, since the weights span"):
            MEASURES[name](graph)
    else:
        found = MEASURES[name](graph)
        assert np.isfinite(found).all() if found.dtype.kind == "f" else len(found)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_every_measure_ends_on_every_shape(shape):
    graph, refused = SHAPES[shape](3000), []
    for name, measure in MEASURES.items():
        try:
            measure(graph)
        except nl.InputError:
            refused.append(name)
    by_their_nature = {"shop": ["three_steps"], "pairs": ["spectral_clustering", "three_steps"]}
    assert refused == by_their_nature.get(shape, [])


def test_a_long_path_has_its_known_eigenvectors():
    graph = SHAPES["path"](20_000)
    wave = np.sin(np.pi * np.arange(1, graph.n + 1) / (graph.n + 1))
    assert np.allclose(alg.eigenvector_centrality(graph), wave / np.linalg.norm(wave), atol=1e-8)
    found = alg.laplacian_spectrum(graph, 3)
    exact = 4 * np.sin(np.pi * np.arange(1, 4) / (2 * graph.n)) ** 2
    assert np.abs(found.values.iloc[1:] / exact - 1).max() <= found.error < 1e-4


@pytest.mark.parametrize("shape", ["road", "one-way loop", "lattice"])
def test_eigenvector_centrality_on_long_graphs_is_that_of_a_dense_solve(shape, monkeypatch):
    monkeypatch.setattr(leading_vector, "_RESTARTS", 0)
    monkeypatch.setattr("nodelens.algorithms.spectrum.banded_solver._WORK_AN_ENTRY", 10)
    graph = SHAPES[shape](400)
    values, vectors = np.linalg.eig(graph.to_scipy().toarray().T)
    assert np.allclose(alg.eigenvector_centrality(graph), abs(vectors[:, values.real.argmax()]), atol=1e-7)


def test_an_eigenvector_that_does_not_settle_is_refused(monkeypatch):
    monkeypatch.setattr(leading_vector, "_RESTARTS", 0)
    monkeypatch.setattr(leading_vector, "_LONG_STEPS", 20)
    with pytest.raises(nl.InputError, match="did not converge"):
        alg.eigenvector_centrality(SHAPES["lattice"](40_000))


@pytest.mark.parametrize("method", ["spreading", "harmonic", "soft_harmonic", "poisson"])
def test_each_half_of_a_long_path_takes_the_nearer_label(method):
    graph = SHAPES["path"](9_999 if method in ("harmonic", "poisson") else 1_999)
    found = alg.propagate(graph, {"0": "left", graph.ids[-1]: "right"}, method).labels
    assert found.tolist() == ["left"] * (graph.n // 2) + ["right"] * (graph.n // 2)


def test_faint_scores_on_a_road_keep_their_digits():
    graph = SHAPES["road"](1000)
    roots = np.sqrt(graph.to_scipy().sum(axis=1))
    system = np.eye(graph.n) - 0.9 * graph.to_scipy().toarray() / roots / roots[:, None]
    exact = 0.1 * np.linalg.solve(system, np.eye(graph.n)[0])
    found = alg.propagate(graph, {"0": "only"}).scores["only"]
    assert exact.min() < 1e-80
    assert np.allclose(found / exact, 1, atol=1e-3)


@pytest.mark.parametrize("score", ["common_neighbours", "jaccard", "adamic_adar", "resource_allocation"])
def test_skipping_hubs_across_two_modes_changes_no_score(score, monkeypatch):
    graph = SHAPES["shop"](1200)
    graph = nl.Graph(
        graph.nodes, np.r_[graph.sources, np.arange(200)], np.r_[graph.targets, graph.targets[-200:]]
    )
    everything = alg.predict_links(graph, score, None)["score"]
    monkeypatch.setattr(neighbours, "_HUB_DEGREE", 12)
    for few_walks in (1e8, 0):
        monkeypatch.setattr(neighbours, "_FEW_WALKS", few_walks)
        assert np.allclose(alg.predict_links(graph, score, 300)["score"], everything[:300])
