import json
import os
import subprocess
import sys

import networkx as nx
import pytest

import nodelens as nl
from nodelens import algorithms as alg

CALLER = """from callee import *
@kernel
def twice():
    return 2 * number()
print(twice(), len(twice.stats.cache_hits))"""


def run(folder, number, **environment):
    (folder / "callee.py").write_text(
        f"from nodelens.algorithms.core.arrays import kernel\n@kernel\ndef number():\n    return {number}"
    )
    (folder / "caller.py").write_text(CALLER)
    for name in ("caller.py", "callee.py"):
        os.utime(folder / name, (1e9, 1e9))  # an older numba takes a new time for a change
    done = subprocess.run(
        [sys.executable, "-B", "caller.py"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    return done.stdout.split() or done.stderr


def test_a_kernel_is_kept_until_one_that_it_calls_changes(tmp_path):
    assert [run(tmp_path, number) for number in (1, 1, 2)] == [["2", "0"], ["2", "1"], ["4", "0"]]


def test_kernels_run_with_nowhere_to_keep_them(tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # a file in the place of a folder stops even root
    assert run(tmp_path, 1, XDG_CACHE_HOME=str(blocked), NUMBA_CACHE_DIR=str(blocked)) == ["2", "0"]


WARM_UP = """import sys
from nodelens.algorithms.runtime import warm_up
SHORT = "warm_up._toy = lambda: None; warm_up._run_first_kernels = lambda _: None; "
LATER = "warm_up._run_later_kernels = lambda _: open('log', 'a', 1).write('later') and {}; "
exec(SHORT)
warm_up._COMMAND[-1] = warm_up._COMMAND[-1].replace("warm_up.compile", SHORT + LATER + "warm_up.compile")
warm_up.compile_kernels()"""


def test_a_first_start_that_was_cut_short_is_finished_by_the_next(tmp_path):
    def start(ending):
        (log := tmp_path / "log").write_text("")
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        subprocess.run(
            [sys.executable, "-c", WARM_UP.format(ending)], env=environment, cwd=tmp_path, check=True
        )
        return log.read_text()

    assert [start("exit()"), start("0"), start("0")] == ["later", "later", ""]


FIRST_PICTURE = """from nodelens import algorithms as alg
from nodelens.algorithms.runtime import interpreting
from nodelens.algorithms.runtime import warm_up
interpreting.is_wanted.set()
warm_up._compiling.is_aloud = True
graph = alg.example("karate")
alg.backbone(graph)
print(*alg.louvain(graph).labels, alg.neighbour_recall(graph, alg.force_layout(graph)))"""


def test_a_small_graph_gets_its_first_picture_without_the_compiler(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", FIRST_PICTURE], env=environment, capture_output=True, text=True
    )
    *labels, recall = done.stdout.split()
    graph = alg.example("karate")
    assert labels == alg.louvain(graph).labels.astype(str).tolist(), done.stderr
    assert float(recall) == pytest.approx(alg.neighbour_recall(graph, alg.force_layout(graph)), abs=0.05)


TINY_SUMMARIES = """import json, networkx as nx, nodelens as nl
from nodelens.algorithms.runtime.interpreting import for_one_use
for seed in range(12):
    graph = nl.Graph.from_networkx(nx.gnm_random_graph(3 + 11 * seed, 20 * seed, seed, directed=seed % 2))
    with for_one_use(graph.n + graph.m):
        print(json.dumps(nl.algorithms.summary(graph)))"""


def test_a_tiny_graph_has_the_same_summary_without_the_compiler(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", TINY_SUMMARIES], env=environment, text=True)
    graphs = [nx.gnm_random_graph(3 + 11 * seed, 20 * seed, seed, directed=seed % 2) for seed in range(12)]
    expected = [alg.summary(nl.Graph.from_networkx(graph)) for graph in graphs]
    assert printed.splitlines() == list(map(json.dumps, expected))
    assert not list(tmp_path.rglob("*.nbc"))


def test_starting_imports_nothing_that_the_first_page_can_do_without():
    code = "import sys, nodelens.cli, nodelens.server; nodelens.server.create_app(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"sklearn", "scipy.stats", "scipy.optimize", "matplotlib", "xlsxwriter"} & set(loaded)
