"""Giving a column the meaning that the user says, and turning its values into what that needs."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.rules import MEANINGS, SIGNS, Meaning, holds_signs
from nodelens.algorithms.messages import Message
from nodelens.algorithms.times.dates import Hints, as_times, date_texts, on_their_own_clock
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.values import amounts

OF_A_WEIGHT: tuple[Meaning, ...] = ("quantity", "length", "sign")


def _numbers(column: pd.Series, options: ReadOptions) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column
    cells = pa.array(column.astype("str").fillna("").tolist(), pa.string())
    try:
        values = amounts(cells, np.zeros(len(cells), int), Source("", options=options), "", "value")
    except InputError as error:
        said = Message(f"The column {quote(column.name)} can't be read as numbers. ", error.cause)
        raise InputError(said) from error
    return pd.Series(values, column.index, name=column.name)


def signs_of(column: pd.Series) -> pd.Series:
    """Return 1 or −1 for each value. A gap counts as positive."""
    if column.dtype.kind in "iuf":
        return np.sign(column.astype(float)).fillna(1.0)
    signs = column.astype("str").str.lower().map(SIGNS | {"true": 1, "false": -1})
    if (odd := signs.isna() & column.notna()).any():
        raise InputError(
            f"In the column {quote(column.name)}, {quote(column[odd].iloc[0])} is no sign, such as + or −."
        )
    return signs.astype(float).fillna(1.0)


def _converted(column: pd.Series, meaning: Meaning, options: ReadOptions) -> pd.Series:
    if meaning in ("quantity", "length"):
        return _numbers(column, options)
    if meaning == "date":
        return on_their_own_clock(
            as_times(column, str(column.name), Hints(options.dayfirst, options.yearfirst))
        )
    return date_texts(column) if column.dtype.kind == "M" else column


def _of_the_weight(graph: Graph, meaning: Meaning, options: ReadOptions) -> Graph:
    one_of("The meaning of the weight", meaning, OF_A_WEIGHT)
    records = graph.record_arrays
    rule = graph.merge_rule
    if meaning == "sign":
        records = records._replace(data=records.data.assign(weight=signs_of(records.data["weight"])))
    if not options.repeats and (meaning == "length") != (graph.record_meanings["weight"] == "length"):
        repeats = "min" if meaning == "length" else "sum"
        rule = replace(rule, repeats=repeats)
    return graph.with_records(graph.nodes, records, rule).with_meanings({}, {"weight": meaning})


def _signed_by(graph: Graph, name: str) -> Graph:
    sources, targets, data = graph.record_arrays
    weights = np.abs(graph.record_arrays.weights) * signs_of(data[name])
    rule = replace(graph.merge_rule, count=None)
    note = f"Took {quote(name)} as the edges' signs."
    if gaps := int(data[name].isna().sum()):
        note += f" It is empty in {counted(gaps, 'record')}, which count as positive."
    notes = [one for one in graph.notes if not one.startswith("No column is used as the weight")]
    signed = graph.with_records(graph.nodes, Records(sources, targets, data.assign(weight=weights)), rule)
    return signed.with_notes(dict.fromkeys([*notes, note]))


def _of_the_records(graph: Graph, name: str, meaning: Meaning, options: ReadOptions) -> Graph:
    sources, targets, data = graph.record_arrays
    data[name] = _converted(column_of(data, name, "The edges have no"), meaning, options)
    if graph.record_meanings[name] == "sign" and meaning != "sign" and "weight" in data:
        data["weight"] = data["weight"].abs()
    roles = graph.roles
    if meaning != "date" and name in (roles.time, roles.end):
        time = None if name == roles.time else roles.time
        roles = replace(roles, end=None, time=time)
    elif meaning == "date" and roles.time is None and name != roles.kind and options.time is None:
        roles = replace(roles, time=name)
    graph = graph.with_records(graph.nodes, Records(sources, targets, data), roles=roles)
    if meaning == "sign":
        graph = _signed_by(graph, name)
    return graph.with_meanings({}, {name: meaning})


def treat_as(
    graph: Graph, name: str, meaning: str, of_edges: bool = False, options: ReadOptions | None = None
) -> Graph:
    """Return the graph in which a column has this meaning. Raises InputError if its values don't allow it."""
    chosen = cast(Meaning, one_of("A meaning", meaning, MEANINGS))
    options = options or ReadOptions()
    if not of_edges:
        column = _converted(column_of(graph.nodes, name, "The nodes have no"), chosen, options)
        return graph.with_nodes(graph.nodes.assign(**{name: column})).with_meanings({name: chosen}, {})
    if name == "weight" and name in graph.record_meanings:
        return _of_the_weight(graph, chosen, options)
    return _of_the_records(graph, name, chosen, options)


def with_signs(graph: Graph, options: ReadOptions) -> Graph:
    """Return the graph with the signs of any column of + and −, and with a note if it is signed."""
    columns = [] if options.weight == "" or graph.signed else graph.record_arrays.data.items()
    for name, column in columns:
        if options.meaning_of(name) is None and holds_signs(column):
            graph = _signed_by(graph, name)
            break
    if not graph.signed:
        return graph
    return graph.with_note(
        f"The graph is signed, with {counted(int((graph.weights < 0).sum()), 'negative edge')}. Measures "
        "that read weights as strengths or lengths use the positive edges alone."
    )


def with_asked_meanings(graph: Graph, options: ReadOptions) -> Graph:
    """Return the graph with the meanings that the options give."""
    of_records = {name: name for name in graph.record_meanings}
    if graph.roles.weight:
        of_records[graph.roles.weight] = "weight"
    names = list(dict.fromkeys([*graph.node_meanings, *of_records]))
    for asked, meaning in options.meanings or ():
        if not names:
            raise InputError(f"There is no column {quote(asked)}: this network has none but its ends.")
        name = names[column_names.choose(names, asked, "column")]
        if name in graph.node_meanings:
            graph = treat_as(graph, name, meaning, False, options)
        if name in of_records:
            graph = treat_as(graph, of_records[name], meaning, True, options)
    return graph
