"""What may befall a server that is left running: a deleted folder, damage, a kill, a full disk, a crowd."""

import errno
import io
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nodelens as nl
from nodelens.server import create_app
from nodelens.workspace.visitors import store

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs links, signals or caps")


def log(rows, name="a"):
    """Timed records of two kinds, of which pairs repeat."""
    ends = np.random.default_rng(0).integers(rows // 20 + 3, size=(rows, 2))
    lines = (
        f"{name}{one},{name}{other},2021-03-{1 + at % 28:02},{'ab'[at % 2]}"
        for at, (one, other) in enumerate(ends)
    )
    return "\n".join(["sender,recipient,date,kind", *lines]).encode()


def saved_graphs(folder):
    return {graph.name: graph for graph in map(nl.read, folder.glob("work/*/*.nodelens"))}


def cookie_of(visitor):
    return visitor.client.get_cookie("nodelens").value


def state_of_saving(visitor):
    for _ in range(100):  # a layout that is still settling changes the work again
        visitor.workspace.save()
        if (said := visitor.client.get("/api/saving").json)["state"] != "saving":
            break
        time.sleep(0.1)
    return said


def test_a_deleted_data_folder_is_written_again(visit, tmp_path):
    visitor = visit(create_app(data_dir=(folder := tmp_path / "data")))
    visitor.upload("first.csv", log(60))
    assert state_of_saving(visitor)["state"] == "saved"
    folder.rename(tmp_path / "bin")
    visitor.upload("second.csv", log(80))
    assert state_of_saving(visitor)["state"] == "saved"
    assert {name: len(one.records) for name, one in saved_graphs(folder).items()} == {
        "first.csv": 60,
        "second.csv": 80,
    }

    with visitor.workspace._saving:
        shutil.rmtree(folder)
        folder.write_text("now a file")
    assert state_of_saving(visitor) == {"state": "failed", "problem": "Not a directory"}


@pytest.mark.parametrize(("fate", "said"), [("damaged", "It is untouched"), ("deleted", "has been deleted")])
def test_a_large_save_that_fails_to_load_is_named_when_it_is_chosen(fate, said, visit, tmp_path, monkeypatch):
    before = visit(create_app(data_dir=tmp_path))
    for name in ("large.csv", "other.csv"):
        before.upload(name, log(60))
    before.workspace.save()
    shutil.copytree(tmp_path / "work", tmp_path / "later/work")
    monkeypatch.setattr(store, "_LOADED_AT_ONCE", 0)
    visitor = visit(create_app(data_dir=tmp_path / "later"), cookie=cookie_of(before))
    name = next(key for key, title in visitor.workspace.titles().items() if title == "large.csv")
    path = visitor.workspace.store.path_of(name)
    path.write_bytes(path.read_bytes().replace(b"PAR1", b"PAR2")) if fate == "damaged" else path.unlink()
    visitor.set("graph", "value", name)
    assert "'large.csv' was taken off the list" in visitor.text("refusal")
    assert said in visitor.text("refusal")


@only_on_linux
@pytest.mark.parametrize(
    "link", ["0.nodelens", "closed/0.nodelens", "closed", "current", ".0.part", "version-1"]
)
def test_a_dangling_link_locks_nobody_out(link, visit, tmp_path):
    before = visit(create_app(data_dir=tmp_path))
    before.upload("mine.csv", log(60))
    before.workspace.save()
    shutil.copytree(tmp_path / "work", tmp_path / "later/work")
    (path := next(tmp_path.glob("later/work/*")) / link).parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(tmp_path / "nowhere")
    visitor = visit(create_app(data_dir=tmp_path / "later"), cookie=cookie_of(before))
    assert "mine.csv" in visitor.workspace.titles().values()
    assert (link in visitor.text("refusal")) == link.endswith(".nodelens")
    visitor.upload("next.csv", log(70))
    assert state_of_saving(visitor)["state"] == "saved"


EDITING = """
import pathlib, resource, signal, sys
from functools import partial
from nodelens.formats.recipes import editing, steps
from nodelens.workspace.visitors.store import Store
from nodelens.workspace.visitors.unloaded import Unloaded

store = Store(pathlib.Path(sys.argv[1]))
(found,) = store.load()
document = store.read(found) if isinstance(found, Unloaded) else found
if sys.argv[2:]:  # the system itself then cuts a write short
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]), -1))
while True:
    count = str(int(document.whole.graph.nodes["edits"].iloc[0]) + 1)
    cell = {"node": document.whole.graph.ids[0], "column": "edits", "text": count}
    document.edit(steps.SetNodeCell(**cell))
    store.save({document.id: document}, document.id)
    print(store.problem or count, flush=True)
"""


def counting_file(folder):
    (source := folder / "log.csv").write_bytes(log(20_000))
    graph = nl.read(source)
    (folder / "work").mkdir()
    nl.write(graph.with_nodes(graph.nodes.assign(edits=0)), folder / "work/a.nodelens")
    return graph


def editing(folder, *arguments):
    command = [sys.executable, "-c", EDITING, folder / "work", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@only_on_linux
def test_a_kill_at_any_moment_keeps_every_record_and_each_edit_that_was_called_saved(tmp_path):
    graph, rng = counting_file(tmp_path), np.random.default_rng(0)
    for _ in range(12):
        with editing(tmp_path) as process:
            saved = process.stdout.readline()
            time.sleep(rng.uniform(0, 0.2))
            process.kill()
            saved = int([saved, *process.stdout.read().split()][-1])
        again = nl.read(tmp_path / "work/a.nodelens")
        assert again.nodes["edits"].iloc[0] in (saved, saved + 1)
        assert again.records.equals(graph.records)


@only_on_linux
def test_a_write_that_the_system_cuts_short_keeps_the_last_save(tmp_path):
    counting_file(tmp_path)
    before = (tmp_path / "work/a.nodelens").read_bytes()
    with editing(tmp_path, str(len(before) // 2)) as process:
        said = process.stdout.readline()
        process.kill()
    assert said == "File too large\n"
    assert (tmp_path / "work/a.nodelens").read_bytes() == before


class FullDisk(io.BytesIO):
    def write(self, _content):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("suffix", [".nodelens", ".graphml", ".parquet"])
def test_work_can_be_exported_from_a_full_disk(suffix, visit, tmp_path, monkeypatch):
    visitor = visit(create_app())
    visitor.upload("mine.csv", log(60))
    monkeypatch.setattr(tempfile, "TemporaryFile", FullDisk)
    monkeypatch.setattr(tempfile, "mkdtemp", FullDisk().write)
    address = f"/api/graphs/{visitor.workspace.current_document.shown.key}/export?suffix={suffix}"
    while (answer := visitor.client.get(address)).status_code == 202:
        time.sleep(0.1)
    monkeypatch.undo()
    (tmp_path / f"rescued{suffix}").write_bytes(answer.data)
    assert len(nl.read(tmp_path / f"rescued{suffix}").records) == 60


@pytest.mark.slow
def test_thirty_visitors_each_find_their_own_log_after_a_restart(visit, tmp_path):
    app = create_app(data_dir=tmp_path)
    visitors = [visit(app) for _ in range(30)]
    with ThreadPoolExecutor(30) as crowd:
        list(crowd.map(lambda at: visitors[at].upload("log.csv", log(100 + at, f"v{at}-")), range(30)))
    assert {state_of_saving(visitor)["state"] for visitor in visitors} == {"saved"}
    again = create_app(data_dir=tmp_path)
    for at, visitor in enumerate(visitors):
        graph = visit(again, cookie=cookie_of(visitor)).workspace.current_document.whole.graph
        assert (len(graph.records), graph.kinds) == (100 + at, ["a", "b"])
        assert graph.ids.str.startswith(f"v{at}-").all()
