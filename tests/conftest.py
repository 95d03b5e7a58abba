import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from selenium.webdriver import ChromeOptions
from threadpoolctl import threadpool_limits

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


@pytest.fixture(scope="session")
def data():
    if "NODELENS_DATA" not in os.environ:
        pytest.skip("NODELENS_DATA names no folder of public data")
    return Path(os.environ["NODELENS_DATA"])


def pytest_setup_options():
    """A hook of dash.testing. Without a graphics card, Chromium draws WebGL only if it is told to."""
    options = ChromeOptions()
    for flag in ("--enable-unsafe-swiftshader", "--disable-background-networking", "--lang=en-US"):
        options.add_argument(flag)
    for flag in os.environ.get("BROWSER_FLAGS", "").splitlines():
        options.add_argument(flag)
    options.binary_location = shutil.which("chromium") or ""
    if options.binary_location and (driver := shutil.which("chromedriver")):
        os.environ.setdefault("SE_CHROMEDRIVER", driver)  # or Selenium looks for one on the internet
    os.environ.setdefault("SE_AVOID_STATS", "true")
    return options
