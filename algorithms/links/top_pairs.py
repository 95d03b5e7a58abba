"""The best-scoring absent pairs, exactly, without scoring them all.

Nodes are numbered by falling ``bound``, the most that any pair of theirs can score, and each is paired with
the nodes before it. The search ends at the first node whose bound can't beat the worst pair kept.

``best`` is a heap of (score, node, earlier node) rows, with the worst on top. It starts
full of placeholders at the lowest score of interest, so a pair enters exactly when it beats the top.
"""

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel


def empty_heap(size: int, floor: float) -> Array:
    return np.tile([floor, -1.0, -1.0], (size, 1))


def kept_pairs(best: Array, order: Array) -> tuple[Array, Array, Array]:
    """Return the heap's sources, targets and scores, in the numbering from before ``order``."""
    best = best[best[:, 1] >= 0]
    ends = np.sort(order[best[:, 1:].astype(np.int64)], axis=1)
    return ends[:, 0], ends[:, 1], best[:, 0]


@kernel
def _is_worse(best: Array, place: int, score: float, node: float, other: float) -> bool:
    if best[place, 0] != score:
        return best[place, 0] < score
    return best[place, 1] > node or (best[place, 1] == node and best[place, 2] > other)


@kernel
def replace_worst(best: Array, score: float, node: float, other: float) -> None:
    place = 0
    while 2 * place + 1 < len(best):
        child = 2 * place + 1
        if child + 1 < len(best) and _is_worse(
            best, child + 1, best[child, 0], best[child, 1], best[child, 2]
        ):
            child += 1
        if not _is_worse(best, child, score, node, other):
            break
        for column in range(3):
            best[place, column] = best[child, column]
        place = child
    best[place, 0], best[place, 1], best[place, 2] = score, node, other


@kernel
def _credit_through(hubs: Array, around: Array, credit: Array) -> float:
    total = 0.0
    for hub in hubs:
        if around[min(np.searchsorted(around, hub), len(around) - 1)] == hub:
            total += credit[hub]
    return total


@kernel
def rank_by_common_neighbours(
    starts: Array,
    neighbours: Array,
    credit: Array,
    over_union: bool,
    bound: Array,
    first: int,
    best: Array,
    hub_degree: int,
) -> int:
    """Enter the best pairs in ``best``, by a walk of two steps from each node from ``first`` on.

    Returns the node at which to go on, after a bounded effort. Walking through a hub from each of its
    neighbours would take its degree squared. So hubs that together can't lift a pair above the worst one kept
    are only looked up, for the pairs that are found without them.
    """
    n = len(bound)
    shared = np.zeros(n)
    touched = np.empty(n + 1, np.uint32)
    hubs = np.empty(n, np.int32)
    effort = 0
    for node in range(first, n):
        if bound[node] <= best[0, 0]:
            break
        if effort > 20_000_000:
            return node
        around = neighbours[starts[node] : starts[node + 1]]
        count = 0
        skipped = 0
        withheld = 0.0
        for middle in around:
            if starts[middle + 1] - starts[middle] >= hub_degree:
                most = withheld + credit[middle]
                # With ``over_union``, no earlier node has fewer neighbours than this one.
                if (most / (2 * len(around) - most) if over_union else most) <= best[0, 0]:
                    hubs[skipped], withheld = middle, most
                    skipped += 1
                    continue
            for edge in range(np.uint32(starts[middle]), np.uint32(starts[middle + 1])):
                other = np.uint32(neighbours[edge])
                if other >= node:
                    break
                touched[count] = other
                count += shared[other] == 0
                shared[other] += credit[middle]
                effort += 1
        for other in around:
            shared[other] = 0
        for other in touched[:count]:
            score = shared[other]
            shared[other] = 0
            if skipped and score:
                most = score + withheld
                if (most / (2 * len(around) - most) if over_union else most) <= best[0, 0]:
                    continue
                score += _credit_through(
                    hubs[:skipped], neighbours[starts[other] : starts[other + 1]], credit
                )
            if over_union:
                score /= len(around) + starts[other + 1] - starts[other] - score
            if score > best[0, 0]:
                replace_worst(best, score, float(node), float(other))
    return n


