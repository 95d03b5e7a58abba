import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from visitor import Visitor

# The tests run on every core, where BLAS's own threads would only spin against each other.
threadpool_limits(1)
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """A server that a test starts must not open the developer's saved work."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def _no_faults(caplog):
    """A server shows a fault in place of a result and carries on. A test that causes one clears the log."""
    yield
    records = caplog.get_records("call")
    assert not [one.exc_info for one in records if one.name == "nodelens" and one.levelno >= logging.ERROR]


@pytest.fixture(scope="session")
def data():
    if "NODELENS_DATA" not in os.environ:
        pytest.skip("NODELENS_DATA names no folder of public data")
    return Path(os.environ["NODELENS_DATA"]).resolve()


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and the workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Also run the tests that CI has no time for.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("slow"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]


@pytest.fixture
def visit():
    """A new browser on an app, or with ``beside`` another tab of one. With a ``cookie``, it returns."""

    def visit(app, beside=None, cookie=None):
        client = beside.client if beside else app.server.test_client()
        if cookie:
            client.set_cookie("nodelens", cookie)

        def send(method, path, **keywords):
            with client.open(path, method=method, **keywords) as response:
                return response.status_code, response.data

        visitor = Visitor(send)
        visitor.client = client
        visitors = app.server.extensions["nodelens.visitors"]
        visitor.workspace = visitors.workspace(client.get_cookie("nodelens").value)
        return visitor

    return visit
