"""A, D, L and L_sym."""

import numpy as np
from scipy import sparse

from nodelens.algorithms import laplacian
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.laplacian import laplacian_of
from nodelens.algorithms.spectrum.measures import WEIGHTS
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, keep_clicks, stores_for
from nodelens.components.results.matrices import MOST_NODES, matrix_sheet, sheets
from nodelens.components.results.signs import signs_note
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("matrices", "Matrices", wide=True)
_TITLES = {"A": "A: the edges", "D": "D: the degrees", "L": "L = D − A", "L_sym": "L_sym = D^(−½) L D^(−½)"}
_PARAMETERS = (
    Parameter("matrix", "Show", "all", choices={"all": "All four"} | {name: name for name in _TITLES}),
    WEIGHTS,
)
_CORNER = 14
_ROWS = Parameter("rows", "Rows", "all", choices={"all": "Every node", "corner": "Around one node"})


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.n:
        return [reading("The graph has no nodes.")]
    parameters = [*[_ROWS] * (_CORNER < opened.graph.n <= MOST_NODES), *_PARAMETERS]
    return [
        *controls("solver", parameters, opened.graph, opened.settings),
        *stores_for("corner"),
        slot("laplacians"),
    ]


def _around(adjacency: Adjacency, clicked: list[int]) -> Array:
    """Return a node and its best-linked neighbours."""
    degrees = adjacency.degrees()
    node = clicked[0] if clicked else degrees.argmax()
    neighbours = adjacency.neighbours[adjacency.starts[node] : adjacency.starts[node + 1]]
    return np.r_[node, neighbours[np.argsort(-degrees[neighbours], kind="stable")]][:_CORNER]


@tab.panel("laplacians", Controls("solver"), keep_clicks(tab, "corner"))
def results(opened: OpenGraph, values: Settings, _clicked: object) -> Children:
    graph = opened.graph
    chosen = settings(_PARAMETERS, values)
    adjacency = graph.strength_adjacency(chosen["weighted"], "The Laplacian")
    whole = graph.n <= MOST_NODES and values.get("rows") != "corner"
    if whole:
        nodes = np.arange(graph.n)
    else:
        nodes = _around(adjacency, clicked_nodes(opened, "corner"))
    matrices = {
        "A": adjacency.matrix,
        "D": lambda: sparse.diags_array(adjacency.strengths()).tocsr(),
        "L": lambda: laplacian_of(adjacency, False),
        "L_sym": lambda: laplacian_of(adjacency, True),
    }
    names = list(_TITLES) if chosen["matrix"] == "all" else [chosen["matrix"]]
    for name in ("L", "L_sym"):
        scripts.show(name, call(laplacian, opened.variable, name == "L_sym", chosen["weighted"]))
    about = "Blue is above 0 and orange below. Click an entry to see its edge, or point at it for its value."
    if not whole:
        about = f"Whole matrices are shown up to {MOST_NODES} nodes. " * (graph.n > MOST_NODES)
        about += (
            f"These are the rows of {opened.names.iloc[nodes[0]]} and its best-linked neighbours. Click a "
            "node for others."
        )
    return [
        hint(about, " Arrows are ignored." * graph.directed),
        signs_note(graph, chosen["weighted"]),
        sheets(
            "laplacian",
            [matrix_sheet(opened, _TITLES[name], matrices[name](), nodes) for name in names],
            "1fr 1fr" if len(names) > 1 else "minmax(0, 560px)",
        ),
        reading(
            "Each whole row of L sums to 0, so L ignores a constant and measures only differences along "
            "edges."
        ),
        formula(
            "(Lf)ᵢ = Σⱼ Aᵢⱼ (fᵢ − fⱼ)",
            "With weights, A holds them and D their sums. A lone node's row is 0 in all four.",
        ),
        None
        if whole
        else show("corner", rings=nodes.tolist(), rings_are="in the matrices", clicks="corner", finds=True),
    ]
