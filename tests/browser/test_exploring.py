import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from selenium.webdriver import ActionChains, Keys

import nodelens as nl
from dashboard import Dashboard, server_on

NOVEL = nx.les_miserables_graph()


def test_an_analysts_whole_job(browser, tmp_path):
    nx.to_pandas_edgelist(NOVEL).rename(columns=str.title).to_csv(tmp_path / "cast-edges.csv", index=False)
    pd.DataFrame({"Id": list(NOVEL), "Label": [name.upper() for name in NOVEL]}).to_csv(
        tmp_path / "cast-nodes.csv", index=False
    )
    strong = nx.Graph([(*ends, data) for *ends, data in NOVEL.edges(data=True) if data["weight"] >= 3])
    core = strong.subgraph(max(nx.connected_components(strong), key=len))
    app, filtered = Dashboard(browser), f"Filtered: {len(core)} of 77 nodes · {core.size()} of 254 edges"

    def export(what, name):
        app.find("#exports summary").click()
        return app.download(f"[data-does={what}]", name, tmp_path)

    with server_on(tmp_path / "data") as url:
        browser.get(url)
        app.settle()
        app.upload(tmp_path / "cast-edges.csv", tmp_path / "cast-nodes.csv")
        app.shows("cast-edges.csv")
        app.go("Filter")
        app.pick("#add-filter", "weight")
        app.type("From", 3)
        app.pick("#add-filter", "Largest component")
        app.shows(filtered, "#graph-size")
        app.choose("colour", "community@filters")
        app.choose("size", "betweenness@filters")
        before = app.picture()
        app.pick("#add-filter", "k-core")
        assert f"Filtered: {len(nx.k_core(core, 2))} of" in app.text("#graph-size")
        app.click("#undo")
        assert app.picture() == before
        assert (
            nx.community.modularity(
                core, [{name for name in core if name.upper() in group} for group in app.groups().values()]
            )
            > 0.45
        )

        texts = [
            one.text for one in ElementTree.fromstring(export("svg", "cast-edges.svg")).findall(".//{*}text")
        ]
        assert {"VALJEAN", "community:"} <= set(texts)
        assert int.from_bytes(export("png", "cast-edges.png")[16:20]) >= 2400
        app.go("Table")
        table = pd.read_csv(
            io.BytesIO(app.download("#sheet-download a", "cast-edges-table.csv", tmp_path)), index_col=0
        )
        assert table["betweenness"].to_dict() == pytest.approx(nx.betweenness_centrality(core))
        app.go("Structure")
        assert f"For the filtered graph: {len(core)} of 77" in app.text()
        export("report", "cast-edges.html")
        export("work", "cast-edges.nodelens")
        app.shows("Saved", "#saving")
        browser.get((tmp_path / "cast-edges.html").as_uri())

    app.settle()
    assert app.picture() == before
    assert app.figure("Triangles") == sum(nx.triangles(core).values()) / 3
    assert "Edges by weight, from 3" in app.text("main")
    assert len(app.all(".js-plotly-plot")) >= 5

    with server_on(tmp_path / "data") as url:
        browser.get(url.replace("?", "filter?"))
        app.settle()
        assert app.picture() == before
        assert app.find('input[aria-label="From"]').get_attribute("value") == "3"
        browser.delete_all_cookies()
        browser.get(url)
        app.shows(filtered, "#graph-size")  # the owner's link leads to her work from any browser
        app.click("#undo")
        app.upload(tmp_path / "cast-edges.nodelens")
        app.shows(filtered, "#graph-size")
        assert app.picture() == before
        app.shows("Saved", "#saving")
        errors = browser.get_log("browser")
        browser.get("about:blank")
    assert errors == []


def test_the_table_sorts_filters_selects_and_edits(start):
    app = start()
    app.go("Table")
    app.click('.ag-header-cell[col-id="c1"] .ag-header-cell-label')
    app.click('.ag-header-cell[col-id="c1"] .ag-header-cell-label')
    assert [row[:2] for row in app.rows()[:2]] == [["Valjean", "36"], ["Gavroche", "22"]]
    app.find(".ag-floating-filter input").send_keys("mme")
    app.shows("6 of 77 nodes")
    app.press("Select these rows")
    ladies = {name for name in NOVEL if "Mme" in name}
    assert app.lit() == ladies
    assert len(app.all(".ag-row-selected")) >= 6
    app.press("Grow by a hop")
    assert app.lit() == ladies | nx.node_boundary(NOVEL, ladies)
    app.click_node("Jondrette")
    app.press("Edges")
    app.press("Only the selection")
    assert app.rows() == [["MmeBurgon", "Jondrette", "1"]]
    app.press("Only the selection")

    def type_in_cell(text):
        ActionChains(app.driver).double_click(app.find('.ag-row[row-index="0"] [col-id="c2"]')).perform()
        app.find(".ag-cell-editor input").send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    type_in_cell("2,5")
    app.until(lambda: app.rows()[0][2] == "2.5")
    type_in_cell("heavy")
    app.shows("holds numbers, and 'heavy' is none")
    assert "400" in app.driver.get_log("browser")[0]["message"]
    app.click("#undo")
    app.press("Edges")
    assert app.rows()[0] == ["Napoleon", "Myriel", "1"]

    app.tab("Node")
    app.click_node("Myriel")
    assert [app.results_table()[name][1] for name in ("Betweenness", "PageRank")] == ["2", "3"]
    assert app.rows()[0] == ["MmeMagloire", "3", "10"]
    best = max(
        nx.adamic_adar_index(NOVEL, [("Myriel", other) for other in nx.non_neighbors(NOVEL, "Myriel")]),
        key=lambda link: link[2],
    )
    assert float(app.rows(1)[0][1]) == pytest.approx(best[2], rel=0.01)
    app.press("Filter to its neighbours")
    assert set(app.view("scene.names")) == {"Myriel", *NOVEL["Myriel"]}


