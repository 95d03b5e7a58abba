import threading

import pytest

from dashboard import Dashboard
from nodelens.algorithms.pool import THREADS, map_chunks
from nodelens.server import create_app


@pytest.fixture(scope="session", autouse=True)
def _pool_threads():
    """dash.testing kills each thread that began after its server, so the shared pool's must begin before."""
    together = threading.Barrier(THREADS)
    list(map_chunks(lambda _: together.wait(), range(THREADS)))


@pytest.fixture
def start(dash_duo, tmp_path):
    """Starts a server and opens it. Any error in the browser's console fails the test."""

    def start(network=None):
        dash_duo.driver.set_window_size(1280, 900)
        dash_duo.start_server(create_app(network, tmp_path))
        dash_duo.driver.implicitly_wait(0)
        dashboard = Dashboard(dash_duo)
        dashboard.settle()
        return dashboard

    yield start
    assert dash_duo.get_logs() == []
