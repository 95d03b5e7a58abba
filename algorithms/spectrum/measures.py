"""The Laplacian's eigenvectors, as the registry lists them."""

from dataclasses import replace
from typing import Any

from nodelens.algorithms import limits
from nodelens.algorithms.declarations.expressions import Expression, Variable
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure, Output, Parameter, Settings, without
from nodelens.algorithms.spectrum.clustering import spectral_basis
from nodelens.algorithms.spectrum.eigenvalues import laplacian_spectrum
from nodelens.algorithms.spectrum.embedding import eigenmaps

WEIGHTS = replace(WEIGHTS_AS_STRENGTHS, help="")


def _spectrum_keywords(settings: Settings, _graph: Variable) -> dict[str, Any]:
    keywords = {name: value for name, value in settings.items() if name not in ("laplacian", "number")}
    return keywords | {"normalized": settings["laplacian"] == "normalized"}


def _eigenvector(spectrum: Expression, settings: Settings) -> list[Output]:
    return [
        Output("eigenvector_of_L", spectrum.attribute("vectors").item(settings.get("number")), signed=True)
    ]


def _coordinates(table: Expression, settings: Settings) -> list[Output]:
    names = [f"eigenmap_{axis + 1}" for axis in range(settings["dimensions"])]
    return [Output(name, table.item(name), signed=True) for name in names]


def _clusters(basis: Expression, settings: Settings) -> list[Output]:
    found = basis.method("clusters", k=settings.get("k"), unit_rows=settings.get("unit_rows", True))
    return [Output("spectral_cluster", found.attribute("labels"), "category")]


SPECTRUM = Measure(
    "spectrum",
    "Eigenvector of the Laplacian",
    "An eigenvalue says how much its eigenvector changes along the edges, so the lowest are the smoothest "
    "patterns.",
    "Lv = λv,  L = D − W,  L_sym = D^(−½) L D^(−½)",
    laplacian_spectrum,
    (
        Parameter("laplacian", "Laplacian", "normalized", choices={"plain": "L", "normalized": "L_sym"}),
        Parameter("count", "Eigenvalues above 0", 10, span=(1, limits.EIGENVALUES, 1), advanced=True),
        WEIGHTS,
    ),
    topic="spectrum",
    outputs=_eigenvector,
    keywords=_spectrum_keywords,
    needs="a choice",
    in_menus=False,
)
EIGENMAPS = Measure(
    "eigenmaps",
    "Eigenmaps",
    "The constant solution is dropped, and the next ones are the coordinates.",
    "minimise Σ wᵢⱼ (vᵢ − vⱼ)²  with vᵀDv = 1:  Lv = λDv",
    eigenmaps,
    (
        Parameter(
            "dimensions", "Columns", 2, "The picture uses the first two.", span=(2, 20, 1), advanced=True
        ),
        WEIGHTS,
    ),
    topic="spectrum",
    outputs=_coordinates,
    in_menus=False,
)
SPECTRAL_CLUSTER = Measure(
    "spectral_cluster",
    "Spectral clusters",
    "k well-separated groups give k eigenvalues near 0, and then a jump.",
    "k-means on the k lowest solutions of Lv = λDv",
    spectral_basis,
    (Parameter("count", "Eigenvalues to try", 15, span=(2, 60, 1), advanced=True), WEIGHTS),
    topic="spectrum",
    outputs=_clusters,
    keywords=without("k", "unit_rows"),
    in_menus=False,
)
MEASURES = (SPECTRUM, EIGENMAPS, SPECTRAL_CLUSTER)
