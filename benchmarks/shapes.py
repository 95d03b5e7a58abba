"""Every measure on graphs of awkward shapes, beside its time on an ordinary graph of as many edges.

python benchmarks/shapes.py [MEASURE ...] [SHAPE ...]
"""

import sys
import time
import warnings
from collections.abc import Callable

import graphs
from reporting import heading, row

import nodelens as nl
from nodelens.algorithms.runtime import progress

sys.path.append(graphs.TESTS)
import awkward

EDGES = 100_000
PATIENCE = 15  # seconds
MEASURES = awkward.MEASURES
SHAPES = awkward.SHAPES | {
    "complete": lambda edges: graphs.dense(edges, 1),
    "half-full": lambda edges: graphs.dense(edges, 0.5),
}


def outcome(measure: Callable[[nl.Graph], object], graph: nl.Graph) -> str:
    """Its seconds, and whether it refused, warned or had to be stopped."""
    start, words = time.perf_counter(), ""

    def stop_in_time(_fraction: float | None) -> None:
        if time.perf_counter() - start > PATIENCE:
            raise progress.Cancelled

    with progress.listening(stop_in_time), warnings.catch_warnings(record=True, action="always") as warned:
        try:
            measure(graph)
        except nl.InputError:
            words = " refused"
        except progress.Cancelled:
            words = " stopped"
    return f"{time.perf_counter() - start:.2f}{words}{' warned' if warned else ''}"


def main() -> None:
    measures, shapes = (
        [one for one in every if one in sys.argv] or list(every) for every in (MEASURES, SHAPES)
    )
    built = [graphs.generated(EDGES), *(SHAPES[shape](EDGES) for shape in shapes)]
    heading("seconds", "ordinary", *shapes)
    slow = []
    for name in measures:
        outcome(MEASURES[name], graphs.generated(3000))  # it may have to compile
        found = [outcome(MEASURES[name], graph) for graph in built]
        row(name, *found)
        slow += [name] * any("stopped" in one for one in found)
    sys.exit(f"Past {PATIENCE} s: {', '.join(slow)}" if slow else 0)


if __name__ == "__main__":
    main()
