"""Chooses how to use the nodes' other columns: spread far or near, beside the neighbours', or alone."""

import numpy as np

from nodelens.algorithms.core.arrays import ratio
from nodelens.algorithms.evidence import DOUBTFUL, Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.evaluate import TrackRecord, cross_validate
from nodelens.algorithms.labels.feature_rows import Features
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.labels.with_features import (
    FeatureRows,
    FromFeatures,
    as_topics,
    feature_rows,
    own_rows,
    rows_side_by_side,
    spread_rows,
)
from nodelens.algorithms.runtime import progress

_FEWEST_TO_CHOOSE = 10
_LEAST_ALIKE = (
    0.25  # a correlation. Citation networks have over 0.5, and pages that link to their unlike about 0
)
_ALPHAS = (0.85, 0.5)


def _linked_nodes_differ(graph: Graph, seeds: Seeds, own: FeatureRows) -> bool:
    """Return True if linked nodes are hardly more alike than any two, in what their own columns predict.

    This rests on every edge, so it can be told with too few labels for a test.
    """
    scores = FromFeatures(own, seeds).limit()
    scores[own.informed] -= scores[own.informed].mean(axis=0)
    counts = own.informed[graph.sources] & own.informed[graph.targets] & (graph.sources != graph.targets)
    tails = scores[graph.sources[counts][:100_000]]
    heads = scores[graph.targets[counts][:100_000]]
    return bool(counts.any() and ratio(2 * (tails * heads).sum(), (tails**2 + heads**2).sum()) < _LEAST_ALIKE)


def _clearly_better(usual: TrackRecord, others: list[tuple[Choice, TrackRecord]]) -> Choice | None:
    leads = [(Comparison.of_gains(record.gains - usual.gains), one) for one, record in others]
    better = [(lead.observed, one) for lead, one in leads if lead.observed > 0 and lead.p_value < DOUBTFUL]
    return max(better, key=lambda pair: pair[0])[1] if better else None


def best_first(graph: Graph, seeds: Seeds, features: Features, alone: Choice, weighted: bool) -> list[Choice]:
    """Return the best way to use the features, and then the ways for the nodes that it can't reach.

    Spreading them far stands, unless another way, or the graph ``alone``, does clearly better. Where linked
    nodes differ, or spreading does no better than each node's own columns, those stand in its place.
    """
    topics = as_topics(feature_rows(graph, features))
    far, near = (
        Choice("features", {"alpha": alpha, "rows": spread_rows(graph, topics, alpha, weighted)})
        for alpha in _ALPHAS
    )
    own = Choice(
        "features", {"alpha": 0, "rows": own_rows(feature_rows(graph, features, stresses_rare=False))}
    )
    beside = Choice(
        "features",
        {"beside": True, "rows": rows_side_by_side(graph, own.parameters["rows"], topics, weighted)},
    )
    compared = seeds.take(far.parameters["rows"].informed[seeds.nodes])
    best = (
        far if len(compared.nodes) and not _linked_nodes_differ(graph, seeds, own.parameters["rows"]) else own
    )
    if len(compared.nodes) >= _FEWEST_TO_CHOOSE:
        with progress.aside():
            tried = [
                (one, cross_validate(graph, compared, one, weighted)[0])
                for one in (far, own, near, beside, alone)
            ]
        if best is own or np.mean(tried[1][1].gains) > np.mean(tried[0][1].gains):
            tried[:2] = tried[1], tried[0]
        best = _clearly_better(tried[0][1], tried[1:]) or tried[0][0]
    return [best, *(one for one in (own, far, alone) if one is not best)]
