"""What spares a user's first visit to a page some waiting."""

import time

import pytest

HAS_PLOTLY = "return Boolean(window.Plotly)"
KEEP_POINTING = "setInterval(() => document.dispatchEvent(new PointerEvent('pointermove')), 20)"


def slider_places(app, label):
    sliders = app.all(f'[role=slider][aria-label="{label}"]')
    return [float(one.get_attribute("aria-valuenow")) for one in sliders if one.is_displayed()]


def test_plotly_loads_once_the_user_rests(start, browser):
    source = {"source": f"window.pointing = {KEEP_POINTING}"}
    added = browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", source)
    try:
        app = start()
    finally:
        browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added)
    time.sleep(1.5)
    assert not browser.execute_script(HAS_PLOTLY)
    browser.execute_script("clearInterval(window.pointing)")
    app.until(lambda: browser.execute_script(HAS_PLOTLY) and not app.all("#ahead *"))
    app.go("Labels")
    assert app.trace("accuracy")
    assert len(app.all("script[src*='plotly.min']")) == 1


def test_a_slider_starts_at_the_documents_value(start):
    app = start()
    app.go("Labels")
    assert slider_places(app, "Reach, α") == [0.9]
    app.type("Reach, α", 0.5)
    app.go("Data")
    app.go("Labels")
    assert slider_places(app, "Reach, α") == [0.5]


def test_a_slider_starts_at_the_value_that_the_browser_remembers(start):
    app = start()
    app.press("Generate")
    app.press("Watts–Strogatz")
    usual = slider_places(app, "Nodes")
    app.type("Nodes", 40)
    moved = slider_places(app, "Nodes")
    assert moved != usual
    app.driver.refresh()
    app.settle()
    assert slider_places(app, "Nodes") == pytest.approx(moved)
