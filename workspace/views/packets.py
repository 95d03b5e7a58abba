"""Arrays on their way to the canvas: a JSON header, and then each array's bytes as they lie in memory."""

import json
from typing import Any

import numpy as np

from nodelens.algorithms.core.arrays import Array


def pack(header: dict[str, Any], **arrays: Array) -> bytes:
    """Return a header and arrays as one packet for the browser.

    Each part is padded, since JavaScript's typed arrays must start at a multiple of their item size.
    """
    listed = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    text = json.dumps({**header, "arrays": listed}, allow_nan=False).encode()
    parts: list[Any] = [np.uint32(len(text) + -len(text) % 4).tobytes(), text, b" " * (-len(text) % 4)]
    for array in arrays.values():
        parts += [array.ravel().data, b" " * (-array.nbytes % 4)]
    return b"".join(parts)


def unpack(packet: bytes) -> dict[str, Any]:
    """Return the header of a packet with its arrays, which are flat."""
    offset = 4 + int(np.frombuffer(packet, np.uint32, 1)[0])
    parts = json.loads(packet[4:offset])
    for name, kind, size in parts.pop("arrays"):
        parts[name] = np.frombuffer(packet, kind, size, offset)
        offset += parts[name].nbytes + -parts[name].nbytes % 4
    return parts
