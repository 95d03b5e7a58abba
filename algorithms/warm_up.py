"""Kernels compile on first use. Running each on a toy graph at the first start spares the user that wait."""

from typing import Any

from numba.core import event

from nodelens import algorithms as alg
from nodelens.algorithms.arrays import kernel
from nodelens.algorithms.caching import is_on_disk


class _Compiling(event.Listener):
    """numba tells of a kernel only if it isn't on disk yet."""

    def __init__(self) -> None:
        self.under_way: list[str] = []
        self.count = 0

    def on_start(self, news: Any) -> None:
        self.under_way = [*self.under_way, news.data["dispatcher"].py_func.__module__]
        self.count += 1

    def on_end(self, _news: Any) -> None:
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
    "adjacency": "centrality",
}
_has_more = False


def compiling() -> str | None:
    """What is being compiled, in words. It is empty between two kernels, and None once there are no more."""
    for module in _compiling.under_way[:1]:
        if module.startswith("nodelens.algorithms."):
            topic = module.split(".")[2]
            return _TOPICS.get(topic, topic)
    return "" if _has_more else None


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
    learner = alg.OnlineHarmonic(2)
    for place in range(5):
        learner.observe([place], None if place else "first")
    for method in ("eigenfunctions", "landmarks"):
        alg.EigenfunctionClassifier(method=method).fit(alg.force_layout(graph), graph.nodes["group"])


@kernel
def _last_kernel() -> None:
    """Compiled after all the others, so a start that was cut short leaves it missing."""


def compile_kernels() -> None:
    """In the order in which a first visit needs them. The later ones are loaded only when used."""
    global _has_more
    _has_more, graph = True, alg.planted_partition(4, 12, 0.6, 0.05)
    try:
        _run_first_kernels(graph)
        if _compiling.count or not is_on_disk(_last_kernel):
            _run_later_kernels(graph)
            _last_kernel()
    finally:
        _has_more = False


def is_first_start() -> bool:
    """Whether kernels that the first page needs may be waiting their turn to compile."""
    return _has_more and _compiling.count > 0
