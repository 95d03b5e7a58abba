"""Follows docs/tutorial.md. With TUTORIAL_PICTURES=1, it takes that page's pictures anew."""

import io
import os
from pathlib import Path

import networkx as nx
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text("utf-8")


def test_the_tutorial_leads_to_a_finding_a_figure_and_a_report(start, tmp_path):
    def sees(text, selector=".side-panel"):
        assert text in TUTORIAL
        app.shows(text, selector)

    def picture(name):
        assert f"(tutorial/{name}.webp)" in TUTORIAL
        if os.environ.get("TUTORIAL_PICTURES"):
            app.settle()
            Image.open(io.BytesIO(app.driver.get_screenshot_as_png())).save(DOCS / f"tutorial/{name}.webp")

    app = start()
    app.driver.execute_script("localStorage['stays-on-data'] = ''")  # as in a new browser
    app.upload(DOCS / "tutorial/characters.csv")
    sees("77 nodes · 254 edges", "#graph-size")
    app.shows("Findings", "h1")
    app.press("Show it")
    picture("findings")

    app.tab("Ranking")
    app.tab("Betweenness")
    sees("Valjean")
    assert f"{nx.betweenness_centrality(nx.les_miserables_graph())['Valjean']:.2f}" in TUTORIAL
    app.go("Filter")
    app.pick("#add-filter", "k-core")
    sees("59 of 77 nodes", "#graph-size")
    picture("filter")

    app.go("Data")
    app.go("Look")
    app.tab("Picture")
    app.find("#tool-panel input[id*=title]").send_keys("The core of Les Misérables")
    picture("figure")
    figure = app.download("#tool-panel [data-does=svg]", "characters.svg", tmp_path).decode()
    assert ("The core of Les Misérables" in figure, "Valjean" in figure) == (True, True)
    app.click("#exports summary")
    assert "Valjean" in app.download("[data-does=report]", "characters.html", tmp_path).decode()
