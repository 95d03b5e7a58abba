"""GDF, the format of GUESS, which collectors of social media write: a table of nodes and one of edges."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import markup, words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.unstated_direction import graph_by_its_pairs
from nodelens.formats.source import Source
from nodelens.formats.values import looks

_HEADER = re.compile(r"\s*(node|edge)def>(.*)", re.IGNORECASE)
# Either kind of quote may stand around a cell, which Python's csv module can't be told.
_CELL = re.compile(
    r"""\s*(?:
        "(?P<double>(?:\\"|""|[^"])*)"
      | '(?P<single>(?:\\'|''|[^']|'(?!\s*(?:,|$)))*)'
      | "(?P<unescaped>.*?)"  # Gephi leaves the quotes within a text as they are
      | (?P<bare>[^,]*?)
    )\s*(?P<comma>,|$)""",
    re.VERBOSE | re.DOTALL,
)
_TYPES = {
    "string": r"(?:VAR)?CHAR|STRING|TEXT",
    "boolean": r"BOOL(?:EAN)?",
    "int": r"(?:TINY|SMALL|MEDIUM|BIG)?INT(?:EGER)?|LONG|SHORT|BYTE",
    "double": r"DOUBLE(?: PRECISION)?|FLOAT|REAL|(?:BIG)?DECIMAL|NUMERIC",
}
_DEFINITION = re.compile(
    rf"(?is)(?P<name>.+?)(?:\s+(?P<type>{'|'.join(_TYPES.values())})\s*(?:\(.*?\))?)?"
    r"(?:\s+default\s+(?P<default>.*))?"
)
# A comma in quotes or in DECIMAL(10,2) ends no definition, and an apostrophe within a word opens no quote.
_DEFINITION_TEXT = re.compile(r"""(?:(?<!\w)'[^']*'|"[^"]*"|\([^()]*\)|[^,])+""")


class _Column(NamedTuple):
    name: str
    type: str
    default: str


def recognises(head: str) -> bool:
    return bool(re.match(r"(#.*\n\s*)*(node|edge)def>", head, re.IGNORECASE))


def _cells(text: str) -> list[str]:
    cells = []
    for cell in _CELL.finditer(text):
        if cell["double"] is not None:
            cells.append(cell["double"].replace('\\"', '"').replace('""', '"'))
        elif cell["single"] is not None:
            cells.append(cell["single"].replace("\\'", "'").replace("''", "'"))
        else:
            cells.append(cell["unescaped"] or cell["bare"] or "")
        if not cell["comma"]:
            break
    return cells


def _columns(definitions: str) -> list[_Column]:
    columns = []
    for definition in _DEFINITION_TEXT.findall(definitions):
        if found := _DEFINITION.fullmatch(definition.strip()):
            declared = (found["type"] or "").upper()
            kind = next((kind for kind, words in _TYPES.items() if re.fullmatch(words, declared)), "")
            columns.append(_Column(found["name"].strip("'\""), kind, (found["default"] or "").strip("'\"")))
    return columns


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Yield each row with the number of its first line. A text in quotes may run over several."""
    lines = enumerate(text.split("\n"), 1)
    for number, row in lines:
        parts = [row]
        if row.count('"') % 2 and re.search(r',"[^",][^"]*$', row) and not re.search(r",'", row):
            for _, line in lines:
                parts.append(line)
                if re.search(r'"(,|$)', line):
                    break
            else:
                raise InputError("A quote opens here and is never closed. Is the file cut short?", number)
        yield number, "\n".join(parts)


def _values(columns: list[_Column], cells: list[str], line: int) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for place, column in enumerate(columns):
        cell = cells[place] if place < len(cells) else ""
        text = cell or column.default
        if not text:
            values[column.name] = None
        elif column.type:
            values[column.name] = markup.typed(text, column.type, column.name, line)
        else:
            values[column.name] = words.typed(text)
    if len(channels := str(values.get("color")).split(",")) == 3:
        values["color"] = looks.hex_of_channels(*channels) or values["color"]
    return values


def read(source: Source) -> Graph:
    collector = Collector(source)
    section = ""
    columns = list[_Column]()
    states_directions = False
    for line, text in _rows(source.text):
        if header := _HEADER.match(text):
            section = header[1].lower()
            columns = _columns(header[2])
            continue
        if not text.strip(" ,") or (not section and text.startswith("#")):
            continue
        cells = _cells(text)
        ids = 1 if section == "node" else 2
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
            is_arc = None if said is None else str(said).lower() in ("true", "1")
            collector.add_edge(cells[0], cells[1], values, is_arc, line)
            states_directions |= is_arc is not None
    if section == "node" and not re.search(r"(?im)^\s*edgedef>", source.text):
        raise InputError("This GDF file has nodes, but no edgedef> with edges. Is it cut short?")
    source.report.y_up = True
    if states_directions:
        return collector.graph(directed=False)
    return graph_by_its_pairs(collector, source)
