"""What a forecast knows: a running summary of the records so far, and the features that it gives a pair."""

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel

_SCALES = np.array([30.0, 300.0, 3_000.0, 30_000.0])  # records, over which an old one fades to 1 / e
_CONTACTS = 24  # the latest distinct ones of a node, that are remembered
# A tally is of a node's records out, of those in, or of an arc's. It holds these, and then the faded counts.
_COUNT, _FIRST, _LAST, _BEFORE_LAST, _PLACE, _PARTNERS, _FADED = range(7)
_WIDTH = _FADED + len(_SCALES)
FEATURES = 6 * _WIDTH + 14


@kernel
def _slot(keys: Array, tail: int, head: int) -> int:
    """Return an arc's place in the hash table, or the empty one where it would go."""
    key = (np.int64(tail) << 32 | head) + 1
    mask = len(keys) - 1
    slot = np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & mask
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) & mask
    return int(slot)


@kernel
def _count(tally: Array, time: float, place: int, is_new: bool) -> None:
    for scale in range(len(_SCALES)):
        tally[_FADED + scale] = 1 + tally[_FADED + scale] * np.exp((tally[_PLACE] - place) / _SCALES[scale])
    tally[_BEFORE_LAST] = tally[_LAST] if tally[_COUNT] else np.nan
    tally[_FIRST] = tally[_FIRST] if tally[_COUNT] else time
    tally[_COUNT] += 1
    tally[_PARTNERS] += is_new
    tally[_LAST], tally[_PLACE] = time, place


@kernel
def _meet(contacts: Array, places: Array, other: int, place: int) -> None:
    """Put ``other`` first among a node's contacts."""
    at = 0
    while at < _CONTACTS - 1 and contacts[at] != other:
        at += 1
    for later in range(at, 0, -1):
        contacts[later], places[later] = contacts[later - 1], places[later - 1]
    contacts[0], places[0] = other, place


@kernel
def _observe(
    tails: Array,
    heads: Array,
    times: Array,
    seen: int,
    nodes: Array,
    keys: Array,
    numbers: Array,
    arcs: Array,
    known: int,
    contacts: Array,
    places: Array,
) -> int:
    for record in range(len(tails)):
        tail = tails[record]
        head = heads[record]
        time = times[record]
        place = seen + record
        slot = _slot(keys, tail, head)
        is_new = keys[slot] == 0
        if is_new:
            known += 1
            keys[slot], numbers[slot] = (np.int64(tail) << 32 | head) + 1, known
        _count(arcs[numbers[slot]], time, place, False)
        _count(nodes[tail, 0], time, place, is_new)
        _count(nodes[head, 1], time, place, is_new)
        _meet(contacts[tail], places[tail], head, place)
        _meet(contacts[head], places[head], tail, place)
    return known


@kernel
def _describe(tally: Array, time: float, seen: int, row: Array) -> None:
    row[:] = np.nan
    row[_COUNT], row[_PARTNERS] = tally[_COUNT], tally[_PARTNERS]
    if tally[_COUNT]:
        for moment in (_FIRST, _LAST, _BEFORE_LAST):
            row[moment] = time - tally[moment]
        row[_PLACE] = seen - tally[_PLACE]
    for scale in range(len(_SCALES)):
        row[_FADED + scale] = tally[_FADED + scale] * np.exp((tally[_PLACE] - seen) / _SCALES[scale])


