"""A command loads only what it needs, and the first page is served before the dashboard is there."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from werkzeug.test import Client

import nodelens as nl
from nodelens.server import dashboard
from nodelens.serving.access import Access
from nodelens.serving.data_folder import upload_folder
from nodelens.serving.first_work import FirstWork
from nodelens.serving.listening import prepare
from nodelens.serving.loading import Loading

NUMERIC = {"numpy", "pandas", "numba", "scipy", "pyarrow"}
WITH_TOKEN = {"Authorization": "Bearer class"}


def modules_after(code, *arguments):
    at_the_end = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    command = [sys.executable, "-c", at_the_end + code, *map(str, arguments)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return set(printed.splitlines()[-1].split())


def test_summary_imports_no_dash_and_no_other_algorithms(tmp_path):
    (path := tmp_path / "three.csv").write_text("source,target\na,b\nb,c\n")
    loaded = modules_after("from nodelens.cli import main; main()", "summary", path)
    assert "nodelens.algorithms.structure.summary" in loaded
    assert not {"dash", "flask", "matplotlib", "sklearn", "nodelens.algorithms.ties.ergm"} & loaded


def test_the_first_page_needs_no_numeric_library():
    code = """import nodelens.cli
from nodelens.launching import Access, Loading
Loading(Access(), "")"""
    loaded = modules_after(code)
    assert "dash" in loaded
    assert not NUMERIC & loaded


@pytest.mark.parametrize("package", [nl, nl.algorithms])
def test_public_names_are_listed_and_found(package):
    assert set(package.__all__) <= set(dir(package))
    for name in package.__all__:
        assert getattr(package, name).__name__.endswith(name)
    with pytest.raises(AttributeError, match="no_such_name"):
        _ = package.no_such_name


@pytest.fixture
def access():
    return Access("https://school.test/nets/", "class", "owner", names={"localhost"})


def load(loading, access):
    app = dashboard(FirstWork(None), access, None, upload_folder(None))
    prepare(app, "127.0.0.1")
    loading.hand_over_to(app)


def test_the_early_page_is_the_dashboards_own(access):
    def page():
        text = client.get("/nets/findings", headers=WITH_TOKEN).text
        return re.sub(r'"end_id":"[^"]*"', "", text)  # each load of a page has its own

    loading = Loading(access, "findings")
    client = Client(loading)
    early = page()
    for address in re.findall(r'(?:src|href)="([^"]+)"', early):
        if address != "callbacks.js":
            path = address if address.startswith("/") else f"/nets/{address}"
            with client.get(path, headers=WITH_TOKEN) as response:
                assert (path.startswith("/nets/"), response.status_code) == (True, 200), address
    load(loading, access)
    assert page() == early


@pytest.mark.parametrize("path", ["/", "/nets/", "/assets/dom.mjs", "/nets/assets/dom.mjs"])
def test_what_is_served_early_needs_the_token_and_a_known_host(access, path):
    client = Client(Loading(access, ""))
    assert client.get(path).status_code == 403
    assert client.get(path, headers=WITH_TOKEN | {"Host": "other.test"}).status_code == 403
    with client.get(path, headers=WITH_TOKEN) as response:
        assert response.status_code == 200


def test_no_lesson_is_served_early(access):
    client = Client(Loading(access, ""))
    assert client.get("/assets/lessons/01-searches.toml", headers=WITH_TOKEN).status_code == 404


def test_the_opening_link_works_once_across_the_handover(access):
    loading = Loading(access, "")
    access.opening_token = "once"
    assert Client(loading).get("/nets/?token=once").headers["Location"] == "/nets/"
    load(loading, access)
    assert Client(loading).get("/nets/?token=once").status_code == 403


def test_other_requests_wait_for_the_dashboard(access):
    loading = Loading(access, "")
    with ThreadPoolExecutor() as threads:
        layout = threads.submit(Client(loading).get, "/nets/_dash-layout", headers=WITH_TOKEN)
        personal = threads.submit(Client(loading).get, f"/nets/?me={'a' * 32}", headers=WITH_TOKEN)
        load(loading, access)
    assert "page-panel" in layout.result().text
    assert layout.result().headers["Set-Cookie"].startswith("nodelens=")
    assert personal.result().status_code == 303
