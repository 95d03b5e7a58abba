"""What is on screen is what is stored, saved and shared."""

from xml.etree import ElementTree

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from dashboard import Dashboard
from nodelens import algorithms as alg
from nodelens.server import create_app

KARATE = alg.example("karate")
LONG = "A department whose name goes on for well over forty letters, and then for as many again, number "


def test_typing_through_a_row_loses_no_key_and_no_digit(start, site):
    app = start(KARATE.with_nodes(KARATE.nodes.assign(amount=593.18373, year=1599, note="")))
    app.go("Table")
    ActionChains(app.driver).double_click(app.find('.ag-row[row-index="0"] [col-id="c2"]')).perform()
    app.find(".ag-cell-editor input").send_keys(Keys.HOME, "-")
    ActionChains(app.driver).send_keys(Keys.TAB, "1600", Keys.TAB, "a").pause(1.5).send_keys(
        "bc", Keys.ENTER
    ).perform()
    app.settle()
    assert app.rows()[0][2:5] == ["-593.18373", "1600", "abc"]


def test_a_saved_legend_keeps_its_names_whole_and_its_ramp_on_one_line(start, tmp_path):
    columns = {
        "unit": [LONG + "12"[node % 2] for node in range(34)],
        "y" * 70: np.linspace(99.987, 100.49, 34),
    }
    app = start(KARATE.with_nodes(KARATE.nodes.assign(**columns)))

    def saved(column):
        app.choose("colour", column)
        app.click("#exports summary")
        (folder := tmp_path / column).mkdir()
        return ElementTree.fromstring(app.download("[data-does=svg]", "Karate club.svg", folder)).findall(
            ".//{*}text"
        )

    text = "".join(one.text for one in saved("unit"))
    assert (f"{LONG}1" in text, f"{LONG}2" in text) == (True, True)
    low, high = (one.get("y") for one in saved("y" * 70) if one.text.strip() in ("99.987", "100.49"))
    assert low == high


@pytest.mark.slow
def test_a_link_opened_with_the_token_shows_the_same_route_and_selection(site, browser):
    site.app, app = create_app(KARATE, token="chalk"), Dashboard(browser)

    def enter(url):
        browser.delete_all_cookies()
        browser.execute_script("try { sessionStorage.clear() } catch {}")
        browser.get(url)
        app.find("input[name=token]").send_keys("chalk", Keys.ENTER)
        app.settle()

    def follow_a_new_link():
        app.click("#exports summary")
        app.click("[data-does=share]")
        enter(app.find(".link-dialog input").get_attribute("value"))

    enter(site.url)
    app.tab("Route")
    app.click_node("16")
    app.click_node("25")
    app.shows("From 16 to 25")
    route = app.pairs("marks")
    follow_a_new_link()
    app.shows("From 16 to 25")
    assert app.pairs("marks") == route

    app.tab("Search")
    app.click_node("11")
    said = app.seek(3)
    follow_a_new_link()
    app.shows(said, ".narration")
    app.go("Table")
    app.click('.ag-header-cell[col-id="c2"] .ag-header-cell-label')
    app.click_node("33")
    rows, lit = app.rows()[:5], app.lit()
    follow_a_new_link()
    app.until(lambda: app.lit() == lit)
    app.until(lambda: app.rows()[:5] == rows)
    assert all("403" in entry["message"] for entry in browser.get_log("browser"))  # the page that asks for it


def test_a_hover_card_follows_a_click_and_keeps_to_the_step(start):
    app = start(KARATE)
    app.go("Labels")
    app.seek(0)
    app.pointer_at(*app.place("16")).perform()
    app.shows("predicted, at this step\nnot reached", ".hover-card")
    app.seek(-1)
    app.shows("predicted\nMr. Hi", ".hover-card")
    app.pick("#brush", "Officer")
    app.click_node("16")
    app.shows("clicked club seeds\nOfficer", ".hover-card")


def test_search_names_a_hidden_node_and_the_top_bar_fits_a_phone(start):
    app = start(KARATE)
    app.go("Filter")
    app.pick("#add-filter", "k-core")
    app.find(".search input").send_keys("11")
    app.shows("Hidden by a filter: 11", "#found-nodes")
    size = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    app.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        edges = [one.rect["x"] + one.rect["width"] for one in app.all(".top-bar > *")]
    finally:
        app.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert 350 < max(edges) <= 390


@pytest.mark.slow
def test_a_presented_lesson_obeys_its_keys_and_outlasts_a_reload(start):
    app = start()
    app.go("Lessons")
    app.find('[data-lesson="01-searches"]').click()
    for _ in range(2):
        app.find("#lesson[aria-busy=false]")
        app.click("#lesson .primary")
    app.find("#lesson[aria-busy=false]")
    app.settle()
    app.find(".search input").send_keys("a", Keys.PAGE_DOWN)
    answer = app.text("#lesson .answer")
    app.settle()
    app.driver.refresh()
    app.shows(answer, "#lesson .answer")
    app.until(lambda: app.find(".player").is_displayed())
    app.press("Present")
    app.driver.execute_script("document.querySelector('#lesson .primary').focus()")
    for title in ("Pause", "Play"):
        ActionChains(app.driver).send_keys(" ").perform()
        assert app.all(f".player [title={title}]")
    assert app.text("#lesson .answer") == answer
