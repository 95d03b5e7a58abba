"""The tables of pandas and the graphs of NetworkX, as nodes and records."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.messages import Message
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.times.dates import Hints, as_times, on_their_own_clock

if TYPE_CHECKING:
    import networkx as nx

_ID_COLUMNS = ("source", "target", "node", "into", "from", "leader")


class Converted(NamedTuple):
    nodes: pd.DataFrame | Array
    sources: Array | list[int]
    targets: Array | list[int]
    data: pd.DataFrame
    keys: pd.Index  # what the caller calls each node


def present_values(table: pd.DataFrame) -> Iterable[dict[str, object]]:
    """Yield each row as a dict of Python values, without the missing ones."""
    for start, end in spans(len(table), 10_000):  # Python's objects take ten times the table's memory
        progress.report()
        rows = table.iloc[start:end]
        columns = [(name, column.tolist(), column.notna().tolist()) for name, column in rows.items()]
        for row in range(len(rows)):
            yield {name: values[row] for name, values, present in columns if present[row]}


def _spellings(table: pd.DataFrame) -> dict[Hashable, Hashable]:
    """Return a dict that finds each column by its own name, and by that name in lower case."""
    spelled: dict[Hashable, Hashable] = {str(column).strip().lower(): column for column in table.columns}
    return spelled | {column: column for column in table.columns}


def _column(spelled: dict[Hashable, Hashable], name: Hashable) -> Hashable:
    for spelling in (name, str(name).strip().lower()):
        if spelling in spelled:
            return spelled[spelling]
    raise InputError(f"The table has no column {quote(name)}.")


def table_as_records(edges: pd.DataFrame, source: str, target: str, weight: str | None) -> Converted:
    spelled = _spellings(edges)
    ends = edges[[_column(spelled, source), _column(spelled, target)]]
    if ends.isna().to_numpy().any():
        raise InputError(f"Row {quote(ends.isna().any(axis=1).idxmax())} lacks a source or a target.")
    if set(map(pd.api.types.is_float_dtype, ends.dtypes)) == {True, False}:
        ends = ends.convert_dtypes()  # else 1 in one column and 1.0 in the other would be two nodes
    codes, ids = pd.factorize(ends.astype(str).to_numpy().ravel())
    data = edges.drop(columns=list(ends.columns))
    chosen = spelled.get(weight) if weight in ("weight", None) else _column(spelled, weight)
    if weight != "weight" and chosen != "weight":
        data = data.rename(columns={"weight": "original weight"})
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    keys = pd.Index(
        ends.iloc[firsts // 2].to_numpy()[np.arange(len(firsts)), firsts % 2].tolist(), tupleize_cols=False
    )
    return Converted(ids, codes[::2], codes[1::2], data.rename(columns={chosen: "weight"}), keys)


def networkx_as_records(graph: "nx.Graph") -> Converted:
    position = {node: index for index, node in enumerate(graph)}
    nodes = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=[str(node) for node in graph])
    edges = list(graph.edges(data=True))
    data = pd.DataFrame([attributes for *_, attributes in edges], index=range(len(edges)))
    sources, targets = ([position[edge[end]] for edge in edges] for end in (0, 1))
    has_mixed_types = len({type(node) for node in graph}) > 1
    key_type = object if has_mixed_types else None
    keys = pd.Index(list(graph), key_type, tupleize_cols=False)
    return Converted(nodes, sources, targets, data, keys)


def with_roles(
    data: pd.DataFrame, asked: dict[str, str | None], dayfirst: bool | None
) -> tuple[pd.DataFrame, Roles, list[str]]:
    """Return the table with its times parsed, its roles, and notes.

    ``asked`` names the columns of "time", "end" and "kind": None takes one that is named so, and "" none.
    """
    data = data.rename(columns=str)
    spelled = _spellings(data)
    chosen = dict[str, str]()
    notes: list[str] = []
    for role, name in asked.items():
        if name not in (None, ""):
            chosen[role] = str(_column(spelled, name))
        elif name is None and role in spelled and (role != "end" or "time" in chosen):
            chosen[role] = str(spelled[role])
    if "end" in chosen and "time" not in chosen:
        raise InputError("Records that have an end need a time too. Name its column.")
    for role in ("time", "end"):
        if column := chosen.get(role):
            try:
                times = as_times(data[column], column, Hints(dayfirst))
            except InputError as error:
                if asked[role]:
                    raise
                notes.append(Message(f"The column {quote(column)} stays text. ", error.message))
            else:
                data[column] = on_their_own_clock(times)
                if times.how:
                    notes.append(f"Read {quote(column)} as {times.how}.")
    return data, Roles().with_columns(chosen), notes


def rekeyed(result: Any, keys_of: Callable[[pd.Index | pd.Series], pd.Index]) -> Any:
    """Return ``result`` with its ids replaced by the keys that ``keys_of`` gives.

    Ids are in an index named id, and in columns such as source, also within a larger result.
    """
    if isinstance(result, pd.Index) and result.name == "id":
        return keys_of(result)
    if isinstance(result, pd.Series):
        return result.set_axis(rekeyed(result.index, keys_of))
    if isinstance(result, pd.DataFrame):
        columns = {
            name: keys_of(result[name]).array
            for name in _ID_COLUMNS
            if name in result and result[name].dtype == "str"
        }
        return result.assign(**columns).set_axis(rekeyed(result.index, keys_of))
    if dataclasses.is_dataclass(result) and not isinstance(result, type):
        fields = (field.name for field in dataclasses.fields(result))
        return dataclasses.replace(
            result, **{name: rekeyed(getattr(result, name), keys_of) for name in fields}
        )
    if isinstance(result, list):
        return [rekeyed(one, keys_of) for one in result]
    return result
