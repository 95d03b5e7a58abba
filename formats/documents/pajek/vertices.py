"""A Pajek network's vertices, by number."""

import re
from collections.abc import Sequence
from typing import Any

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.pajek.parameters import NODE_KEYS, parameters, unescaped
from nodelens.formats.documents.pajek.sections import Network, Section

# What programs write where a vertex has no position or shape of its own.
_FILLERS: list[dict[str, Any]] = [{"x": 0, "y": 0}, {"z": 0.5}, {"z": 0}, {"shape": "ellipse"}]


_ONLY_A_LABEL = re.compile(r'(\d+) "([^"\\&]*)"')  # the usual line, which needs no splitting


def _numbers(section: Section, n: int) -> Sequence[int]:
    """Return the numbers of the ``n`` vertices.

    Pajek counts from 1. Other programs count from 0, or list each vertex under a number of its own.
    """
    outer = [text.split()[0] for _, text in section.body[:1] + section.body[-1:]]
    usual = range(n) if outer[:1] == ["0"] else range(1, n + 1)
    if len(section.body) != n or not n or outer == [str(usual[0]), str(usual[-1])]:
        return usual
    listed = (text.split(maxsplit=1)[0] for _, text in section.body)
    own = {int(word) for word in listed if word.isdecimal() and len(word) < 20}
    return sorted(own) if len(own) == n else usual


class Vertices:
    def __init__(self, network: Network) -> None:
        section = network.vertices
        sizes = [
            words.count(word, "a number of vertices", section.line) for word in section.title.split()[:2]
        ]
        if not sizes or sizes[-1] > sizes[0]:
            raise InputError(
                "*Vertices needs their number, and then that of the first mode, if any.", section.line
            )
        limits.check("nodes", sizes[0], limits.NODES)
        self.n = sizes[0]
        self.first_mode = sizes[1] if len(sizes) > 1 else 0
        self.values: dict[str, dict[str, Any]] = {str(number): {} for number in _numbers(section, self.n)}
        self.labels: dict[str, str] = {}
        self._by_label: dict[str, str] = {}
        for line, text in section.body:
            if (
                (plain := _ONLY_A_LABEL.fullmatch(text))
                and plain[1] in self.values
                and plain[1] not in self.labels
            ):
                self.labels[plain[1]] = plain[2]
                continue
            number, *rest = words.split_words(text, line)
            number = self.find(number, line)
            if number in self.labels:
                raise InputError(f"Vertex {number} is listed twice.", line)
            self.labels[number] = str(unescaped(rest[0])) if rest else number
            self.values[number] = parameters(rest[1:], NODE_KEYS, line)
        self._by_label = dict(zip(self.labels.values(), self.labels, strict=True))
        if not network.relations and len(section.body) < self.n:
            last = section.body[-1][0] if section.body else section.line
            raise InputError(f"The file ends after {len(section.body):,} of {self.n:,} vertices.", last)

    def find(self, word: str, line: int) -> str:
        if word in self.values:
            return str(word)
        number = word.lstrip("0") if word.isdigit() else self._by_label.get(word)
        if number not in self.values:
            raise InputError(f"There is no vertex {quote(word)}: the file declares {self.n:,}.", line)
        return str(number)

    def add_values(self, name: str, section: Section) -> None:
        if section.title.split()[:1] != [str(self.n)]:
            return  # it belongs to another network of the project
        listed = [(word, line) for line, text in section.body for word in text.split()]
        if len(listed) != self.n:
            raise InputError(f"{quote(name)} has {len(listed):,} values, not {self.n:,}.", section.line)
        for values, (word, line) in zip(self.values.values(), listed, strict=True):
            value = words.number(word, "value", line)
            values[name] = int(value) if word.isdigit() else value

    def add_to(self, collector: Collector) -> dict[str, str]:
        """Add the vertices in order, and return each number's id: its label, unless labels repeat."""
        ids = {number: self.labels.get(number, number) for number in self.values}
        labels_serve = len(self._by_label) == self.n or len(set(ids.values())) == self.n
        everyone = self.values.values()
        fillers = [filler for filler in _FILLERS if all(filler.items() <= one.items() for one in everyone)]
        unused = {key for filler in fillers for key in filler}
        for place, (number, values) in enumerate(self.values.items()):
            values = {key: value for key, value in values.items() if key not in unused} if unused else values
            if self.first_mode:
                values["mode"] = "row" if place < self.first_mode else "column"
            if labels_serve:
                collector.add_node(ids[number], values)
            else:
                collector.add_node(number, {"label": ids[number]} | values)
        return ids if labels_serve else {number: number for number in ids}
