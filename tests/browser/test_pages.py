import io

import networkx as nx
import pandas as pd
import pytest

import nodelens as nl

CLUB = nx.Graph((f"n{u}", f"n{v}") for u, v in nx.karate_club_graph().edges)
SIDES = {f"n{node}": side for node, side in nx.karate_club_graph().nodes(data="club")}
PAGES = (
    "Structure",
    "Communities",
    "Centrality",
    "Explore",
    "Searches",
    "Spreading",
    "Ties",
    "Spectrum",
    "Links",
    "Labels",
    "Points",
)


@pytest.mark.slow
def test_a_file_goes_through_the_main_pages(start, tmp_path):
    nx.to_pandas_edgelist(CLUB).to_csv(tmp_path / "club.csv", index=False)
    pd.Series(SIDES, name="side").rename_axis("id").to_csv(tmp_path / "sides.csv")
    app = start()
    app.shows("77 nodes", "#graph-size")

    app.upload(tmp_path / "club.csv")
    app.shows("34 nodes · 78 edges · undirected", "#graph-size")
    app.driver.execute_script("document.getElementById('file-picker').dataset.kind = 'node table'")
    app.upload(tmp_path / "sides.csv")
    app.shows("Joined 'sides.csv' to 34 nodes")
    assert app.rows()[0][:3] == ["n0", "Mr. Hi", "16"]
    assert app.inked("strokes") > 3000
    places = [app.place(node) for node in CLUB]

    app.go("Structure")
    assert f"Density\n{nx.density(CLUB):.3f}" in app.text()
    app.press("Degrees")
    app.press("Linear")
    bars = app.trace("degrees")
    assert dict(zip(bars["x"], bars["y"], strict=True)) == pytest.approx(
        {degree: count / 34 for degree, count in enumerate(nx.degree_histogram(CLUB)) if count}
    )
    assert app.download("button[title='Download this chart as PNG']", "degrees.png", tmp_path).startswith(
        b"\x89PNG"
    )
    app.press("Clustering")
    assert f"Mean clustering\n{nx.average_clustering(CLUB):.3f}\nrandom: 0." in app.text()
    app.tab("Path lengths")
    assert f"Mean path length\n{nx.average_shortest_path_length(CLUB):.2f}" in app.text()
    assert app.trace("paths")["x"] == [1, 2, 3, 4, 5]

    app.go("Communities")
    drawn = {}
    for node in CLUB:
        drawn.setdefault(app.drawn_colour(node), set()).add(node)
    assert f"Modularity, Q\n{nx.community.modularity(CLUB, drawn.values()):.3f}" in app.text()
    assert [int(row[1]) for row in app.rows()] == [
        len(drawn[app.hue(f"hue-{hue}")]) for hue in range(len(drawn))
    ]
    app.click(".ag-row[row-index='1'] .ag-cell")
    assert app.lit() == drawn[app.hue("hue-1")]
    app.press("Show all")
    assert not app.lit()
    app.type("Resolution, γ", 3)
    assert len(app.rows()) > len(drawn)

    app.go("Centrality")
    app.press("Betweenness")
    betweenness = pd.Series(nx.betweenness_centrality(CLUB)).sort_values(ascending=False)
    assert [row[1:3] for row in app.rows()[:3]] == [
        [node, f"{value:.3f}"] for node, value in betweenness[:3].items()
    ]
    assert app.drawn_colour("n0") == app.hue("scale-6")
    saved = pd.read_csv(
        io.BytesIO(app.download("a[title='Download this table']", "club-centrality.csv", tmp_path))
    )
    assert saved.set_index("node id")["betweenness"].to_dict() == pytest.approx(betweenness.to_dict())
    app.click(".ag-header-cell[col-id='c4'] .ag-header-cell-text")
    assert app.rows()[0][1::2] == ["n11", "1"]
    app.click(".ag-row[row-index='0'] .ag-cell")
    assert app.lit() == {"n11", "n0"}
    app.click_node("n33")
    assert "n33" in app.text(".ag-row-selected")

    app.go("Links")
    assert {row[0] for row in app.rows()} == {"n33"}
    app.press("Show all")
    source, target, score = max(nx.adamic_adar_index(CLUB), key=lambda link: link[2])
    assert (set(app.rows()[0][:2]), app.rows()[0][2]) == ({source, target}, f"{score:.2f}")
    assert app.inked("labels", app.hue("link")) > 1000
    app.click(".ag-row[row-index='0'] .ag-cell")
    shared = nx.common_neighbors(CLUB, source, target)
    assert app.lit() == {source, target, *shared}
    assert {row[0] for row in app.rows(1)} == shared
    assert [app.place(node) for node in CLUB] == places

    app.go("Labels")
    seeds = app.view("scene.rings.map((node) => scene.names[node])")
    assert sorted(SIDES[node] for node in seeds) == ["Mr. Hi", "Mr. Hi", "Officer", "Officer"]
    oracle = CLUB.copy()
    nx.set_node_attributes(oracle, {node: SIDES[node] for node in seeds}, "label")
    predicted = nx.algorithms.node_classification.local_and_global_consistency(oracle, 0.9, 500)
    right = sum(side == SIDES[node] for node, side in zip(CLUB, predicted, strict=True) if node not in seeds)
    assert f"Accuracy\n{100 * right / 30:.1f}".removesuffix(".0") + "%" in app.text()
    assert app.trace("convergence")["y"][-1] < 0.001
    app.until(lambda: app.text(".player output") == "limit")
    assert app.view("[...scene.paint.subarray(0, 34)]") == [
        int(dict(zip(CLUB, predicted, strict=True))[node] == "Officer") for node in app.view("scene.names")
    ]


