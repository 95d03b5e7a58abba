"""The browser tells the server what it has on show."""

from nodelens.algorithms import limits


def test_a_table_is_dropped_only_once_it_has_left_the_screen(start, site, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 0)
    app = start()
    (space,) = site.app.server.extensions["nodelens.visitors"]._workspaces.values()
    tables = space.current_document.shown.caches.tables
    app.go("Centrality")
    app.tab("Bridges")
    before = app.rows()
    app.tab("Brokers")
    app.until(lambda: not tables.get("bridges"))
    assert tables.get("brokers")
    app.tab("Bridges")
    assert app.rows() == before
