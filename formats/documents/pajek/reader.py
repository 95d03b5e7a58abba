"""Reading a network of a Pajek file, with its relations as kinds of tie."""

import re
from collections.abc import Iterator
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector, in_runs
from nodelens.formats.documents.pajek.parameters import EDGE_KEYS, parameters
from nodelens.formats.documents.pajek.sections import NO_WEIGHTS, Section, networks_in
from nodelens.formats.documents.pajek.vertices import Vertices
from nodelens.formats.documents.runs import Syntax
from nodelens.formats.source import Source

Tie = tuple[str, str, dict[str, Any], bool, int]  # its ends, its values, whether it is an arc, and its line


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
        weighted = (
            bool(re.match(r"[-+.\d]", rest[1])) if len(rest) > 2 else len(rest) == 2 and rest[1][:1] != "["
        )
        values = {"weight": words.number(rest[1], "weight", line)} if weighted else {}
        if len(rest) > 1 + weighted:
            values = parameters(rest[1 + weighted :], EDGE_KEYS, line) | values
        yield tail, vertices.find(rest[0], line), values, is_arc, line


_SYNTAX = Syntax(
    rb"(?im)^[ \t]*\*(?:arcs|edges)\b.*\n",
    rb"[ \t]*\d+[ \t]+\d+(?:[ \t]+-?\d[-+.\deE]*)?[ \t]*\n",
    rb"(?P<number>\S+)",
    may_end_the_file=True,
)


# Where each 1 only holds a weight's place, the reader must see it.
_WITHOUT_WEIGHTS = _SYNTAX._replace(value=rb"(?P<number>\d+)(?=[ \t]+\S)|\S+")


@in_runs(lambda text: _WITHOUT_WEIGHTS if text.startswith(NO_WEIGHTS) else _SYNTAX)
def read(source: Source) -> Graph:
    networks = networks_in(source)
    relations = [(network, number) for network in networks for number in network.relation_numbers()]
    titles = []
    for network, number in relations:
        parts = [network.name if len(networks) > 1 else "", network.titles.get(number, number)]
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
    vertices, collector = Vertices(network, source.runs), Collector(source)
    for title, section in network.values:
        vertices.add_values(title, section)
    ids = vertices.add_to(collector)
    collector.id_of = lambda end: ids.get(end) or ids[vertices.find(end, 0)]
    sections = [
        (section, kind) for number, kind in kinds.items() for section in network.relations.get(number, [])
    ]
    for section, kind in sections:
        ties = _matrix_ties if section.kind == "matrix" else _listed_ties
        for tail, head, values, is_arc, line in ties(section, vertices):
            if values.get("weight") == 1 and source.text.startswith(NO_WEIGHTS):
                del values["weight"]
            collector.add_edge(
                ids.get(tail, tail),
                ids.get(head, head),
                values | {"kind": kind} if kind else values,
                is_arc,
                line,
            )
    return collector.graph(bool(sections) and all(section.kind.startswith("arcs") for section, _ in sections))
