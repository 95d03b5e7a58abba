"""A Pajek file cut into its networks, and each network into its relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.source import Source

_TIES = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_VALUES = ("partition", "vector", "permutation")
# A line with attributes needs a weight before them. After this first line, such weights don't add up.
NO_WEIGHTS = "% The lines have no weights: each 1 only holds the place."

Line = tuple[int, str]


@dataclass
class Section:
    kind: str
    title: str  # the rest of its first line
    line: int
    body: list[Line] = field(default_factory=list)


@dataclass
class Network:
    name: str
    vertices: Section
    relations: dict[str, list[Section]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # of the relations, by number
    values: list[tuple[str, Section]] = field(default_factory=list)  # partitions and vectors

    def add_ties(self, section: Section) -> None:
        """Add a section's lines to the relations that they belong to.

        A relation's number follows the keyword, as in *Arcs :2 "trade", or starts a line, as in 2: 1 5.
        """
        titled = re.match(r':\s*(\d+)\s*"?([^"]*)', section.title)
        usual = titled[1] if titled else ""
        if titled and titled[2]:
            self.titles[usual] = titled[2].strip()
        if not any(":" in line for _, line in section.body):
            self.relations.setdefault(usual, []).append(section)
            return
        groups: dict[str, list[Line]] = {}
        for number, line in section.body:
            if ":" in line and (own := re.match(r"(\d+)\s*:(.*)", line)):
                groups.setdefault(own[1], []).append((number, own[2]))
            else:
                groups.setdefault(usual, []).append((number, line))
        for relation, body in groups.items():
            self.relations.setdefault(relation, []).append(replace(section, body=body))

    def relation_numbers(self) -> list[str]:
        """Return the numbers of the relations.

        Ties without a number are the relation "", which counts if it has any or stands alone.
        """
        unnumbered = any(section.body for section in self.relations.get("", []))
        return [number for number in self.relations if number or unnumbered] or [""]


def _sections(text: str) -> Iterator[Section]:
    section = Section("", "", 0)
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("*"):
            yield section
            kind, title = re.findall(r"\*\s*([A-Za-z]*)\s*(.*)", line)[0]
            section = Section(kind.lower(), title, number)
        elif line and not line.startswith(("%", "/*")):
            section.body.append((number, line))
    yield section


def networks_in(source: Source) -> list[Network]:
    networks: list[Network] = []
    before = Section("", "", 0)
    for section in _sections(source.text):
        if section.kind == "vertices" and before.kind in _VALUES:
            for network in networks:
                network.values.append((before.title.strip('"') or before.kind, section))
        elif section.kind == "vertices":
            name = before.title if before.kind == "network" else ""
            networks.append(Network(name, section))
        elif section.kind in _TIES and networks:
            networks[-1].add_ties(section)
        elif section.kind in ("cluster", "hierarchy", "description"):
            source.notes.append(f"Skipped the section *{section.kind.title()} on line {section.line}.")
        elif section.line and section.kind not in ("network", *_VALUES):
            raise InputError(f"Didn't expect the section {quote('*' + section.kind)} here.", section.line)
        before = section
    if not networks:
        raise InputError("This Pajek file has no *Vertices line.")
    return networks
