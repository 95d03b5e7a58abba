import itertools
import struct

import networkx as nx
import pytest
from selenium.webdriver import Keys

import nodelens as nl

NOVEL = nx.les_miserables_graph()


def test_select_hover_and_search(start):
    app = start()
    app.click_node("Myriel")
    assert app.lit() == {"Myriel", *NOVEL["Myriel"]}
    assert not app.drawn_colour("Javert").endswith("ff")
    app.shows(f"degree\n{NOVEL.degree['Myriel']}", ".hover-card")
    app.find(".stage").send_keys(Keys.ESCAPE)
    app.settle()
    assert not app.lit()

    app.find(".search input").send_keys("THÉNARD", Keys.ENTER)
    app.settle()
    assert app.lit() == {"Thenardier", *NOVEL["Thenardier"]}
    app.click("#canvas > .legend button")
    assert {app.drawn_colour(node) for node in app.lit()} == {app.hue("hue-0")}


def test_pan_zoom_fit_and_drag(start):
    app = start()
    left, top = app.place("Valjean")
    app.pointer_at(8, 8).click_and_hold().move_by_offset(40, 30).release().perform()
    assert app.place("Valjean") == pytest.approx([left + 40, top + 30])
    app.click("[aria-label='Zoom in']")
    assert app.view("camera.zoom") == pytest.approx(1.6)
    app.click("[aria-label='Fit the whole graph']")
    assert app.place("Valjean") == pytest.approx([left, top])

    app.pointer_at(left, top).click_and_hold().move_by_offset(30, -60).release().perform()
    app.settle()
    assert app.place("Valjean") == pytest.approx([left + 30, top - 60], abs=1)
    app.driver.refresh()
    app.settle()
    assert app.place("Valjean") == pytest.approx([left + 30, top - 60], abs=1)
    app.click("[aria-label='Lay out again']")
    assert app.place("Valjean") != pytest.approx([left + 30, top - 60], abs=1)


def test_names_never_overlap_and_more_appear_on_zooming(start):
    app = start(nl.algorithms.barabasi_albert(1500, 2))
    counts = []
    for _ in range(3):
        boxes = app.view("stage.labels.map((label) => label.box)")
        counts.append(len(boxes))
        for a, b in itertools.combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        app.click("[aria-label='Zoom in']")
    assert 0 < counts[0] < counts[2]


def test_arcs_have_heads(start):
    app = start(nl.Graph("ab", [0], [1], directed=True))
    (tail, top), (head, _) = app.place("a"), app.place("b")

    def thickness(end, towards):
        step = 1 if towards > end else -1
        column = "stage.strokePen.getImageData(arguments[0], arguments[1] - 10, 1, 20).data"
        inked = f"{column}.filter((alpha, at) => at % 4 === 3 && alpha).length"
        return max(app.view(inked, end + step * offset, top) for offset in range(4, 40, 2))

    assert thickness(head, tail) > thickness(tail, head) > 0


def test_colour_size_theme_and_picture(start, tmp_path):
    app = start(nl.algorithms.example("karate"))
    app.choose("colour", "club")
    assert [app.drawn_colour(node) for node in ("0", "33")] == [app.hue("hue-0"), app.hue("hue-1")]
    assert "Mr. Hi\nOfficer" in app.text("#canvas > .legend")
    by_degree = app.inked("nodes")
    app.choose("size", "")
    assert app.inked("nodes") < 0.7 * by_degree

    light = app.drawn_colour("0")
    app.click("#theme")
    assert app.drawn_colour("0") == app.hue("hue-0") != light
    app.go("Centrality")
    app.go("Data")
    assert app.drawn_colour("33") == app.hue("hue-1")

    picture = app.download("[title='Download this picture']", "Karate club.png", tmp_path)
    width, height = struct.unpack(">II", picture[16:24])
    assert width >= 2400
    assert height / width > app.view("camera.height / camera.width")
    assert len(picture) > 50_000


def test_without_webgl_the_page_says_so_and_works(browser, start, request):
    refuse = """const usual = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind === "2d" ? usual.call(this, kind) : null;
        }"""
    added = browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": refuse})
    request.addfinalizer(lambda: browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added))
    app = start()
    assert "no WebGL2" in app.text("#canvas")
    app.go("Centrality")
    assert app.rows()[0][1] == "Valjean"
