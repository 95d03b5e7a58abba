"""For each person, some candidate things, and what speaks for each of them.

The work for one person is bounded, so time grows in step with the people.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, kernel, vector_kernel
from nodelens.algorithms.recommending.companions import Companions, best_places, companions_in, thinned
from nodelens.algorithms.recommending.purchases import Purchases
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.spectrum.low_rank import left_vectors

# The columns of a table of signals. The first six are sums over a person's own things.
(
    FILTERED, WALKED, COSINES, SQUARES, IMPLIED, LATELY,
    TWO_STEPS, OF_PEERS, NEAREST_THING, NEAREST_PEER, SUPPORTERS,
    BROAD_TASTE, TASTE, FINE_TASTE, TASTE_ANGLE,
    BUYERS, SALES_LATELY, SALES, OWN_COUNT, OWN_AGE, OWN_THINGS, STRONGEST, OWN_MEAN_BUYERS,
) = range(23)  # fmt: skip
_SIGNALS = OWN_MEAN_BUYERS + 1
_RANKS = (24, 96, 256)  # of the three tastes
_MOST_TASTE_ENTRIES = 30_000_000
_CANDIDATES = 100  # beyond the length of a list
_USUAL_LENGTH = 50  # shorter lists have the same candidates, and so are the start of this one
_BEST_SELLERS = 25
_ONWARD = 40  # candidates whose own companions count, and how many of those
_PEERS = 60
_LONGEST_ROW = 300
_FADING = 0.15  # of the records: a purchase as old counts 1 / e


class Knowledge(NamedTuple):
    """All that is worked out once from the purchases."""

    starts: Array  # of each person's things
    things: Array
    counts: Array
    ages: Array  # of the last purchase of each
    disliked_starts: Array  # of the things that each person rated low
    disliked: Array
    buyer_starts: Array  # of each thing's buyers, or of a sample of them
    sampled_buyers: Array
    buyers: Array  # their full number
    sales: Array
    sales_lately: Array
    best_sellers: Array
    tastes: Array  # each thing's place among the leading singular vectors
    companions: Companions


class Candidates(NamedTuple):
    rows: Array  # for each, its person's place among those asked about
    things: Array
    signals: Array
    because: Array  # the two of the person's own things that speak most for it, or −1


def with_more_left_off(known: Knowledge, pairs: sparse.csr_array) -> Knowledge:
    """Return the knowledge in which these pairs of a person and a thing are kept off the lists too."""
    disliked = sparse.csr_array(
        (np.ones(len(known.disliked)), known.disliked, known.disliked_starts), pairs.shape
    )
    both = disliked + pairs
    return known._replace(disliked_starts=both.indptr, disliked=both.indices)


def knowledge_of(purchases: Purchases, seed: int) -> Knowledge:
    rng = np.random.default_rng(seed)
    counts = purchases.counts
    buyers = purchases.buyers
    ages = np.ones(counts.nnz, np.float32)
    np.minimum.at(ages, purchases.pair_of_record, purchases.ages.astype(np.float32))
    with progress.stage(0, 0.4):
        companions = companions_in(counts, rng)
    sampled = thinned(counts.T.tocsr(), _LONGEST_ROW, rng)
    of_people, of_things = (
        sparse.diags_array(one.clip(1) ** -0.5) for one in (np.diff(counts.indptr), buyers)
    )
    rank = max(min(_RANKS[-1], min(counts.shape) // 4, _MOST_TASTE_ENTRIES // max(counts.shape)), 1)
    with progress.stage(0.4, 1):
        tastes = left_vectors(of_things @ counts.sign().T @ of_people, rank, seed, rounds=6)[0]
    sales = np.bincount(purchases.things, minlength=len(buyers))
    sales_lately = np.bincount(purchases.things, np.exp(-purchases.ages / _FADING), len(buyers))
    disliked = (purchases.disliked or purchases.take(np.arange(0))).counts
    return Knowledge(
        counts.indptr,
        counts.indices,
        counts.data,
        ages,
        disliked.indptr,
        disliked.indices,
        sampled.indptr,
        sampled.indices,
        buyers.astype(np.float32),
        sales.astype(np.float32),
        sales_lately.astype(np.float32),
        np.lexsort((-sales, -buyers))[: np.count_nonzero(buyers)],
        np.ascontiguousarray(tastes),
        companions,
    )


@kernel
def _from_own_things(known: Knowledge, person: int, sums: Array, because: Array, met: Array) -> int:
    """Add up what a person's things say of their companions. Return how many of those ``met`` now lists."""
    near = known.companions
    count = 0
    stride = 1 + (known.starts[person + 1] - known.starts[person]) // (3 * _LONGEST_ROW)
    for own in range(known.starts[person], known.starts[person + 1], stride):
        thing = known.things[own]
        freshness = np.exp(-known.ages[own] / _FADING)
        for place in range(near.starts[thing], near.starts[thing + 1]):
            other = near.others[place]
            if not sums[other, SUPPORTERS]:
                met[count] = other
                count += 1
                because[other, 0] = because[other, 1] = -1
            scale = 1 / np.sqrt(known.buyers[thing] * known.buyers[other])
            cosine = near.shared[place] * scale
            sums[other, FILTERED] += near.weighted[place] * scale
            sums[other, WALKED] += near.weighted[place] / known.buyers[thing]
            sums[other, COSINES] += cosine
            sums[other, SQUARES] += cosine * cosine
            sums[other, IMPLIED] += near.shared[place] / known.buyers[other]
            sums[other, LATELY] += freshness * near.weighted[place] * scale
            sums[other, SUPPORTERS] += 1
            if cosine > sums[other, NEAREST_THING]:
                sums[other, -1] = sums[other, NEAREST_THING]
                sums[other, NEAREST_THING] = cosine
                because[other, 1] = because[other, 0]
                because[other, 0] = thing
            elif cosine > sums[other, -1]:
                sums[other, -1] = cosine
                because[other, 1] = thing
    return count


