"""GDF, the format of GUESS, which collectors of social media write: a table of nodes and one of edges."""

import re
from typing import Any, NamedTuple

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats import looks
from nodelens.formats.documents import markup, words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_HEADER = re.compile(r"\s*(node|edge)def>(.*)", re.IGNORECASE)
# Either kind of quote may stand around a cell, which Python's csv module can't be told.
_CELL = re.compile(
    r"""\s*(?: "((?:\\"|""|[^"])*)" | '((?:\\'|''|[^']|'(?!\s*(?:,|$)))*)' | ([^,]*?) )\s*(,|$)""", re.VERBOSE
)
_DEFINITION = re.compile(
    r"(?is)(?P<name>.+?)(?:\s+(?P<type>VARCHAR|STRING|TEXT|BOOL\w*|\w*INT\w*|LONG|DOUBLE|FLOAT)(?:\(.*?\))?)?(?:\s+default\s+(?P<default>.*))?"
)


class _Column(NamedTuple):
    name: str
    type: str
    default: str


def recognises(head: str) -> bool:
    return bool(re.match(r"(#.*\n\s*)*(node|edge)def>", head, re.IGNORECASE))


def _cells(text: str) -> list[str]:
    cells = []
    for cell in _CELL.finditer(text):
        if cell[3] is not None:
            cells.append(cell[3])
        else:
            mark, inner = ('"', cell[1]) if cell[1] is not None else ("'", cell[2])
            cells.append(inner.replace("\\" + mark, mark).replace(2 * mark, mark))
        if not cell[4]:
            break
    return cells


def _columns(definitions: str) -> list[_Column]:
    columns = []
    for definition in re.findall(r"""(?:[^,'"]|'[^']*'|"[^"]*")+""", definitions):
        if found := _DEFINITION.fullmatch(definition.strip()):
            kind = (found["type"] or "").lower()
            kind = (
                "boolean"
                if kind.startswith("bool")
                else "int"
                if "int" in kind
                else "string"
                if kind in ("varchar", "text")
                else kind
            )
            columns.append(_Column(found["name"].strip("'\""), kind, (found["default"] or "").strip("'\"")))
    return columns


def _values(columns: list[_Column], cells: list[str], line: int) -> dict[str, Any]:
    values = {}
    for column, cell in zip(columns, [*cells, *[""] * len(columns)], strict=False):
        text = cell or column.default
        if not column.type:
            values[column.name] = words.typed(text) if text else None
        else:
            values[column.name] = markup.typed(text, column.type, column.name, line) if text else None
    if len(channels := str(values.get("color")).split(",")) == 3:
        values["color"] = looks.hex_of_channels(*channels) or values["color"]
    return values


def read(source: Source) -> Graph:
    collector, section, columns = Collector(source), "", list[_Column]()
    for line, text in enumerate(source.text.split("\n"), 1):
        if header := _HEADER.match(text):
            section, columns = header[1].lower(), _columns(header[2])
            continue
        if not text.strip(" ,") or (not section and text.startswith("#")):
            continue
        cells, ids = _cells(text), 1 if section == "node" else 2
        if not section:
            raise InputError("A GDF file starts with nodedef>.", line)
        if any(cells[len(columns) :]) or not all([*cells, ""][:ids]):
            raise InputError(
                f"This {section} has {len(list(filter(None, cells)))} values, "
                f"and its definition {len(columns)}. "
                "Is the file cut short, or a comma not in quotes?",
                line,
            )
        values = _values(columns[ids:], cells[ids:], line)
        if section == "node":
            collector.add_node(cells[0], values, line)
        else:
            said = values.pop(next((name for name in values if name.lower() == "directed"), ""), None)
            collector.add_edge(cells[0], cells[1], values, str(said).lower() in ("true", "1"), line)
    source.report.y_up = True
    return collector.graph(directed=False)
