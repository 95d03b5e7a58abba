"""NetDraw's VNA: sections of node data, node properties, tie data and tie properties, each with a header."""

import re
from collections.abc import Iterator
from typing import Any

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import looks
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_SECTION = re.compile(r"\s*\*\s*(node|tie)\s+(data|properties)\b", re.IGNORECASE)
_IDS = {"node": 1, "tie": 2}  # how many columns come before the attributes

Row = tuple[tuple[str, ...], dict[str, Any], int]  # its ids, its values and its line


def recognises(head: str) -> bool:
    return bool(_SECTION.match(head))


def _rows(text: str) -> Iterator[tuple[str, Row]]:
    """Each with its section, such as "tie data"."""
    section, header = "", list[str]()
    for line, content in enumerate(text.split("\n"), 1):
        if found := _SECTION.match(content):
            section, header = f"{found[1]} {found[2]}".lower(), []
            continue
        cells = words.split_words(re.sub(r'("[^"]*")|,', lambda mark: mark[1] or " ", content), line)
        if cells and not section:
            raise InputError("A VNA file starts with *node data or *tie data.", line)
        if cells and not header:
            header = list(map(str, cells))
        elif cells:
            ids = _IDS[section.split()[0]]
            if not ids <= len(cells) <= len(header):
                raise InputError(
                    f"{quote(content)} has {len(cells)} values, and the header {len(header)}.", line
                )
            values = {name: str(cell) for name, cell in zip(header[ids:], cells[ids:], strict=False) if cell}
            yield section, (tuple(map(str, cells[:ids])), values, line)


def _drawn(properties: dict[str, Any]) -> dict[str, Any]:
    """NetDraw writes a colour as one number, with red in its lowest byte."""
    drawn = {name.lower(): value for name, value in properties.items()}
    if re.fullmatch("[0-9]{1,8}", drawn.get("color", "")):
        drawn["color"] = looks.hex_of_channels(*int(drawn["color"]).to_bytes(4, "little")[:3])
    return drawn


def read(source: Source) -> Graph:
    nodes: dict[str, dict[str, Any]] = {}
    ties, tie_looks = list[Row](), {}
    for section, (ids, values, line) in _rows(source.text):
        if section == "node data" and ids[0] in nodes:
            raise InputError(f"Two nodes have the id {quote(ids[0])}.", line)
        if section.startswith("node"):
            nodes.setdefault(ids[0], {}).update(values if section == "node data" else _drawn(values))
        elif section == "tie data":
            ties.append((ids, values, line))
        else:
            tie_looks[ids] = _drawn(values)
    collector, absent = Collector(source, untyped=True), 0
    for node, values in nodes.items():
        collector.add_node(node, values)
    has_weights = any(name.lower() == "weight" for _, values, _ in ties[:1] for name in values)
    for ends, values, line in ties:
        if values and all(words.is_number(value) and float(value) == 0 for value in values.values()):
            absent += 1
            continue
        if not has_weights:
            values = {"weight" if name.lower() == "strength" else name: one for name, one in values.items()}
        collector.add_edge(ends[0], ends[1], tie_looks.get(ends, {}) | values, line=line)
    if absent:
        source.notes.append(
            f"Left out {counted(absent, 'tie')} with nothing but 0, which in VNA means no tie."
        )
    return collector.graph(directed=True)