@pytest.mark.slow
def test_a_graph_is_drawn_from_nothing(start):
    app = start()
    app.go("Edit")
    app.press("Start an empty graph")
    for count, spot in enumerate([(150, 150), (450, 150), (300, 400), (420, 450)], 1):
        app.pointer_at(*spot).click().perform()
        app.shows(f"{count} node", "#graph-size")
        assert app.place(str(count)) == pytest.approx(spot, abs=1.5)
    for node in "122331":
        app.click_node(node)
    assert [app.results_table()[name][-1] for name in ("Edges", "Components", "Triangles")] == ["3", "2", "1"]
    app.press("Erase")
    app.pointer_at(300, 150).click().perform()
    app.shows("2 edges", "#graph-size")
    app.click_node("3")
    app.shows("3 nodes · 0 edges", "#graph-size")
    ActionChains(app.driver).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    app.shows("4 nodes · 2 edges", "#graph-size")
    assert app.place("3") == pytest.approx((300, 400), abs=1.5)
    app.click("#redo")
    assert app.view("scene.names") == ["1", "2", "4"]
    app.press("Select")
    app.click("[title^='Select the nodes in a box']")
    app.pointer_at(100, 100).click_and_hold().move_by_offset(400, 100).release().perform()
    app.settle()
    app.press("Remove the selected nodes")
    app.find(".fold summary").click()
    app.find("#edit-source").send_keys("4")
    app.find("#edit-target").send_keys("Ada")
    app.click("#typed-add")
    assert app.pairs("ends") == [("4", "Ada")]


@pytest.mark.slow
def test_looks_layouts_and_a_played_date_filter(start):
    graph = nl.algorithms.planted_partition(2, 60, 0.9, 0.05)
    edges = graph.edges.assign(
        day=[f"{1 + at % 4}.3.2020" for at in range(graph.m)], kind=np.where(graph.sources < 60, "a", "b")
    )
    app = start(nl.Graph.from_pandas(edges))
    app.press("Draw all")
    app.go("Look")
    app.pick('input[aria-label="Edge colour"]', "kind")
    assert "edges: kind" in app.text("#canvas > .legend")
    assert min(app.inked("edges", app.hue(hue)) for hue in ("hue-0", "hue-1")) > 3000
    app.pick('input[aria-label="Category colours"]', "Bright")
    assert app.hue("hue-1") == "#ee6677ff"
    app.type("Opacity", 0)
    assert app.inked("edges") == 0
    app.click("#undo")
    assert app.inked("edges") > 3000
    assert app.find('input[aria-label="Opacity"]').get_attribute("value") == "1"
    app.type("Size", 1.6)

    def places():
        return np.reshape(app.view("[...scene.positions]"), (-1, 2))

    def overlaps():
        least, extra, scale, shares = app.view(
            "[...Object.values(scene.radii(camera)), camera.scale, [...scene.shares]]"
        )
        return (
            pdist(places() * scale)
            < pdist(least + extra * np.c_[shares], lambda one, other: one[0] + other[0]) - 1
        ).sum()

    app.tab("Layout")
    by_force = places()
    assert overlaps() > 0
    app.press("Remove overlap")
    assert overlaps() == 0
    app.pick('input[aria-label="Layout"]', "Circle")
    app.press("Lay out")
    assert np.std(np.hypot(*places().T)) < 0.01 * np.ptp(places())
    app.click("#undo")
    app.click("#undo")
    assert places() == pytest.approx(by_force)

    app.go("Filter")
    app.pick("#add-filter", "day, with a player")
    app.driver.execute_script(
        "window.seen = new Set(); setInterval(() => "
        "seen.add(document.getElementById('canvas').viewer.stage.scene.m), 20)"
    )
    app.press("Play")
    app.until(
        lambda: app.driver.execute_script("return seen.size") == 4 and app.text("[data-plays]") == "Play"
    )
    assert set(app.driver.execute_script("return [...seen]")) == set(
        edges["day"].value_counts().sort_index().cumsum()
    )


def test_show_draws_inline_from_a_real_kernel(browser, tmp_path):
    from jupyter_client.manager import run_kernel

    outputs = []
    with run_kernel() as kernel:
        code = "import networkx, nodelens; nodelens.show(networkx.karate_club_graph(), columns=['club'])"
        kernel.execute_interactive(
            code, timeout=200, output_hook=lambda message: outputs.append(message["content"])
        )
    (shown,) = (output["data"]["text/html"] for output in outputs if output.get("data"))
    (tmp_path / "cell.html").write_text(shown, "utf-8")
    browser.get((tmp_path / "cell.html").as_uri())
    browser.switch_to.frame(0)
    app = Dashboard(browser)
    app.settle()
    app.choose("colour", "club")
    assert [len(group) for group in app.groups().values()] == [17, 17]
    assert app.inked("nodes") > 3000
