"""One outbreak, event by event. Each kernel returns the node, the start and the end of each infection."""

import heapq

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel

Infections = tuple[Array, Array, Array]


@kernel
def once_each(
    starts: Array,
    neighbours: Array,
    firsts: Array,
    is_safe: Array,
    rate: float,
    recovery: float,
    until: float,
    rng: np.random.Generator,
) -> Infections:
    """Run one outbreak of SI or SIR.

    Nodes fall ill in the order of Dijkstra's search, with random delays for lengths.
    """
    due = np.where(is_safe, -np.inf, np.inf)
    ends = np.zeros(len(is_safe))
    due[firsts] = 0
    waiting = [(0.0, np.int64(node)) for node in firsts]
    heapq.heapify(waiting)
    while waiting:
        time, node = heapq.heappop(waiting)
        if time > due[node]:
            continue
        ends[node] = time + rng.standard_exponential() / recovery
        for other in neighbours[starts[node] : starts[node + 1]]:
            if due[other] <= time:
                continue
            arrival = time + rng.standard_exponential() / rate
            if arrival < min(ends[node], due[other], until):
                due[other] = arrival
                heapq.heappush(waiting, (arrival, np.int64(other)))
    nodes = np.flatnonzero(np.isfinite(due))
    return nodes, due[nodes], ends[nodes]


@kernel
def again_and_again(
    starts: Array,
    neighbours: Array,
    firsts: Array,
    is_safe: Array,
    rate: float,
    recovery: float,
    until: float,
    rng: np.random.Generator,
) -> Infections:
    """Run one outbreak of SIS.

    An ill node tries a random neighbour now and then, which fails if that is ill already.
    """
    ends = np.where(is_safe, np.inf, -1.0)
    nodes = [0][:0]
    times = [0.0][:0]
    lasts = [0.0][:0]
    waiting = [(0.0, -1 - np.int64(node)) for node in firsts]  # below 0, it falls ill; otherwise it tries
    heapq.heapify(waiting)
    while waiting and waiting[0][0] <= until:
        time, node = heapq.heappop(waiting)
        if node < 0:
            node = -1 - node
            ends[node] = time + rng.standard_exponential() / recovery
            nodes.append(int(node))
            times.append(time)
            lasts.append(ends[node])
        else:
            other = np.int64(neighbours[starts[node] + int(rng.random() * (starts[node + 1] - starts[node]))])
            if ends[other] < time:
                ends[other] = np.inf
                heapq.heappush(waiting, (time, -1 - other))
        later = time + rng.standard_exponential() / (rate * (starts[node + 1] - starts[node]))
        if later < ends[node]:
            heapq.heappush(waiting, (later, node))
    return np.array(nodes), np.array(times), np.array(lasts)


@kernel
def along_records(
    tails: Array,
    heads: Array,
    moments: Array,
    directed: bool,
    firsts: Array,
    is_safe: Array,
    chance: float,
    recovery: float,
    returns: bool,
    rng: np.random.Generator,
) -> Infections:
    """Run one outbreak along the records, which are in order.

    A first case falls ill at its first record, and can pass it on there.
    """
    since = np.full(len(is_safe), np.inf)
    ends = np.where(is_safe, np.inf, -np.inf)
    nodes = [0][:0]
    times = [0.0][:0]
    lasts = [0.0][:0]
    is_first = np.zeros(len(is_safe), np.bool_)
    is_first[firsts] = True
    for record, time in enumerate(moments):
        for step in range(4):  # each end as a first case, and then each as the one who catches it
            node, other = (heads[record], tails[record]) if step % 2 == 0 else (tails[record], heads[record])
            if step < 2:
                catches = is_first[node]
                is_first[node] = False
            else:
                is_open = (
                    ends[node] < time and (returns or ends[node] == -np.inf) and not (directed and step == 3)
                )
                catches = is_open and since[other] < time < ends[other] and rng.random() < chance
            if catches:
                since[node], ends[node] = (
                    time if step >= 2 else -np.inf,
                    time + rng.standard_exponential() / recovery,
                )
                nodes.append(node)
                times.append(time)
                lasts.append(ends[node])
    return np.array(nodes), np.array(times), np.array(lasts)
