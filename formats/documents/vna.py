"""NetDraw's VNA: sections of node data, node properties, tie data and tie properties, each with a header."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source
from nodelens.formats.values import looks

_SECTION = re.compile(r"\s*\*\s*(node|tie)\s+(data|properties)\b", re.IGNORECASE)
_IDS = {"node": 1, "tie": 2}  # how many columns come before the attributes
_BY_GEPHI = re.compile(
    r"(?ms)^\*Node properties\nID(?: x y)? size(?: color)?(?: shortlabel)?\n.*^\*Tie data\nfrom to"
)
_GEPHIS_CELL = r'("[^"]*"|[^ ]*)'

Row = tuple[tuple[str, ...], dict[str, Any], int]  # its ids, its values and its line


def recognises(head: str) -> bool:
    return bool(_SECTION.match(head))


def _gephis_cells(content: str, section: str, width: int) -> list[str]:
    """Return the cells of a row, between which Gephi puts one space. A comma is part of a value."""
    if section == "node properties":  # only here an id with spaces has no quotes
        found = re.fullmatch("(.*?)" + f" {_GEPHIS_CELL}" * (width - 1), content)
        if found:
            return [cell.strip('"') for cell in found.groups()]
    cells = [cell.strip('"') for cell in re.findall(f" {_GEPHIS_CELL}", f" {content}")]
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


def _rows(text: str, by_gephi: bool) -> Iterator[tuple[str, Row]]:
    """Yield each row with the name of its section, such as "tie data"."""
    section = ""
    header = list[str]()
    for line, content in enumerate(text.split("\n"), 1):
        if found := _SECTION.match(content):
            section = f"{found[1]} {found[2]}".lower()
            header = []
            continue
        if by_gephi and header and content.strip():
            cells = _gephis_cells(content, section, len(header))
        else:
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


def _drawn(properties: dict[str, Any], by_gephi: bool) -> dict[str, Any]:
    """Return the properties for drawing, under the names that nodelens uses.

    NetDraw writes a colour as one number, with red in its lowest byte. Gephi writes only the red.
    """
    drawn = {name.lower(): value for name, value in properties.items()}
    if by_gephi:
        names = {"color": "red", "shortlabel": "label"}
        return {names.get(name, name): value for name, value in drawn.items()}
    if re.fullmatch("[0-9]{1,8}", drawn.get("color", "")):
        drawn["color"] = looks.hex_of_channels(*int(drawn["color"]).to_bytes(4, "little")[:3])
    return drawn


def _relations(ties: list[Row], source: Source) -> list[str]:
    """Return the columns of numbers, each of which is a relation, unless one of them is the weight."""
    holds_numbers: dict[str, bool] = {}
    for _, values, _ in ties:
        for name, value in values.items():
            holds_numbers[name] = holds_numbers.get(name, True) and words.is_number(value)
    options = source.options
    if options.weight is not None or any(name.lower() in ("weight", "strength") for name in holds_numbers):
        return []
    taken = (options.time, options.end, options.kind)
    return [name for name, is_numeric in holds_numbers.items() if is_numeric and name not in taken]


def _by_relation(ties: list[Row], relations: list[str], source: Source) -> list[Row]:
    """Return a tie for each relation in which a row has a value other than 0."""
    chosen = source.choose_kinds(relations).values()
    if len(relations) == 1:
        source.notes.append(f"Took {quote(relations[0])} as the weight.")
    split = []
    for ends, values, line in ties:
        others = {name: value for name, value in values.items() if name not in relations}
        if len(relations) == 1 and relations[0] not in values:
            split.append((ends, others, line))
        for relation in chosen:
            if float(values.get(relation, 0)) != 0:
                kind = {"kind": relation} if len(chosen) > 1 else {}
                split.append((ends, others | kind | {"weight": values[relation]}, line))
    return split


def _is_absent(values: dict[str, Any]) -> bool:
    return bool(values) and all(words.is_number(value) and float(value) == 0 for value in values.values())


def _is_mirrored(ties: list[Row]) -> bool:
    forth = Counter((ends, tuple(values.items())) for ends, values, _ in ties)
    back = Counter((ends[::-1], tuple(values.items())) for ends, values, _ in ties)
    return forth == back


def read(source: Source) -> Graph:
    by_gephi = bool(_BY_GEPHI.search(source.text))
    nodes: dict[str, dict[str, Any]] = {}
    listed: list[Row] = []
    tie_looks = {}
    for section, (ids, values, line) in _rows(source.text, by_gephi):
        if section == "node data" and ids[0] in nodes:
            raise InputError(f"Two nodes have the id {quote(ids[0])}.", line)
        if section.endswith("properties"):
            values = _drawn(values, by_gephi)
        if section.startswith("node"):
            nodes.setdefault(ids[0], {}).update(values)
        elif section == "tie data":
            listed.append((ids, values, line))
        else:
            tie_looks[ids] = values
    ties = [(ends, values, line) for ends, values, line in listed if not _is_absent(values)]
    if absent := len(listed) - len(ties):
        source.notes.append(
            f"Left out {counted(absent, 'tie')} with nothing but 0, which in VNA means no tie."
        )
    if not nodes:  # the ends of an absent tie are nodes too
        nodes = {end: {} for ends, _, _ in listed for end in ends}
    if relations := _relations(listed, source):
        ties = _by_relation(ties, relations, source)
    collector = Collector(source, untyped=True)
    for node, values in nodes.items():
        collector.add_node(node, values)
    if not listed and not re.search(r"(?i)\*\s*tie\s+data", source.text):
        raise InputError("This VNA file has nodes, but no *tie data with edges. Is it cut short?")
    has_weights = any(name.lower() == "weight" for _, values, _ in ties[:1] for name in values)
    for ends, values, line in ties:
        if not has_weights:
            values = {"weight" if name.lower() == "strength" else name: one for name, one in values.items()}
        collector.add_edge(ends[0], ends[1], tie_looks.get(ends, {}) | values, line=line)
    source.report.y_up = by_gephi
    # VNA has only arcs, so Gephi writes an undirected edge both ways.
    return collector.graph(directed=not (by_gephi and _is_mirrored(ties)))
