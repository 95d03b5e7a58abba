"""The columns of an edge table that describe an end, and not the tie: a pupil's class, a sender's office.

The nodes get them, and the records keep them as they were read.
"""

import re
from itertools import product

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.core.tables import in_one_column
from nodelens.algorithms.errors import quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.times.zones import OFFSETS
from nodelens.formats.source import Source
from nodelens.formats.tables.attributes import describing

_MARKS = (
    ("source", "src", "from", "origin", "1", "a", "i"),
    ("target", "tgt", "dst", "to", "destination", "2", "b", "j"),
)
_SAMPLED = 2_000  # records that spare most columns the full check
_ENOUGH = 10  # repeats of a value, other than the commonest, that show that it goes with the node
_MOST_COLUMNS = 60


def _stem(name: str, end: int, end_names: list[str]) -> str | None:
    """Return what is left of a name that says which end it is about, as "c2" and "Sender office" do."""
    own, other = (set(column_names.words(end_names[side])) for side in (end, 1 - end))
    words = column_names.words(re.sub(r"(?<=\D)([12])$", r" \1", name))
    marks = {*_MARKS[end], *(own - other - {"id", "name"})}
    rest = [word for word in words if word not in marks]
    if len(words) == 1:  # run together, as "fromcity" beside the end "fromid"
        for mark in _MARKS[end]:
            if len(mark) > 1 and words[0].startswith(mark) and end_names[end].lower().startswith(mark):
                return words[0].removeprefix(mark) or None
    return " ".join(rest) if 0 < len(rest) < len(words) else None


def _is_borne_out(column: pd.Series, owners: Array) -> bool:
    if 2 * column.count() < len(column):
        return False
    codes = pd.factorize(column)[0]
    telling = (codes >= 0) & (codes != np.bincount(codes + 1, minlength=2)[1:].argmax())
    return telling.sum() - len(pd.unique(owners[telling])) >= _ENOUGH


def _of_an_end(records: Records, names: list[str], end: int, n: int) -> dict[str, pd.Series]:
    owners = records[end]
    found = {}
    sampled, distinct = pd.factorize(owners[:_SAMPLED])
    for name in names:
        column = records.data[name]
        if describing(column[:_SAMPLED], sampled, len(distinct)) is not None and column.count():
            found[name] = describing(column, owners, n)
    return {name: values for name, values in found.items() if values is not None}


def with_end_columns(
    nodes: pd.DataFrame, records: Records, roles: Roles, end_names: list[str], source: Source
) -> pd.DataFrame:
    """Return the nodes with the columns of the records that describe an end.

    A column counts if each node has one value in it, and its name or many repeats rule out chance.
    """
    names = [
        name
        for name in records.data.columns[:_MOST_COLUMNS]
        if name not in ("weight", "field", OFFSETS, *roles.columns().values())
    ]
    if not names:
        return nodes
    of_end = [_of_an_end(records, names, end, len(nodes)) for end in (0, 1)]
    stems = [
        {name: _stem(name, end, end_names) if end_names else None for name in of_end[end]} for end in (0, 1)
    ]
    borne_out = [
        {name for name in of_end[end] if _is_borne_out(records.data[name], records[end])} for end in (0, 1)
    ]
    columns = dict[str, pd.Series]()
    used = source.report.end_columns = {}
    for first, second in product(*of_end):
        stem = stems[0][first] if stems[0][first] == stems[1][second] else None
        if (
            first == second
            or first in used
            or second in used
            or not (stem or (first in borne_out[0] and second in borne_out[1]))
        ):
            continue
        if (both := in_one_column(of_end[0][first], of_end[1][second])) and (stem or both[1] >= _ENOUGH):
            name = first if stem in (None, "id", *columns) else str(stem)
            columns[name] = both[0]
            used |= {first: "source", second: "target"}
    for end in (0, 1):
        for name, values in of_end[end].items():
            is_named = (
                stems[end][name]
                and not name[-1].isdigit()
                and column_names.plain(end_names[end])[:4] in column_names.plain(name)
            )
            if name not in (*used, *columns, "id") and (is_named or name in borne_out[end]):
                columns[name] = values
                used[name] = ("source", "target")[end]
    if not columns:
        return nodes
    those = "that" if len(used) == 1 else "those"
    source.notes.append(
        f"The values in {column_names.listed(list(used))} go with one end of each row, "
        f"so the nodes have {those} too, as {', '.join(map(quote, columns))}."
    )
    return nodes.assign(**pd.DataFrame(columns).set_axis(nodes.index))
