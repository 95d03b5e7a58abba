"""The timeline, and the Time page."""

import networkx as nx
import pytest
from selenium.webdriver import ActionChains

import nodelens as nl
from nodelens import algorithms as alg


def drag(app, first, last):
    """Over the steps of the timeline."""
    strip, count = (
        app.find(".timeline"),
        app.driver.execute_script("return canvas.viewer.timeline.state.counts.length"),
    )
    start, end = (round(((step + 0.5) / count - 0.5) * strip.rect["width"]) for step in (first, last))
    ActionChains(app.driver).move_to_element_with_offset(strip, start, 0).click_and_hold().move_by_offset(
        end - start, 0
    ).release().perform()
    app.settle()


def test_a_school_plays_by_the_half_hour_and_every_page_measures_the_window(start, data):
    graph = nl.read(data / "records/primaryschool.csv")
    records, classes = graph.records, graph.nodes.iloc[:, 0]
    app = start(data / "records/primaryschool.csv")
    place = app.place("1558")
    assert "half an hour" in app.find(".timeline-controls option:checked").text
    mixing = []
    for step, time in ((1, 32_400), (7, 43_200)):
        drag(app, step, step)
        network = nx.from_pandas_edgelist(records[records["time"].between(time, time + 1799)])
        app.shows(f"{len(network):,} of 242 nodes · {network.size():,} of", "#graph-size")
        assert set(map(frozenset, app.pairs("ends"))) == set(map(frozenset, network.edges))
        mixing.append(sum(classes[a] != classes[b] for a, b in app.pairs("ends")) / network.size())
        if step == 1:
            assert app.place("1558") == pytest.approx(place, abs=1)
    assert mixing[0] < 0.2 < 0.5 < mixing[1]
    app.go("Structure")
    app.tab("Clustering")
    assert f"{nx.average_clustering(network):.3f}" in app.text()

    app.driver.execute_script("""window.seen = new Map();
        const {stage, timeline} = canvas.viewer, show = stage.showMeanwhile.bind(stage); stage.showMeanwhile =
        (scene) => (scene && seen.set(timeline.window[0], scene.drawn.edges.length), show(scene));
        document.querySelector(".player select").value = 8;""")
    app.find(".player [title=Play]").click()
    app.shows("147600 until 149400", ".timeline-controls")
    edges = alg.snapshots(graph, 1800, figures=["edges"])["edges"]
    seen = dict(app.driver.execute_script("return [...seen]"))
    assert len(seen) > 30
    assert seen == {step: edges[step] for step in seen}
    app.shows(f"{edges.iloc[-1]:,} of", "#graph-size")
    app.press("All")
    assert app.view("scene.n") == 242


def test_the_time_page_follows_groups_compares_and_saves_the_play(start, tmp_path):
    day = alg.school_day()
    app = start(day)
    app.driver.execute_script(
        "const {every} = canvas.viewer.timeline; every.value = '30min'; every.onchange()"
    )
    app.go("Time")
    app.shows("half hour")
    assert app.trace("trend", 1)["y"] == alg.snapshots(day, "30min")["edges"].tolist()
    app.tab("Groups")
    blocks = app.until(
        lambda: app.driver.execute_script(
            "return document.querySelector('#alluvial-chart .js-plotly-plot')?.data?.at(-1)"
        )
    )
    at = next(
        at for at, text in enumerate(blocks["hovertext"]) if text.startswith("class C") and "11:00" in text
    )
    app.chart_pointer("alluvial", (blocks["x"][at], blocks["y"][at]))
    app.shows("11:00 until 11:30", ".timeline-controls")
    app.until(lambda: app.lit() == {f"C{number}" for number in range(1, 21)})
    app.tab("What came and went")
    halves = day.between(None, "2024-09-02 11:00"), day.between("2024-09-02 11:00")
    old, new = (set(map(frozenset, half.to_networkx().edges)) for half in halves)
    app.until(lambda: app.results_table().get("came", [0, 0])[1] == f"{len(new - old):,}")
    assert "edges: change" in app.text("#canvas > .legend")
    app.tab("Trends")
    assert app.download("[data-does=gif]", "A school day (forward).gif", tmp_path).startswith(b"GIF89a")
