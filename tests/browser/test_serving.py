"""A visit through a token and a path prefix, and what a browser's faults and odd names leave of the page."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys

from dashboard import Dashboard
from nodelens.algorithms import limits
from nodelens.pages import PAGES
from nodelens.server import create_app
from samples import MARKUP, ODD_GRAPHS


def join_and_work(browser, url, tmp_path):
    browser.get(url)
    app = Dashboard(browser)
    assert "403" in browser.get_log("browser")[0]["message"]
    app.find("input[name=token]").send_keys("chalk", Keys.ENTER)
    app.find("#file-picker")
    app.settle()
    (tmp_path / "pair.csv").write_text("source,target\nAda,Ben\nBen,Cy\n")
    app.upload(tmp_path / "pair.csv")
    app.shows("3 nodes", "#graph-size")
    app.go("Centrality")
    browser.refresh()
    app.shows("Ben leads")
    assert browser.current_url == f"{url}centrality"
    assert b"Ben" in app.download(".exhibit a[download]", "pair-centrality.csv", tmp_path)
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map((one) => one.name)")
    assert len(loaded) > 20
    assert [name for name in loaded if not name.startswith(url)] == []


def test_joining_under_a_path_prefix(site, browser, tmp_path):
    site.app = create_app(public_url=f"{site.url}networks", token="chalk")
    join_and_work(browser, f"{site.url}networks/", tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("nginx"), reason="it needs nginx")
def test_the_documented_nginx_block_works(site, browser, tmp_path):
    docs = (Path(__file__).parents[2] / "docs/serving.md").read_text("utf-8")
    block = re.search(r"```nginx\n(.*?)```", docs, re.DOTALL)[1].replace("8050", str(urlsplit(site.url).port))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} "
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {block} }} }}"
    )
    site.app = create_app(public_url=(url := f"http://127.0.0.1:{port}/networks/"), token="chalk")
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            Dashboard(browser).until((tmp_path / "pid").exists)
            join_and_work(browser, url, tmp_path)
        finally:
            proxy.terminate()


def test_a_lost_webgl_context_is_named_and_comes_back(start):
    app = start()
    before = app.drawn_colour("Valjean")
    app.view("(window.losing = stage.nodes.gl.getExtension('WEBGL_lose_context')).loseContext()")
    app.shows("stopped drawing", ".canvas-status")
    app.view("window.losing.restoreContext()")
    app.until(lambda: not app.all(".canvas-status > *"))
    app.settle()
    assert app.drawn_colour("Valjean") == before


@pytest.mark.parametrize(
    "name",
    ["odd names", *(pytest.param(name, marks=pytest.mark.slow) for name in ("empty", "only self-loops"))],
)
def test_odd_graphs_are_drawn_and_markup_stays_text(start, name):
    app, seen = start(ODD_GRAPHS[name]), False
    for page in (
        page for page in PAGES if page.section != "Teach" and page.title not in ("Models", "Scale", "Curve")
    ):
        for tab in app.every_tab(page.title):
            assert not app.all("img[src=x]"), (page.title, tab)
            assert app.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
            seen |= MARKUP in app.text()
    assert seen == (name == "odd names")


def test_a_drop_past_a_limit_is_refused_before_it_is_sent(start, tmp_path):
    app = start()
    with open(large := tmp_path / "large.csv", "wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    app.upload(large)
    app.shows("1,000,000,001 bytes, and the limit is 1,000,000,000 (NODELENS_MAX_FILE_BYTES)")
    for path in (many := [tmp_path / f"{number}.csv" for number in range(21)]):
        path.write_text("a,b")
    app.upload(*many)
    app.shows("21 files, and the limit is 20 (NODELENS_MAX_DROPPED_FILES)")
