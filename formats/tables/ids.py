"""Giving each distinct id a number, which takes most of the time in reading a large edge list."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.arrays import Array, kernel
from nodelens.formats.tables.rows import Cells

_KERNEL_FROM = 100_000  # cells: for fewer, loading the kernel costs more than it saves
_AHEAD = 32


@kernel
def hash_cells(offsets: Array, text: Array, cells: Array) -> Array:
    """64 bits for each of ``cells``, never 0."""
    hashes = np.empty(len(cells), np.uint64)
    for place, cell in enumerate(cells):
        value = np.uint64(0xCBF29CE484222325)
        for at in range(np.uint64(offsets[cell]), np.uint64(offsets[cell + 1])):
            value = (value ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        hashes[place] = (value ^ (value >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) | np.uint64(1)
    return hashes


@kernel
def number_hashes(hashes: Array, bits: int, codes: Array, firsts: Array) -> int:
    """Number them by first appearance in a table of 2^bits slots. Returns their count, or -1 if it is full."""
    slots = np.zeros((1 << bits, 2), np.uint64)
    shift, count = np.uint64(64 - bits), 0
    seen = np.empty(_AHEAD, np.uint64)
    for start in range(0, len(hashes), _AHEAD):
        block = hashes[start : start + _AHEAD]
        for place in range(len(block)):  # without branches, these cache misses overlap
            seen[place] = slots[block[place] >> shift, 0]
        for place in range(len(block)):
            slot = np.int64(block[place] >> shift)
            while seen[place] != block[place] and slots[slot, 0] != block[place]:
                if slots[slot, 0]:
                    slot = (slot + 1) & (len(slots) - 1)
                    continue
                if 2 * count >= len(slots):
                    return -1
                slots[slot, 0], slots[slot, 1], firsts[count] = block[place], count, start + place
                count += 1
            codes[start + place] = slots[slot, 1]
    return count


def _by_hash(cells: Cells, wanted: Array) -> tuple[Cells, Array] | None:
    """None if two ids share a hash."""
    width = np.int64 if pa.types.is_large_string(cells.type) else np.int32
    offsets = np.frombuffer(cells.buffers()[1], width)[cells.offset :]
    hashes = hash_cells(offsets, np.frombuffer(cells.buffers()[2], np.uint8), wanted)
    codes, firsts = np.empty(len(wanted), np.int32), np.empty(len(wanted), np.int64)
    bits = (len(wanted) // 16).bit_length()
    while (count := number_hashes(hashes, bits, codes, firsts)) < 0:
        bits += 2
    distinct = cells.take(wanted[firsts[:count]])
    for start in range(0, len(wanted), _KERNEL_FROM):
        some = slice(start, start + _KERNEL_FROM)
        if not pc.all(pc.equal(distinct.take(codes[some]), cells.take(wanted[some]))).as_py():
            return None
    return distinct, codes


def number_ids(cells: Cells, wanted: Array) -> tuple[pd.Index, Array]:
    """The distinct ids among ``cells[wanted]`` in order of appearance, and each one's position among them."""
    found = _by_hash(cells, wanted) if len(wanted) >= _KERNEL_FROM else None
    if found is None:
        encoded = cells.take(wanted).dictionary_encode()
        found = encoded.dictionary, encoded.indices.to_numpy()
    return pd.Index(pd.array(found[0], dtype="str")), found[1]
