"""The graph as a program holds it: an edge list, a matrix and adjacency lists. Or a heat map."""

from itertools import pairwise

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.declarations.expressions import call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.blocks import adjacency_blocks
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import axis, chart, heat_map, numbers_of
from nodelens.components.results.matrices import MOST_NODES, Sheet, list_sheet, matrix_sheet, sheets
from nodelens.components.results.numbers import number, percent
from nodelens.components.results.palette import hue
from nodelens.components.text import formula, hint, reading
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import HUES, hues_of

tab = Section(
    "matrix",
    "Matrix and lists",
    wide=True,
    lay_out=lambda _: [slot("representations")],
    words=("Adjacency matrix",),
)
_FORMULA = "Aᵢⱼ = the weight of the edge from i to j, or 0"


def _lists(graph: Graph, names: pd.Series) -> tuple[Sheet, Sheet]:
    arrow = " → " if graph.directed else " – "
    out = graph.adjacency("out")
    edges = []
    rows = []
    for tail, head, weight in zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights, strict=True):
        if tail != head:
            edges.append(
                (
                    [tail, head],
                    "",
                    names.iloc[tail] + arrow + names.iloc[head] + f" ({number(weight)})" * graph.weighted,
                )
            )
    for node, name in enumerate(names):
        rows.append(
            (
                [node],
                f"{name}: ",
                ", ".join(names.iloc[out.neighbours[out.starts[node] : out.starts[node + 1]]]),
            )
        )
    return list_sheet("Edge list", edges), list_sheet("Adjacency lists", rows)


def _read_sizes(graph: Graph) -> str:
    entries = graph.m * (1 if graph.directed else 2)
    return (
        f"The matrix has {graph.n**2:,} entries, and {percent(1 - entries / graph.n**2)} of them are 0. "
        f"The edge list needs only {graph.m:,} rows, and the adjacency lists {entries:,} names."
    )


def _heat_map(opened: OpenGraph) -> Children:
    column = opened.columns.key_of("community")
    group = groups_of(opened.graph, opened.columns.values(column))[0]
    ordering = call(adjacency_blocks, opened.variable, opened.columns.variable(column))
    blocks = opened.results.compute("blocks", "Ordering the matrix", ordering).value
    sizes = np.bincount(group)
    filled = blocks.density[blocks.density > 0]
    top = np.quantile(filled, 0.95) if len(filled) else 1
    spans = [f"nodes {int(start) + 1} to {int(end)}" for start, end in pairwise(blocks.bounds)]
    trace = heat_map(
        np.minimum(blocks.density / top, 1) ** 0.4,
        meta=numbers_of(pd.DataFrame(blocks.density, spans, spans)),
        x=blocks.bounds.tolist(),
        y=blocks.bounds.tolist(),
        customdata=blocks.density.astype(np.float32).tolist(),
        hovertemplate="%{customdata:.2~p} of these pairs are linked<extra></extra>",
    )
    ends = np.cumsum(sizes)
    strips = [
        {
            "type": "rect",
            "x0": int(end - size),
            "x1": int(end),
            "yref": "paper",
            "y0": 1.005,
            "y1": 1.025,
            "fillcolor": hue(code),
            "line": {"width": 0},
        }
        for size, end, code in zip(sizes, ends, hues_of(sizes), strict=True)
        if code < HUES
    ]
    x = axis("to node", showgrid=False, constrain="domain")
    y = axis("from node", showgrid=False, autorange="reversed", scaleanchor="x", constrain="domain")
    each = opened.graph.n / (len(blocks.bounds) - 1)
    return [
        chart(
            "blocks",
            "The adjacency matrix, ordered by community",
            [trace],
            x,
            y,
            420,
            shapes=strips,
            hovermode="closest",
            margin={"l": 8, "r": 8, "t": 16, "b": 8},
        ),
        reading(
            f"The blocks on the diagonal are the communities, and hold {percent(blocks.inside)} of the "
            "edges. ",
            _read_sizes(opened.graph),
        ),
        hint(
            f"Single entries and the lists are shown up to {MOST_NODES} nodes. Here a row stands "
            f"for about {number(each)}, and a stronger blue for more edges."
        ),
        formula(
            _FORMULA, "Within a community, nodes are ordered by falling degree. The heat map ignores weights."
        ),
        show("matrix", colour=opened.columns.showing(column)),
    ]


@tab.panel("representations")
def results(opened: OpenGraph) -> Children:
    graph = opened.graph
    if not graph.n:
        return [reading("The graph has no nodes.")]
    if graph.n > MOST_NODES:
        return _heat_map(opened)
    edges, rows = _lists(graph, opened.names)
    scripts.show("matrix", opened.variable.method("to_scipy").method("toarray"))
    matrix = matrix_sheet(opened, "Adjacency matrix", graph.adjacency("out").matrix(), np.arange(graph.n))
    return [
        hint("Three ways to store one graph. Click a row, an entry or a node to see it in all of them."),
        sheets("graph", [edges, matrix, rows], "minmax(0, 1fr) minmax(0, 2.1fr) minmax(0, 1.1fr)"),
        reading(_read_sizes(graph)),
        formula(_FORMULA, "Without arrows the matrix is symmetric. Self-loops are left out."),
    ]
