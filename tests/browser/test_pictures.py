"""Names, backbones, maps and looks on the canvas, and the ways to find things."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree
from PIL import Image
from pypdf import PdfReader
from scipy.spatial.distance import cdist
from selenium.webdriver import ActionChains, Keys

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.workspace.drawing.painting import painted
from nodelens.workspace.drawing.scene import Window, scene_of
from nodelens.workspace.views.column_styles import look_in_use


def export(app, kind, name, folder):
    app.click("#exports summary")
    return app.download(f"#exports [data-does={kind}]", name, folder)


def test_a_group_is_renamed_and_recoloured_and_the_exports_are_what_was_seen(start, tmp_path):
    app = start()
    app.go("Look")
    app.tab("Legend")
    assert "Valjean" in app.groups()[0]  # the largest node, which no name covers
    app.type("Name of community 0", "The <barricade>" + Keys.ENTER)
    app.type(app.find("[id*=colour-of]").get_attribute("aria-label"), "#112233")
    app.shows("The <barricade>", "#canvas > .legend")
    assert app.drawn_colour("Valjean") == "#112233ff"
    seen = set(app.view("stage.labels.map(({name}) => name)"))
    assert "The <barricade>" in seen
    assert app.inked("ground") > 5000

    app.click("#theme")
    saved = {kind: export(app, kind, f"Les Misérables.{kind}", tmp_path) for kind in ("svg", "pdf", "png")}
    in_svg = {
        one.text for one in ElementTree.fromstring(saved["svg"]).iter("{http://www.w3.org/2000/svg}text")
    }
    in_pdf = PdfReader(io.BytesIO(saved["pdf"])).pages[0].extract_text()
    assert len(seen & in_svg) >= 0.95 * len(seen)  # the zoom buttons are not in the picture
    assert sum(name in in_pdf for name in seen) >= 0.85 * len(seen)  # and the PDF has another font
    picture = Image.open(io.BytesIO(saved["png"])).convert("RGB")
    assert (picture.width, picture.getpixel((0, 0))) == (2400, (255, 255, 255))
    left, top = np.array(app.place("Valjean")) * 2400 / app.view("camera.width")
    assert picture.getpixel((round(left), round(top))) == (0x11, 0x22, 0x33)


def test_the_canvas_and_draw_size_and_colour_alike(start, site):
    app = start()
    (space,) = site.app.server.extensions["nodelens.visitors"]._workspaces.values()
    opened = space.current_document.shown
    window = Window(*app.view("['width', 'height', 'x', 'y', 'scale', 'zoom'].map((name) => camera[name])"))
    scene = scene_of(opened, look_in_use(opened), window)
    radii = app.view(
        "Array.from(scene.shares, (share) => scene.radii(camera).least + share * scene.radii(camera).extra)"
    )
    assert scene.radii == pytest.approx(radii, rel=1e-5)
    for node in np.argsort(-scene.shares)[:8]:
        assert scene.points[node] == pytest.approx(app.place(opened.names.iloc[node]), abs=0.01)
        assert app.drawn_colour(opened.names.iloc[node]) == scene.colours[node] + "ff"


STROKES_AS_SVG = """Promise.all([import("/assets/canvas/strokes.mjs"), import("/assets/canvas/svg_pen.mjs")])
    .then(([{ drawStrokes }, { SvgPen }]) => {
        const pen = new SvgPen();
        drawStrokes(pen, scene, camera);
        return pen.toBlob(camera.width, camera.height).text();
    })"""


def strokes_in(paths, style_of):
    """Each line's ends, middle, width, opacity and colour."""
    rows = []
    for path in paths:
        points = np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        style = style_of(path)
        numbers = [float(style.get(name, 1)) for name in ("stroke-width", "stroke-opacity")]
        colour = bytes.fromhex(style["stroke"][1:])
        rows.append([*points[0], *points[-1], *points[len(points) // 2], *numbers, *colour])
    return np.array(rows)


@pytest.mark.parametrize(
    "look", [{}, {"curved": True, "edge_width": 2, "edge_opacity": 0.7, "tinted": False}]
)
def test_the_canvas_and_draw_stroke_the_edges_alike(start, site, look):
    app = start()
    (space,) = site.app.server.extensions["nodelens.visitors"]._workspaces.values()
    space.current_document.restyle(look)
    app.driver.refresh()
    app.settle()
    opened = space.current_document.shown
    window = Window(*app.view("['width', 'height', 'x', 'y', 'scale', 'zoom'].map((name) => camera[name])"))
    on_canvas = ElementTree.fromstring(app.view(STROKES_AS_SVG))
    on_paper = ElementTree.fromstring(painted(scene_of(opened, look_in_use(opened), window), ".svg", 800))
    seen = strokes_in(on_canvas, lambda path: path.attrib)
    drawn = strokes_in(
        on_paper.find(".//*[@id='edges']"),
        lambda path: dict(re.findall(r"([\w-]+): ([^;]+)", path.get("style"))),
    )
    twins = cdist(seen[:, :4], drawn[:, :4]).argmin(axis=1)
    assert sorted(twins) == list(range(opened.graph.m))
    assert seen == pytest.approx(drawn[twins], abs=0.011)


def test_a_dense_graph_opens_on_its_backbone_and_can_be_bundled(start):
    graph = alg.planted_partition(4, 60, 0.7, 0.02)
    app = start(graph)
    drawn = app.view("scene.drawn.edges.length")
    assert drawn < graph.m / 2
    assert f"{drawn:,} of {graph.m:,} edges" in app.text(".canvas-status")
    assert f"{graph.m:,} edges" in app.text("#graph-size")
    app.go("Look")
    straight = app.inked("strokes")
    app.press("Bundled, where they run the same way")
    app.until(lambda: app.inked("strokes") < 0.9 * straight)
    app.press("Draw all")
    assert app.view("stage.edges.total") == graph.m


def test_many_edges_through_a_pixel_keep_their_hue(start):
    """6,000 edges lie on one line. Sums in half floats would drift towards grey."""
    nodes = pd.DataFrame(
        {"x": [0] * 100 + [1] * 60, "y": 0.0, "side": ["a"] * 100 + ["b"] * 60}, list(map(str, range(160)))
    )
    nodes.iloc[0, 1] = 0.5
    tails, heads = np.divmod(np.arange(6000), 60)
    app = start(nl.Graph(nodes, tails, 100 + heads, pd.DataFrame({"color": ["#e69f00", "#e69f01"] * 3000})))
    app.press("Draw all")
    assert app.inked("edges", "#e69f00") > 0.9 * app.inked("edges") > 300


def test_a_look_is_found_by_search_saved_and_used_again(start, tmp_path):
    app = start(alg.example("karate"))
    ActionChains(app.driver).key_down(Keys.CONTROL).send_keys("k").key_up(Keys.CONTROL).send_keys(
        "shape by"
    ).perform()
    app.shows("Look › Style", ".search ul")
    ActionChains(app.driver).send_keys(Keys.ENTER).perform()
    app.shows("Look", "h1")
    round_nodes = app.inked("nodes")
    app.until(lambda: app.find('[aria-label="Shape by"]').is_displayed())
    app.press("club", '[aria-label="Shape by"]')
    app.shows("club: ● Mr. Hi, ■ Officer", "#canvas > .legend")
    assert 0 < abs(app.inked("nodes") - round_nodes) < 0.1 * round_nodes  # another shape, of the same area
    app.tab("Picture")
    app.download("[data-does=save-look]", name := "Karate club.look.json", tmp_path)
    app.click("#undo")
    assert "■" not in app.text("#canvas > .legend")
    app.driver.execute_script("HTMLInputElement.prototype.click = () => {}")  # no dialog
    app.press("Use a saved look")
    app.find("#look-picker").send_keys(str(tmp_path / name))
    app.shows("■ Officer", "#canvas > .legend")


def test_a_collapsed_community_opens_and_closes_with_a_click(start):
    app = start()
    groups = app.groups()
    app.go("Communities")
    app.press("Collapsed")
    app.until(lambda: app.view("scene.n") == len(groups))
    app.click_node(app.view("scene.names[0]"))
    app.until(lambda: app.view("scene.n") == len(groups) - 1 + len(groups[0]))
    app.settle()
    assert app.groups()[0] == groups[0]
    app.click_node(min(groups[0]))
    app.until(lambda: app.view("scene.n") == len(groups))


def test_filter_starts_with_suggestions_and_histograms(start):
    app = start(graph := alg.example("karate"))
    app.go("Filter")
    app.shows("Suggestions for this graph")
    app.press("Around the largest hub, 33")
    app.shows("Filtered: 18 of 34 nodes", "#graph-size")
    app.click("#undo")
    bars = app.until(lambda: app.find(".histogram").find_elements("css selector", "span"))
    least = int(bars[4].get_attribute("title").split(":")[0])
    ActionChains(app.driver).click_and_hold(bars[4]).move_to_element(bars[-1]).release().perform()
    app.shows(f"Filtered: {(graph.adjacency().degrees() >= least).sum()} of 34 nodes", "#graph-size")
    assert len(app.all(".histogram .outside")) == 4


def test_a_side_table_takes_the_height_that_is_there(start):
    app = start()
    app.go("Centrality")
    heights = []
    try:
        for height in (900, 1300):
            app.driver.set_window_size(1280, height)
            app.settle()
            heights.append(app.find(".side-panel .ag-root-wrapper").rect["height"])
    finally:
        app.driver.set_window_size(1280, 900)
    assert heights[1] - heights[0] > 300
