"""DIMACS and METIS, the formats of solvers. Both declare their size, and count nodes from 1."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import is_mirrored
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.numeric.matrices import numbered
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Cells, Rows, matches

_PROBLEM = re.compile(
    r"(?:(?:c(?:[ \t].*)?|[ \t]*)\n)*+[ \t]*p[ \t]+(?!cnf|wcnf)[a-z]+[ \t]+\d+[ \t]+\d+[ \t]*(\n|$)"
)
_ARC_COLUMNS = {"min": ("lower", "capacity", "cost")}  # of the problems whose arcs have more than a weight
_METIS_HEADER = re.compile(
    r"(?:%.*\n)*+[ \t]*(\d{1,12})[ \t]+(\d{1,12})(?:[ \t]+([01]{1,3})(?:[ \t]+(\d{1,3}))?)?[ \t]*\n"
)


def _lines(text: str) -> pa.Array:
    return pc.utf8_trim_whitespace(pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten())


def _rows(lines: pa.Array, wanted: Array) -> Rows:
    """Return the ``wanted`` lines as rows of words. Empty lines are left out."""
    return Rows.from_arrow(pc.utf8_split_whitespace(lines.filter(wanted)), np.flatnonzero(wanted) + 1)


def _numbers(cells: Cells, lines: Array) -> Array:
    if not (fine := matches(cells, f"^{words.NUMBER.pattern}$")).all():
        at = int(fine.argmin())
        raise InputError(f"Expected a number, not {quote(cells[at].as_py())}.", int(lines[at]))
    return cells.cast(pa.float64()).to_numpy()


def _positions(numbers: Array, n: int, lines: Array) -> Array:
    if (wrong := (numbers < 1) | (numbers > n) | (numbers != np.floor(numbers))).any():
        at = int(wrong.argmax())
        raise InputError(
            f"There is no node {numbers[at]:.15g}: the file declares 1 to {n:,}.", int(lines[at])
        )
    return numbers.astype(np.int32) - 1


def _check_count(found: int, declared: int, what: str) -> None:
    if found != declared:
        raise InputError(f"The file declares {declared:,} {what}, and has {found:,}. Is it cut short?")


def is_dimacs(head: str) -> bool:
    return bool(_PROBLEM.match(head))


def _dimacs_nodes(rows: Rows, n: int, problem: str) -> pd.DataFrame:
    """Return the table of ``n`` nodes.

    A line that starts with n marks the source or the sink of a flow, or gives a node a number.
    """
    nodes = pd.DataFrame(index=numbered(n, 1))
    if len(rows):
        positions = _positions(_numbers(rows.column(1), rows.lines), n, rows.lines)
        if problem == "max":
            name = "role"
            values = rows.column(2).to_pandas().replace({"s": "source", "t": "sink"})
        elif rows.width < 3:
            name = "role"
            values = pd.Series(["source"] * len(rows))
        else:
            name = "supply" if problem == "min" else "value"
            values = pd.Series(_numbers(rows.column(2), rows.lines))
        nodes[name] = values.groupby(positions).last().reindex(range(n)).array
    return nodes


def read_dimacs(source: Source) -> Graph:
    lines = _lines(source.text)
    problems, ties, marks = (_rows(lines, matches(lines, rf"^{letter}\s")) for letter in ("p", "[ae]", "n"))
    if len(problems) != 1 or problems.width != 4:
        raise InputError("A DIMACS file has one line such as 'p sp 4 5', with its nodes and edges.")
    if (unknown := ~matches(lines, r"^(c|[paen]\s|$)")).any():
        at = int(unknown.argmax())
        raise InputError(f"{quote(lines[at].as_py())} starts with none of c, p, a, e and n.", at + 1)
    _, problem, *sizes = problems.row(0)
    n, m = (words.count(size, "a size", int(problems.lines[0])) for size in sizes)
    nodes = _dimacs_nodes(marks, n, problem)
    tails, heads = (_positions(_numbers(ties.column(end), ties.lines), n, ties.lines) for end in (1, 2))
    names = _ARC_COLUMNS.get(problem, ("weight", "transit"))
    if ties.width > 3 + len(names):
        raise InputError(
            f"An arc has at most {len(names)} values here.", int(ties.lines[ties.widths.argmax()])
        )
    values = {
        name: _numbers(ties.column(place), ties.lines)
        for place, name in enumerate(names[: max(ties.width - 3, 0)], 3)
    }
    directed = bool(matches(ties.column(0), "a").any())
    if directed or len(ties) not in (
        2 * m,
        m / 2,
    ):  # collections differ on whether an edge counts once or twice
        _check_count(len(ties), m, "edges")
    return source.graph(nodes, tails, heads, pd.DataFrame(values, range(len(ties))), directed)


def read_metis(source: Source) -> Graph:
    """Return the graph in a METIS file.

    After the header, line i lists the neighbours of node i, and so an empty line is a lone node.
    """
    if not (header := _METIS_HEADER.match(source.text + "\n")):
        raise InputError("A METIS file starts with its numbers of nodes and edges.", 1)
    n = int(header[1])
    m = int(header[2])
    has_sizes, has_values, has_weights = map(int, (header[3] or "").zfill(3))
    limits.check("nodes", n, limits.NODES)
    lines = _lines(source.text)
    is_node = ~matches(lines, "^%")
    is_node[: header[0].count("\n")] = False
    node_of_line = np.cumsum(is_node) - 1
    rows = _rows(lines, is_node)
    if len(rows) and (listed := node_of_line[rows.lines[-1] - 1] + 1) > n:
        _check_count(listed, n, "nodes")
    own = ["size"] if has_sizes else []
    if has_values:
        own += [f"weight {k + 1}" for k in range(int(header[4] or 1))]
    if (wrong := (rows.widths < len(own)) | ((rows.widths - len(own)) % (1 + has_weights) != 0)).any():
        raise InputError(
            "This line doesn't have the values that the header calls for.", int(rows.lines[wrong.argmax()])
        )
    cells, row, column = rows.flat()
    numbers = _numbers(cells, rows.lines[row])
    owner = node_of_line[rows.lines[row] - 1]
    nodes = pd.DataFrame(
        {name: pd.Series(numbers[column == place], owner[column == place]) for place, name in enumerate(own)},
        range(n),
    )
    ends = np.flatnonzero((column >= len(own)) & ((column - len(own)) % (1 + has_weights) == 0))
    weight_column = {"weight": numbers[ends + 1]} if has_weights else {}
    data = pd.DataFrame(weight_column, range(len(ends)))
    records = Records(owner[ends], _positions(numbers[ends], n, rows.lines[row[ends]]), data)
    once = np.flatnonzero(records.sources <= records.targets)
    if len(ends) != 2 * m:
        _check_count(len(once), m, "edges")
    if (records.sources != records.targets).any() and not is_mirrored(records):
        raise InputError("A METIS file lists each edge at both its ends, and this doesn't. Is it cut short?")
    return source.graph(nodes.set_axis(numbered(n, 1)), *records.take(once), False)


def is_metis(source: Source) -> bool:
    """Return True for a METIS file.

    Nothing marks the format, so the whole file must fit its first line, unless the suffix agrees.
    """
    if not (header := _METIS_HEADER.match(source.text)):
        return False
    n = int(header[1])
    m = int(header[2])
    lines = source.text[header.end() : header.end() + 20_000].split("\n")[:-1]
    if source.suffix == ".graph" and len({len(line.split()) for line in lines if line.strip()}) > 2:
        return True
    node_lines = source.text.count("\n", header.end() - 1) - source.text.count("\n%", header.end() - 1)
    if n < 3 or m < 2 or not n <= node_lines <= n + 2:
        return False
    try:
        return (
            read_metis(Source(source.name, source.data, ReadOptions(encoding=source.options.encoding))).n == n
        )
    except InputError:
        return False