@kernel
def _from_candidates(known: Knowledge, leading: Array, sums: Array) -> None:
    """Take the filter a second step, from the things that it ranks highest to the others that it has met."""
    near = known.companions
    for thing in leading:
        for place in range(near.starts[thing], min(near.starts[thing + 1], near.starts[thing] + _ONWARD)):
            other = near.others[place]
            if sums[other, SUPPORTERS]:
                scale = 1 / np.sqrt(known.buyers[thing] * known.buyers[other])
                sums[other, TWO_STEPS] += sums[thing, FILTERED] * near.weighted[place] * scale


@kernel
def _from_peers(known: Knowledge, person: int, sums: Array, overlaps: Array, peers: Array) -> None:
    """Add up the things of the people who are most like this one. A rare thing in common counts more."""
    count = 0
    own = known.things[known.starts[person] : known.starts[person + 1]]
    for thing in own[:: 1 + len(own) // _LONGEST_ROW]:
        rarity = 1 / np.log(2 + known.buyers[thing])
        for peer in known.sampled_buyers[known.buyer_starts[thing] : known.buyer_starts[thing + 1]]:
            if peer != person:
                peers[count] = peer
                count += overlaps[peer] == 0
                overlaps[peer] += rarity
    found = peers[:count]
    likeness = overlaps[found] / np.sqrt(
        len(own) * np.float32(1) * (known.starts[found + 1] - known.starts[found])
    )
    overlaps[found] = 0
    for place in best_places(likeness, _PEERS):
        theirs = known.things[known.starts[found[place]] : known.starts[found[place] + 1]]
        for thing in theirs[:: 1 + len(theirs) // (3 * _LONGEST_ROW)]:
            if sums[thing, SUPPORTERS]:
                sums[thing, OF_PEERS] += likeness[place] ** 2
                sums[thing, NEAREST_PEER] = max(sums[thing, NEAREST_PEER], likeness[place])


@vector_kernel
def _tastes(known: Knowledge, own: Array, chosen: Array, table: Array) -> None:
    """Fill in the low-pass filter of Shen and others (2021), at three ranks, and the angle to the person."""
    rank = known.tastes.shape[1]
    taste = np.zeros(rank, np.float32)
    for thing in own:
        scale = np.float32(1 / np.sqrt(known.buyers[thing]))
        for axis in range(rank):
            taste[axis] += scale * known.tastes[thing, axis]
    length = np.sqrt((taste * taste).sum())
    for row, thing in enumerate(chosen):
        total = square = np.float32(0)
        low = 0
        for level, high in enumerate(_RANKS):
            end = -(-high * rank // _RANKS[-1])
            of_the_thing = known.tastes[thing, low:end]
            of_the_person = taste[low:end]
            for axis in range(end - low):
                total += of_the_person[axis] * of_the_thing[axis]
                square += of_the_thing[axis] * of_the_thing[axis]
            table[row, BROAD_TASTE + level] = total * np.sqrt(known.buyers[thing])
            low = end
        table[row, TASTE_ANGLE] = total / (length * np.sqrt(square) + 1e-20)


@kernel
def _choose(
    known: Knowledge, own: Array, found: Array, sums: Array, is_taken: Array, top: int, again: bool
) -> Array:
    """Return the candidates: those that the sums rank highest, the best-sellers, and any to buy ``again``."""
    blend = np.zeros(len(found), np.float32)
    for column in (FILTERED, WALKED, OF_PEERS, TWO_STEPS):
        values = sums[found, column]
        blend += values / (values.sum() + 1e-20)
    chosen = list(found[best_places(blend, top + _CANDIDATES)])
    for thing in chosen:
        is_taken[thing] = True
    wanted = max(len(chosen), top) + _BEST_SELLERS
    for thing in known.best_sellers:
        if len(chosen) == wanted:
            break
        if not is_taken[thing]:
            chosen.append(np.int32(thing))
    for thing in chosen:
        is_taken[thing] = False
    if again:
        chosen.extend(own)
    return np.array(chosen)


@kernel
def _candidates(known: Knowledge, people: Array, top: int, again: bool) -> tuple[Array, Array, Array, Array]:
    things = len(known.buyers)
    sums = np.zeros((things, SUPPORTERS + 2), np.float32)  # the last column has the second nearest thing
    because = np.empty((things, 2), np.int32)
    met = np.empty(things, np.int32)
    is_taken = np.zeros(things, np.bool_)
    overlaps = np.zeros(len(known.starts) - 1, np.float32)
    peers = np.empty(len(known.starts), np.int32)
    room = len(people) * min(top + _CANDIDATES + _BEST_SELLERS, things)
    room += again * (known.starts[people + 1] - known.starts[people]).sum()
    rows = np.empty(room, np.int32)
    listed = np.empty(room, np.int32)
    table = np.zeros((room, _SIGNALS), np.float32)
    reasons = np.full((room, 2), -1, np.int32)
    done = 0
    for row, person in enumerate(people):
        low = known.starts[person]
        own = known.things[low : known.starts[person + 1]]
        found = met[: _from_own_things(known, person, sums, because, met)]
        disliked = known.disliked[known.disliked_starts[person] : known.disliked_starts[person + 1]]
        is_taken[own] = True
        is_taken[disliked] = True
        new = found[~is_taken[found]]
        _from_candidates(known, new[best_places(sums[new, FILTERED], _ONWARD)], sums)
        _from_peers(known, person, sums, overlaps, peers)
        chosen = _choose(known, own, new, sums, is_taken, top, again)
        is_taken[own] = False
        is_taken[disliked] = False
        part = table[done : done + len(chosen)]
        for place, thing in enumerate(chosen):
            rows[done + place] = row
            listed[done + place] = thing
            for column in range(SUPPORTERS + 1):
                part[place, column] = sums[thing, column]
            if sums[thing, SUPPORTERS]:
                reasons[done + place, 0] = because[thing, 0]
                reasons[done + place, 1] = because[thing, 1]
            part[place, BUYERS] = known.buyers[thing]
            part[place, SALES_LATELY] = known.sales_lately[thing]
            part[place, SALES] = known.sales[thing]
            part[place, OWN_AGE] = np.nan
        for place in range(len(own) * again):
            part[len(chosen) - len(own) + place, OWN_COUNT] = known.counts[low + place]
            part[len(chosen) - len(own) + place, OWN_AGE] = known.ages[low + place]
        _tastes(known, own, chosen, part)
        if len(own) and len(chosen):
            part[:, OWN_THINGS] = len(own)
            part[:, STRONGEST] = part[:, FILTERED].max()
            part[:, OWN_MEAN_BUYERS] = np.exp(np.log(known.buyers[own]).mean())
            part[:, SUPPORTERS] /= len(own)
            # Sums grow with a person's things, so each is set against its usual size among the candidates.
            for column in (
                FILTERED,
                WALKED,
                COSINES,
                SQUARES,
                IMPLIED,
                LATELY,
                TWO_STEPS,
                OF_PEERS,
                BROAD_TASTE,
                TASTE,
                FINE_TASTE,
            ):
                part[:, column] /= np.sqrt((part[:, column] ** 2).mean()) + 1e-20
        sums[found] = 0
        done += len(chosen)
    return rows[:done], listed[:done], table[:done], reasons[:done]


def candidates_for(known: Knowledge, people: Array, top: int, again: bool) -> Candidates:
    return Candidates(*_candidates(known, people.astype(np.int64), max(int(top), _USUAL_LENGTH), again))
