import ast
import doctest
import importlib
import json
import linecache
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from importlib import metadata
from pathlib import Path

import pytest

import interface
import nodelens

ROOT = Path(__file__).parent.parent
FOLDERS = ("api", "pages", "components", "workspace", "formats", "algorithms", "assets")


def source_in(copy):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


def test_the_wheel_holds_every_module_and_asset(tmp_path):
    copy = source_in(tmp_path / "source")
    wanted = {
        f"nodelens/{path.relative_to(copy).as_posix().removeprefix('api/')}" for path in copy.glob("*/**/*.*")
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, copy], check=True, capture_output=True
    )
    held = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name for name in held if ".dist-info/" not in name} == wanted


def test_what_the_source_imports_is_declared():
    imported = set()
    for path in (path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [one.name for one in node.names]
                imported |= {name.split(".")[0] for name in names}
    declared = {re.match(r"[\w-]+", line)[0] for line in metadata.requires("nodelens")}
    declared |= {"nodelens", "distributed"}  # dask[distributed]
    makers = metadata.packages_distributions() | {"nodelens": ["nodelens"]}
    used = {makers[name][0].lower().replace("_", "-") for name in imported - sys.stdlib_module_names}
    assert used - declared == set()


def test_importing_the_library_loads_no_web_framework():
    code = "import sys; from nodelens import *; print({'dash', 'flask', 'plotly'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )


def test_docstring_examples_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # some write files
    names = ["nodelens", *(module.name for module in pkgutil.walk_packages(nodelens.__path__, "nodelens."))]
    modules = [importlib.import_module(name) for name in names]
    linecache.clearcache()  # doctest would look at each cached file again for every docstring
    results = [
        doctest.testmod(module) for module in modules if ">>>" in Path(module.__file__).read_text("utf-8")
    ]
    assert sum(result.attempted for result in results) > 15
    assert not any(result.failed for result in results)


def test_the_public_interface_only_grows():
    now = interface.described()
    for name, pinned in json.loads(interface.PINNED.read_text("utf-8")).items():
        assert name in now
        in_order = [part for part in pinned if not part.startswith(("*", "-", "."))]
        assert now[name][: len(in_order)] == in_order, name
        assert set(pinned) <= set(now[name]), name
        assert all("=" in part or part[0] in "*-." for part in set(now[name]) - set(pinned)), name


OFFLINE = """import sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("no network")
sys.addaudithook(refuse)
"""
MAIN_JOB = """import nodelens as nl, os
from nodelens.server import create_app
assert nl.__file__.startswith(os.environ["PYTHONPATH"])
nl.write(nl.algorithms.example("karate"), "club.csv")
client = create_app("club.csv").server.test_client()
assert {client.get(path).status_code for path in ("/", "/assets/canvas/viewer.mjs", "/_dash-layout")} == {200}
assert "<svg" in nl.draw("club.csv", "club.svg").read_text("utf-8")
assert "image/png" in nl.view("club.csv", size="degree")._repr_mimebundle_()[0]
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_a_release_installs_and_works_offline(kind, tmp_path):
    """In an empty environment."""
    copy, environment = source_in(tmp_path / "source"), tmp_path / "environment"
    run = partial(subprocess.run, check=True, capture_output=True, text=True)
    if kind == "git":
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=a", "-c", "user.email=a@a.test", "commit", "-m", "a"],
        ):
            run(["git", *words], cwd=copy)
    else:
        run(
            [sys.executable, "-m", "build", "-o", tmp_path / "dist", copy]
        )  # the wheel is made from the sdist
    release = f"git+file://localhost{copy}" if kind == "git" else next((tmp_path / "dist").glob("*.whl"))
    run([sys.executable, "-m", "venv", environment])
    python, address = environment / "bin/python", release if kind == "git" else release.as_uri()
    run([python, "-m", "pip", "install", "--no-compile", f"nodelens[notebook] @ {address}"])
    shutil.rmtree(copy)
    (tmp_path / "sitecustomize.py").write_text(OFFLINE)
    run = partial(run, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    run([python, "-c", MAIN_JOB])
    run([environment / "bin/nodelens", "report", "club.csv", "-o", "club.html", "--sections", "size"])
    assert "34 nodes" in (tmp_path / "club.html").read_text("utf-8")
