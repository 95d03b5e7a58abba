"""For each thing, the things that most often go with it. There is no array of all pairs of things."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel
from nodelens.algorithms.runtime.pool import map_chunks, spans

_MOST_IN_ALL = 12_000_000
_MOST_EACH = 250
_LONGEST_ROW = 600  # of a person's things. More would cost their square, and say little about any two


class Companions(NamedTuple):
    """A sparse matrix with a row for each thing, in which the closest come first."""

    starts: Array
    others: Array
    shared: Array  # people who have both
    weighted: Array  # the same, each counting 1 / their number of things


def thinned(matrix: sparse.csr_array, longest: int, rng: np.random.Generator) -> sparse.csr_array:
    """Return the matrix with only about ``longest`` random entries of any longer row."""
    lengths = np.diff(matrix.indptr)
    kept = matrix.copy()
    kept.data[rng.random(matrix.nnz) * lengths.repeat(lengths) > longest] = 0
    kept.eliminate_zeros()
    return kept


@inner_kernel
def best_places(scores: Array, count: int) -> Array:
    """Return the places of the ``count`` highest scores, the highest first."""
    if len(scores) <= count:
        return np.argsort(-scores)
    places = np.flatnonzero(scores >= np.partition(scores, len(scores) - count)[len(scores) - count])
    return places[np.argsort(-scores[places])[:count]]


@kernel
def _rows(
    buyer_starts: Array,
    buyers: Array,
    starts: Array,
    things: Array,
    roots: Array,
    most: int,
    first: int,
    last: int,
) -> tuple[Array, Array, Array, Array]:
    shared = np.zeros(len(roots), np.float32)
    weighted = np.zeros(len(roots), np.float32)
    met = np.empty(len(roots), np.int32)
    lengths = np.zeros(last - first, np.int64)
    others = np.empty((last - first) * most, np.int32)
    values = np.empty((2, len(others)), np.float32)
    done = 0
    for thing in range(first, last):
        count = 0
        for person in buyers[buyer_starts[thing] : buyer_starts[thing + 1]]:
            share = 1 / max(starts[person + 1] - starts[person], 1)
            for other in things[starts[person] : starts[person + 1]]:
                if other != thing:
                    met[count] = other
                    count += shared[other] == 0
                    shared[other] += 1
                    weighted[other] += share
        found = met[:count]
        for other in found[best_places(weighted[found] / roots[found], most)]:
            others[done] = other
            values[0, done] = shared[other]
            values[1, done] = weighted[other]
            done += 1
            lengths[thing - first] += 1
        shared[found] = 0
        weighted[found] = 0
    return lengths, others[:done].copy(), values[0, :done].copy(), values[1, :done].copy()


def companions_in(counts: sparse.csr_array, rng: np.random.Generator) -> Companions:
    by_thing = counts.T.tocsr()
    by_person = thinned(counts, _LONGEST_ROW, rng)
    roots = np.sqrt(np.diff(by_thing.indptr).clip(1)).astype(np.float32)
    most = int(np.clip(_MOST_IN_ALL // len(roots), 20, _MOST_EACH))
    arrays = by_thing.indptr, by_thing.indices, by_person.indptr, by_person.indices, roots
    parts = list(
        map_chunks(lambda span: _rows(*arrays, most, *span), spans(len(roots), max(len(roots) // 50, 200)))
    )
    lengths, *rest = map(np.concatenate, zip(*parts, strict=True))
    return Companions(np.r_[0, np.cumsum(lengths)], *rest)