@pytest.mark.slow
def test_labels_spread_from_clicks_without_asking_the_server(start):
    app = start(nl.Graph("abcde", [0, 1, 2, 3], [1, 2, 3, 4]))
    app.go("Labels")
    app.pick("#truth", "My own classes")
    app.shows("Click a node to give it a label")
    app.click_node("a")
    app.pick("#brush", "B")
    app.click_node("e")
    app.shows("Seeds\n2")
    assert app.text(".player output") == "limit"  # a click shows its outcome at once

    app.driver.execute_script("performance.clearResourceTimings()")
    app.find(".player input").send_keys("\ue011")  # Home
    app.settle()
    first, second, blank = (app.hue(f"hue-{code}") for code in (0, 1, 255))
    assert [app.drawn_colour(node) for node in "abcde"] == [first, blank, blank, blank, second]
    app.click("[aria-label='Step forward']")
    assert [app.drawn_colour(node) for node in "abcde"] == [first, first, blank, second, second]
    app.click("[aria-label='Step forward']")
    assert app.drawn_colour("c") not in (first, second, blank)  # a tie is pale
    app.click("[aria-label='Play']")
    app.until(lambda: app.text(".player output") == "limit")
    assert app.driver.execute_script("return performance.getEntriesByType('resource')") == []

    app.click_node("a")
    app.shows("Seeds\n1")
    app.press("Undo clicks")
    app.shows("Click a node to give it a label")


@pytest.mark.slow
def test_graphs_are_pasted_generated_switched_and_private(start):
    app = start()
    app.press("Paste")
    app.find("#pasted").send_keys("from,to,weight\na,b,heavy")
    app.press("Open this text")
    app.shows("Line 2: The weight 'heavy' is not a number")
    assert app.view("scene.n") == 77
    app.find("#pasted").send_keys("\b" * 5, "2\nb,a,3")
    app.press("Open this text")
    app.shows("2 nodes · 2 edges · directed", "#graph-size")
    assert not app.all(".problem")
    app.press("Undirected")
    app.shows("2 nodes · 1 edge · 2 records · undirected", "#graph-size")

    app.press("Generate")
    app.press("Watts–Strogatz")
    app.type("Neighbours on the ring", 3)
    app.click("#generate")
    app.shows("k must be even")
    app.type("Neighbours on the ring", 4)
    app.find(".mantine-Tabs-panel[id$=watts_strogatz] [role=slider]").send_keys("\ue011")  # Home
    app.until(lambda: "10" in [box.get_attribute("value") for box in app.all("input[aria-label=Nodes]")])
    app.click("#generate")
    app.shows("10 nodes · 20 edges", "#graph-size")

    app.press("Examples")
    app.click(".example:nth-child(3)")
    app.shows("15 nodes", "#graph-size")
    app.pick("#graph", "Pasted text")
    assert app.view("scene.names") == ["a", "b"]
    app.click("#closing summary")
    app.click("#close-graph")
    app.shows("15 nodes", "#graph-size")

    app.driver.refresh()
    app.shows("15 nodes", "#graph-size")
    app.driver.delete_all_cookies()
    app.driver.refresh()
    app.shows("77 nodes", "#graph-size")


def test_slow_work_shows_progress_and_can_be_cancelled(start):
    app = start(nl.algorithms.barabasi_albert(40_000, 2))
    app.go("Centrality")
    app.press("Betweenness")
    assert "This is an estimate" in app.text()
    app.find("[id$=panel-betweenness] input[type=checkbox]").click()
    app.until(lambda: app.all(".job progress[value]"))
    app.press("Cancel")
    assert "Betweenness: cancelled" in app.text()
    app.find(".job button").click()
    app.until(lambda: app.all(".job progress[value]"))
    app.press("Cancel")
    app.press("Degree")
    assert app.rows()[0][0] == "1"
    assert app.inked("edges") > 50_000


@pytest.mark.parametrize("n", [0, 3], ids=["no nodes", "no edges"])
@pytest.mark.slow
def test_every_page_copes_with_a_bare_graph(start, n):
    app = start(nl.Graph(range(n), [], []))
    for page in PAGES:
        for tab in app.every_tab(page):
            assert app.all(".reading, .figure") or tab == "Power law", tab
            assert [one.text for one in app.all(".problem") if "no tail to fit" not in one.text] == []
            assert "nan" not in app.text().lower().split()


def test_users_text_stays_text(start, tmp_path):
    markup = "<img src=x onerror=console.error(1)>"
    nodes = pd.DataFrame({markup: [markup, markup, "<b>b</b>", "<b>b</b>"]}, [markup, "=1+1", "c", "d"])
    app = start(nl.Graph(nodes, [0, 0, 0], [1, 2, 3], name=markup))
    assert app.rows()[0][:2] == [markup, markup]
    saved = app.download(
        "a[title='Download this table']", "_img src=x onerror=console.error(1)_-nodes.csv", tmp_path
    )
    assert b"\r\n'=1+1," in saved
    app.choose("colour", markup)
    app.pointer_at(*app.place(markup)).perform()
    app.shows("degree", ".hover-card")
    for page in PAGES:
        for tab in app.every_tab(page):
            assert not app.all("#frame :is(img:not(.brand img, figure img), b, .chart tspan[style*=bold])"), (
                tab
            )
            assert not app.all(".problem") or tab == "Power law", tab
            if (page, tab) == ("Communities", "Compare"):
                assert "<b>b</b>" in app.text("#cross-chart")
            if (page, tab) == ("Labels", "Spread"):
                assert markup in app.text("#canvas > .legend")
