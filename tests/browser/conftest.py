import pytest

from dashboard import Dashboard
from nodelens.server import create_app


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
