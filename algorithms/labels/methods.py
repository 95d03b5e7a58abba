"""The methods of labelling, each declared with its parameters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.diffusion import Harmonic, SoftHarmonic
from nodelens.algorithms.labels.potentials import Poisson, Spectral
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.solver import TOLERANCE
from nodelens.algorithms.labels.spreading import Spreading
from nodelens.algorithms.labels.with_features import FromFeatures
from nodelens.algorithms.measure import Parameter


class Problem(Protocol):
    def iterates(self) -> Iterator[Array]:
        """Yield the scores step by step. A method without steps has none."""

    def limit(self, tolerance: float = TOLERANCE) -> Array: ...

    def shares(self, scores: Array, settled: bool = True) -> Array:
        """Return each node's scores as shares of 1, or all 0 if no label has reached it."""


@dataclass(frozen=True)
class Method:
    title: str
    meaning: str
    formula: str
    parameters: tuple[Parameter, ...] = ()


ALPHA = Parameter(
    "alpha", "Reach, α", 0.9, "Higher values trust the graph more, the seeds less.", (0.05, 0.99, 0.01)
)
_TRUST = Parameter(
    "c_labelled",
    "Weight of the seeds, c_l",
    1.0,
    "How firmly a seed holds its label.",
    (0.01, 1000, 0.01),
    True,
)
METHODS = {
    "auto": Method(
        "Automatic",
        "Tries the methods on the known labels alone, hiding some, and takes the best.",
        "five-fold cross-validation against a favourite: Poisson below ten labels a class, and else harmonic",
    ),
    "spreading": Method(
        "Label spreading",
        "At each step every node takes in its neighbours' labels, and the seeds repeat their own.",
        "F(t + 1) = α S F(t) + (1 − α) Y,  with S = D^(−½) W D^(−½)",
        (ALPHA,),
    ),
    "harmonic": Method(
        "Harmonic",
        "Seeds stay fixed, and every other node takes the mean of its neighbours. It needs many seeds.",
        "F = Y on the seeds, and LF = 0 elsewhere",
    ),
    "soft_harmonic": Method(
        "Soft harmonic",
        "As harmonic, but the graph can overrule a seed, and labels fade with distance.",
        "F = (C⁻¹Q + I)⁻¹ Y,  with Q = L + γ_g I, and C = c_l on the seeds and c_u elsewhere",
        (
            _TRUST,
            Parameter(
                "gamma", "Fading, γ_g", 0.01, "How much of a label each step loses.", (0.001, 10, 0.001), True
            ),
            Parameter(
                "c_unlabelled",
                "Weight of other nodes, c_u",
                0.01,
                "How firmly they hold 0.",
                (0.001, 10, 0.001),
                True,
                advanced=True,
            ),
        ),
    ),
    "poisson": Method(
        "Poisson",
        "Each seed is a source of its class and a sink of the others. It does well with very few seeds.",
        "LF = Y − the mean label on the seeds and 0 elsewhere, with Σ d_i F_i = 0",
    ),
    "spectral": Method(
        "Spectral",
        "Fits the labels with the graph's smoothest eigenvectors, in one step.",
        "F = Uα,  with (Λ + UᵀCU) α = UᵀCY",
        (
            Parameter("eigenvectors", "Eigenvectors", 20, "More of them follow finer detail.", (2, 100, 1)),
            replace(_TRUST, default=100.0, advanced=True),
        ),
    ),
}


class Choice(NamedTuple):
    """A method other than "auto", with all its parameters."""

    method: str
    parameters: Mapping[str, Any]

    @classmethod
    def of(cls, method: str, **given: Any) -> "Choice":
        defaults = {one.name: one.default for one in METHODS[one_of("method", method, METHODS)].parameters}
        for name in given.keys() - defaults.keys() - {"alpha"}:
            raise InputError(f"The method {method} has no parameter {name}.")
        return cls(method, {name: given.get(name, default) for name, default in defaults.items()})

    @property
    def title(self) -> str:
        if not self.uses_edges:
            return "Each node's own columns"
        if "beside" in self.parameters:
            return "Each node's own columns, beside its neighbours'"
        title = "The other columns, spread" if self.method == "features" else METHODS[self.method].title
        if "alpha" in self.parameters:
            title += f", α = {self.parameters['alpha']}"
        return title

    @property
    def uses_edges(self) -> bool:
        return self.method != "features" or self.parameters.get("alpha") != 0

    @property
    def settings(self) -> dict[str, Any]:
        """Return the parameters without the table of features, which is too large to keep."""
        return {name: value for name, value in self.parameters.items() if name != "rows"}

    def problem(self, graph: Graph, seeds: Seeds, weighted: bool) -> Problem:
        given = self.parameters
        if self.method == "features":  # only fill_labels chooses it
            return FromFeatures(given["rows"], seeds)
        if self.method == "spreading":
            return Spreading(graph, seeds, given["alpha"], weighted)
        adjacency, unit = graph.strength_adjacency(weighted, "Labelling").rescaled()
        if self.method == "harmonic":
            return Harmonic(adjacency, seeds)
        if self.method == "poisson":
            return Poisson(adjacency, seeds, unit)
        usual = mean_weight(graph, weighted)
        lowest = 1e-6 * min(usual, 1)
        highest = 1e6 * max(usual, 1)
        trust = real_number("c_labelled", given["c_labelled"], lowest, highest)
        if self.method == "spectral":
            count = whole_number("eigenvectors", given["eigenvectors"], 1, limits.EIGENVALUES)
            return Spectral(graph, seeds, count, trust, weighted)
        fading = (real_number(name, given[name], 0, highest) for name in ("c_unlabelled", "gamma"))
        # Past this, the pulls alone decide, and their squares would overflow.
        pulls = (min(pull / unit, 1e100) for pull in (trust, *fading))
        return SoftHarmonic(adjacency, seeds, *pulls)

    def in_unit(self, unit: float) -> "Choice":
        """Return the choice with its pulls (c_labelled, c_unlabelled and gamma) multiplied by ``unit``.

        The pulls stand beside the weights in the equations, so they must grow with them.
        """
        pulls = self.parameters.keys() & {"c_labelled", "c_unlabelled", "gamma"}
        return Choice(
            self.method, {**self.parameters, **{name: unit * self.parameters[name] for name in pulls}}
        )


def mean_weight(graph: Graph, weighted: bool) -> float:
    if not weighted or not graph.weighted:
        return 1.0
    weights = graph.strength_adjacency(weighted, "Labelling").weights
    return float((weights / max(len(weights), 1)).sum()) or 1.0
