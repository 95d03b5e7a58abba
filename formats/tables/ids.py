"""Giving each distinct id a number, which takes most of the time in reading a large edge list.

Arrow compares the texts, at a few cache misses each. The kernel compares 96-bit fingerprints, at one. Among
five million ids, the chance that two share a fingerprint is under 10⁻¹⁵.
"""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime.pool import side_by_side
from nodelens.formats.tables.rows import Cells

_KERNEL_FROM = 100_000  # cells: for fewer, loading the kernel costs more than it saves
_FIRST_SLOTS = 1 << 18  # a small table stays in the cache, and one that is too small fills up early
_BLOCK = 64
_CODE = np.uint64(0xFFFF_FFFF)  # the bits of a slot's second word that hold the id's number


@kernel
def _mixed(value: np.uint64) -> np.uint64:
    """Return a hash in which every bit depends on every bit of the value."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def fingerprint(text: Array, start: int, end: int) -> tuple[np.uint64, np.uint64]:
    """Return two words that stand for ``text[start:end]``.

    The second is never 0, and leaves room for a number.
    """
    first = _mixed(np.uint64(end - start))
    second = np.uint64(0x9E3779B97F4A7C15)
    for chunk in range(start, end, 8):
        word = np.uint64(0)
        for at in range(np.uint64(chunk), np.uint64(min(chunk + 8, end))):
            word = word << np.uint64(8) | np.uint64(text[at])
        first = _mixed(first ^ word)
        second = _mixed(second + word)
    return first, (second | np.uint64(1 << 63)) & ~_CODE


@kernel
def number_cells(offsets: Array, text: Array, cells: Array, slots: Array, codes: Array, firsts: Array) -> int:
    """Number the cells' ids by first appearance, in ``codes``.

    Return how many differ, or -1 once half of the slots are taken.
    """
    keys = np.empty((_BLOCK, 2), np.uint64)
    seen = np.empty(_BLOCK, np.uint64)
    mask = np.uint64(len(slots) - 1)
    count = 0
    for start in range(0, len(cells), _BLOCK):
        block = cells[start : start + _BLOCK]
        for place, cell in enumerate(block):
            keys[place, 0], keys[place, 1] = fingerprint(text, offsets[cell], offsets[cell + 1])
        for place in range(len(block)):  # without branches between them, these cache misses overlap
            seen[place] = slots[keys[place, 0] & mask, 1]
        for place in range(len(block)):
            slot = keys[place, 0] & mask
            held = seen[place] if seen[place] else slots[slot, 1]
            while held and (held & ~_CODE != keys[place, 1] or slots[slot, 0] != keys[place, 0]):
                slot = (slot + np.uint64(1)) & mask
                held = slots[slot, 1]
            if not held:
                if 2 * count >= len(slots):
                    return -1
                held = keys[place, 1] | np.uint64(count)
                slots[slot, 0], slots[slot, 1], firsts[count] = keys[place, 0], held, block[place]
                count += 1
            codes[start + place] = held & _CODE
    return count


def _number(texts: tuple[Array, Array], wanted: Array, codes: Array) -> Array:
    """Fill in ``codes``, and return the cell in which each id came first."""
    count = -1
    size = _FIRST_SLOTS
    while count < 0:
        firsts = np.empty(size // 2, wanted.dtype)
        count = number_cells(*texts, wanted, np.zeros((size, 2), np.uint64), codes, firsts)
        size *= 16 if size < len(wanted) // 16 else 4
    return firsts[:count]


def _by_fingerprint(cells: Cells, wanted: Array) -> tuple[Cells, Array]:
    """Return the distinct ids among ``cells[wanted]``, and each one's place among them.

    Two threads number a half each. Then the ids of the second half take their place after the first's.
    """
    _, offsets, text = cells.buffers()
    width = np.int64 if pa.types.is_large_string(cells.type) else np.int32
    texts = np.frombuffer(offsets, width)[cells.offset :], np.frombuffer(text or b"", np.uint8)
    codes = np.empty(len(wanted), np.int32)
    middle = len(wanted) // 2
    halves = slice(middle), slice(middle, None)
    early, late = side_by_side([partial(_number, texts, wanted[half], codes[half]) for half in halves])
    firsts = _number(texts, np.r_[early, late], together := np.empty(len(early) + len(late), np.int32))
    codes[middle:] = together[len(early) :][codes[middle:]]
    return cells.take(firsts), codes


def number_ids(cells: Cells, wanted: Array) -> tuple[pd.Index, Array]:
    """Return the distinct ids among ``cells[wanted]`` as they appear, and each one's place among them."""
    if len(wanted) >= _KERNEL_FROM:
        distinct, codes = _by_fingerprint(cells, wanted)
    else:
        encoded = cells.take(wanted).dictionary_encode()
        distinct = encoded.dictionary
        codes = encoded.indices.to_numpy()
    return pd.Index(pd.array(distinct, dtype="str")), codes