@kernel
def _walks(tail: int, head: int, seen: int, contacts: Array, places: Array, marks: Array, row: Array) -> None:
    """Fill in ``row`` with the walks of two and of three steps among the latest contacts.

    For each length it gets their number, and that number faded at two scales.
    """
    row[:] = 0
    for at in range(_CONTACTS):
        if contacts[head, at] >= 0:
            marks[contacts[head, at]] = 1 + seen - places[head, at]
    for at in range(_CONTACTS):
        middle = contacts[tail, at]
        age = seen - places[tail, at]
        if middle < 0 or middle == head:
            continue
        for step in range(-1, _CONTACTS):
            last = middle if step < 0 else contacts[middle, step]
            if last >= 0 and last != tail and marks[last]:
                total = age + marks[last] + (0 if step < 0 else seen - places[middle, step])
                column = 0 if step < 0 else 3
                row[column] += 1
                row[column + 1] += 1 / (1 + total / _SCALES[1]) ** 2
                row[column + 2] += 1 / (1 + total / _SCALES[2]) ** 2
    for at in range(_CONTACTS):
        if contacts[head, at] >= 0:
            marks[contacts[head, at]] = 0


@kernel
def _features(
    tails: Array,
    heads: Array,
    times: Array,
    seen: int,
    latest: float,
    nodes: Array,
    keys: Array,
    numbers: Array,
    arcs: Array,
    contacts: Array,
    places: Array,
    marks: Array,
) -> Array:
    table = np.empty((len(tails), FEATURES), np.float32)
    for pair in range(len(tails)):
        tail = tails[pair]
        head = heads[pair]
        time = times[pair]
        row = table[pair]
        forth = arcs[numbers[_slot(keys, tail, head)]]
        back = arcs[numbers[_slot(keys, head, tail)]]
        for place, tally in enumerate(
            (forth, back, nodes[tail, 0], nodes[tail, 1], nodes[head, 0], nodes[head, 1])
        ):
            _describe(tally, time, seen, row[place * _WIDTH : (place + 1) * _WIDTH])
        more = row[6 * _WIDTH :]
        _walks(tail, head, seen, contacts, places, marks, more[:6])
        for place, (one, other) in enumerate(((tail, head), (head, tail))):
            rank = 0
            while rank < _CONTACTS and contacts[one, rank] != other:
                rank += 1
            more[6 + place] = rank
        more[8] = time - latest
        more[9] = np.fmin(row[_LAST], row[_WIDTH + _LAST])  # since the pair last met, either way
        more[10] = np.fmin(row[4 * _WIDTH + _LAST], row[5 * _WIDTH + _LAST])
        for scale in range(1, len(_SCALES)):  # the pair's share of all that its source does
            both = row[_FADED + scale] + row[_WIDTH + _FADED + scale]
            more[10 + scale] = both / (
                row[2 * _WIDTH + _FADED + scale] + row[3 * _WIDTH + _FADED + scale] + 1e-9
            )
    return table


@kernel
def _walk_through(
    tails: Array,
    heads: Array,
    times: Array,
    bounds: Array,
    asked: Array,
    seen: int,
    latest: float,
    known: int,
    state: tuple,
) -> tuple[Array, int]:
    """Describe the ``asked`` targets of each batch's records, and only then observe that batch."""
    nodes, keys, numbers, arcs, contacts, places, marks = state
    table = np.empty(((asked >= 0).sum(), FEATURES), np.float32)
    done = 0
    for batch in range(len(bounds) - 1):
        low = bounds[batch]
        high = bounds[batch + 1]
        records, columns = np.nonzero(asked[low:high] >= 0)
        records = records + low
        targets = asked.ravel()[records * asked.shape[1] + columns]
        table[done : done + len(records)] = _features(
            tails[records],
            targets,
            times[records],
            seen + low,
            latest,
            nodes,
            keys,
            numbers,
            arcs,
            contacts,
            places,
            marks,
        )
        done += len(records)
        known = _observe(
            tails[low:high],
            heads[low:high],
            times[low:high],
            seen + low,
            nodes,
            keys,
            numbers,
            arcs,
            known,
            contacts,
            places,
        )
        latest = times[high - 1]
    return table, known


