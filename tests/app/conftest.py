from types import SimpleNamespace

import pytest

from nodelens.server import create_app, listen
from nodelens.serving import listening


@pytest.fixture
def listened(monkeypatch, capsys):
    """An app as ``listen`` leaves it, without any socket, and what was printed."""
    monkeypatch.setattr(listening, "_bound", lambda *_: [SimpleNamespace(getsockname=lambda: ("", 8050))])
    monkeypatch.setattr(listening, "_server_on", lambda *_: None)
    monkeypatch.setattr(listening, "warm_up", lambda: None)
    monkeypatch.setattr(listening.socket, "getfqdn", lambda: "lab.school.test")

    def listened(host, browser=False, **keywords):
        app = create_app(**keywords)
        listen(app, host, browser=browser)
        return app.server.test_client(), capsys.readouterr().out

    return listened
