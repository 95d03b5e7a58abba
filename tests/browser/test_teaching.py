import tomllib

import pytest
from selenium.webdriver import ActionChains, Keys

from nodelens.workspace.learning.lessons import built_in


def moment(app):
    app.find("#lesson[aria-busy=false]")
    assert [one.text for one in app.all(".problem")] == []


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (at > 0)) for at, name in enumerate(built_in())]
)
def test_a_lesson_plays_to_its_end(start, name):
    app = start()
    app.go("Lessons")
    app.find(f'[data-lesson="{name}"]').click()
    for step in tomllib.loads(built_in()[name].decode())["step"]:
        moment(app)
        app.settle()
        assert (app.text("#lesson .question"), app.text("h1")) == (step["ask"], step["before"]["page"])
        veiled = app.driver.execute_script(
            "return [...document.querySelectorAll('#page .panel-slot > *')].some((one) => "
            "getComputedStyle(one).filter !== 'none')"
        )
        assert veiled == (step.get("hide") != "nothing")
        app.find("#lesson .primary").click()
        moment(app)
        assert app.text("#lesson .answer") == step["answer"]
        app.shows(step.get("shows", ""))
        app.find("#lesson .primary").click()
    assert not app.all("#lesson")


@pytest.mark.slow
def test_a_lecturer_presents_and_shares(start, tmp_path):
    app = start()
    (lesson := tmp_path / "mine.toml").write_text(
        'title = "Mine"\n[[step]]\ngraph = {example = "florentine"}\nask = "<b>Who?</b>"\nanswer = "Medici"\n'
        'before = {page = "Paths", tabs = ["Search"], set = {Search = "Depth-first"}}'
    )
    app.go("Lessons")
    app.driver.execute_script("HTMLInputElement.prototype.click = () => {}")  # no file dialog
    app.press("Play my own")
    app.find("#lesson-picker").send_keys(str(lesson))
    moment(app)
    assert app.text("#lesson .question") == "<b>Who?</b>"
    height = app.view("document.querySelector('h1').getBoundingClientRect().height")
    app.press("Present")

    def press(*keys):
        ActionChains(app.driver).send_keys(*keys).perform()

    def controls():
        return any(one.is_displayed() for one in app.all(".control"))

    assert app.view("document.querySelector('h1').getBoundingClientRect().height") > 1.2 * height
    assert not controls()
    press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    assert app.find(".player input").get_attribute("value") == "2"
    press(" ")
    assert app.all(".player [title=Pause]")
    press(Keys.PAGE_DOWN)
    app.shows("Medici", "#lesson .answer")
    press(Keys.ESCAPE)
    assert controls()
    app.click("[title='Zoom in']")
    shown = app.view("[scene.names, [...scene.positions], camera.x, camera.y]")
    app.find("#exports summary").click()
    app.find("[data-does=share]").click()
    link, lecturer = app.find(".link-dialog input").get_attribute("value"), app.driver.get_cookie("nodelens")

    app.driver.delete_all_cookies()
    app.driver.get(link)
    app.shows("The stack runs")
    app.until(lambda: app.view("camera.zoom") == pytest.approx(1.6))
    assert app.view("[scene.names, [...scene.positions], camera.x, camera.y]") == shown
    app.go("Edit")
    app.press("Erase")
    app.click_node("Medici")
    app.shows("14 nodes", "#graph-size")
    app.driver.add_cookie(lecturer)
    app.driver.refresh()
    app.shows("15 nodes", "#graph-size")
