"""nodelens.view in a real JupyterLab."""

import pytest
from selenium.webdriver import ActionChains

from dashboard import Dashboard
from lab import command, jupyter_lab, printed_by, until
from nodelens import algorithms as alg

CELL = """import ipywidgets, nodelens as nl
day = nl.algorithms.school_day(3, 8)
left = nl.view(day, colour="class", height=420)
two = {"A1": "one", "B1": "other"}
right = nl.view(day.to_networkx(), colour=two, size="pagerank", camera=left, height=420)
ipywidgets.GridBox([left, right], layout={"grid_template_columns": "1fr 1fr"})"""


def test_two_views_follow_the_hand_and_the_program(browser, tmp_path):
    app, day = Dashboard(browser), alg.school_day(3, 8)

    def enter(number):
        browser.switch_to.default_content()
        browser.switch_to.frame(until(lambda: app.all("iframe[title=Network]")[number:])[0])
        until(lambda: browser.execute_script("return window.canvas?.viewer?.stage.scene?.legend"))
        app.settle()

    with jupyter_lab(browser, tmp_path, CELL):
        command(browser, "notebook:run-all-cells")
        enter(0)
        assert app.groups() == {
            code: {f"{letter}{at}" for at in range(1, 9)} for code, letter in enumerate("ABC")
        }
        browser.execute_script("canvas.viewer.find(canvas.viewer.stage.scene.names.indexOf('B2'))")
        until(lambda: printed_by(browser, "print(left.selection)") == "['B2']")
        printed_by(browser, "left.selection = ['A1', 'C3']; left.colour = 'betweenness'")
        enter(0)
        app.shows("betweenness", "#canvas > .legend")
        assert app.lit() == {"A1", "C3"}

        before = float(printed_by(browser, "print(left.positions.loc['A1', 'x'])"))
        enter(0)
        node = app.find(".stage")
        left, top = (
            round(at - side / 2)
            for at, side in zip(app.place("A1"), (node.rect["width"], node.rect["height"]), strict=True)
        )
        ActionChains(browser).move_to_element_with_offset(node, left, top).click_and_hold().move_by_offset(
            30, 0
        ).release().perform()
        until(lambda: float(printed_by(browser, "print(left.positions.loc['A1', 'x'])")) > before)

        enter(0)
        app.find(".stage").send_keys("+")
        until(lambda: not app.view("camera.following"))
        app.settle()
        scale = app.view("camera.scale")
        app.find(".timeline").click()
        until(lambda: app.view("scene.m") < day.m)
        count = app.view("scene.m")
        assert printed_by(browser, "print(left.graph.m)") == str(count)
        enter(1)
        until(lambda: app.view("camera.scale") == pytest.approx(scale))
        assert "other" in app.text("#canvas > .legend")

        assert printed_by(browser, "print(right.save('view.html'))") == "view.html"
    # JupyterLab logs errors of its own, such as for files that it looks for.
    assert [entry for entry in browser.get_log("browser") if "data:text" in entry["message"]] == []
    browser.get((tmp_path / "view.html").as_uri())
    app.shows("other", "#canvas > .legend")
