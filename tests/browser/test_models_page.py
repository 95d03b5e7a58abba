import networkx as nx
import pytest

pytestmark = pytest.mark.slow


def test_growth_and_the_giant_component_play_in_place_of_the_open_graph(start):
    app = start()
    app.click_node("Valjean")
    place = app.place("Valjean")
    app.go("Models")
    app.type("Nodes", 30)
    before = set()
    for shot, said in enumerate(app.film()):
        edges = set(app.pairs("ends"))
        assert app.view("scene.bySize.length") == shot + 3
        assert edges - before == set(app.pairs("marks"))
        assert [newer for newer, _ in edges - before] == [str(shot + 2)] * 2
        assert all(f"{older} (degree" in said for _, older in edges - before) or not shot
        before = edges
    assert app.figure("Largest degree") == max(degree for _, degree in nx.Graph(list(before)).degree)
    assert (
        app.driver.execute_script("return document.querySelector('.js-plotly-plot').layout.shapes[0].x0")
        == 30
    )
    app.click_node("0")  # no selection of the page's

    app.tab("Giant component")
    app.shows("Erdős–Rényi", ".canvas-status")
    curve = app.trace("giant")["y"]
    for shot in (10, 25, 60):
        app.seek(shot)
        largest = max(nx.connected_components(nx.Graph(app.pairs("ends"))), key=len)
        assert len(app.groups()[0]) == len(largest) == round(400 * curve[shot])
    assert app.groups()[0] == largest
    edges = app.view("scene.m")

    app.go("Data")
    assert app.place("Valjean") == pytest.approx(place)
    assert len(app.lit()) == 37
    app.go("Models")
    app.press("Open this graph")
    app.shows(f"400 nodes · {edges} edges", "#graph-size")

    app.tab("Scaling")
    hubs, theory = app.trace("scaling-degree", 0), app.trace("scaling-degree", 1)
    assert theory["y"][-1] / theory["y"][0] == pytest.approx((hubs["x"][-1] / hubs["x"][0]) ** 0.5)
    assert hubs["y"] == pytest.approx(theory["y"], rel=0.5)
    chance = app.trace("scaling-clustering", 3)
    assert chance["y"] == pytest.approx([4 / (n - 1) for n in chance["x"]])
