"""A program that turns a MAT-file on its input into an .npz on its output.

It runs in a process of its own because SciPy's parser crashes on some damaged files.
"""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.io
from scipy import sparse


def arrays_in(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from arrays_in(value, f"{prefix}{name}.")
        elif sparse.issparse(value):
            value.check_format(full_check=True)
            for piece in ("data", "indices", "indptr", "shape"):
                yield f"{prefix}{name}.{piece}", getattr(value.tocsr(), piece)
        elif isinstance(value, np.ndarray) and value.dtype != object:
            yield prefix + name, value
        elif isinstance(value, np.ndarray) and all(isinstance(one, str) for one in value.flat):
            yield prefix + name, value.astype(str)


if __name__ == "__main__":
    loaded = scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), simplify_cells=True, spmatrix=False)
    output = io.BytesIO()
    # A slash can't be in a variable's name, so none can be taken for a parameter of savez.
    np.savez(output, **{f"/{name}": array for name, array in arrays_in(loaded)})
    sys.stdout.buffer.write(output.getvalue())
