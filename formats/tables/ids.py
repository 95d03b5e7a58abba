"""Giving each distinct id a number, which takes most of the time in reading a large edge list.

Arrow compares the texts, at a few cache misses each. The kernel compares 96-bit fingerprints, at one. Among
five million ids, the chance that two share a fingerprint is under 10⁻¹⁵.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.arrays import Array, kernel
from nodelens.formats.tables.rows import Cells

_KERNEL_FROM = 100_000  # cells: for fewer, loading the kernel costs more than it saves
_BLOCK = 64
_CODE = np.uint64(0xFFFF_FFFF)  # the bits of a slot's second word that hold the id's number


@kernel
def _mixed(value: np.uint64) -> np.uint64:
    """Every bit of the result depends on every bit of the value."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def fingerprint(text: Array, start: int, end: int) -> tuple[np.uint64, np.uint64]:
    """The second word is never 0, and leaves room for a number."""
    first, second = _mixed(np.uint64(end - start)), np.uint64(0x9E3779B97F4A7C15)
    for chunk in range(start, end, 8):
        word = np.uint64(0)
        for at in range(np.uint64(chunk), np.uint64(min(chunk + 8, end))):
            word = word << np.uint64(8) | np.uint64(text[at])
        first, second = _mixed(first ^ word), _mixed(second + word)
    return first, (second | np.uint64(1 << 63)) & ~_CODE


@kernel
def number_cells(offsets: Array, text: Array, cells: Array, slots: Array, codes: Array, firsts: Array) -> int:
    """Number them by first appearance. Returns how many differ, or -1 once half of the slots are taken."""
    keys, seen = np.empty((_BLOCK, 2), np.uint64), np.empty(_BLOCK, np.uint64)
    mask, count = np.uint64(len(slots) - 1), 0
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


def _by_fingerprint(cells: Cells, wanted: Array) -> tuple[Cells, Array]:
    _, offsets, text = cells.buffers()
    width = np.int64 if pa.types.is_large_string(cells.type) else np.int32
    texts = np.frombuffer(offsets, width)[cells.offset :], np.frombuffer(text or b"", np.uint8)
    codes, count, size = np.empty(len(wanted), np.int32), -1, 1 << (len(wanted) // 8).bit_length()
    while count < 0:
        firsts = np.empty(size // 2, np.int64)
        count = number_cells(*texts, wanted, np.zeros((size, 2), np.uint64), codes, firsts)
        size *= 4
    return cells.take(firsts[:count]), codes


def number_ids(cells: Cells, wanted: Array) -> tuple[pd.Index, Array]:
    """The distinct ids among ``cells[wanted]`` in order of appearance, and each one's place among them."""
    if len(wanted) >= _KERNEL_FROM:
        distinct, codes = _by_fingerprint(cells, wanted)
    else:
        encoded = cells.take(wanted).dictionary_encode()
        distinct, codes = encoded.dictionary, encoded.indices.to_numpy()
    return pd.Index(pd.array(distinct, dtype="str")), codes
