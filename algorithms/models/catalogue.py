"""The models as a user meets them. Sliders set degrees, so that a graph keeps its character as n grows."""

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, Measure, Parameter
from nodelens.algorithms.models.planted import planted_partition
from nodelens.algorithms.models.preferential import barabasi_albert
from nodelens.algorithms.models.small_world import watts_strogatz
from nodelens.algorithms.models.uniform import erdos_renyi


def _probability(degree: float, candidates: int, among: str) -> float:
    if degree > candidates:
        raise InputError(f"A node can't have {degree:g} links to the {candidates:,} {among}. Add nodes.")
    return degree / max(candidates, 1)


def _erdos_renyi(n: int, degree: float, seed: int) -> Graph:
    return erdos_renyi(n, _probability(degree, n - 1, "other nodes"), seed)


def _planted_partition(n: int, groups: int, degree: float, mixing: float, seed: int) -> Graph:
    size = max(round(n / groups), 1)
    p_in = _probability(degree * (1 - mixing), size - 1, "other nodes of its group")
    p_out = _probability(degree * mixing, size * (groups - 1), "nodes outside its group")
    return planted_partition(groups, size, p_in, p_out, seed)


_NODES = Parameter("n", "Nodes", 500, span=(10, 500_000, 1), logarithmic=True)

_MODELS = (
    Measure(
        "erdos_renyi",
        "Erdős–Rényi",
        "Every pair is linked by the same coin toss. No hubs, no clusters.",
        "P(i ~ j) = p = mean degree / (n − 1)",
        _erdos_renyi,
        (_NODES, Parameter("degree", "Mean degree", 4, span=(0, 40, 0.1)), SEED),
    ),
    Measure(
        "barabasi_albert",
        "Barabási–Albert",
        "Newcomers prefer nodes that have many links, so hubs grow.",
        "P(k) ∝ k^(−α),  α = 1 + 2 / (1 − mixing)",
        barabasi_albert,
        (
            _NODES,
            Parameter("m", "Links a new node makes", 2, span=(1, 20, 1)),
            Parameter(
                "uniform", "Mixing", 0, "The chance that a newcomer ignores degree.", span=(0, 1, 0.05)
            ),
            SEED,
        ),
    ),
    Measure(
        "watts_strogatz",
        "Watts–Strogatz",
        "A ring with a few shortcuts: clustered, and yet a small world.",
        "C ≈ 3(k − 2) / (4(k − 1)) · (1 − p)³",
        watts_strogatz,
        (
            _NODES,
            Parameter("k", "Neighbours on the ring", 6, span=(2, 40, 2)),
            Parameter("p", "Share of edges rewired", 0.03, span=(0, 1, 0.01)),
            SEED,
        ),
    ),
    Measure(
        "planted_partition",
        "Planted partition",
        "Equal groups, denser inside than across. The column 'group' holds the truth.",
        "P(i ~ j) = p_in within a group, p_out across",
        _planted_partition,
        (
            _NODES,
            Parameter("groups", "Groups", 5, span=(2, 50, 1)),
            Parameter("degree", "Mean degree", 10, span=(1, 40, 1)),
            Parameter("mixing", "Share of edges across groups", 0.08, span=(0, 1, 0.01)),
            SEED,
        ),
    ),
)
MODELS = {model.name: model for model in _MODELS}