@kernel
def rank_by_degrees(starts: Array, neighbours: Array, best: Array, split: int = 0) -> None:
    """Enter the absent pairs with the highest product of degrees in ``best``.

    Nodes are numbered by falling degree, so each row of products can stop at its first loser. With two modes,
    the second mode is numbered so from ``split`` on.
    """
    degrees = (starts[1:] - starts[:-1]).astype(np.float64)
    linked_to = np.full(len(degrees), -1)
    for node in range(split, len(degrees)):
        for other in neighbours[starts[node] : starts[node + 1]]:
            linked_to[other] = node
        for other in range(split or node):
            if degrees[node] * degrees[other] <= best[0, 0]:
                break
            if linked_to[other] != node:
                replace_worst(best, degrees[node] * degrees[other], float(node), float(other))


@kernel
def rank_by_three_steps(
    starts: Array,
    neighbours: Array,
    credit: Array,
    per_pair: bool,
    bound: Array,
    first: int,
    best: Array,
    hub_degree: int,
    least_degree: Array,
) -> int:
    """Do as ``rank_by_common_neighbours`` does, but with walks of three steps.

    Walks that meet after two steps take the third together. ``least_degree`` is the lowest among each node's
    neighbours.
    """
    n = len(bound)
    near = np.zeros(n)
    met = np.empty(n + 1, np.uint32)
    total = np.zeros(n)
    touched = np.empty(n + 1, np.uint32)
    hubs = np.empty(n, np.int32)
    effort = 0
    for node in range(first, n):
        if bound[node] <= best[0, 0]:
            break
        if effort > 20_000_000:
            return node
        around = neighbours[starts[node] : starts[node + 1]]
        meetings = count = skipped = 0
        withheld = 0.0
        for middle in around:
            for edge in range(np.uint32(starts[middle]), np.uint32(starts[middle + 1])):
                second = np.uint32(neighbours[edge])
                met[meetings] = second
                meetings += near[second] == 0
                near[second] += credit[middle]
        for second in met[:meetings]:
            near[second] *= credit[second]
            if starts[second + 1] - starts[second] >= hub_degree:
                most = withheld + near[second] / (len(around) * least_degree[second] if per_pair else 1)
                if most <= best[0, 0]:
                    hubs[skipped], withheld = second, most
                    skipped += 1
                    continue
            for edge in range(np.uint32(starts[second]), np.uint32(starts[second + 1])):
                other = np.uint32(neighbours[edge])
                if other >= node:
                    break
                touched[count] = other
                count += total[other] == 0
                total[other] += near[second]
                effort += 1
        effort += meetings
        for other in around:
            total[other] = 0
        for other in touched[:count]:
            score = total[other]
            pairs = len(around) * (starts[other + 1] - starts[other]) if per_pair else 1
            total[other] = 0
            if skipped and score and score / pairs + withheld > best[0, 0]:
                score += _credit_through(hubs[:skipped], neighbours[starts[other] : starts[other + 1]], near)
            if score / pairs > best[0, 0]:
                replace_worst(best, score / pairs, float(node), float(other))
        for second in met[:meetings]:
            near[second] = 0
    return n


@kernel
def rank_block(starts: Array, neighbours: Array, side: Array, first: int, block: Array, best: Array) -> None:
    """Enter the best absent pairs of a ``block`` of scores in ``best``.

    Row r holds the scores of node ``first`` + r with all before it. ``side`` is empty with one mode.
    """
    for row in range(len(block)):
        node = first + row
        scores = block[row]
        for other in neighbours[starts[node] : starts[node + 1]]:
            if other < node:
                scores[other] = 0
        worst = best[0, 0]
        for other in range(node):
            if scores[other] > worst and (len(side) == 0 or side[node] + side[other] == 1):
                replace_worst(best, np.float64(scores[other]), float(node), float(other))
                worst = best[0, 0]
