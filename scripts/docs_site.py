"""Builds a site from the README, the manual and the docstrings: python scripts/docs_site.py FOLDER"""

import inspect
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from numpydoc.docscrape import NumpyDocString

import nodelens as nl
from nodelens import algorithms as alg

ROOT = Path(__file__).resolve().parent.parent
_INTRODUCTION = """# Reference

The short examples assume `from nodelens.algorithms import *`, with pandas as `pd` and NumPy as `np`.
Every function of a graph also takes a graph of NetworkX or igraph, a DataFrame or a matrix,
and `original_keys=True`.
"""


# The package's own modules call these methods of a Graph, and programs have no need of them.
_INTERNAL = (
    "node_types", "with_its_kinds_direction",
    "forget_adjacencies", "keys_of", "merge_rule", "of_kind", "rebuilt", "record_arrays", "y_up",
    "unmirrored_records", "with_meanings_of", "with_note", "with_notes", "with_records", "with_y_up",
)  # fmt: skip


def is_documented(member: str) -> bool:
    return not member.startswith(("_", "set_")) and member not in _INTERNAL


def public_names() -> dict[str, Any]:
    """Those that users are meant to call."""
    names = {
        f"nl.{name}": getattr(nl, name)
        for name in nl.__all__
        if name not in ("algorithms", "edits", "InputError")
    }
    return names | {f"alg.{name}": getattr(alg, name) for name in alg.__all__ if name not in nl.__all__}


def _call(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    plain = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return name + str(signature.replace(parameters=plain, return_annotation=signature.empty))


def _entry(name: str, thing: Any) -> list[str]:
    doc = NumpyDocString(inspect.getdoc(thing))
    lines = [
        f"## {name}",
        f"```python\n{_call(name, thing)}\n```",
        " ".join(doc["Summary"]),
        "\n".join(doc["Extended Summary"]),
    ]
    lines.append(
        "\n".join(
            f"- **`{one.name}`** *{one.type}* {' '.join(one.desc)}".replace(" ** ", " ")
            for one in doc["Parameters"]
        )
    )
    lines += [f"**Returns** `{one.type}`. {' '.join(one.desc)}" for one in doc["Returns"]]
    lines += ["```pycon\n" + "\n".join(doc["Examples"]) + "\n```", " ".join(doc["References"])]
    for member in sorted(dir(thing) if inspect.isclass(thing) else ()):
        found = getattr(thing, member)
        is_own = str(getattr(getattr(found, "fget", found), "__module__", "")).startswith("nodelens")
        if is_own and is_documented(member):
            summary = (inspect.getdoc(found) or "").partition(">>>")[0]
            lines.append(f"**`.{_call(member, found) if callable(found) else member}`** {summary}")
    return lines


def _topic(thing: Any) -> str:
    parts = inspect.unwrap(thing).__module__.split(".")
    is_of_a_topic = parts[1] == "algorithms" and len(parts) > 3 and parts[2] != "core"
    return parts[2] if is_of_a_topic else "graphs"


def build(site: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pages, readme = Path(folder, "pages"), (ROOT / "README.md").read_text("utf-8")
        shutil.copytree(ROOT / "docs", pages)
        (pages / "index.md").write_text(readme.replace("](docs/", "]("), "utf-8")
        changes = (ROOT / "CHANGELOG.md").read_text("utf-8")
        (pages / "CHANGELOG.md").write_text(changes.replace("](docs/", "]("), "utf-8")
        topics: dict[str, list[str]] = {"graphs": [_INTRODUCTION]}
        for name, thing in public_names().items():
            topics.setdefault(_topic(thing), []).extend(_entry(name, thing))
        for topic, lines in topics.items():
            (pages / f"reference-{topic}.md").write_text("\n\n".join(lines), "utf-8")
        manual = [{title: path} for title, path in re.findall(r"(?m)^\| \[(.*?)\]\(docs/(\S+\.md)\)", readme)]
        reference = [{topic.replace("_", " ").capitalize(): f"reference-{topic}.md"} for topic in topics]
        settings = {
            "site_name": "nodelens",
            "docs_dir": "pages",
            "use_directory_urls": False,
            "theme": {"name": "readthedocs", "highlightjs": False},  # which would come from the internet
            "nav": ["index.md", {"Manual": manual}, {"Reference": reference}, "CHANGELOG.md"],
        }
        Path(folder, "mkdocs.yml").write_text(json.dumps(settings))
        subprocess.run(
            [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site.resolve()],
            cwd=folder,
            check=True,
        )


if __name__ == "__main__":
    build(Path(sys.argv[1]))
