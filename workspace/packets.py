"""Arrays on their way to the canvas: a JSON header, and then each array's bytes as they lie in memory."""

import json
from typing import Any

import numpy as np

from nodelens.algorithms.arrays import Array


def _padded(data: bytes) -> bytes:
    """JavaScript's typed arrays must start at a multiple of their item size."""
    return data + b" " * (-len(data) % 4)


def pack(header: dict[str, Any], **arrays: Array) -> bytes:
    listed = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    text = _padded(json.dumps({**header, "arrays": listed}, allow_nan=False).encode())
    return b"".join(
        [np.uint32(len(text)).tobytes(), text, *(_padded(array.tobytes()) for array in arrays.values())]
    )
