"""Eigenfunctions of the Laplacian, a coordinate at a time (Fergus, Weiss and Torralba 2009)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from nodelens.algorithms.core.arrays import Array, vector_kernel
from nodelens.algorithms.runtime.pool import map_chunks, spans

_FLOOR = 0.002  # the share of the density that is spread evenly, so that no bin is empty
_TAIL = 0.0005  # beyond this quantile, an outlier counts as the last bin
_CELLS_A_CHUNK = 500_000
_SAMPLE = 100_000


@vector_kernel
def add_up_tables(places: Array, tables: Array) -> Array:
    """Return, for each row, the sum of each coordinate's table, interpolated at the row's place."""
    sums = np.zeros((len(places), tables.shape[2]))
    last = tables.shape[1] - 1
    for row in range(len(places)):
        for axis in range(places.shape[1]):
            place = min(max(places[row, axis], 0.0), last)
            below = max(min(int(place), last - 1), 0)
            share = place - below
            for column in range(tables.shape[2]):
                low = tables[axis, below, column]
                sums[row, column] += low + share * (tables[axis, below + 1, column] - low)
    return sums


def solve_coordinate(density: Array, centres: Array, width: float) -> tuple[Array, Array]:
    """Solve (D̃ − PW̃P) g = λ P D̂ g, and return the λ and g without the constant solution.

    Each column g has a mean square of 1.
    """
    reached = density[:, None] * np.exp(-((centres[:, None] - centres) ** 2) / (2 * width**2))
    joined = reached * density
    values, functions = linalg.eigh(
        np.diag(joined.sum(axis=0)) - joined, np.diag(density * reached.sum(axis=0))
    )
    functions = functions / np.sqrt(density @ functions**2) * np.where(functions[0] > 0, -1, 1)
    return np.maximum(values[1:], 0), functions[:, 1:]


@dataclass(frozen=True)
class Eigenfunctions:
    mean: Array
    axes: Array  # a column for each principal coordinate
    width: float  # of the Gaussian affinity
    centres: Array  # of each coordinate's bins
    densities: Array
    eigenvalues: Array  # the smallest over all coordinates
    coordinates: Array  # the one of which each is a function
    functions: Array  # a row each, at its coordinate's bins

    @classmethod
    def of(cls, points: Array, count: int, bins: int, width: float) -> Self:
        """Return the ``count`` smoothest eigenfunctions of the points.

        ``width`` is a share of the standard deviation along the first coordinate.
        """
        blocks = spans(len(points), _CELLS_A_CHUNK // points.shape[1])
        mean = points.mean(axis=0, dtype=float)

        def centred(span: tuple[int, int]) -> Array:
            return points[slice(*span)] - mean

        variances, axes = linalg.eigh(sum(map_chunks(lambda span: (part := centred(span)).T @ part, blocks)))
        varying = max(min(int((variances > 1e-12 * variances[-1]).sum()), count), 1)
        axes = axes[:, ::-1][:, :varying]
        axes = axes * np.sign(axes[abs(axes).argmax(axis=0), range(varying)])
        sample = points
        if len(points) > _SAMPLE:
            sample = points[np.random.default_rng(0).integers(len(points), size=_SAMPLE)]
        low, high = np.quantile((sample - mean) @ axes, [_TAIL, 1 - _TAIL], axis=0)
        step = np.where(high > low, high - low, 1) / bins

        def histogram(span: tuple[int, int]) -> Array:
            places = np.clip((centred(span) @ axes - low) / step, 0, bins - 1).astype(int)
            return np.bincount((places + bins * np.arange(varying)).ravel(), minlength=bins * varying)

        counts = np.reshape(sum(map_chunks(histogram, blocks)), (varying, bins))
        densities = (1 - _FLOOR) * counts / len(points) + _FLOOR / bins
        centres = low[:, None] + step[:, None] * (np.arange(bins) + 0.5)
        # Narrower than a bin, the affinity would leave each bin on its own.
        width = max(width * np.sqrt(max(variances[-1], 0) / len(points)), step.max())
        values, functions = zip(
            *(solve_coordinate(*one, width) for one in zip(densities, centres, strict=True)), strict=True
        )
        kept = np.argsort(np.concatenate(values), kind="stable")[:count]
        return cls(
            mean,
            axes,
            width,
            centres,
            densities,
            np.concatenate(values)[kept],
            kept // (bins - 1),
            np.hstack(functions).T[kept],
        )

    def _places(self, points: Array) -> Array:
        step = self.centres[:, 1] - self.centres[:, 0]
        places = points @ (self.axes / step)
        places -= (self.mean @ self.axes + self.centres[:, 0]) / step
        return places

    def tables(self, weights: Array) -> Array:
        """Return the functions' weighted sums, in the form that ``look_up`` takes."""
        tables = np.zeros((*self.centres.shape, weights.shape[1]))
        np.add.at(tables, self.coordinates, self.functions[:, :, None] * weights[:, None])
        return tables

    def look_up(self, points: Array, tables: Array) -> Array:
        return add_up_tables(self._places(points), tables)
