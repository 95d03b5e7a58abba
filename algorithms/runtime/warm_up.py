"""Kernels compile on first use. Running each on a toy graph at the first start spares the user that wait.

A process of its own does that, since the compiler would hold the server's interpreter, and keep its memory.
"""

import hashlib
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
from numba.core import event

from nodelens import algorithms as alg
from nodelens.algorithms.communities.louvain import move_nodes
from nodelens.algorithms.runtime import interpreting
from nodelens.algorithms.runtime.caching import folder_of
from nodelens.algorithms.runtime.pool import lower_priority


class _Compiling(event.Listener):
    """numba tells of a kernel only if it isn't on disk yet."""

    def __init__(self) -> None:
        self.under_way: list[str] = []
        self.is_aloud = False  # in the process that compiles, whose lines the server reads

    def on_start(self, news: event.Event) -> None:
        self.under_way = [*self.under_way, news.data["dispatcher"].py_func.__module__]
        if self.is_aloud:
            print(self.under_way[0], flush=True)  # which also ends this process once the server has gone

    def on_end(self, _news: event.Event) -> None:
        self.under_way = self.under_way[:-1]


_compiling = _Compiling()
event.register("numba:compile", _compiling)
_TOPICS = {
    "labels": "label spreading",
    "links": "link prediction",
    "models": "random graphs",
    "scale": "labelling at scale",
    "structure": "statistics",
    "blocks": "block models",
    "what_if": "epidemics",
    "temporal": "measures of time",
    "core": "centrality",
    "discovery": "findings",
    "ties": "models of ties",
}
_FIRST_ARE_READY = "ready"
_COMMAND = [sys.executable, "-c", "from nodelens.algorithms.runtime import warm_up; warm_up.compile_all()"]
_one_at_a_time = threading.Lock()
_elsewhere: list[str] = []  # the module that the other process is at, while it runs


def compiling() -> str | None:
    """Return what is being compiled, in words.

    The text is empty between two kernels, and None once there are no more.
    """
    for module in (*_compiling.under_way[:1], *_elsewhere):
        if module.startswith("nodelens.algorithms."):
            topic = module.split(".")[2]
            return _TOPICS.get(topic, topic)
    return "" if _elsewhere else None


def _run_first_kernels(graph: alg.Graph) -> None:
    alg.louvain(graph)
    alg.force_layout(graph)
    alg.summary(graph)
    alg.pagerank(graph)
    alg.backbone(graph)


def _run_later_kernels(graph: alg.Graph) -> None:
    alg.findings(graph)
    for measure in (alg.closeness, alg.betweenness, alg.eigenvector_centrality, alg.predict_links):
        measure(graph)
    for style in ("readable", "neighbours"):  # only a larger graph is embedded
        alg.force_layout(alg.planted_partition(4, 30, 0.3, 0.02), style=style)
    alg.propagate(graph, graph.nodes["group"][::5])
    alg.barabasi_albert(10, 2)
    alg.watts_strogatz(10, 2, 0.1)
    for later in (alg.core_number, alg.leiden, alg.rewired, alg.diameter_path, alg.agglomerate):
        later(graph)
    alg.fit_power_law(graph, resamples=1)
    alg.search(graph, graph.ids[0], "depth")
    alg.tour(graph, graph.ids[:4])
    alg.evaluate_links(graph, repeats=1)
    day = alg.school_day(2, 6)
    for over_time in (alg.snapshots, alg.burstiness, alg.communities_over_time):
        over_time(day)
    alg.earliest_arrival(day, day.ids[0])
    alg.block_model(graph)
    alg.cliques(graph)
    alg.evaluate_forecast(alg.school_day(2, 10))
    learner = alg.OnlineHarmonic(2)
    for place in range(5):
        label = None if place else "first"
        learner.observe([place], label)
    for method in ("eigenfunctions", "landmarks"):
        alg.EigenfunctionClassifier(method=method).fit(alg.force_layout(graph), graph.nodes["group"])
    alg.ergm(graph, 'edges + nodematch("group") + gwesp(0.25, fixed=TRUE)', draws=40).goodness_of_fit(10)
    alg.qap(graph, "tie", ["group"], permutations=10)


def _note_of_the_end() -> Path | None:
    """Return the path of the file that marks all kernels as compiled, or None if none can be kept.

    The file is written after the last kernel, so a start that was cut short leaves it missing. Its name
    changes with anything that makes numba compile again.
    """
    sources = [path.read_bytes() for path in sorted(Path(alg.__file__).parent.rglob("*.py"))]
    tools = f"{numba.__version__} {sys.version} {llvmlite.binding.get_host_cpu_name()}".encode()
    folder = folder_of(move_nodes)
    return folder and folder / f"compiled-{hashlib.sha256(b''.join([tools, *sources])).hexdigest()[:16]}"


def _toy() -> alg.Graph:
    return alg.planted_partition(4, 12, 0.6, 0.05)


def compile_all() -> None:
    """Compile all kernels, in the order in which a first visit needs them.

    What an earlier start has compiled is only loaded.
    """
    lower_priority()  # the server and the browser have a first picture to draw
    _compiling.is_aloud = True
    _run_first_kernels(_toy())
    print(_FIRST_ARE_READY, flush=True)
    _run_later_kernels(_toy())
    if note := _note_of_the_end():
        for older in note.parent.glob("compiled-*"):
            older.unlink(missing_ok=True)
        note.touch()


def _compile_elsewhere() -> None:
    pipes: dict[str, Any] = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.DEVNULL,
    }
    with suppress(OSError), subprocess.Popen(_COMMAND, text=True, **pipes) as other:
        for line in other.stdout or ():
            _elsewhere[:] = [line.strip()]
            if line.strip() == _FIRST_ARE_READY:
                interpreting.is_wanted.clear()


def compile_kernels() -> None:
    """Have another process compile any missing kernels, and then load the first ones.

    Any kernel that the other process left compiles when it is used.
    """
    if not _one_at_a_time.acquire(blocking=False):  # another server of this process is at it
        return
    _elsewhere[:] = [""]
    try:
        if (note := _note_of_the_end()) and not note.exists():
            interpreting.is_wanted.set()
            _compile_elsewhere()
    finally:
        interpreting.is_wanted.clear()
        _elsewhere.clear()
        _one_at_a_time.release()
    _run_first_kernels(_toy())


def is_first_start() -> bool:
    """Return whether kernels that the first page needs may be waiting their turn to compile."""
    return interpreting.is_wanted.is_set()