def _grown(array: Array, length: int, fill: int = 0) -> Array:
    """Return the array with room for ``length`` rows.

    It at least doubles when it grows, so that growing costs little in all.
    """
    if len(array) >= length:
        return array
    larger = np.full((max(length, 2 * len(array)), *array.shape[1:]), fill, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _rehashed(keys: Array, numbers: Array, size: int) -> tuple[Array, Array]:
    new_keys = np.zeros(size, np.int64)
    new_numbers = np.zeros(size, np.int32)
    for old in np.flatnonzero(keys):
        slot = _slot(new_keys, (keys[old] - 1) >> 32, (keys[old] - 1) & 0xFFFFFFFF)
        new_keys[slot], new_numbers[slot] = keys[old], numbers[old]
    return new_keys, new_numbers


class History:
    """Nodes are numbers from 0 up. Arc 0 stands for every arc that has not been seen."""

    def __init__(self) -> None:
        self.seen = 0
        self.latest = -np.inf
        self._known = 0
        self._nodes = np.zeros((0, 2, _WIDTH))
        self._arcs = np.zeros((1, _WIDTH))
        self._keys = np.zeros(1024, np.int64)
        self._numbers = np.zeros(1024, np.int32)
        self._contacts = np.zeros((0, _CONTACTS), np.int32)
        self._places = np.zeros((0, _CONTACTS), np.int32)
        self._marks = np.zeros(0, np.int32)

    def _make_room(self, tails: Array, heads: Array) -> None:
        n = int(max(tails.max(initial=0), heads.max(initial=0))) + 1
        self._nodes, self._places, self._marks = (
            _grown(one, n) for one in (self._nodes, self._places, self._marks)
        )
        self._contacts = _grown(self._contacts, n, -1)

    def _make_room_for_records(self, tails: Array, heads: Array) -> None:
        self._make_room(tails, heads)
        self._arcs = _grown(self._arcs, most := self._known + len(tails) + 1)
        if 2 * most > len(self._keys):
            self._keys, self._numbers = _rehashed(self._keys, self._numbers, 1 << (4 * most).bit_length())

    def walk_through(self, tails: Array, heads: Array, times: Array, bounds: Array, asked: Array) -> Array:
        """Return the features of each record's ``asked`` targets, from the earlier batches, and add it.

        ``bounds`` are where the batches start, and the last one ends. In ``asked``, −1 stands for no target.
        """
        self._make_room_for_records(tails, heads)
        self._make_room(tails, asked)
        state = self._nodes, self._keys, self._numbers, self._arcs, self._contacts, self._places, self._marks
        latest = self.latest if self.seen else np.nan
        table, self._known = _walk_through(
            tails, heads, times, bounds, asked, self.seen, latest, self._known, state
        )
        self.seen += len(tails)
        self.latest = times[-1]
        return table

    def observe(self, tails: Array, heads: Array, times: Array) -> None:
        """Add records to the history. They come in the order of their times."""
        self._make_room_for_records(tails, heads)
        tables = self._nodes, self._keys, self._numbers, self._arcs
        self._known = _observe(
            tails, heads, times, self.seen, *tables, self._known, self._contacts, self._places
        )
        self.seen += len(tails)
        if len(times):
            self.latest = times[-1]

    def features(self, tails: Array, heads: Array, times: Array) -> Array:
        """Return a row of features for each pair. The time since something that never happened is NaN."""
        self._make_room(tails, heads)
        tables = self._nodes, self._keys, self._numbers, self._arcs, self._contacts, self._places, self._marks
        latest = self.latest if self.seen else np.nan
        return _features(tails, heads, times, self.seen, latest, *tables)


def simple_scores(features: Array, directed: bool) -> dict[str, Array]:
    """Return the simple scores that a learned forecast must beat, by name."""
    counts = features[:, _COUNT]
    ages = features[:, _PLACE]
    if not directed:
        counts = counts + features[:, _WIDTH + _COUNT]
        ages = np.fmin(ages, features[:, _WIDTH + _PLACE])
    activity = features[:, 4 * _WIDTH + _FADED + 2] + features[:, 5 * _WIDTH + _FADED + 2]
    return {"memory": (counts > 0).astype(float), "recency": np.nan_to_num(1 / ages), "activity": activity}
