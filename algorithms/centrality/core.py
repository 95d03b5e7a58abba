"""The core number as a centrality."""

from nodelens.algorithms.centrality.degree import MODE_AND_WEIGHTS
from nodelens.algorithms.measure import Measure
from nodelens.algorithms.structure.cores import core_number

MEASURE = Measure(
    "core",
    "Core",
    "How deep a node lies among nodes that are all well linked to each other.",
    "coreᵢ = the largest k such that i is in a subgraph with all degrees ≥ k",
    core_number,
    MODE_AND_WEIGHTS,
    rank=8,
    in_report=6,
)
