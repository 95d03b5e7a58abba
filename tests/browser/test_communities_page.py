import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn import metrics

import nodelens as nl

pytestmark = pytest.mark.slow

CLUB = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"n{node}")
for *_, data in CLUB.edges(data=True):
    data.clear()


def labels_of(groups):
    return [next(code for code, members in groups.items() if node in members) for node in CLUB]


def test_communities_are_collapsed_played_and_tested(start):
    app = start(nl.Graph.from_networkx(CLUB))
    app.go("Communities")
    groups, home = app.groups(), app.place("n0")
    app.press("Collapsed")
    app.shows("Communities of", ".canvas-status")
    assert app.view("scene.n") == len(groups)
    names = app.view("scene.names")
    assert {frozenset(map(names.index, pair)) for pair in app.pairs("ends")} == {
        frozenset((one, other))
        for one in groups
        for other in groups
        if one != other and nx.cut_size(CLUB, groups[one], groups[other])
    }
    app.click(".ag-row[row-index='1'] .ag-cell")
    assert app.lit() == {names[1]}
    app.press("Show all")

    app.tab("Step by step")
    said = list(app.film())
    scores = [float(line.split("Q = ")[1]) for line in said]
    assert scores == sorted(scores)
    assert scores[0] == pytest.approx(nx.community.modularity(CLUB, [{node} for node in CLUB]), abs=1e-4)
    assert app.groups() == groups
    app.seek(max(shot for shot, line in enumerate(said) if "collapses" in line))
    app.settle()
    spans = [np.ptp([app.place(node) for node in members], axis=0).max() for members in app.groups().values()]
    assert max(spans) < 50

    app.tab("Robustness")
    assert app.place("n0") == pytest.approx(home)
    assert app.figure("Modularity, Q") == round(nx.community.modularity(CLUB, groups.values()), 3)
    assert app.figure("z-score") > 3
    assert 0.7 < app.figure("Agreement of seeds") <= 1
    sweep = app.trace("sweep")
    app.chart_pointer("sweep", (sweep["x"][-3], sweep["y"][-3]))
    app.tab("Find")
    assert app.figure("Communities") == sweep["y"][-3] > len(groups)
    app.press("Every node")
    app.press("Leiden")
    assert all(nx.is_connected(CLUB.subgraph(members)) for members in app.groups().values())


def test_partitions_are_cut_scored_and_compared(start):
    app = start(nl.Graph.from_networkx(CLUB))
    app.go("Communities")
    found, sides = app.groups(), [side for _, side in CLUB.nodes(data="club")]
    app.tab("Agreement")
    assert app.figure("NMI") == round(metrics.normalized_mutual_info_score(labels_of(found), sides), 3)
    assert app.figure("ARI") == round(metrics.adjusted_rand_score(labels_of(found), sides), 3)
    app.chart_pointer("cross", (0, 0))
    assert app.lit() in [{node for node in found[0] if CLUB.nodes[node]["club"] == side} for side in sides]
    assert str(len(app.lit())) == app.trace("cross")["text"][0][0]
    app.press("Clear")

    app.tab("Hierarchy")
    tree = hierarchy.linkage(nx.floyd_warshall_numpy(CLUB)[np.triu_indices(34, 1)], "average")
    forks = app.driver.execute_script(
        "return document.querySelector('#dendrogram-chart .js-plotly-plot').data.at(-2)"
    )
    assert forks["y"] == pytest.approx(tree[:, 2])
    app.chart_pointer("dendrogram", (forks["x"][-2], forks["y"][-2]))
    assert metrics.adjusted_rand_score(labels_of(app.groups()), hierarchy.fcluster(tree, 3, "maxclust")) == 1
    assert app.figure("Modularity of the cut") == pytest.approx(
        nx.community.modularity(CLUB, app.groups().values()), abs=5e-4
    )
    app.type("Clusters", 7)
    assert len(app.groups()) == 7

    app.tab("Criteria")
    app.press("club")
    officer = {node for node, side in CLUB.nodes(data="club") if side == "Officer"}
    assert app.rows()[1][:3] == ["Officer", "17", f"{nx.density(CLUB.subgraph(officer)):.3f}"]
    app.click(".ag-row[row-index='1'] .ag-cell")
    assert app.lit() == officer
    app.press("Show all")
    width, height = app.view("[camera.width, camera.height]")
    app.lasso((8, 50), (width / 2, 50), (width / 2, height - 8), (8, height - 8))
    left = {node for node in CLUB if app.place(node)[0] < width / 2 - 1}
    assert left <= app.lit() <= {node for node in CLUB if app.place(node)[0] < width / 2 + 1}
    conductance = nx.cut_size(CLUB, app.lit()) / nx.volume(CLUB, app.lit())
    assert float(app.results_table()["Conductance"][2]) == pytest.approx(conductance, abs=5e-4)
    assert len(app.results_table()) == 7
