"""A disc for each group of nodes."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.layout.packing import pack_in_rings

_MOST_PUSHED = 300  # discs: more go in rings, as all their pairs would be too many


def _packed(centres: Array, radii: Array) -> Array:
    """Return centres at which the discs don't overlap.

    Discs that start in a heap push each other apart, and so keep the order that they had.
    """
    if len(radii) > _MOST_PUSHED:
        order = np.argsort(-radii)
        return pack_in_rings(radii[order])[np.argsort(order)]
    centres = (centres - centres.mean(axis=0)) / (centres.std() or 1) * 0.3 * np.sqrt((radii**2).sum())
    centres += np.random.default_rng(0).normal(0, 1e-3, centres.shape)
    needed = (radii[:, None] + radii) * (1 - np.eye(len(radii)))
    for _ in range(300):
        apart = centres[:, None] - centres
        distance = np.maximum(np.hypot(apart[..., 0], apart[..., 1]), 1e-9)
        centres += 0.4 * (apart * (np.maximum(needed - distance, 0) / distance)[..., None]).sum(axis=1)
    return centres * max((needed / distance).max(), 1)


def group_layout(graph: Graph, groups: Labels, seed: int = 0) -> pd.DataFrame:
    """Place each group in a disc whose area grows with its size. Groups and nodes that are linked stay near.

    Parameters
    ----------
    graph : Graph
        The network.
    groups : str, Series, dict or list
        Each node's group, by id.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        x and y by id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.example("karate")
    >>> alg.group_layout(g, g.nodes["club"]).shape
    (34, 2)
    """
    column = by_id(labels_by_id(graph, groups), graph.ids)
    codes = pd.factorize(column.astype(object), use_na_sentinel=False)[0]
    places = force_layout(graph, seed)
    if not graph.n:
        return places
    sizes = np.bincount(codes)
    centres = places.groupby(codes).median().to_numpy()
    offsets = places.to_numpy() - centres[codes]
    outward = pd.Series(np.hypot(*offsets.T)).groupby(codes).rank(method="first").to_numpy() - 1
    rings = np.ceil((np.sqrt(9 + 12 * outward) - 3) / 6).astype(int)  # one in the middle, then 6, 12, 18, ...
    around = pd.Series(np.arctan2(offsets[:, 1], offsets[:, 0])).groupby([codes, rings])
    turns = 2 * np.pi * ((around.rank(method="first") - 0.5) / around.transform("size")).to_numpy() - np.pi
    radii = pd.Series(rings).groupby(codes).max().to_numpy() + 0.8 + 0.1 * np.sqrt(sizes)
    return pd.DataFrame(
        _packed(centres, radii)[codes] + rings[:, None] * np.c_[np.cos(turns), np.sin(turns)],
        graph.ids,
        ["x", "y"],
    )
