"""Reading a network of a Pajek file, with its relations as kinds of tie."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.pajek.parameters import EDGE_KEYS, parameters
from nodelens.formats.documents.pajek.sections import NO_WEIGHTS, Section, networks_in
from nodelens.formats.documents.pajek.vertices import Vertices
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import matches

Tie = tuple[str, str, dict[str, Any], bool, int]  # its ends, its values, whether it is an arc, and its line
_ONLY_NUMBERS = r"^\d+[ \t]+\d+([ \t]+-?\d+(\.\d+)?([eE][+-]?\d+)?)?$"  # two vertices, and perhaps a weight


def recognises(head: str) -> bool:
    return bool(re.search(r"^[ \t]*\*vertices\s+\d", head, re.IGNORECASE | re.MULTILINE))


def _matrix_ties(section: Section, vertices: Vertices) -> Iterator[Tie]:
    numbers = list(vertices.values)
    split = vertices.first_mode
    rows, columns = (numbers[:split], numbers[split:]) if split else (numbers, numbers)
    cells: dict[tuple[str, str], tuple[float, int]] = {}
    place = 0
    for line, text in section.body:
        for word in text.split():
            if (
                word != "0"
                and place < len(rows) * len(columns)
                and (value := words.number(word, "cell", line))
            ):
                cells[rows[place // len(columns)], columns[place % len(columns)]] = value, line
            place += 1
    if place != len(rows) * len(columns):
        raise InputError(
            f"The matrix has {place:,} cells, not {len(rows):,} × {len(columns):,}.", section.line
        )
    symmetric = all(cells.get((head, tail), [0])[0] == value for (tail, head), (value, _) in cells.items())
    for (tail, head), (value, line) in cells.items():
        if not symmetric or int(tail) <= int(head):
            yield tail, head, {"weight": value}, not (symmetric or split), line


def _listed_ties(section: Section, vertices: Vertices) -> Iterator[Tie]:
    is_arc = section.kind.startswith("arcs")
    for line, text in section.body:
        first, *rest = words.split_words(text, line) or [""]
        if section.kind.endswith("list"):  # where a vertex's number may carry a minus
            tail, *heads = (vertices.find(re.sub(r"^-(?=\d+$)", "", word), line) for word in (first, *rest))
            yield from ((tail, head, {}, is_arc, line) for head in heads)
            continue
        tail = vertices.find(first, line)
        if not rest:
            raise InputError(f"An edge needs two vertices, and {quote(text)} has one.", line)
        head, *more = rest
        values = {}
        if _starts_with_a_weight(more):
            values["weight"] = words.number(more.pop(0), "weight", line)
        if more:
            values = parameters(more, EDGE_KEYS, line) | values
        yield tail, vertices.find(head, line), values, is_arc, line


def _starts_with_a_weight(after_ends: list[str]) -> bool:
    if len(after_ends) == 1:
        return not after_ends[0].startswith("[")  # which opens a list of times
    return bool(after_ends and re.match(r"[-+.\d]", after_ends[0]))


def _as_table(section: Section, vertices: Vertices, omits_ones: bool) -> tuple[Array, Array] | None:
    """Return the places of the ties' ends and their weights, if the section is a table of numbers.

    Arrow splits such a section several times as fast as Python does. The weights are empty if it has none.
    """
    if section.kind not in ("arcs", "edges") or not section.body:
        return None
    texts = pa.array([text for _, text in section.body], pa.large_string())
    if not matches(texts, _ONLY_NUMBERS).all():
        return None
    rows = pc.ascii_split_whitespace(texts)
    if len(pc.list_value_length(rows).unique()) > 1:
        return None
    numbers = pa.array(list(vertices.values), pa.large_string())
    ends = pc.index_in(pc.list_slice(rows, 0, 2).flatten(), numbers)
    weights = pc.list_slice(rows, 2).flatten().cast(pa.float64()).to_numpy()
    if ends.null_count or not np.isfinite(weights).all():
        return None
    if omits_ones:
        if (weights != 1).any():
            return None
        weights = np.empty(0)
    return ends.to_numpy().reshape(-1, 2), weights


def _add_section(
    section: Section,
    kind: str,
    vertices: Vertices,
    ids: dict[str, str],
    collector: Collector,
    omits_ones: bool,
) -> None:
    """Add a section's ties. With ``omits_ones``, a weight of 1 only holds the place, and is left out."""
    if table := _as_table(section, vertices, omits_ones):
        ends, weights = table
        columns: dict[str, list[object]] = {}
        if len(weights):
            columns["weight"] = weights.tolist()
        if kind:
            columns["kind"] = [kind] * len(ends)
        collector.add_edges(ends, columns, section.kind == "arcs", [line for line, _ in section.body])
        return
    ties = _matrix_ties if section.kind == "matrix" else _listed_ties
    for tail, head, values, is_arc, line in ties(section, vertices):
        if omits_ones and values.get("weight") == 1:
            del values["weight"]
        if kind:
            values["kind"] = kind
        collector.add_edge(ids[tail], ids[head], values, is_arc, line)


def read(source: Source) -> Graph:
    networks = networks_in(source)
    relations = [(network, number) for network in networks for number in network.relation_numbers()]
    titles = []
    for network, number in relations:
        parts = [network.titles.get(number, number)]
        if len(networks) > 1:
            parts.insert(0, network.name)
        titles.append(": ".join(filter(None, parts)) or "unnamed")
    if source.options.relation:
        network, number = relations[source.choose_relation(titles)]
        kinds = {number: ""}
    else:  # a project's other networks have vertices of their own
        names = [network.name or "unnamed" for network in networks]
        network = networks[source.choose_relation(names)] if len(networks) > 1 else networks[0]
        numbers = network.relation_numbers()
        chosen = source.choose_kinds([network.titles.get(number, number) or "unnamed" for number in numbers])
        kinds = {numbers[place]: kind if len(chosen) > 1 else "" for place, kind in chosen.items()}
    if len(titles) > 1:
        source.report.offered["relation"] = ["", *titles]
    vertices = Vertices(network)
    collector = Collector(source)
    for title, section in network.values:
        vertices.add_values(title, section)
    ids = vertices.add_to(collector)
    sections = [
        (section, kind) for number, kind in kinds.items() for section in network.relations.get(number, [])
    ]
    for section, kind in sections:
        _add_section(section, kind, vertices, ids, collector, source.text.startswith(NO_WEIGHTS))
    return collector.graph(bool(sections) and all(section.kind.startswith("arcs") for section, _ in sections))
