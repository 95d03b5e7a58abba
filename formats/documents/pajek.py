"""Pajek's .net and .paj. NetworkX's parser misreads lists of arcs, and refuses two modes and relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import looks
from nodelens.formats.documents import words
from nodelens.formats.documents.records import Records
from nodelens.formats.documents.words import Quoted
from nodelens.formats.source import Source

_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman", "circle")
_TIES = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_VALUES = ("partition", "vector", "permutation")
_NODE_KEYS, _EDGE_KEYS = {"ic": "color", "x_fact": "size"}, {"c": "color", "l": "label"}

Line = tuple[int, str]


@dataclass
class _Section:
    kind: str
    title: str  # the rest of its first line
    line: int
    body: list[Line] = field(default_factory=list)


@dataclass
class _Network:
    name: str
    vertices: _Section
    relations: dict[str, list[_Section]] = field(default_factory=dict)
    values: list[tuple[str, _Section]] = field(default_factory=list)


def recognises(head: str) -> bool:
    return bool(re.search(r"^[ \t]*\*vertices\s+\d", head, re.IGNORECASE | re.MULTILINE))


def _sections(text: str) -> Iterator[_Section]:
    section = _Section("", "", 0)
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("*"):
            yield section
            kind, title = re.findall(r"\*\s*([A-Za-z]*)\s*(.*)", line)[0]
            section = _Section(kind.lower(), title, number)
        elif line and not line.startswith(("%", "/*")):
            section.body.append((number, line))
    yield section


def _add_ties(network: _Network, section: _Section, names: dict[str, str]) -> None:
    """A relation is numbered after the keyword, as in *Arcs :2 "trade", or before each line, as in 2: 1 5."""
    titled = re.match(r':\s*(\d+)\s*"?([^"]*)', section.title)
    if titled and titled[2]:
        names[titled[1]] = titled[2].strip()
    groups: dict[str, list[Line]] = {}
    for number, line in section.body:
        own = re.match(r"(\d+)\s*:(.*)", line) if ":" in line else None
        groups.setdefault(own[1] if own else titled[1] if titled else "", []).append(
            (number, own[2] if own else line)
        )
    for relation, body in (groups or {titled[1] if titled else "": []}).items():
        network.relations.setdefault(relation, []).append(replace(section, body=body))


def _networks(source: Source) -> list[_Network]:
    networks: list[_Network] = []
    names: list[dict[str, str]] = []
    before = _Section("", "", 0)
    for section in _sections(source.text):
        if section.kind == "vertices" and before.kind in _VALUES:
            for network in networks:
                network.values.append((before.title.strip('"') or before.kind, section))
        elif section.kind == "vertices":
            networks.append(_Network(before.title if before.kind == "network" else "", section))
            names.append({})
        elif section.kind in _TIES and networks:
            _add_ties(networks[-1], section, names[-1])
        elif section.kind in ("cluster", "hierarchy", "description"):
            source.notes.append(f"Skipped the section *{section.kind.title()} on line {section.line}.")
        elif section.line and section.kind not in ("network", *_VALUES):
            raise InputError(f"Didn't expect the section {quote('*' + section.kind)} here.", section.line)
        before = section
    if not networks:
        raise InputError("This Pajek file has no *Vertices line.")
    for network, titles in zip(networks, names, strict=True):
        if any(section.body for sections in network.relations.values() for section in sections):
            filled = {
                key: found for key, found in network.relations.items() if key or any(s.body for s in found)
            }
            network.relations = {
                titles.get(key, key)
                + f" ({key})" * (list(titles.values()).count(titles.get(key, "")) > 1): found
                for key, found in filled.items()
            }
    return networks


def _unescaped(word: str) -> str:
    if "&#" not in word:
        return word
    return type(word)(re.sub(r"&#(\d{1,4});", lambda match: chr(int(match[1])), word))


def _parameters(rest: list[str], known: dict[str, str], line: int) -> dict[str, Any]:
    """Keys with their values, among which bare numbers are coordinates, as some programs write them."""
    values: dict[str, Any] = {}
    axes, remaining = iter("xyz" if known is _NODE_KEYS else ""), iter(rest)
    for word in remaining:
        if words.is_number(word) and (axis := next(axes, None)):
            values[axis] = float(word)
        elif word.lower() in _SHAPES and not isinstance(word, Quoted) and known is _NODE_KEYS:
            values["shape"] = word.lower()
        elif word.startswith("[") and not isinstance(word, Quoted):
            while not word.endswith("]") and (more := next(remaining, None)):
                word += more
            values["time"] = word
        elif (
            (value := next(remaining, None)) is None
            or re.fullmatch(r"[\d.,+-]+", word)
            and not isinstance(word, Quoted)
        ):
            raise InputError(f"Expected a key and its value, not {quote(word)}.", line)
        else:
            key = known.get(word.lower(), _unescaped(str(word)))
            values[f"{key}_" if key in ("x", "y", "z") else key] = words.typed(_unescaped(value))
    if colour := re.fullmatch(
        r"RGB([0-9a-f]{6})|RGB\((.*),(.*),(.*)\)", str(values.get("color")), re.IGNORECASE
    ):
        shares = [255 * words.number(share.strip(), "colour", line) for share in colour.groups()[1:] if share]
        values["color"] = looks.hex_of_channels(*shares) if shares else f"#{colour[1].lower()}"
    if values.get("y_fact") == values.get("size"):
        values.pop("y_fact", None)
    return values


class _Vertices:
    def __init__(self, network: _Network) -> None:
        section = network.vertices
        sizes = [
            words.count(word, "a number of vertices", section.line) for word in section.title.split()[:2]
        ]
        if not sizes or sizes[-1] > sizes[0]:
            raise InputError(
                "*Vertices needs their number, and then that of the first mode, if any.", section.line
            )
        limits.check("nodes", sizes[0], limits.NODES)
        self.n, self.first_mode = sizes[0], sizes[1] if len(sizes) > 1 else 0
        first = 0 if section.body and section.body[0][1].split()[0] == "0" else 1
        self.values: dict[str, dict[str, Any]] = {str(number): {} for number in range(first, first + self.n)}
        self.labels: dict[str, str] = {}
        self._by_label: dict[str, str] = {}
        for line, text in section.body:
            number, *rest = words.split_words(text, line)
            number = self.find(number, line)
            if number in self.labels:
                raise InputError(f"Vertex {number} is listed twice.", line)
            self.labels[number] = str(_unescaped(rest[0])) if rest else number
            self.values[number] = _parameters(rest[1:], _NODE_KEYS, line)
        self._by_label = {label: number for number, label in self.labels.items()}
        if not network.relations and len(section.body) < self.n:
            last = section.body[-1][0] if section.body else section.line
            raise InputError(f"The file ends after {len(section.body):,} of {self.n:,} vertices.", last)

    def find(self, word: str, line: int) -> str:
        number = (
            word if word in self.values else word.lstrip("0") if word.isdigit() else self._by_label.get(word)
        )
        if number not in self.values:
            raise InputError(f"There is no vertex {quote(word)}: the file declares {self.n:,}.", line)
        return str(number)

    def add_values(self, name: str, section: _Section) -> None:
        if section.title.split()[:1] != [str(self.n)]:
            return  # it belongs to another network of the project
        listed = [
            word
            for line, text in section.body
            for word in text.split()
            if [words.number(word, "value", line)]
        ]
        if len(listed) != self.n:
            raise InputError(f"{quote(name)} has {len(listed):,} values, not {self.n:,}.", section.line)
        for values, word in zip(self.values.values(), listed, strict=True):
            values[name] = words.typed(word)

    def add_to(self, records: Records) -> dict[str, str]:
        """Returns each number's id: its label, unless labels repeat."""
        ids = {number: self.labels.get(number, number) for number in self.values}
        labels_serve = len(set(ids.values())) == self.n
        everyone = self.values.values()
        fillers = [{"x": 0, "y": 0}, {"z": 0.5}, {"z": 0}, {"shape": "ellipse"}]
        unused = [
            key
            for filler in fillers
            if all(filler.items() <= one.items() for one in everyone)
            for key in filler
        ]
        for place, (number, values) in enumerate(self.values.items()):
            values = {key: value for key, value in values.items() if key not in unused}
            if self.first_mode:
                values["mode"] = "row" if place < self.first_mode else "column"
            if labels_serve:
                records.add_node(ids[number], values)
            else:
                records.add_node(number, {"label": ids[number]} | values)
        return ids if labels_serve else {number: number for number in ids}


