"""The fitted block model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.blocks import moves
from nodelens.algorithms.blocks.counting import tables
from nodelens.algorithms.blocks.description import Links, length_of
from nodelens.algorithms.blocks.search import best_groups
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.components import number_by_size


@dataclass(frozen=True, repr=False)
class BlockModel(Shown):
    labels: pd.Series  # block 0 is the largest
    description_length: float  # in nats
    one_group: float  # the description length without any blocks
    certainty: pd.Series  # the probability of a node's block, given those of the others
    matrix: pd.DataFrame  # edges from each block to each. If undirected, it is symmetric
    expected: pd.DataFrame  # the same, if only the degrees mattered
    directed: bool

    @property
    def groups(self) -> int:
        return len(self.matrix)

    def side_by_side(self, most: int) -> Array:
        """Return the ``most`` largest blocks, in an order in which those with like ties are neighbours."""
        from scipy.cluster import hierarchy  # slow to import

        ratios = np.log((self.matrix + 1) / (self.expected + 1)).to_numpy()[:most, :most]
        if len(ratios) < 3:
            return np.arange(len(ratios))
        return hierarchy.leaves_list(
            hierarchy.linkage(np.c_[ratios, ratios.T], "ward", optimal_ordering=True)
        )

    def _headline(self) -> str:
        saved = self.one_group - self.description_length
        return (
            f"{counted(self.groups, 'block')}, "
            f"{self.description_length:,.1f} nats, {saved:,.1f} fewer than one group"
        )

    def _table(self) -> pd.DataFrame:
        return self.matrix


def block_model(graph: Graph, seed: int = 0, directed: bool | None = None) -> BlockModel:
    """Fit the degree-corrected block model that compresses the graph best (Peixoto 2017).

    The search is a heuristic. Nodes of one block have ties to the same blocks, which needn't be their own.
    The number of blocks is inferred, and a random graph gets one. Weights and self-loops are ignored, and
    with ``directed=False`` arrows too.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.
    directed : bool, optional
        Whether arrows count. By default, if the graph has them.

    Returns
    -------
    BlockModel
        The blocks, their description length, and each node's certainty.

    References
    ----------
    Peixoto (2017). Nonparametric Bayesian inference of the microcanonical stochastic block model.

    Examples
    --------
    >>> block_model(Graph("abcd", [0, 1, 2], [1, 2, 3])).groups
    1
    """
    links = Links.of(graph, directed)
    seed = whole_number("seed", seed)
    if not links.edges:
        raise InputError("A block model needs edges.")
    group = best_groups(links, graph.adjacency(), seed)
    moves.certainties(links, tables(), moves.tally(links, tables(), group), group, True)
    length = length_of(links, group)
    one_group = length_of(links, np.zeros_like(group))
    group = number_by_size(group) if length < one_group else np.zeros_like(group)
    tallies = moves.tally(links, tables(), group)
    out = tallies.sizes[:, 1]
    into = tallies.sizes[:, 2] if links.directed else out
    expected = np.outer(out, into) / out.sum()
    if not links.directed:
        np.fill_diagonal(expected, expected.diagonal() / 2)
    return BlockModel(
        graph.series(group, "block"),
        min(length, one_group),
        one_group,
        graph.series(moves.certainties(links, tables(), tallies, group, False), "certainty"),
        pd.DataFrame(tallies.arcs),
        pd.DataFrame(expected),
        links.directed,
    )
