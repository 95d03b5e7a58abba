import doctest
import importlib
import pkgutil
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nodelens

ROOT = Path(__file__).parent.parent
FOLDERS = ("api", "pages", "components", "workspace", "formats", "algorithms", "assets")


def test_the_wheel_holds_every_module_and_asset(tmp_path):
    copy = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {
        f"nodelens/{path.relative_to(copy).as_posix().removeprefix('api/')}" for path in copy.rglob("*.*")
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, copy], check=True, capture_output=True
    )
    held = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name for name in held if ".dist-info/" not in name} == wanted


def test_importing_the_library_loads_no_web_framework():
    code = "import sys, nodelens; print({'dash', 'flask', 'plotly'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )


def test_docstring_examples_hold():
    names = ["nodelens", *(module.name for module in pkgutil.walk_packages(nodelens.__path__, "nodelens."))]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 15
    assert not any(result.failed for result in results)


def test_python_in_the_docs_runs(tmp_path):
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    blocks = [
        block for page in pages for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    ]
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True, capture_output=True)
