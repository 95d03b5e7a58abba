"""NumPy's .npz and .npy, and MATLAB's .mat: named arrays, of which one is the network."""

import io
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.numeric.matrices import matrix_graph, numbered
from nodelens.formats.source import Source
from nodelens.formats.storage.allowance import Allowance
from nodelens.formats.storage.failures import unreadable

_USUAL_NAMES = ("a", "adj", "adjacency", "net", "network", "graph", "w", "problema", "edges", "edgeindex")
_MATLAB_PACKED = 15
_SPARSE_PIECES = ("data", "indices", "indptr", "shape")


def recognises(data: bytes) -> bool:
    """Return True for a file of NumPy or MATLAB. A zip that comes this far holds only arrays."""
    return data.startswith((b"\x93NUMPY", b"PK\x03\x04")) or data[124:128] in (
        b"\0\1IM",
        b"\1\0MI",
        b"\0\2IM",
    )


def _numpy_arrays(data: bytes, notes: list[str]) -> dict[str, Any]:
    loaded = np.load(io.BytesIO(data), allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {"matrix": loaded}
    if {"format", "shape", "data"} <= set(loaded):
        limits.check("nodes", loaded["shape"].max(), limits.NODES)
        return {"matrix": sparse.load_npz(io.BytesIO(data))}
    arrays = {}
    for name in loaded:
        try:
            arrays[name] = loaded[name]
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            notes.append(f"Skipped {quote(name)}: it holds pickled objects, which are not safe to load.")
    for stem in [name.removesuffix("indptr") for name in arrays if name.endswith("indptr")]:
        values, indices, starts, shape = (arrays.pop(stem + piece) for piece in _SPARSE_PIECES)
        arrays[stem.rstrip("_.") or "matrix"] = sparse.csr_array((values, indices, starts), tuple(shape))
    return arrays


def _count_packed_variables(data: bytes) -> None:
    """Raise InputError if a MAT-file's packed variables would unpack to too many bytes.

    After the header, each variable has its kind and its length in front.
    """
    allowance = Allowance()
    order = "<" if data[126:128] == b"IM" else ">"
    at = 128
    while at + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, at)
        at = at + 8
        if kind == _MATLAB_PACKED:
            with suppress(zlib.error):  # SciPy will say so
                allowance.count_zlib(memoryview(data)[at : at + length])
        at += max(length, 8)


def _matlab_as_npz(data: bytes) -> bytes:
    if data[124:128] == b"\0\2IM":
        raise InputError("This is a version 7.3 MAT-file. Save it again in MATLAB with the option -v7.")
    _count_packed_variables(data)
    program = Path(__file__).with_name("matlab_to_npz.py")
    done = subprocess.run([sys.executable, "-P", program], input=data, capture_output=True)
    if done.returncode and (said := done.stderr.decode(errors="replace").strip()):
        raise InputError(f"The MAT-file can't be read ({said.splitlines()[-1]}).")
    if done.returncode:
        raise InputError("The MAT-file's reader crashed. Is the file damaged or cut short?")
    return done.stdout


def _load(source: Source, is_matlab: bool) -> dict[str, Any]:
    data = _matlab_as_npz(source.data) if is_matlab else source.data
    try:
        arrays = _numpy_arrays(data, source.notes)
        for array in arrays.values():
            if hasattr(array, "check_format"):
                array.check_format(full_check=True)  # SciPy's kernels trust the indices
    except InputError:
        raise
    except Exception as error:  # NumPy raises whatever a damaged byte leads it to
        raise unreadable("The file of arrays", error) from error
    return {name.removeprefix("/"): array for name, array in arrays.items()}


def _as_pairs(array: Any) -> Array | None:
    """Return the array as rows of source, target and perhaps weight, or None if it is a matrix."""
    if sparse.issparse(array) or array.shape[0] == array.shape[1] or min(array.shape) > 3:
        return None
    rows = array if array.shape[0] > array.shape[1] else array.T
    ends = rows[:, :2]
    return rows if np.isfinite(rows).all() and (ends % 1 == 0).all() and 1 < ends.max() < 2**53 else None


def _graph_of(array: Any, first: int, source: Source) -> Graph:
    pairs = None if source.options.format == "matrix" else _as_pairs(array)
    if pairs is None:
        rows, columns = (numbered(count, first) for count in array.shape)
        if not sparse.issparse(array):
            array = array.astype(np.float64)
        return matrix_graph(sparse.coo_array(array), rows, columns, source)
    source.report.record("format", "edgelist", ("edgelist", "matrix"))
    source.notes.append(f"Read the array of {array.shape[0]:,} by {array.shape[1]:,} as a list of edges.")
    codes, ids = pd.factorize(pairs[:, :2].astype(np.int64).ravel(), sort=True)
    weights = pd.DataFrame(pairs[:, 2:], columns=["weight"][: pairs.shape[1] - 2])
    return source.graph(pd.Index(ids), codes[::2], codes[1::2], weights, False)


def _has_features(array: Any, n: int) -> bool:
    """Return True if the array has a row of features for each of ``n`` nodes.

    A square matrix is rather another network.
    """
    rows, columns = array.shape
    return rows == n != columns and columns <= limits.COLUMNS and rows * columns <= limits.FEATURE_CELLS


def _dense(array: Any) -> Array:
    return array.toarray() if sparse.issparse(array) else array


def read(source: Source) -> Graph:
    is_matlab = not source.data.startswith((b"\x93NUMPY", b"PK"))
    arrays = _load(source, is_matlab)
    names = [
        name
        for name, one in arrays.items()
        if one.ndim == 2 and min(one.shape) > 1 and one.dtype.kind in "biuf"
    ]
    if not names:
        raise InputError(" ".join(["The file holds no matrix of real numbers.", *source.notes]))
    names.sort(key=lambda name: (column_names.plain(name) not in _USUAL_NAMES, len(set(arrays[name].shape))))
    first = int(is_matlab)  # each language's own way to count
    chosen = names[source.choose_relation(names, "matrix")]
    graph = _graph_of(arrays[chosen], first, source)
    nodes = graph.nodes
    in_order = graph.ids.equals(numbered(graph.n, first))
    skipped = []
    joined = []
    for name, array in arrays.items():
        if in_order and array.shape in ((graph.n,), (graph.n, 1)):
            values = _dense(array).ravel()
            kind = values.dtype.kind
            nodes[name] = values.tolist() if kind in "biuf" else [str(one).strip() for one in values]
        elif in_order and name in names and name != chosen and _has_features(array, graph.n):
            features = _dense(array).astype(np.float64)
            width = features.shape[1]
            headings = [f"{name} {column}" for column in numbered(width, first)]
            nodes = pd.concat([nodes, pd.DataFrame(features, nodes.index, headings)], axis=1)
            joined.append(f"Joined {quote(name)} to the nodes, as {width:,} columns.")
        elif name not in names:
            skipped.append(name)
    notes = [f"Skipped {column_names.listed(skipped)}: not a value for each node."] if skipped else []
    return graph.with_nodes(nodes, [*joined, *notes])
