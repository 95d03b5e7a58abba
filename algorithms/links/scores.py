"""The link scores, each declared by what one common neighbour adds to it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nodelens.algorithms.arrays import Array


@dataclass(frozen=True)
class LinkScore:
    title: str
    meaning: str
    formula: str
    credit: Callable[[Array], Array] | None  # from a common neighbour's degree; None if those don't matter
    over_union: bool = False


SCORES = {
    "common_neighbours": LinkScore(
        "Common neighbours", "How many neighbours two nodes share.", "|N(i) ∩ N(j)|", np.ones_like
    ),
    "jaccard": LinkScore(
        "Jaccard",
        "The share of their neighbours that two nodes have in common.",
        "|N(i) ∩ N(j)| / |N(i) ∪ N(j)|",
        np.ones_like,
        over_union=True,
    ),
    "adamic_adar": LinkScore(
        "Adamic–Adar",
        "Shared neighbours, where one with few links counts for more.",
        "Σ 1 / ln |N(k)|  over common neighbours k",
        lambda degrees: 1 / np.log(np.maximum(degrees, 2)),
    ),
    "resource_allocation": LinkScore(
        "Resource allocation",
        "Shared neighbours, each dividing one unit among all its links.",
        "Σ 1 / |N(k)|  over common neighbours k",
        lambda degrees: 1 / np.maximum(degrees, 1),
    ),
    "preferential_attachment": LinkScore(
        "Preferential attachment",
        "Well-linked nodes attract each other, wherever they are.",
        "|N(i)| · |N(j)|",
        None,
    ),
}
