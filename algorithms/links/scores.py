"""The link scores. Most are declared by what one common neighbour adds to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nodelens.algorithms.core.arrays import Array


@dataclass(frozen=True)
class LinkScore:
    title: str
    meaning: str
    formula: str
    credit: Callable[[Array], Array] | None  # from a common neighbour's degree; None if those don't matter
    over_union: bool = False
    needs: Literal["features", "one mode"] | None = None
    across: str = ""  # the formula on two modes, where the shortest way across takes three steps


_THREE_STEPS = "Σ 1 / √(|N(a)| · |N(b)|)  over paths i – a – b – j"
SCORES = {
    "common_neighbours": LinkScore(
        "Common neighbours",
        "How many neighbours two nodes share.",
        "|N(i) ∩ N(j)|",
        np.ones_like,
        across="the number of paths i – a – b – j",
    ),
    "jaccard": LinkScore(
        "Jaccard",
        "The share of their neighbours that two nodes have in common.",
        "|N(i) ∩ N(j)| / |N(i) ∪ N(j)|",
        np.ones_like,
        over_union=True,
        across="paths i – a – b – j, over |N(i)| · |N(j)|",
    ),
    "adamic_adar": LinkScore(
        "Adamic–Adar",
        "Shared neighbours, where one with few links counts for more.",
        "Σ 1 / ln |N(k)|  over common neighbours k",
        lambda degrees: 1 / np.log(np.maximum(degrees, 2)),
        across="Σ 1 / √(ln |N(a)| · ln |N(b)|)  over paths i – a – b – j",
    ),
    "resource_allocation": LinkScore(
        "Resource allocation",
        "Shared neighbours, each dividing one unit among all its links.",
        "Σ 1 / |N(k)|  over common neighbours k",
        lambda degrees: 1 / np.maximum(degrees, 1),
        across=_THREE_STEPS,
    ),
    "preferential_attachment": LinkScore(
        "Preferential attachment",
        "Well-linked nodes attract each other, wherever they are.",
        "|N(i)| · |N(j)|",
        None,
    ),
    "community": LinkScore(
        "Community-aware",
        "Shared neighbours, where one in the pair's own community counts twice.",
        "|N(i) ∩ N(j)| + those of them in one Louvain community with i and j",
        np.ones_like,
        needs="one mode",
    ),
    "three_steps": LinkScore(
        "Three steps",
        "Paths of three steps, for networks in which unlike nodes link, as proteins do.",
        _THREE_STEPS,
        lambda degrees: 1 / np.maximum(degrees, 1),
        needs="one mode",
    ),
    "feature_cosine": LinkScore(
        "Feature cosine",
        "How alike two nodes' columns are, whatever their links.",
        "x_i · x_j / (‖x_i‖ ‖x_j‖)",
        None,
        needs="features",
    ),
    "mixed": LinkScore(
        "Structure and features",
        "A weighted mix of Adamic–Adar and the cosine of two nodes' columns.",
        "(1 − w) · AA / (1 + AA) + w · cosine",
        None,
        needs="features",
    ),
    "learned": LinkScore(
        "Learned",
        "Boosted trees learn what this graph's links look like, by hiding some and finding them again.",
        "the chance that i – j is a missing link, if a tenth of all links are missing",
        None,
    ),
}
