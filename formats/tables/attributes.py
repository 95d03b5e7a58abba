"""A table's columns other than the ends, as the typed attributes of its rows."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.core.tables import compact, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.algorithms.meanings.ratings import weight_for_a_gap
from nodelens.algorithms.times.dates import is_named_like_a_date
from nodelens.formats.cautions import Caution
from nodelens.formats.roles.attributes import AMOUNT_NAMES
from nodelens.formats.roles.evidence import Evidence, Sample
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.rows import Rows, is_empty
from nodelens.formats.tables.values import amounts, time_column, typed_column


def _weights(body: Rows, column: Sample, has_header: bool, source: Source) -> pd.Series | None:
    """Return a column's weights, with its gaps filled.

    Return None for a column such as Amount that a rule took, but that can't be read as weights after all.
    """
    try:
        weights = pd.Series(amounts(body.column(column.place), body.lines, source, body.separator))
    except InputError as error:
        if source.options.weight or column.plain_name not in AMOUNT_NAMES:
            raise
        source.notes[source.notes.index(f"Took {column} as the weight.")] = Caution(
            f"{column} is not used as the weight. ", error.message
        )
        source.report.record("weight", "")
        source.report.reasons["weight"] = error.message
        return None
    if missing := int(weights.isna().sum()):
        is_named = has_header and column.plain_name != "weight"
        filling = weight_for_a_gap(weights, column.name if is_named else None)
        source.notes.append(Caution(f"Gave the weight {filling:g} to {counted(missing, 'row')} without one."))
        weights = weights.fillna(filling)
    return weights


def _suggest_weights(columns: dict[str, pd.Series], source: Source) -> None:
    names = [
        name
        for name, values in columns.items()
        if values.dtype.kind in "if" and not (suggests_an_id(name) or is_named_like_a_date(name))
    ]
    if names:
        which = column_names.listed(names) if len(names) == 1 else f"One of {column_names.listed(names)}"
        source.notes.append(f"No column is used as the weight. {which} could be chosen.")


def attributes_of(table: Table, evidence: Evidence, source: Source) -> tuple[pd.DataFrame, Roles]:
    """Return all columns but the ends, and their roles. Dates in the time and the end are still text."""
    body = table.body
    taken = evidence.taken
    weights = _weights(body, taken["weight"], evidence.has_header, source) if "weight" in taken else None
    if weights is None:
        taken.pop("weight", None)
    role_of = {column: role for role, column in taken.items()}
    columns = {}
    named = {}
    for column in evidence.columns:
        role = role_of.get(column)
        name = "original weight" if column.name == "weight" else column.name
        is_row_numbers = column.place == 0 and table.header and not table.header[0]  # as pandas and R write
        if role in ("time", "end", "kind"):
            read = typed_column if role == "kind" else time_column
            columns[name] = read(body, column.place, name, source)
            named[role] = name
        elif not (role or is_row_numbers or (column.is_empty and is_empty(body.column(column.place)).all())):
            columns[name] = typed_column(body, column.place, name, source)
    data = pd.DataFrame(columns, index=range(len(body)), copy=False)
    if weights is not None:
        data["weight"] = weights
        is_named_otherwise = bool(table.header) and taken["weight"].plain_name not in column_names.WEIGHTS
        is_an_amount = is_named_otherwise and not source.options.weight
        if is_an_amount:
            named["weight"] = taken["weight"].name
    elif source.report.chosen.get("weight") == "" and source.options.weight is None:
        _suggest_weights({name: one for name, one in columns.items() if name not in named.values()}, source)
    return data, Roles().with_columns(named)


def describing(column: pd.Series, owners: Array, n: int) -> pd.Series | None:
    """Return the value of each of ``n`` owners, if none has two. ``owners`` gives that of each cell."""
    codes = pd.factorize(column)[0]
    given = np.flatnonzero(codes >= 0)
    first = np.full(n, -1)
    first[owners[given][::-1]] = given[::-1]
    if (codes[first[owners[given]]] != codes[given]).any():
        return None
    widened = with_gaps_allowed(column.reset_index(drop=True).to_frame()).iloc[:, 0]
    return compact(widened.reindex(first).reset_index(drop=True))
