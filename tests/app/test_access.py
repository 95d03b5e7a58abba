"""Who gets in, and under which address."""

import os
import re

import pytest
from werkzeug.test import create_environ, run_wsgi_app

import nodelens as nl
from nodelens.server import create_app

HTML = {"Accept": "text/html"}


@pytest.mark.parametrize(("host", "line"), [("0.0.0.0", "Others join at"), ("127.0.0.1", "nodelens is at")])
def test_nothing_is_served_without_the_token(listened, tmp_path, host, line):
    client, printed = listened(host, data_dir=tmp_path)
    token = re.search(rf"{line} http://\S+:8050/\?token=(\w{{24}})", printed)[1]
    for rule in client.application.url_map.iter_rules():
        for method in rule.methods:
            assert client.open(re.sub("<[^>]*>", "1", rule.rule), method=method).status_code == 403
    asking = client.get('/?token=é&copy="><b>', headers=HTML)
    assert (asking.status_code, "not the token" in asking.text, '"><b>' in asking.text) == (403, True, False)
    assert client.get("/_dash-layout", headers={"Authorization": f"Bearer {token}"}).status_code == 200

    assert client.get(f"/links?copy=12&token={token}").location == "/links?copy=12"
    assert client.get("/_dash-layout").status_code == 200
    assert token in listened(host, data_dir=tmp_path)[1]
    assert token not in listened(host)[1]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1", 200),
        ("[::1]:80", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("[", 403),
    ],
)
def test_on_loopback_foreign_names_are_refused(listened, host, status):
    client, printed = listened("127.0.0.1")
    headers = {"Authorization": "Bearer " + re.search(r"token=(\w+)", printed)[1]}
    # A test client can't parse every host.
    request = create_environ("/_dash-layout", headers=headers) | {"HTTP_HOST": host}
    assert run_wsgi_app(client.application, request, buffered=True)[1].startswith(str(status))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://proxy.test", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_its_own_pages_may_post(headers, status):
    client = create_app().server.test_client()
    client.get("/")
    assert client.post("/api/uploads", data=b"a b", headers=headers).status_code == status


@pytest.mark.parametrize("passed_on", ["/class/net", ""])
def test_a_proxy_may_pass_its_prefix_on_or_take_it_off(listened, passed_on):
    client, printed = listened("127.0.0.1", public_url="https://school.test/class/net", token="secret")
    assert "Others join at https://school.test/class/net/?token=secret" in printed
    headers = {"Authorization": "Bearer secret", "Host": "school.test"}
    sources = re.findall(r'(?:src|href)="(/[^"]*)"', client.get(f"{passed_on}/links", headers=headers).text)
    assert len(sources) > 5
    assert all(source.startswith("/class/net/") for source in sources)
    assert client.get(f"{passed_on}/api/compiling", headers=headers).json == {"topic": None}
    assert client.get(f"{passed_on}/links/", headers=headers).location == "/class/net/"
    assert client.get(f"{passed_on}/?token=secret").location == "/class/net/"


def test_a_public_url_is_checked():
    with pytest.raises(nl.InputError, match="must be like"):
        create_app(public_url="/nodelens")


def test_the_settings_of_other_dash_apps_are_not_taken_over(monkeypatch):
    def served():
        server = create_app().server
        links = re.findall(r'(?:href|src)="([^"?]+)', server.test_client().get("/").text)
        return links, sorted(rule.rule for rule in server.url_map.iter_rules())

    usual = served()
    monkeypatch.setenv("DASH_ASSETS_EXTERNAL_PATH", "/elsewhere/")
    monkeypatch.setenv("DASH_INCLUDE_ASSETS_FILES", "false")
    monkeypatch.setenv("DASH_COMPRESS", "true")
    monkeypatch.setenv("DASH_MCP_ENABLED", "true")
    monkeypatch.setenv("DASH_URL_BASE_PATHNAME", "/other/")
    monkeypatch.setenv("DASH_SHARED_STORAGE", "not a backend")
    assert served() == usual
    assert os.environ["DASH_URL_BASE_PATHNAME"] == "/other/"
    assert any(link.endswith(".css") for link in usual[0])
