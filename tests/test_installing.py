"""uv takes its packages from where pip does."""

import os
import runpy
from pathlib import Path

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "scripts/uv_install.py"))
CONFIGURATION = """[global]
index-url = https://overruled.test/simple
find-links = /wheels /more-wheels
timeout = 2.0
[install]
index-url = https://mirror.test/simple
extra-index-url = https://overruled.test/extra
[download]
cert = /not-for-installing.pem
"""


def test_uv_gets_the_settings_of_pips_file_and_environment(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    (path := tmp_path / "pip.conf").write_text(CONFIGURATION)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(path))
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", "https://one.test/simple https://two.test/simple")
    variables = SCRIPT["uv_variables"](SCRIPT["pip_settings"]())
    assert variables["UV_INDEX_URL"] == "https://mirror.test/simple"
    assert variables["UV_EXTRA_INDEX_URL"] == "https://one.test/simple https://two.test/simple"
    assert (variables["UV_FIND_LINKS"], variables["UV_HTTP_TIMEOUT"]) == ("/wheels,/more-wheels", "2")
    assert variables.get("SSL_CERT_FILE") != "/not-for-installing.pem"


def test_without_settings_uv_keeps_its_own():
    assert SCRIPT["uv_variables"]({}) == {}
