"""An estimate of the memory that a result holds."""

import gc
import sys
from collections.abc import Iterable
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd

_PARTS_OF_THE_PROGRAM = (type, ModuleType, FunctionType)


def bytes_of(value: object, shared: Iterable[object] = ()) -> int:
    """Return the bytes of a value and all that it refers to, apart from the ``shared`` objects.

    The index of a Series or a DataFrame isn't counted, as it is mostly the graph's own.
    """
    seen = {id(one) for one in shared}
    waiting = [value]
    total = 0
    while waiting:
        part = waiting.pop()
        if id(part) in seen or isinstance(part, _PARTS_OF_THE_PROGRAM):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            waiting.append(part.base)  # a view keeps the whole array alive
        elif isinstance(part, np.ndarray | pd.Series | pd.Index):
            total += part.nbytes
        elif isinstance(part, pd.DataFrame):
            total += int(part.memory_usage(index=False).sum())
        else:
            total += sys.getsizeof(part)
            waiting += gc.get_referents(part)
    return total
