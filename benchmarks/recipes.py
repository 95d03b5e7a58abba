"""Edits, undo and saved work, beside the release that kept a snapshot of the graph for each edit.

python benchmarks/recipes.py PYTHON

PYTHON is the interpreter of an environment in which release e4840c9 is installed. Each release is measured in
fresh processes, by turns, and a time is the best of all the rounds.
"""

import gc
import gzip
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from reporting import heading, megabytes, row, timed

from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.visitors.store import Store, load_document

ROUNDS = 3
WIDE = (2_000, 1_000)
LARGE = (200_000, 1_000_000)


def write_files(folder: Path) -> None:
    random = np.random.default_rng(0)
    ends = random.integers(0, WIDE[0], (10_000, 2))
    pd.DataFrame(ends, columns=["source", "target"]).to_csv(folder / "small.csv", index=False)
    table = pd.DataFrame(random.random(WIDE).round(3)).add_prefix("gene ")
    table.rename_axis("id").to_csv(folder / "wide.csv")
    edges = pd.DataFrame(random.integers(0, LARGE[0], (LARGE[1], 2)), columns=["source", "target"])
    edges["weight"] = random.integers(1, 100, LARGE[1])
    edges.to_csv(folder / "large.csv", index=False)


def edit(document: Any, step: str, function: str, **arguments: Any) -> None:
    if find_spec("nodelens.workspace.documents.editing"):  # the older release
        editing = import_module("nodelens.workspace.documents.editing")
        document.edit(step, partial(getattr(editing, function), **arguments))
    else:
        document.edit(getattr(import_module("nodelens.formats.recipes.steps"), step)(*arguments.values()))


def saved(document: Any, folder: Path) -> Path:
    store = Store(Path(tempfile.mkdtemp(dir=folder)))
    store.save({document.id: document}, document.id)
    assert not store.problem, store.problem
    return Path(store.path_of(document.id))


def placed(document: Any) -> Any:
    """Return the document with random positions, since the layout is the same in both releases."""
    document.whole.positions.place(np.random.default_rng(0).random((document.whole.graph.n, 2), np.float32))
    return document


def held() -> float:
    gc.collect()
    return megabytes("VmRSS")


def wide(folder: Path) -> dict[str, float]:
    document = placed(document_from([folder / "small.csv"], [folder / "wide.csv"]))
    size, memory = saved(document, folder).stat().st_size, held()
    for number in range(100):
        edit(document, "SetNodeCell", "set_node_cell", node=str(number), column=f"gene {number}", text="7")
        if number % 25 == 24:
            path = saved(document, folder)
    return {
        "100 cell edits add to the file, MB": (path.stat().st_size - size) / 1e6,
        "100 cell edits add to the memory, %": 100 * (held() / memory - 1),
    }


def large(folder: Path) -> dict[str, float]:
    document = placed(document_from([folder / "large.csv"]))
    size = saved(document, folder).stat().st_size
    edits, undos = [], []
    for node in document.whole.graph.ids[:5]:
        edits.append(timed(partial(edit, document, "RemoveNodes", "remove_nodes", nodes=(node,)))[1])
        undos.append(timed(document.undo)[1])
    document.redo()
    path = saved(document, folder)
    reopened, seconds = timed(load_document, path)
    return {
        "removing a node, s": min(edits),
        "undoing it, s": min(undos),
        "reopening, s": seconds,
        "the first undo after reopening, s": timed(reopened.undo)[1],
        "saved before any edit, MB": size / 1e6,
        "saved after one, MB": path.stat().st_size / 1e6,
    }


PARTS: dict[str, Callable[[Path], dict[str, float]]] = {"wide": wide, "large": large}


def measured(python: str, part: str, folder: Path) -> dict[str, float]:
    done = subprocess.run(
        [python, "-W", "ignore", __file__, part, folder], check=True, stdout=subprocess.PIPE
    )
    return dict(json.loads(done.stdout))


def main(older: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder)
        sources = len(gzip.compress((folder / "large.csv").read_bytes())) / 1e6
        pythons = (older, sys.executable)
        tables = []
        for part, rounds in (("wide", 1), ("large", ROUNDS)):
            runs = [[measured(python, part, folder) for python in pythons] for _ in range(rounds)]
            tables.append(pd.DataFrame([pd.DataFrame(own).min() for own in zip(*runs, strict=True)]).T)
    table = pd.concat(tables).set_axis(["before", "now"], axis=1)
    targets = table["before"].copy()
    targets.iloc[:2] = 1, 10
    targets[targets.index.str.startswith("saved")] += sources
    heading("", "e4840c9", "now", "target")
    for title, (before, now) in table.iterrows():
        row(title, f"{before:.3g}", f"{now:.3g}", f"{targets[title]:.3g}")
    missed = table.index[table["now"] > targets]
    sys.exit(f"Missed: {'; '.join(missed)}" if len(missed) else 0)


if __name__ == "__main__":
    if sys.argv[1] in PARTS:
        print(json.dumps(PARTS[sys.argv[1]](Path(sys.argv[2]))))
    else:
        main(sys.argv[1])
