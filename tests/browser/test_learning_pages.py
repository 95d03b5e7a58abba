import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.neighbors import kneighbors_graph

import nodelens as nl
from nodelens import algorithms as alg

pytestmark = pytest.mark.slow


def test_scores_are_tested_on_the_latest_edges_and_the_best_explains_itself(start):
    oracle = nx.relabel_nodes(nx.ring_of_cliques(12, 6), "n{}".format)
    nx.set_edge_attributes(oracle, "2020-01-01", "date")
    late = [(f"n{6 * clique + 2}", f"n{6 * clique + 4}") for clique in range(12)] + [("n3", "n40")]
    oracle.add_edges_from(late, date="2021-05-20")
    oracle.remove_edge("n3", "n5")
    app = start(nl.Graph.from_networkx(oracle))
    app.go("Links")
    app.press("Hide edges, and test every score")
    app.shows("19 edges hidden, 10 times")
    assert len(app.results_table()) == 9 + 3  # the scores and chance, and each node's own list
    app.press("The latest, by date")
    app.shows("13 edges hidden, from 2021-05-20 on")
    assert app.results_table()["Adamic–Adar"][1] == "63.2%"  # 12 of the best 19
    assert set(map(frozenset, app.pairs("marks"))) == set(map(frozenset, late[:12]))
    assert app.view("scene.links.flat().map((node) => scene.names[node])") == ["n3", "n40"]
    assert "hidden and missed" in app.text("#canvas > .legend")
    app.press("Predict with it")
    app.shows("On hidden edges its AUC was")
    app.pick("input[aria-label=Score]", "Learned")
    assert app.rows()[0][:2] == ["n3", "n5"]
    app.click(".ag-row[row-index='0'] .ag-cell")
    assert app.results_table()["Shared neighbours"][0].startswith("×")
    assert app.lit() == {f"n{node}" for node in range(6)}


def test_a_node_table_comes_back_filled(start, tmp_path):
    oracle = nx.relabel_nodes(nx.disjoint_union(nx.barbell_graph(6, 0), nx.path_graph(2)), "n{}".format)
    app = start(nl.Graph.from_networkx(oracle))
    app.go("Labels")
    app.tab("Fill gaps")
    app.shows("this is an example")
    (tmp_path / "teams.csv").write_text(
        "id,team,age\nn0,Red,30\nn1,red,\nn2,?,41\nn10,Blue,52\nn11,Blue,\nn3,Red,\n"
    )
    app.find("[data-pick='node table']").click()
    app.upload(tmp_path / "teams.csv")
    app.shows("Read 'red' as 'Red'")
    assert [app.figure(name) for name in ("Given", "Filled", "Out of reach", "Accuracy")] == [5, 7, 2, 100]
    saved = pd.read_csv(io.BytesIO(app.download("a[href*='filled.csv']", "graph-filled.csv", tmp_path)))
    assert saved["team"].fillna("").tolist() == ["Red"] * 6 + ["Blue"] * 6 + [""] * 2
    assert saved["team confidence"].count() == 7
    assert saved["age"].count() == 3
    app.click("#show-next")
    app.pick("#new-label", "Blue")
    app.shows("Out of reach\n0")
    assert {"n12", "n13", "n11"} <= next(nodes for nodes in app.groups().values() if "n10" in nodes)

    app.pick("#gappy", "age")
    app.shows("Error (RMSE)")
    assert all(30 <= float(row[1]) <= 52 for row in app.rows()[:5])


def test_methods_are_played_and_compared(start):
    graph = alg.point_graph("swiss_roll", 3000, noise=0.01)
    graph = graph.with_nodes(graph.nodes.assign(**{"class": np.where(graph.nodes["along"] > 9, "out", "in")}))
    app = start(graph)
    app.go("Labels")
    app.pick("input[aria-label=Method]", "Poisson")
    seeds = app.view("scene.rings.map((node) => scene.names[node])")
    truth = graph.nodes["class"]
    right = (alg.propagate(graph, truth[seeds], "poisson").labels == truth).drop(seeds)
    assert app.figure("Accuracy") == round(100 * right.mean(), 1)
    assert app.trace("convergence")["y"][-1] < app.trace("convergence")["y"][0]
    app.press("Label it")
    app.shows("Seeds\n21")
    assert app.text(".player output") == "limit"
    app.pick("#truth", "along (numbers)")
    app.shows("Error (RMSE)")
    assert app.figure("Error (RMSE)") < graph.nodes["along"].std() / 2

    app.tab("Compare methods")
    app.shows("Accuracy in %")
    expected = alg.label_curve(graph, truth, [1], ["harmonic"], 5)["accuracy"].item()
    assert app.results_table()["Harmonic"][0] == f"{100 * expected:.1f}"


def test_a_table_becomes_a_graph(start, tmp_path):
    iris = load_iris(as_frame=True)
    table = iris.data + np.random.default_rng(0).normal(0, 0.01, (150, 4))
    table.assign(species=iris.target_names[iris.target]).to_csv(tmp_path / "iris.csv", index=False, sep=";")
    app = start()
    app.go("Points")
    app.shows("Components\n2")
    app.pick("input[aria-label=Rows]", "Handwritten digits")
    app.pointer_at(*app.place("3")).perform()
    app.until(lambda: app.all(".hover-card canvas"))

    app.find("[data-pick=features]").click()
    app.upload(tmp_path / "iris.csv")
    app.shows("150 nodes", "#graph-size")
    app.pick("input[aria-label=Link]", "Mutual neighbours")
    app.type("Neighbours, k", 5)
    nearest = kneighbors_graph((table - table.mean()) / table.std(), 5)
    expected = nx.from_scipy_sparse_array(nearest.minimum(nearest.T))
    assert (app.figure("Edges"), app.view("scene.m")) == (expected.size(), expected.size())
    assert app.figure("Components") == nx.number_connected_components(expected)
    app.press("Open this graph")
    app.shows(f"{expected.size()} edges", "#graph-size")
    app.go("Labels")
    assert "versicolor" in app.text("#canvas > .legend")


def test_the_graphs_weight_moves_the_boundary(start):
    app = start()
    app.go("Points")
    app.tab("Draw a boundary")

    def accuracies():
        return [float(title.text.split()[-1][:-1]) for title in app.all(".pair h3")]

    plain, with_graph = accuracies()
    assert plain < 90 < 98 < with_graph
    app.type("Weight of the graph, γ_I", 0)
    assert accuracies() == [plain, plain]
    assert app.trace("manifold")["z"][30] == pytest.approx(app.trace("plain")["z"][30])
