"""Which nodes to search from, and how far to trust an estimate from only some of them."""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.breadth_first import STRANDS, WORD, gather_in_balls
from nodelens.algorithms.runtime.pool import spans

_EDGES_A_CHUNK = 10_000_000  # about a tenth of a second, so that cancelling feels prompt
_BATCHES = 16  # a sample is cut into at least this many, whose spread gives its error


def choose_sources(candidates: Array, samples: int | None, seed: int) -> Array:
    if samples is None or whole_number("samples", samples, 2) >= len(candidates):
        return candidates.astype(np.int32)
    rng = np.random.default_rng(whole_number("seed", seed))
    return rng.choice(candidates, int(samples), replace=False).astype(np.int32)


def source_chunks(graph: Graph, sources: Array, together: int = 1, is_whole: bool = False) -> list[Array]:
    """Split the sources into batches, for a search that handles ``together`` of them in one pass."""
    passes = max(_EDGES_A_CHUNK // (2 * graph.m + graph.n + 1), 1)
    size = -(-len(sources) // _BATCHES)
    if is_whole:
        size = -(-size // together) * together
    return [sources[start:end] for start, end in spans(len(sources), min(size, passes * together))]


def word_chunks(graph: Graph, sources: Array, population: int) -> list[Array]:
    """Split the sources into batches for ``search_in_words``.

    A sample stays in its random order, since its batches give its error.
    """
    if len(sources) == population > WORD:
        wanted = np.bincount(sources, minlength=graph.n) > 0
        sources = gather_in_balls(*graph.adjacency()[:2], wanted, WORD)
    if not len(sources):
        return []
    if len(sources) < WORD * _BATCHES // STRANDS:
        return np.array_split(sources, min(len(sources), _BATCHES // STRANDS))
    return source_chunks(graph, sources, WORD, is_whole=True)


class BatchTotal:
    """Adds up what batches of sources contribute, and estimates the error from how they differ."""

    def __init__(self, size: int, unit: float = 1.0) -> None:
        """Start ``size`` totals at 0. Contributions are divided by ``unit`` before they are squared."""
        self.total = np.zeros(size)
        self._unit = unit
        self._squares = np.zeros(size)
        self._sources = self._batches = 0

    def add(self, contribution: Array, sources: int) -> None:
        self.total += contribution
        self._squares += (contribution / self._unit) ** 2 / sources
        self._sources += sources
        self._batches += 1

    def add_each(self, contribution: Array, squares: Array, sources: int) -> None:
        """Add the summed contributions of ``sources``, with each source as a batch of its own."""
        self.total += contribution
        self._squares += squares
        self._sources += sources
        self._batches += sources

    def relative_error(self, population: int) -> Array:
        """Return the standard error of each total as a share of it.

        Sampling the whole population leaves no error.
        """
        if self._sources >= population:
            return np.zeros_like(self.total)
        total = self.total / self._unit
        variance = np.maximum(self._squares - total**2 / self._sources, 0) / max(self._batches - 1, 1)
        error = np.sqrt(variance * self._sources * (1 - self._sources / population))
        return error / np.where(total > 0, total, 1)

    def account(self, values: Array, population: int) -> dict[str, object]:
        """Return what a per-node result records of its sampling.

        The error is the mean over its ten top nodes.
        """
        if self._sources >= population:
            return {"exact": True}
        error = self.relative_error(population)[np.argsort(-values)[:10]].mean()
        return {"exact": False, "samples": self._sources, "relative_error": float(error)}


def affordable_samples(graph: Graph) -> int | None:
    """Return how many sources keep a search to a few seconds, or None if all of them do."""
    work = graph.n + 2 * graph.m
    if graph.n * work <= 3e9:
        return None
    return int(np.clip(6e8 // work // 64 * 64, 128, 2048))
