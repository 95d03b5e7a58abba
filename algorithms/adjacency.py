"""Compressed sparse rows: the form in which kernels see a graph."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from nodelens.algorithms.arrays import Array


class Adjacency(NamedTuple):
    """Node i's neighbours are ``neighbours[starts[i]:starts[i + 1]]``, in order, with ``weights`` alike."""

    starts: Array
    neighbours: Array
    weights: Array

    @classmethod
    def from_matrix(cls, matrix: sparse.csr_array) -> "Adjacency":
        matrix.sort_indices()
        return cls(
            matrix.indptr.astype(np.int32, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float64, copy=False),
        )

    @classmethod
    def from_arcs(cls, n: int, sources: Array, targets: Array, weights: Array) -> "Adjacency":
        """The weights of repeated arcs add up."""
        return cls.from_matrix(sparse.csr_array((weights, (sources, targets)), shape=(n, n)))

    @property
    def n(self) -> int:
        return len(self.starts) - 1

    def degrees(self) -> Array:
        return np.diff(self.starts)

    def strengths(self) -> Array:
        return self.matrix() @ np.ones(self.n)

    def around(self, node: int) -> Array:
        return self.neighbours[self.starts[node] : self.starts[node + 1]]

    def matrix(self) -> sparse.csr_array:
        """A SciPy view of the same arrays."""
        return sparse.csr_array((self.weights, self.neighbours, self.starts), shape=(self.n, self.n))

    def unweighted(self) -> "Adjacency":
        return self._replace(weights=np.ones(len(self.neighbours)))

    def among(self, nodes: Array) -> "Adjacency":
        """The graph on ``nodes`` alone, numbered in that order."""
        return self.from_matrix(self.matrix()[nodes][:, nodes])
