"""The main job in Firefox and WebKit. It needs their drivers and a screen: docs/architecture.md says how."""

import os
import shutil
import warnings
from glob import glob

import pytest
from selenium import webdriver
from selenium.webdriver import Keys

from dashboard import Dashboard
from nodelens.server import create_app

pytestmark = pytest.mark.slow
# Neither driver hands over the console.
LISTEN = """window.faults = [];
    addEventListener("error", ({message}) => faults.push(message));
    addEventListener("unhandledrejection", ({reason}) => faults.push(`${reason}`));
    console.error = (...parts) => faults.push(parts.join(" "));
    const address = URL.createObjectURL;
    URL.createObjectURL = (blob) => address((window.saved = blob));
    document.addEventListener("click", (event) => event.target.download && event.preventDefault());"""


def firefox(driver):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    options.set_preference("webgl.force-enabled", True)  # also without a graphics card
    options.set_preference("ui.prefersReducedMotion", 1)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def webkit(driver):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = glob("/usr/lib/*/webkit2gtk-4*/MiniBrowser")[0]
    options.add_argument("--automation")
    # Selenium warns about a call of its own.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver))


@pytest.fixture(params=[(firefox, "geckodriver"), (webkit, "WebKitWebDriver")], ids=["firefox", "webkit"])
def other_browser(request):
    launch, driver = request.param
    if not (shutil.which(driver) and os.environ.get("DISPLAY")):
        pytest.skip(f"it needs {driver} and a screen")
    with launch(shutil.which(driver)) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def test_a_file_is_opened_measured_copied_and_saved(other_browser, site, data):
    site.app = create_app()
    other_browser.get(site.url)
    app = Dashboard(other_browser)
    app.settle()
    other_browser.execute_script(LISTEN)
    app.upload(data / "networks/got-edges.csv")
    app.shows("107 nodes · 352 edges", "#graph-size")
    assert app.drawn_colour("Tyrion") == app.hue("hue-0")
    app.click_node("Jon")
    assert {"Jon", "Samwell"} <= app.lit()

    app.go("Centrality")
    assert app.rows()[0][1] == "Tyrion"
    app.click(".script summary")
    app.find(".search input").send_keys(Keys.CONTROL, "v")
    app.until(lambda: "alg.pagerank(" in app.find(".search input").get_attribute("value"))
    app.go("Structure")
    app.tab("Distribution")
    app.find(".js-plotly-plot .point")

    app.upload(data / "networks/polblogs.gml")
    app.shows("1,490 nodes", "#graph-size")
    app.until(lambda: app.inked("edges", app.hue("hue-0")) > 2000)
    app.settle()
    assert "backbone" in app.text(".canvas-status")
    for kind, least in (("svg", 300_000), ("png", 100_000)):
        app.click("#exports summary")
        app.click(f"#exports [data-does={kind}]")
        assert (
            other_browser.execute_script("return saved.type.includes(arguments[0]) && saved.size", kind)
            > least
        )
    assert other_browser.execute_script("return faults") == []
