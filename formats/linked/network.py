"""From tables and what they are to one graph with types."""

from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import is_mirrored
from nodelens.algorithms.core.node_types import TYPE
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.core.tables import compacted, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.formats.cautions import Caution
from nodelens.formats.linked.planning import THINGS, TIES, Plan
from nodelens.formats.linked.references import Reference
from nodelens.formats.linked.tables import Listed, stem_of
from nodelens.formats.source import Source

_KIND_COLUMNS = ("reltype", "relationtype", "relationshiptype", "relation", "relationship", "kind")
_MOST_KINDS = 50
_LONGEST_CODE = 2
_TIME_NAMES = ("", "created", "creation", "event", "transaction", "payment")
_TIME_WORDS = ("date", "time", "timestamp", "datetime", "at", "on", "day")
_OWN_COLUMNS = {"nodes": (TYPE, "name", "id"), "records": ("kind", "time", "weight", "end")}


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Return the tables one below the other. A column that differs in sort among them becomes text."""
    sorts: dict[str, set[str]] = {}
    for table in tables:
        for name, values in table.items():
            sorts.setdefault(name, set()).add("f" if values.dtype.kind in "iuf" else values.dtype.kind)
    limits.check("columns", len(sorts), limits.COLUMNS)
    limits.check("cells (rows × columns)", sum(map(len, tables)) * len(sorts), limits.TABLE_CELLS)
    alike = []
    for table in tables:
        mixed = {name: "str" for name in table if len(sorts[name]) > 1}
        dates = {name: pd.to_datetime(table[name], utc=True) for name in table if sorts[name] == {"M"}}
        alike.append(with_gaps_allowed(table.astype(mixed).assign(**dates)))
    whole = pd.concat(alike)
    floats = {name: float for name, kind in whole.dtypes.items() if kind == "Float64"}
    return compacted(whole.astype(floats))


def _other_columns(table: Listed, used: list[str | None], of: str) -> pd.DataFrame:
    """Return the table's columns that aren't ``used``, nor empty, under names that the graph has free."""
    columns = {}
    for name in table.columns:
        is_row_numbers = name == table.columns[0] and not (table.table.header or [""])[0]
        if name not in used and not is_row_numbers and table.texts(name).count():
            columns[f"{table.name} {name}" if name.lower() in _OWN_COLUMNS[of] else name] = table.values(name)
    return pd.DataFrame(columns, index=range(len(table)))


def _time_column(table: Listed, data: pd.DataFrame, is_of_ties: bool) -> str | None:
    """Return the column that dates a row. A thing's date must be named for it, as InvoiceDate is."""
    for name, values in data.items():
        words = column_names.words(name.removeprefix(f"{table.name} "))
        about = stem_of(" ".join(word for word in words if word not in _TIME_WORDS))
        is_named_so = bool(set(words) & set(_TIME_WORDS)) and about in (*_TIME_NAMES, stem_of(table.name))
        is_only_date = is_of_ties and sum(kind.kind == "M" for kind in data.dtypes) == 1
        if values.dtype.kind == "M" and (is_named_so or is_only_date) and (is_of_ties or about != "created"):
            return str(name)
    return None


class _Ties(NamedTuple):
    sources: Array
    targets: Array
    data: pd.DataFrame


def _with_numbered_times(ties: list[_Ties], tables: list[Listed]) -> list[_Ties]:
    """Return the ties, with a column of numbers that is called time as their time. None may have a date."""
    names = {f"{table.name} {name}" for table in tables for name in table.columns if name.lower() == "time"}
    timed = []
    for one in ties:
        own = [name for name in one.data.select_dtypes("number") if name in names]
        timed.append(one._replace(data=one.data.rename(columns=dict.fromkeys(own[:1], "time"))))
    return timed


