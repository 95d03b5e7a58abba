"""Verdicts on communities and other columns, against rewired graphs or shuffles."""

import numpy as np

from nodelens.algorithms.evidence import Comparison
from nodelens.components.results.numbers import number, percent
from nodelens.components.verdicts.wording import TOO_CLOSE, otherwise, with_spread


def read_modularity(found: Comparison, graphs: str = "rewired graphs") -> str:
    theirs = f"{graphs}, where Q is {with_spread(found)}"
    if not found.is_above:
        if found.difference > 0 and found.is_too_close_to_call:
            return f"Against {theirs}, these communities are {TOO_CLOSE}."
        return f"Be wary of these communities: they are not clearly better than those of {theirs}."
    if found.difference < 0.05:
        return f"The communities are weak: only a little better than those of {theirs}."
    strength = "strong" if found.difference > 0.2 else "moderate"
    return f"The communities are {strength}: clearly better than those of {theirs}."


def read_agreement(ari: Comparison) -> str:
    """Return a sentence on how far two partitions agree."""
    if ari.observed > 1 - 1e-12:
        return "The two partitions are the same."
    if not ari.is_above or ari.observed < 0.05:
        return otherwise(
            ari, "The two have next to nothing in common.", "Whether the two have anything in common"
        )
    if ari.observed >= 0.75:
        return "The two agree closely: they differ in a few nodes or groups."
    if ari.observed >= 0.3:
        return "The two agree in part. The table shows which groups split or merge."
    return "The two share only a little."


def read_ranks(spearman: float | None, nodes: int) -> str:
    if spearman is None:
        return "One column has a single value, so there is no order to compare."
    if abs(spearman) < 0.3:
        return "One says little about the other."
    error = np.sqrt(max(1 - spearman**2, 1 / nodes) / max(nodes - 2, 1))
    if not Comparison.with_error(spearman, 0, error, nodes - 2).is_clear:
        return f"With so few nodes, whether the two are related is {TOO_CLOSE}."
    if spearman < 0:
        return "Nodes that are high in one tend to be low in the other."
    if spearman >= 0.9:
        return "The two put the nodes in much the same order."
    how = "in the main" if spearman >= 0.6 else "loosely"
    return f"The two agree {how}. Points off the trend are worth a look."


def read_smoothness(roughness: Comparison) -> str:
    changes = "the column changes along edges"
    if roughness.is_below:
        return f"Neighbours are alike: {changes} only {percent(roughness.ratio)} as much as its shuffles do."
    if roughness.is_above:
        return f"Neighbours differ: {changes} {number(roughness.ratio)} times as much as its shuffles do."
    alike = "The column is about as smooth as its shuffles: a node's neighbours say little about its value."
    return otherwise(roughness, alike, "Whether neighbours are more or less alike than by chance")
