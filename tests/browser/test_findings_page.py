"""From a dropped file to its findings, and on to the pages behind them."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg


def test_a_dropped_file_opens_on_findings_that_show_themselves(start, tmp_path):
    network = nx.planted_partition_graph(3, 25, 0.4, 0.01, seed=0)
    network.add_edges_from(("unknown", node) for node in range(0, 75, 2))
    graph = nl.Graph.from_networkx(network)
    graph = graph.with_nodes(
        pd.DataFrame({"team": [f"={'xyz'[at // 25 % 3]}" for at in range(76)]}, graph.ids)
    )
    app = start()
    app.go("Findings")
    app.click("#opens-here input")
    app.go("Data")
    app.upload(*nl.write(graph, tmp_path / "teams.graphml"))
    app.shows("3 groups, by 'team'")
    assert app.text(".finding h2") == "'unknown' looks like a placeholder"
    app.press("Show it")
    app.until(lambda: app.lit() == {"unknown", *map(str, network["unknown"])})
    app.press("Ties › Mixing")
    app.shows("strongly prefer")
    assert app.figure("Assortativity") == pytest.approx(
        nx.attribute_assortativity_coefficient(graph.to_networkx(), "team"), abs=6e-4
    )
    numbers = pd.read_csv(
        io.BytesIO(app.download("[title^='Download the numbers']", "mixing.csv", tmp_path)), index_col=0
    )
    assert numbers.index.tolist() == ["'=x", "'=y", "'=z"]
    np.testing.assert_allclose(numbers, alg.homophily(graph, "team").mixing)
    app.chart_pointer("mixing", (1, 1))
    app.until(lambda: app.lit() == set(map(str, range(25, 50))))

    app.go("Filter")
    app.titled("summary", "Filter by a formula").click()
    app.type("Filter by a formula", "team = '=y' and degree >= 10", waits=False)
    app.press("Keep")
    kept = {str(node) for node in range(25, 50) if network.degree[node] >= 10}
    app.until(lambda: set(app.view("scene.names")) == kept)


@pytest.mark.slow
def test_removal_and_an_epidemic_play_and_edges_get_their_betweenness(start):
    graph = alg.example("les_miserables")
    app = start(graph)
    app.tab("Removing nodes")
    says = list(app.film())
    assert says[0] == "Without 0 nodes, the largest piece has 77 of the other 77."
    assert app.figure("Removals that halve it") == (alg.remove_nodes(graph)["largest"] > 38.5).sum()
    app.tab("Epidemic")
    app.shows("does best")
    assert next(app.film()) == "A typical run: 5 ill, and 0 no longer."
    app.go("Centrality")
    app.tab("Bridges")
    app.shows("between Myriel and Valjean")
    app.press("Colour the edges by betweenness")
    app.shows("edge_betweenness", "#canvas > .legend")
    app.go("Table")
    app.press("Edges")
    app.until(lambda: "bridge" in app.text(".ag-header"))


@pytest.mark.slow
def test_signs_and_categories(start, data):
    app = start(data / "records/soc-sign-bitcoinotc.csv")
    app.tab("Signs")
    app.shows("More triangles are balanced")
    for view, shown in (("Camps", "Frustration"), ("Goodness", "The best rated")):
        app.press(view)
        app.shows(shown)
    app.tab("Predict signs")
    app.shows("would see others")
    assert float(app.results_table()["Learned"][0]) > 0.96
