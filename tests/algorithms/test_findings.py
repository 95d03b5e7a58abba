"""Findings say what the literature says of known networks, and nothing of random ones."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg


def by_topic(graph):
    return {one.topic: one for one in alg.findings(graph)[::-1]}


def by_chance(seed):
    """From under one edge a node to ten, with random columns, and in turn arrows, signs and times."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([30, 100, 300]))
    ends = np.array(nx.gnm_random_graph(n, int(n * rng.choice([0.7, 1.5, 4, 10])), seed, seed % 2 == 0).edges)
    nodes = {
        "sex": rng.choice(list("mf"), n),
        "team": rng.choice(list("abcdefgh"), n),
        "age": rng.normal(size=n),
        "pay": rng.pareto(1.5, n),
    }
    data = None
    if seed % 3 == 1:
        data = pd.DataFrame({"weight": rng.choice([-1, 1, 1, 2], len(ends))})
    elif seed % 3 == 2:
        ends = ends[rng.integers(len(ends), size=10 * len(ends))]
        data = pd.DataFrame({"time": rng.integers(30, size=len(ends))})
    return nl.Graph(pd.DataFrame(nodes), *ends.T, data, directed=seed % 2 == 0)


@pytest.mark.parametrize(
    "seeds", [range(24), pytest.param(range(24, 324), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_a_random_graph_with_random_columns_has_little_to_find(seeds):
    claims = {seed: list(found) for seed in seeds if list(found := by_topic(by_chance(seed))) != ["nothing"]}
    assert len(claims) <= max(1, 0.02 * len(seeds)), claims


def test_political_blogs_are_two_camps_by_leaning(data):
    first = alg.findings(nl.read(data / "networks/polblogs.gml"))[0]
    assert (first.title, first.column) == ("Two camps, by 'value'", "value")


@pytest.mark.parametrize(
    ("path", "column"), [("networks/football.gml", "value"), ("records/primaryschool.csv", "c")]
)
def test_conferences_and_classes_explain_the_groups(data, path, column):
    first = alg.findings(nl.read(data / path))[0]
    assert (first.topic, first.column) == ("groups", column)
    assert f"They follow '{column}'" in first.sentence


def test_air_routes_have_hubs_and_regions(data):
    found = by_topic(nl.read([data / "records/routes.dat", data / "records/airports.dat"]))
    assert found["groups"].title.endswith("by region")
    assert {"FRA", "CDG", "AMS"} <= set(found["hubs"].nodes)
    assert found["brokers"].nodes[0] == "ANC"  # as in Guimerà and others (2005)
    assert "placeholder" not in found  # NAN is Nadi


def test_faults_in_the_data_are_found_without_a_claim():
    network = nx.relabel_nodes(nx.les_miserables_graph(), {"Valjean": "(Unknown)", "Javert": "marius "})
    found = by_topic(nl.Graph.from_networkx(network))
    assert found["placeholder"].interest > found["groups"].interest
    assert found["placeholder"].nodes == ("(Unknown)",)
    assert {"marius ", "Marius"} <= set(found["duplicates"].nodes)
    assert found["placeholder"].p_value is found["duplicates"].p_value is None


def test_a_bridge_and_a_moment_of_change_are_found():
    bridge = by_topic(nl.Graph.from_networkx(nx.barbell_graph(20, 0)))["bridge"]
    assert (bridge.pairs, "20 nodes" in bridge.sentence) == ((("19", "20"),), True)
    rng, times = np.random.default_rng(0), np.arange(40).repeat(300)
    pairs = rng.integers(100, size=(2, 400, 2))[(times >= 25) * 1, rng.integers(400, size=len(times))]
    change = by_topic(nl.Graph(range(100), *pairs.T, pd.DataFrame({"time": times})))["change"]
    assert change.title == "It changed at 25"


def test_the_first_findings_stay_among_the_later():
    graph = alg.example("karate")
    first, later = ([str(one) for one in alg.findings(graph, thorough)] for thorough in (False, True))
    assert first
    assert set(first) < set(later)