class _Builder:
    def __init__(self, plan: Plan, source: Source) -> None:
        self._plan = plan
        self._notes = source.notes
        self._has_types = len(plan.types) > 1
        self._tables: list[pd.DataFrame] = []
        self._first_node: dict[str, int] = {}
        self._keys: dict[str, pd.Index] = {}

    def _add_nodes(self, name: str, keys: pd.Index, columns: pd.DataFrame) -> None:
        self._first_node[name] = sum(map(len, self._tables))
        self._keys[name] = keys
        if self._has_types:
            columns = pd.concat([pd.Series(name, columns.index, "str", TYPE), columns], axis=1)
            keys = f"{name}:" + keys
        self._tables.append(columns.set_axis(keys))

    def nodes(self) -> pd.DataFrame:
        for table in self._plan.with_role(THINGS):
            progress.report()
            if table.key and not table.is_unique(table.key) and len(table):
                raise InputError(f"In the table {quote(table.name)}, a row lacks its key {quote(table.key)}.")
            naming = self._plan.names_of(table)
            referring = [one.column for one in self._plan.references_of(table) if one.targets]
            columns = _other_columns(
                table, [table.key, *referring, *naming[:1] * (len(naming) == 1)], "nodes"
            )
            if naming:
                parts = [table.texts(name).fillna("") for name in naming]
                names = reduce(lambda first, last: (first + " " + last).str.strip(), parts)
                columns.insert(0, "name", names.mask(names == ""))
            self._add_nodes(table.name, table.keys, columns)
        for name in dict.fromkeys(one.new_type for one in self._plan.references if one.new_type):
            cells = [one.table.texts(one.column) for one in self._plan.references if one.new_type == name]
            values = pd.Index(pd.concat(cells).dropna().unique())
            self._add_nodes(name, values, pd.DataFrame({"name": values}))
        return _stacked(self._tables)

    def _ends(self, reference: Reference) -> Array:
        """Return the node that each row refers to, or −1. Keys that match nothing get a note."""
        texts = reference.table.texts(reference.column)
        ends = np.full(len(texts), -1)
        for name in [reference.new_type] if reference.new_type else [one.name for one in reference.targets]:
            keys = self._keys[name]
            if reference.target_key:
                keys = pd.Index(reference.targets[0].texts(reference.target_key))
            rows = np.flatnonzero(~keys.duplicated() & keys.notna())
            places = np.r_[rows + self._first_node[name], -1][keys[rows].get_indexer(texts)]
            ends = np.where(ends < 0, places, ends)
        if (is_unmatched := (ends < 0) & texts.notna().to_numpy()).any():
            where = " or ".join(one.name for one in reference.targets)
            self._notes.append(
                Caution(
                    f"Made no tie for {counted(int(is_unmatched.sum()), 'row')} whose "
                    f"{quote(reference.name)} matches nothing in {quote(where)}, "
                    f"such as {quote(texts[is_unmatched].iloc[0])}."
                )
            )
        return ends

    def ties_of_things(self, table: Listed) -> list[_Ties]:
        own = np.arange(len(table)) + self._first_node[table.name]
        columns = self._tables[list(self._first_node).index(table.name)]
        time = _time_column(table, columns, is_of_ties=False)
        found = []
        for reference in self._plan.references_of(table):
            ends = self._ends(reference)
            data = pd.DataFrame({"kind": pd.Series(reference.name, range(len(table)), "str")})
            if time:
                data["time"] = columns[time].array
            found.append(_Ties(own[ends >= 0], ends[ends >= 0], data[ends >= 0]))
        return found

    def ties_of(self, table: Listed) -> _Ties:
        references = self._plan.references_of(table)
        if len(references) < 2:
            raise InputError(
                f"The table {quote(table.name)} can't be ties: fewer than two of its columns refer."
            )
        to_tables = [one for one in references if one.targets]
        first, second = (to_tables if len(to_tables) > 1 else references)[:2]
        if column_names.find_ends([first.column, second.column]) == (1, 0):
            first, second = second, first
        kinds = pd.Series(table.name, range(len(table)), "str")
        used: list[str | None] = [first.column, second.column]
        place = column_names.find(table.columns, _KIND_COLUMNS)
        if place is not None and table.texts(table.columns[place]).nunique() <= _MOST_KINDS:
            kinds = table.texts(table.columns[place])
            if kinds.str.len().max() <= _LONGEST_CODE:  # alone, M or 2 says nothing
                kinds = f"{table.name} " + kinds
            kinds = kinds.fillna(table.name)
            used.append(table.columns[place])
        data = _other_columns(table, used, "records")
        if time := _time_column(table, data, is_of_ties=True):
            data = data.rename(columns={time: "time"})
        data.insert(0, "kind", kinds)
        sources = self._ends(first)
        targets = self._ends(second)
        has_a_gap = (table.texts(first.column).isna() | table.texts(second.column).isna()).sum()
        if has_a_gap:
            self._notes.append(
                Caution(
                    f"Made no tie for {counted(has_a_gap, 'row')} of {quote(table.name)} with an empty end."
                )
            )
        is_whole = (sources >= 0) & (targets >= 0)
        return _Ties(sources[is_whole], targets[is_whole], data[is_whole])


def with_directions(records: Records, both_ways: tuple[str, ...]) -> tuple[Records, tuple[str, ...]]:
    """Return the records and the undirected kinds: those listed both ways, and those that are asked to be."""
    codes, names = pd.factorize(records.data["kind"])
    for name in both_ways:
        one_of("A kind of tie", name, list(names))
    undirected = []
    turned = np.zeros(len(codes), bool)
    for code, name in enumerate(names):
        dated = tuple(column for column in ("time",) if column in records.data)
        if is_mirrored(records.take(np.flatnonzero(codes == code)), dated):
            undirected.append(name)
        elif name in both_ways:
            undirected.append(name)
            turned |= (codes == code) & (records.sources != records.targets)
    if turned.any():
        back = records.take(np.flatnonzero(turned))
        data = pd.concat([records.data, back.data], ignore_index=True)
        records = Records(np.r_[records.sources, back.targets], np.r_[records.targets, back.sources], data)
    return records, tuple(undirected)


def linked_graph(plan: Plan, source: Source) -> Graph:
    """Return the graph of all the tables. ``source`` stands for them together, and takes the notes."""
    builder = _Builder(plan, source)
    if not plan.references:
        raise InputError("No column refers to another table, so there are no ties. Say which one does.")
    nodes = builder.nodes()
    ties = [one for table in plan.with_role(THINGS) for one in builder.ties_of_things(table)]
    ties += [builder.ties_of(table) for table in plan.with_role(TIES)]
    if not any("time" in one.data for one in ties):
        ties = _with_numbered_times(ties, plan.with_role(TIES))
    data = _stacked([one.data for one in ties]).reset_index(drop=True)
    ends = (np.concatenate([one[side] for one in ties]) for side in (0, 1))
    records, undirected = with_directions(Records(*ends, data), source.options.both_ways or ())  # type: ignore[call-arg]
    roles = Roles(
        time="time" if "time" in data else None,
        kind="kind",
        node_type=TYPE if len(plan.types) > 1 else None,
        undirected=undirected,
    )
    for table in plan.tables:
        source.notes += [
            Caution(f"In {quote(table.name)}: ", note)
            for note in table.source.notes
            if isinstance(note, Caution)
        ]
    graph = source.graph(nodes, *records, True, roles).with_its_kinds_direction()
    return graph.with_meanings({TYPE: "category", "name": "name"}, {})
