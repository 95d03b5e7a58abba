"""Keeps the results of panels that have left the screen within a number of bytes."""

from nodelens.algorithms import limits
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.on_show import PanelsOnShow
from nodelens.workspace.tabs import Kept
from nodelens.workspace.weighing import bytes_of

_EDGES_A_BUDGET = 1_000_000  # a larger graph has larger results, which also take longer to compute again


def _size(kept: Kept, opened: OpenGraph) -> int:
    if kept.use.size is None:
        whole = opened.whole or opened
        shared = opened, opened.graph, opened.graph.ids, whole, whole.graph
        kept.use.size = bytes_of(kept.value, shared)
    return kept.use.size


def drop_spare_results(opened: OpenGraph, on_show: PanelsOnShow) -> None:
    """Drop spare results until the rest fit, first those that are quickest to compute for their size.

    A panel that comes back computes them again.
    """
    everything = [*opened.results.jobs.kept(), *opened.caches.kept()]
    spare = [kept for kept in everything if on_show.is_spare(kept.use)]
    budget = limits.RESULT_BYTES * max(opened.graph.m / _EDGES_A_BUDGET, 1)
    held = sum(_size(kept, opened) for kept in spare)
    for kept in sorted(spare, key=lambda one: one.seconds / max(_size(one, opened), 1)):
        if held <= budget:
            return
        kept.drop()
        held -= _size(kept, opened)