Tie = tuple[str, str, dict[str, Any], bool, int]


def _matrix_ties(section: _Section, vertices: _Vertices) -> Iterator[Tie]:
    numbers, split = list(vertices.values), vertices.first_mode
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


def _listed_ties(section: _Section, vertices: _Vertices) -> Iterator[Tie]:
    is_arc = section.kind.startswith("arcs")
    for line, text in section.body:
        first, *rest = words.split_words(text, line) or [""]
        tail = vertices.find(first, line)
        if section.kind.endswith("list"):
            yield from ((tail, vertices.find(word, line), {}, is_arc, line) for word in rest)
            continue
        if not rest:
            raise InputError(f"An edge needs two vertices, and {quote(text)} has one.", line)
        weighted = len(rest) > 1 and (len(rest) == 2 and rest[1][:1] != "[" or rest[1][:1] in "+-.0123456789")
        values = {"weight": words.number(rest[1], "weight", line)} if weighted else {}
        if len(rest) > 1 + weighted:
            values = _parameters(rest[1 + weighted :], _EDGE_KEYS, line) | values
        yield tail, vertices.find(rest[0], line), values, is_arc, line


def read(source: Source) -> Graph:
    networks = _networks(source)
    relations = [(network, name) for network in networks for name in network.relations or [""]]
    titles = [
        ": ".join(filter(None, [network.name * (len(networks) > 1), name])) or f"unnamed {place}"
        for place, (network, name) in enumerate(relations, 1)
    ]
    network, name = relations[source.choose_relation(titles)]
    vertices, records, sections = _Vertices(network), Records(source), network.relations.get(name, [])
    for title, section in network.values:
        vertices.add_values(title, section)
    ids = vertices.add_to(records)
    for section in sections:
        ties = _matrix_ties if section.kind == "matrix" else _listed_ties
        for tail, head, values, is_arc, line in ties(section, vertices):
            records.add_edge(ids[tail], ids[head], values, is_arc, line)
    return records.graph(bool(sections) and all(section.kind.startswith("arcs") for section in sections))
