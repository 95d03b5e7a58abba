"""Constraint on a full matrix of 1,000 nodes, beside the product that NumPy needs for it.

python benchmarks/dense.py
"""

import sys

import graphs
import numpy as np
from reporting import cpu_seconds, heading, row
from threadpoolctl import threadpool_limits

from nodelens import algorithms as alg

MOST_TIMES_THE_PRODUCT = 2
RUNS = 15


def main() -> None:
    graph = graphs.dense(500_000, 1)
    weights = graph.adjacency().matrix().toarray()
    shares = weights / weights.sum(axis=1, keepdims=True)
    assert np.allclose(alg.constraint(graph), ((shares + shares @ shares) ** 2 * (weights > 0)).sum(axis=1))
    works = {
        "P + P @ P": lambda: shares + shares @ shares,
        "constraint": lambda: alg.constraint(graph),
        "effective size": lambda: alg.effective_size(graph),
    }
    with threadpool_limits(1):  # a thread that waits for work spins, which would count as CPU time
        best = {name: min(cpu_seconds(work) for _ in range(RUNS)) for name, work in works.items()}
    heading("", "CPU ms", "times the product")
    for name, seconds in best.items():
        row(name, f"{1000 * seconds:.0f}", f"{seconds / best['P + P @ P']:.1f}")
    sys.exit("Missed: constraint" if best["constraint"] > MOST_TIMES_THE_PRODUCT * best["P + P @ P"] else 0)


if __name__ == "__main__":
    main()
