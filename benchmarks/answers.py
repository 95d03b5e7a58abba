"""The slowest answers that a page gives on a million edges, and the memory that each takes.

python benchmarks/answers.py [JOB ...]

It uses only what earlier releases have, so that the same script times them too.
"""

import sys
from pathlib import Path

import graphs
from reporting import heading, in_a_fresh_process, megabytes, row, timed

from nodelens import algorithms as alg
from nodelens.algorithms.labels.comparison import compare_methods
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.spectrum.eigenvalues import affordable_tolerance
from nodelens.algorithms.structure.null_models import affordable_repeats

JOBS = {
    "auto": lambda graph, truth: alg.propagate(graph, alg.sample_labels(truth, 10), "auto"),
    "chance": lambda graph, _: alg.against_null_models(
        graph, affordable_repeats(graph), affordable_samples(graph)
    ),
    "compare": lambda graph, truth: compare_methods(graph, truth, truth.value_counts(), True),
    "clusters": lambda graph, _: alg.spectral_clustering(graph, tolerance=affordable_tolerance(graph)),
}


def measure(job: str) -> tuple[float, float]:
    """The classes are ten unions of communities."""
    for edges in (20_000, 1_000_000):  # the first loads the kernels
        graph = graphs.generated(edges)
        truth = (alg.louvain(graph).labels % 10).astype(str)
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before, seconds = megabytes("VmRSS"), timed(JOBS[job], graph, truth)[1]
    return seconds, megabytes("VmHWM") - before


if __name__ == "__main__":
    heading("job", "seconds", "peak MB beyond the graph")
    for name in sys.argv[1:] or JOBS:
        row(name, *(f"{one:.1f}" for one in in_a_fresh_process(measure, name)))
