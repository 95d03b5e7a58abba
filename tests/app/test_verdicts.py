"""How often each verdict cries wolf on inputs that are pure chance, and that it finds what is there."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.communities.agreement import agreement_by_chance
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.labels.evaluate import TrackRecord
from nodelens.algorithms.structure import chance
from nodelens.components.verdicts import columns, predictions, structure
from nodelens.server import create_app

KARATE = alg.example("karate")
MOST_WOLVES = 0.03


def random_graph(seed, directed=False):
    random = np.random.default_rng(seed)
    n = int(random.choice([20, 60, 200]))
    ends = np.arange(n * random.choice([1, 2, 5])) % n
    like = nl.Graph(range(n), ends, (ends + 1 + np.arange(len(ends)) // n) % n, directed=directed)
    return alg.random_like(like, seed)


def structure_claims(graph):
    """The verdicts that claim a difference from chance."""
    size, degrees, clustering, paths, cores = (
        alg.against_chance(graph, topic) for topic in ("size", "degrees", "clustering", "paths", "cores")
    )
    found = alg.clustering(graph)
    said = {
        "hubs": structure.read_hubs(size["max_degree"]),
        "spread": structure.read_spread(degrees["spread"]),
        "mixing": structure.read_mixing(degrees.get("assortativity")),
        "clustering": structure.read_clustering(clustering["mean"], clustering["triangles"]),
        "slope": structure.read_slope(found.slope() or 0, chance.clustering_trend(graph, found)),
        "paths": structure.read_paths(paths["mean"].observed, paths["mean"]),
        "cores": structure.read_depth(cores["deepest"], 1),
    }
    if graph.directed:
        said["reciprocity"] = structure.read_reciprocity(degrees["reciprocity"], degrees["returned_arcs"])
    no_claim = "too close|about (as|the same)|says little|matters little|no deeper|no triangles|too few"
    return {name for name, text in said.items() if not re.search(no_claim, text)}


@pytest.mark.parametrize("trials", [40, pytest.param(300, marks=pytest.mark.slow)])
def test_structure_on_random_graphs(trials, monkeypatch):
    monkeypatch.setattr(chance, "affordable_draws", lambda _: 20)
    wolves = Counter(
        name for seed in range(trials) for name in structure_claims(random_graph(seed, seed % 2))
    )
    assert max(wolves.values(), default=0) <= MOST_WOLVES * trials, wolves


def test_structure_that_is_there():
    assert "cores" in structure_claims(alg.example("les_miserables"))
    assert structure_claims(alg.holme_kim(500, 4, 0.9)) >= {"hubs", "spread", "clustering", "slope"}
    assert structure_claims(alg.lattice(15, 15)) >= {"hubs", "spread", "mixing", "paths"}


@pytest.mark.parametrize("trials", [35, pytest.param(200, marks=pytest.mark.slow)])
def test_ensembles_on_random_graphs(trials):
    wolves = Counter()
    for graph in map(random_graph, range(trials)):
        nulls, modularity = alg.against_null_models(graph, 15), alg.modularity_against_null(graph, 15)
        wolves["world"] += structure.read_world(nulls)[0] == "A small world"
        wolves["rewired"] += "shapes it" in structure.read_rewired(nulls)
        wolves["communities"] += "The communities are" in columns.read_modularity(
            Comparison.of_row(modularity)
        )
        trial = alg.link_trial(graph, ["adamic_adar", "jaccard", "preferential_attachment"], repeats=3)
        wolves["links"] += predictions.read_link_trial(trial)[0].startswith("Use")
    assert max(wolves.values()) <= MOST_WOLVES * trials, wolves


def test_columns_and_predictions_on_noise():
    wolves, trials = Counter(), 200
    for seed in range(trials):
        random, graph = np.random.default_rng(seed), random_graph(seed)
        one, other, third = (pd.Series(random.integers(3, size=graph.n), graph.ids) for _ in range(3))
        noise, other_noise = (graph.series(random.normal(size=graph.n), "noise") for _ in range(2))
        smooth = alg.smoothness(graph, noise)
        right, rival = (one == other).to_numpy(), (one == third).to_numpy()
        draws = pd.DataFrame(random.normal(0.52, 0.05, (10, 2)), columns=["eigenfunctions", "landmarks"])
        scores = pd.Series(random.normal(0.7, 0.02, 5), list("abcde"))
        claims = {
            "partitions": (
                "agree|share only",
                columns.read_agreement(agreement_by_chance(one, other, 20)["ari"]),
            ),
            "ranks": (
                "agree|tend|same order",
                columns.read_ranks(noise.corr(other_noise, "spearman"), graph.n),
            ),
            "smoothness": (
                "^Neighbours",
                columns.read_smoothness(Comparison.with_draws(smooth.value, smooth.shuffles)),
            ),
            "classes": ("^beats", predictions.against_guessing(TrackRecord(one, other))),
            "amounts": ("^beats", predictions.against_guessing(TrackRecord(noise, other_noise / 9, 0.0))),
            "stream": ("further|mislead", predictions.read_stream(right, rival, 0.1)),
            "boundary": ("helps:|misleads", predictions.read_boundaries(right.mean(), rival.mean(), graph.n)),
            "bases": (
                "follow|enough",
                predictions.read_bases(draws.assign(guessing=0.5), draws.iloc[0].to_dict()),
            ),
            "methods": ("does best", predictions.read_leader(scores, 0 * scores + 0.02, 0.5, False)),
        }
        wolves.update(name for name, (claim, said) in claims.items() if re.search(claim, said))
    assert max(wolves.values(), default=0) <= MOST_WOLVES * trials, wolves


def test_predictions_that_are_good():
    truth = pd.Series(np.arange(60) % 2)
    right, half = np.ones(60, bool), truth.to_numpy(bool)
    draws = pd.DataFrame({"eigenfunctions": np.linspace(0.5, 0.6, 10), "landmarks": 0.99, "guessing": 0.5})
    assert predictions.against_guessing(TrackRecord(truth, truth)).startswith("beats")
    assert "too close to call" in predictions.against_guessing(TrackRecord(truth[:4], truth[:4]))
    assert "further" in predictions.read_stream(right, half, 0.5)
    assert "helps:" in predictions.read_boundaries(1, 0.7, 100)
    assert "follow the shape" in predictions.read_bases(draws, {"eigenfunctions": 0.5, "landmarks": 0.99})
    assert "follow" not in predictions.read_bases(draws, {"eigenfunctions": 0.45, "landmarks": 0.52})


def test_p_values_are_students():
    gains = np.random.default_rng(0).normal(0.5, 1, 12)
    assert Comparison.of_gains(gains).p_value == pytest.approx(stats.ttest_1samp(gains, 0).pvalue)
    assert Comparison.with_draws(2.5, gains).p_value == pytest.approx(stats.ttest_ind([2.5], gains).pvalue)


@pytest.mark.parametrize("resolution", [1, 2])
def test_both_tabs_say_the_same_of_the_karate_clubs_communities(resolution, visit):
    visitor, said = visit(create_app(KARATE)), []
    visitor.go("/communities")
    visitor.set({"controls": "louvain", "name": "resolution", "slides": True}, "value", resolution)
    for tab in ("find", "robustness"):
        visitor.open(tab)
        said += re.findall(
            r"(?:The communities are|Against|Be wary).*?rewired graphs.*? ± [\d.]+\d", visitor.text()
        )
    assert len(said) == 2
    assert said[0] == said[1]
    assert resolution == 2 or "clearly better" in said[0]
