"""Matrix Market, read by SciPy. Nodes are numbered from 1, as in the file."""

import io
import re

import scipy
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.numeric.matrices import matrix_graph, numbered
from nodelens.formats.source import Source

_NUMBER = r"[+-]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?+\d++)?+"


def recognises(head: str) -> bool:
    return bool(re.match(r"%+\s*matrixmarket\s", head, re.IGNORECASE))


def _check_entries(body: str, first_line: int, banner: list[str]) -> None:
    """Raise InputError for the first line that is no entry of this kind of matrix.

    SciPy reads a line only as far as it makes sense, so it would take 1,5 for 1.
    """
    value = "" if "pattern" in banner else _NUMBER
    entry = value
    if "coordinate" in banner:
        entry = r"\d++[ \t]++\d++"
        if value:
            entry += rf"[ \t]++{value}"
    good = re.match(rf"(?:[ \t]*+(?:{entry})?+[ \t]*+\n)*+", body, re.ASCII)
    if good and good.end() < len(body):
        line = body[good.end() :].partition("\n")[0]
        raise InputError(
            f"{quote(line)} is no entry of a {' '.join(banner[2:4])} matrix.",
            first_line + body.count("\n", 0, good.end()),
        )


def _check_count(body: str, size: int, banner: list[str]) -> None:
    """Raise InputError unless a dense half of a matrix has just its number of entries.

    SciPy would fill up one that ends early with zeros.
    """
    half = size * (size - 1) // 2
    if "skew-symmetric" not in banner:
        half += size  # the diagonal
    found = len(body.split())
    if found != half:
        raise InputError(f"This half of a matrix needs {half:,} entries, and has {found:,}. Is it cut short?")


def read(source: Source) -> Graph:
    parts = re.match(r"\s*%+(.*)\n((?:[ \t]*(?:%.*)?\n)*+)(.*)\n", text := source.text + "\n")
    if not parts or not recognises("%" + parts[1]):
        raise InputError("A Matrix Market file starts with %%MatrixMarket and then gives its size.", 1)
    banner = parts[1].lower().split()
    body = text[parts.end() :]
    if "d" in body.lower():  # Fortran's exponent
        body = re.sub(r"(?<=[\d.])[dD](?=[+-]?\d)", "e", body)
    if "+" in body:  # SciPy refuses it before a number
        body = re.sub(r"(?<![^\s])\+(?=[\d.])", "", body)
    if "complex" in banner:
        raise InputError("The matrix is complex, and a weight must be a real number.", 1)
    size_line = text.count("\n", 0, parts.end())
    if not re.fullmatch(r"\s*\d{1,15}\s+\d{1,15}(\s+\d{1,15})?\s*", parts[3], re.ASCII):
        raise InputError(f"Expected the size of the matrix, not {quote(parts[3])}.", size_line)
    height, width, *count = map(int, parts[3].split())
    entries = count[0] if count else height * width
    limits.check("entries", entries, 2 * limits.EDGES)
    rows = numbered(height, 1)
    columns = numbered(width, 1)
    if height != width and "general" not in banner:
        raise InputError("Only a general matrix can have more rows than columns, or fewer.", size_line)
    _check_entries(body, size_line + 1, banner)
    if "array" in banner and "general" not in banner:
        _check_count(body, height, banner)
    # The comments stay as empty ones, so that SciPy counts lines as the file does.
    header = "%%MatrixMarket " + re.sub(r"\S*integer", "real", " ".join(banner[1:])) + "\n%" * (size_line - 2)
    try:
        matrix = scipy.io.mmread(io.BytesIO(f"{header}\n{parts[3]}\n{body}".encode()), spmatrix=False)
    except (ValueError, OverflowError) as error:
        if located := re.match(r"Line (\d+): (.*)", str(error), re.DOTALL):
            raise InputError(located[2], int(located[1])) from error
        raise InputError(str(error)) from error
    cells = sparse.coo_array(matrix)
    if "general" not in banner and count and cells.tocsr().nnz < cells.nnz:
        raise InputError(
            "A symmetric matrix lists only one half, and this gives some cells twice. Call it general.", 1
        )
    return matrix_graph(cells, rows, columns, source)
