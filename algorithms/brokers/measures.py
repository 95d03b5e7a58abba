"""The measures of brokers and bridges, as the registry lists them."""

from functools import partial

from nodelens.algorithms.brokers.cuts import bridges, cut_nodes, minimum_cut
from nodelens.algorithms.brokers.edge_betweenness import edge_betweenness
from nodelens.algorithms.brokers.holes import constraint, effective_size, participation
from nodelens.algorithms.declarations.columns import input_expression
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure, Output, Parameter

_measure = partial(Measure, topic="brokers", in_menus=False)

EFFECTIVE_SIZE = _measure(
    "effective_size",
    "Effective size",
    "A node's contacts, less those that are redundant because they are tied to each other.",
    "eᵢ = Σⱼ (1 − Σₖ pᵢₖ mⱼₖ),  where mⱼₖ is j's tie to k over its strongest",
    effective_size,
    (WEIGHTS_AS_STRENGTHS,),
    in_report=11,
)
CONSTRAINT = _measure(
    "constraint",
    "Constraint",
    "How far a node's ties all lead back to the same few. A broker's is low.",
    "cᵢ = Σⱼ (pᵢⱼ + Σₖ pᵢₖ pₖⱼ)²,  where pᵢⱼ is j's share of i's ties",
    constraint,
    (WEIGHTS_AS_STRENGTHS,),
)
PARTICIPATION = _measure(
    "participation",
    "Participation",
    "How evenly a node's ties spread over the groups. It is 0 if they all go to one.",
    "Pᵢ = 1 − Σₛ (kᵢₛ / kᵢ)²,  where kᵢₛ is i's ties to group s",
    participation,
    (WEIGHTS_AS_STRENGTHS,),
    keywords=lambda settings, graph: {
        "labels": input_expression(settings.get("groups", ["community", {}, 0]), graph),
        "weighted": settings["weighted"],
    },
    reads_columns=True,
)
CUT_NODES = _measure(
    "cuts_off",
    "Cut nodes",
    "Without a cut node, others lose their only way to the rest.",
    "the nodes that are cut off from the largest part that is left",
    cut_nodes,
)
BRIDGES = _measure(
    "bridge",
    "Bridges",
    "A bridge is the only edge between two parts.",
    "the nodes on its smaller side",
    bridges,
    outputs=lambda result, _: [Output("bridge", result, of="edges")],
)
EDGE_BETWEENNESS = _measure(
    "edge_betweenness",
    "Edge betweenness",
    "The share of a pair's shortest paths that run along an edge, averaged over all pairs of nodes. "
    "A pair without a path counts as 0.",
    "bₑ = Σⱼₖ σⱼₖ(e) / σⱼₖ / (n(n − 1)),  where σ counts shortest paths",
    edge_betweenness,
    can_sample=True,
    outputs=lambda result, _: [Output("edge_betweenness", result, of="edges")],
    in_report=12,
)
CUT = _measure(
    "cut",
    "Minimum cut",
    "The fewest edges without which no path leads from one node to another.",
    "the smallest cut = the largest flow",
    minimum_cut,
    (
        Parameter(
            "weighted",
            "Use weights",
            False,
            "The lightest cut, and not that of the fewest edges.",
            needs="weighted",
        ),
    ),
    outputs=lambda cut, _: [Output("side of the cut", cut.attribute("side"), "category")],
    needs="a choice",
)
MEASURES = (EFFECTIVE_SIZE, CONSTRAINT, PARTICIPATION, CUT_NODES, BRIDGES, EDGE_BETWEENNESS, CUT)
