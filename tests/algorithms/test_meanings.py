"""A value is taken for what it means: a gap, a class, an amount, a length or a row's number."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.tidying import holds_numbers
from samples import small_graphs

KARATE = alg.example("karate")
ROADS = pd.DataFrame(
    {"source": ["Leeds", "York", "Leeds"], "target": ["York", "Hull", "Hull"], "km": [25, 38, 120]}
)


def with_known(truth, share, seed=0):
    return truth.where(np.random.default_rng(seed).permutation(len(truth)) < share * len(truth))


@pytest.fixture(scope="module")
def emails(data):
    folder = data / "networks"
    graph = nl.read(
        folder / "email-Eu-core.txt", folder / "email-Eu-core-department-labels.txt", directed=True
    )
    return graph, graph.nodes.iloc[:, 0].rename(None)


@pytest.mark.parametrize(
    ("given", "options", "tidy"),
    [
        ("EU NA APAC ?", {}, "EU NA APAC -"),
        ("red NA blue", {}, "red - blue"),
        ("red NA ?", {"missing": []}, "red NA ?"),
        ("A a A a", {}, "A a A a"),
        ("A a A a", {"merge_spellings": True}, "A A A A"),
        ("M M M m F", {}, "M M M M F"),
        ("Red Red red", {"merge_spellings": False}, "Red Red red"),
    ],
)
def test_gaps_and_spellings(given, options, tidy):
    assert alg.tidy_labels(pd.Series(given.split()), **options)[0].fillna("-").tolist() == tidy.split()


def test_a_long_table_keeps_its_region_na(tmp_path):
    points = alg.point_set("blobs", 300)
    regions = np.array(["EU", "NA", "APAC", "SA", "OC"])[points["class"].astype(int)]
    points[["x", "y"]].assign(area=np.where(points.index < 100, regions, "")).to_csv(
        tmp_path / "a.csv", index=False
    )
    assert nl.label_table(tmp_path / "a.csv", tmp_path / "b.csv", "area").predicted == 200
    assert (
        pd.read_csv(tmp_path / "b.csv", keep_default_na=False)["area"][:100].tolist()
        == regions[:100].tolist()
    )


@pytest.mark.parametrize("seed", range(5))
def test_departments_are_classes_and_degrees_amounts(emails, seed):
    graph, departments = emails
    assert not holds_numbers(with_known(departments, 0.1, seed), graph)
    assert holds_numbers(with_known(alg.degree(graph).rename(None), 0.1, seed), graph)
    assert holds_numbers(
        with_known(18 + departments + np.random.default_rng(0).integers(9, size=graph.n), 0.1, seed), graph
    )


def test_minus_one_is_a_gap_among_classes_but_not_in_labels_of_either_sign():
    officers = (KARATE.nodes["club"] == "Officer").astype(int)
    marked = officers.where(KARATE.ids.isin(["0", "33"]), -1)
    found = alg.propagate(KARATE, marked)
    assert found.labels.equals(alg.propagate(KARATE, {"0": 0, "33": 1}).labels)
    assert "Took '-1' for a gap, in 32 nodes" in found.notes[0]
    assert alg.evaluate_labels(KARATE, marked, ["harmonic"])["tested"].item() == 2
    for signs in (2 * officers - 1, {"0": -1, "33": 1}, {"0": -1, "5": 0, "16": 1, "33": 2}):
        assert -1 in set(alg.propagate(KARATE, signs).labels)


@pytest.mark.parametrize("machine", ["LaplacianSVM", "LaplacianRLS", "EigenfunctionClassifier"])
def test_a_score_leaves_out_the_rows_without_a_label(machine):
    table = alg.point_set("moons", 300, 0.2)
    points, given = (
        table[["x", "y"]].to_numpy(np.float32),
        table["class"].astype(int).where(table.index < 30, -1),
    )
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        fitted = getattr(alg, machine)().fit(points, given)
    assert fitted.score(points, given) == (fitted.predict(points[:30]) == given[:30]).mean() > 0.7


def test_labels_may_be_a_columns_name_or_a_list_of_sets():
    column = KARATE.nodes["club"]
    sets = [set(map(int, members)) for members in column.groupby(column).groups.values()]
    expected = nx.community.modularity(nx.karate_club_graph(), sets)
    for labels in ("club", sets, iter(sets), column.tolist(), column.to_dict()):
        assert alg.modularity(KARATE, labels) == pytest.approx(expected)
    for labels in ("club", sets):
        assert alg.community_quality(KARATE, labels)["nodes"].tolist() == [17, 17]
        assert alg.collapse_communities(KARATE, labels).n == 2
        assert alg.compare_partitions(alg.propagate(KARATE, labels, "harmonic").labels, sets).ari == 1
        assert alg.fill_labels(KARATE, labels, "harmonic").table["label"].nunique() == 2
        assert alg.circular_layout(KARATE, labels).equals(alg.circular_layout(KARATE, column))
    with pytest.raises(nl.InputError, match="no column 'class'"):
        alg.modularity(nl.Graph("abcde", [0], [1]), "class")
    with pytest.raises(nl.InputError, match="'0' is given twice"):
        alg.modularity(KARATE, [{0, 1}, {0, 2}])


def test_a_column_named_as_a_distance_is_a_length(tmp_path):
    ROADS.to_csv(path := tmp_path / "roads.csv", index=False)
    for graph in (nl.read(path), nl.read(path, weight="km")):
        for asked in ({"weighted": True, "length": "auto"}, {"length": "km"}):
            route = alg.shortest_path(graph, "Leeds", "Hull", **asked)
            assert (route.nodes, route.length) == (["Leeds", "York", "Hull"], 63)
        assert alg.shortest_path(graph, "Leeds", "Hull", length="1/km").length == pytest.approx(1 / 120)
    with pytest.raises(nl.InputError, match="'km' is empty in the edge from 'York' to 'Hull'"):
        alg.distances(nl.Graph.from_pandas(ROADS.assign(km=[1, None, 3])), "Leeds", length="km")


@given(small_graphs(weighted=True, least=2))
def test_any_column_gives_the_paths_that_networkx_finds(oracle):
    graph = nl.Graph.from_networkx(oracle)
    moved = nl.Graph(
        graph.nodes,
        graph.sources,
        graph.targets,
        pd.DataFrame({"toll": graph.weights}),
        directed=graph.directed,
    )
    found = alg.distances(moved, "0", length="toll")
    assert found[found < np.inf].to_dict() == nx.single_source_dijkstra_path_length(oracle, "0")
    assert alg.betweenness(moved, length="toll").to_dict() == pytest.approx(
        nx.betweenness_centrality(oracle, weight="weight")
    )


@given(small_graphs(), st.sampled_from([0.5, 2, 7]))
def test_scaling_the_weights_changes_no_modularity(oracle, factor):
    graph = nl.Graph.from_networkx(oracle)
    weights = pd.DataFrame({"weight": factor * graph.weights})
    scaled = nl.Graph(graph.nodes, graph.sources, graph.targets, weights, directed=graph.directed)
    groups = np.arange(graph.n) % 3
    assert alg.modularity(scaled, groups) == pytest.approx(alg.modularity(graph, groups))


def test_the_emails_modularity_and_their_note(emails, data):
    graph, departments = emails
    doubled = nl.Graph.from_pandas(graph.edges.assign(weight=2), directed=True)
    assert alg.modularity(doubled, departments) == pytest.approx(0.2880, abs=5e-5)
    notes = " ".join(nl.read(data / "networks" / "email-Eu-core.txt", directed=False).notes)
    assert "lists 8,865 pairs in both orders" in notes
    assert "repeated" not in notes


@pytest.mark.parametrize(
    "numbers", [np.arange(1, 201), np.arange(5000, 7000, 10), np.arange(250)[np.arange(250) % 5 > 0]]
)
def test_a_column_that_counts_the_rows_is_no_feature(numbers):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["a", "b"])
    graph = alg.similarity_graph(table.assign(sample_no=numbers), scale="standard")
    assert graph.edges.equals(alg.similarity_graph(table, scale="standard").edges)
    assert "Left out 'sample_no', which only counts the rows." in graph.notes


def test_confidences_are_calibrated_on_cora(data):
    graph = nl.read(data / "networks" / "cora_edgelist.txt", data / "networks" / "cora_labels.txt")
    truth, errors = graph.nodes.iloc[:, 0], []
    for seed in range(10):
        filled = alg.fill_labels(graph, with_known(truth, 0.05, seed))
        found = filled.table[filled.table["origin"] == "predicted"]
        excess = found["confidence"] - (found["label"] == truth[found.index]).astype(float)
        errors.append(excess.groupby((10 * found["confidence"]).astype(int)).sum().abs().sum() / len(found))
        assert filled.reliability["labels"].sum() <= 136
    assert np.mean(errors) < 0.06


def test_spaces_that_look_alike_make_one_node(tmp_path):
    (path := tmp_path / "a.csv").write_text("source,target\nAnna\u00a0Berg,Bo\nAnna Berg,Cy\n", "utf-8")
    graph = nl.read(path)
    assert graph.ids.tolist() == ["Anna Berg", "Bo", "Cy"]
    assert "Read 'Anna[no-break space]Berg' as 'Anna Berg'." in graph.notes
    nl.write(nl.Graph(["Anna\u00a0Berg", "Anna Berg"], [0], [1]), path := tmp_path / "a.graphml")
    assert "'Anna Berg' from 'Anna[no-break space]Berg'" in nl.read(path).notes[0]


def test_two_networks_are_not_read_as_one(tmp_path):
    paths = [nl.write(alg.example(name), tmp_path / f"{name}.gml")[0] for name in ("karate", "florentine")]
    with pytest.raises(nl.InputError, match="holds a network, and they open one at a time"):
        nl.read(paths)
    assert nl.read(paths, sheet="florentine.gml").n == 15
