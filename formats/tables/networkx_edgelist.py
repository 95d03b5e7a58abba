"""What NetworkX's write_edgelist writes: two ids and a dict of attributes on each line."""

import ast
import re

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_ROW = re.compile(r"([^{]+?)[ \t,;](\{.*\})")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")


def recognises(text: str) -> bool:
    first = re.search(r"^[^#\n].*", text[:20_000], re.MULTILINE)
    return bool(first and re.fullmatch(r"[^{\"]+[ \t,;]\{('.*)?\}\s*", first[0]))


def read(source: Source) -> Graph:
    collector = Collector(source)
    for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        match = _ROW.fullmatch(line)
        ends = match[1].split(line[match.end(1)].strip(" ") or None) if match else line.split()
        attributes: object = {}
        try:
            if match and match[2] != "{}":
                # literal_eval reads plain values only, and runs nothing.
                attributes = ast.literal_eval(_NUMPY_SCALAR.sub(r"\1", match[2]))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            attributes = None
        if len(ends) != 2 or not isinstance(attributes, dict):
            raise InputError(f"Expected two ids and a dict of attributes, not {quote(line)}.", number)
        values = {str(name): value for name, value in attributes.items() if value is not None}
        collector.add_edge(ends[0], ends[1], values, line=number)
    return collector.graph(directed=False)
