"""GML. NetworkX's parser refuses nodes without labels and repeated edges, which real files have."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents.collector import Collector
from nodelens.formats.listing import listed, with_dates_as_text
from nodelens.formats.source import Source
from nodelens.formats.values import looks

_ID_KEY = "textid"  # GML's own ids are integers
_LABEL_KEY = "textlabel"  # for labels that repeat
_ENDS = {"id", "source", "target"}
_STRUCTURE = {*_ENDS, "directed", "label"}  # the keys that count in any letter case
# GML has no escapes, so a text may end in a backslash. But some programs write a quote within one as \".
_ENTRY = re.compile(
    r"""\s*+(?:\#[^\n]*+\s*+)*+
    (?: (?P<close>\]) | (?P<key>[^\W\d]\w*+)\s*+(?:\#[^\n]*+\s*+)*+
        (?: (?P<open>\[) | "(?P<text>(?:[^"]++|(?<=\\)"(?![\s\]]|\Z)(?:[^"\\]|\\.)*+)*+)"
          | (?P<word>[^\s\[\]"]+) )
      | (?P<end>\Z) | (?P<stray>\S+) )""",
    re.VERBOSE,
)
# Gephi writes an id without quotes, to the end of its line, whatever it holds.
_GEPHIS_IDS = re.compile(
    r'^([ \t]*(?:id|source|target) )(?!\S+ +(?:label|source|target) )([^"\n]*[^"\s])[ \t]*$', re.MULTILINE
)
_NUMBER = re.compile(
    r"[+-]?(?:(\d{1,300})|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|nan)", re.IGNORECASE | re.ASCII
)


def recognises(head: str) -> bool:
    return bool(
        re.search(r"(?:^|\s)graph\s*\[\s*(?:#.*\s*)*(?:[a-z_]\w*\s*[\[\s][^=]|\]|$)", head, re.IGNORECASE)
    )


def _unescape(match: re.Match[str]) -> str:
    """Return the character that an entity stands for.

    Only whole entities count: html.unescape alone would also read the "&copy" in a URL.
    """
    if match[1]:
        return chr(code) if (code := int(match[1])) < 0xD800 else html.unescape(match[0])
    return html.unescape(match[0]) if match[0][1] == "#" else html5.get(match[0][1:], match[0])


def _unescaped(text: str) -> str:
    return re.sub(r"&(?:#(\d{1,7})|#x[0-9a-fA-F]{1,6}|\w+);", _unescape, text) if "&" in text else text


def _number_or_word(word: str) -> int | float | str:
    number = _NUMBER.fullmatch(word)
    if not number:
        return word
    return int(word) if number[1] else float(word)


def _listed(values: list[object]) -> str:
    return ", ".join(str(value) for value in values if value != "_networkx_list_start")


def _nodes_edges_and_graphs(source: Source, by_gephi: bool) -> Iterator[tuple[str, dict[str, Any], int]]:
    """Yield each node and edge of a graph, and then the graph itself, with nested keys joined by dots."""
    text = _GEPHIS_IDS.sub(r'\1"\2"', source.text) if by_gephi else source.text
    path: list[str] = []
    item: dict[str, Any] = {}
    repeats: dict[str, list[object]] = {}
    settings: dict[str, Any] = {}
    line = 1
    counted_to = 0
    for entry in _ENTRY.finditer(text):
        kind = entry.lastgroup or ""
        depth = len(path)
        if kind == "word" or kind == "text":
            key = entry["key"]
            if key not in _STRUCTURE and key.lower() in _STRUCTURE:
                key = key.lower()
            if depth > 2:
                key = ".".join([*path[2:], key])
            value: Any = entry[kind]
            if kind == "text":
                value = _unescaped(value.replace('\\"', '"'))
            elif key not in _ENDS:
                value = _number_or_word(value)
            if depth > 1:
                if key in item:
                    if key in _ENDS:
                        raise InputError(f"This {path[1]} has its {key} twice.", line)
                    if not key.lower().startswith("graphics."):  # a repeated key makes a list
                        repeats.setdefault(key, [item[key]]).append(value)
                item[key] = value
            elif depth:
                settings[key] = value
            continue
        if depth < 2 or kind in ("stray", "end"):
            start = entry.start(kind)
            line += text.count("\n", counted_to, start)
            counted_to = start
        if kind == "open":
            key = entry["key"].lower() if depth < 2 else entry["key"]
            path.append(key)
            if depth >= limits.NESTING:
                limits.check("levels of nested lists", len(path), limits.NESTING, line)
            if depth == 1:
                item = {}
                repeats = {}
        elif kind == "close" and path:
            closed = path.pop()
            if depth == 2 and path[0] == "graph":
                progress.report(counted_to / len(text))
                for key, values in repeats.items():
                    item[key] = _listed(values)
                yield closed, item, line
            elif depth == 1 and closed == "graph":
                yield "", settings, line
                settings = {}
        elif kind != "end":
            raise InputError(
                f"Expected a key and its value, not {quote(entry[kind])}. Is the file cut short?", line
            )
        elif path:
            raise InputError(
                f"The file ends inside {quote(path[-1])}: a ] is missing. Is it cut short?", line
            )


def _with_look(item: dict[str, Any]) -> dict[str, Any]:
    if "." not in "".join(item):  # nothing is nested
        return item
    drawn = {name[9:].lower(): item.pop(name) for name in list(item) if name.lower().startswith("graphics.")}
    look = {
        "x": drawn.get("x"),
        "y": drawn.get("y"),
        "size": drawn.get("w"),
        "color": looks.as_hex(drawn.get("fill")),
    }
    values = {name: value for name, value in item.items() if not name.lower().startswith("labelgraphics.")}
    return looks.with_looks(values, look)


def _as_integer(word: str | None) -> str | None:
    return re.sub(r"^\+?0*(?=\d+$)", "", word) if word and word[0] in "+0" else word


def read(source: Source) -> Graph:
    graphs: list[tuple[dict[str, Any], Collector]] = []
    by_gephi = bool(re.search(r'Creator\s+"?Gephi', source.text[:200]))
    collector = Collector(source, untyped=by_gephi)  # it puts every attribute in quotes
    spelled: dict[str | None, str] = {}  # ids are integers, so an edge may call the node 007 by 7

    def id_of(end: str | None) -> str | None:
        return spelled.get(end) or spelled.get(_as_integer(end), end)

    for kind, item, line in _nodes_edges_and_graphs(source, by_gephi):
        if kind == "node":
            # Only a node that has edges needs an id.
            node = item.pop("id", f"node {len(spelled) + 1} on line {line}")
            spelled.setdefault(_as_integer(node), node)
            spelled[node] = node
            collector.add_node(node, _with_look(item), line)
        elif kind == "edge":
            tail = id_of(item.pop("source", None))
            head = id_of(item.pop("target", None))
            is_arc = None
            if by_gephi and item.get("directed") in (0, 1):  # it marks each, if it mixes arcs and edges
                is_arc = bool(item.pop("directed"))
            collector.add_edge(tail, head, _with_look(item), is_arc, line)
        elif not kind:
            graphs.append((item, collector))
            collector = Collector(source, untyped=by_gephi)
            spelled = {}
    if not graphs:
        raise InputError("This GML file has no graph [ ... ] in it.")
    names = [str(settings.get("label", place)) for place, (settings, _) in enumerate(graphs, 1)]
    settings, collector = graphs[source.choose_relation(names, "graph")]
    source.report.y_up = by_gephi
    graph = collector.graph(str(settings.get("directed")).lower() in ("1", "true"), id_column=_ID_KEY)
    if _LABEL_KEY in graph.nodes and "label" not in graph.nodes:
        return graph.with_nodes(graph.nodes.rename(columns={_LABEL_KEY: "label"}))
    return graph


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "[ " + "".join(f"{key} {_literal(inner)} " for key, inner in value.items()) + "]"
    if isinstance(value, float):
        mantissa, _, exponent = repr(value).upper().partition("E")
        if not exponent:
            return mantissa
        if "." not in mantissa:
            mantissa += ".0"
        return f"{mantissa}E{exponent}"
    if isinstance(value, int):
        return str(int(value))
    text = str(value).replace("&", "&amp;").replace('"', "&quot;")
    return '"' + re.sub("[^ -~]", lambda match: f"&#{ord(match[0])};", text) + '"'


def _keys(names: list[str], reserved: tuple[str, ...]) -> list[str]:
    """Return a distinct key for each name. GML keys are a letter and then letters, digits or underscores."""
    keys: list[str] = []
    for name in names:
        key = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"\W", "_", name, flags=re.ASCII))
        while key in keys or key.lower() in reserved:
            key += "_"
        keys.append(key)
    return keys


def _labels_are_distinct(labels: pd.Series, ids: pd.Index) -> bool:
    """Return True if no two nodes would have one label, which NetworkX refuses.

    A node without one gets its id.
    """
    return labels.astype(object).where(labels.notna(), ids.to_series()).is_unique


def lines(graph: Graph) -> Iterator[str]:
    def block(kind: str, entries: dict[str, Any]) -> str:
        return (
            f"  {kind} [\n"
            + "".join(f"    {key} {_literal(value)}\n" for key, value in entries.items())
            + "  ]"
        )

    drawn = looks.standard_looks(graph.nodes)
    records = listed(graph)
    nodes, edges = map(with_dates_as_text, (looks.beyond_looks(graph.nodes, drawn), records.data))
    if "label" in nodes and not _labels_are_distinct(nodes["label"], graph.ids):
        nodes = nodes.rename(columns={"label": _LABEL_KEY})
    nodes.columns = _keys(list(nodes), ("id", _ID_KEY, "graphics"))
    reserved: tuple[str, ...] = ("source", "target", "graphics")
    if graph.repeated:
        reserved += ("key",)
    edges.columns = _keys(list(edges), reserved)
    drawn = drawn.rename(columns={"size": "w", "color": "fill"})
    if "w" in drawn:
        drawn["h"] = drawn["w"]
    yield f"graph [\n  directed {int(graph.directed)}"
    if len(edges) > len(graph.sources):
        yield "  multigraph 1"  # or NetworkX refuses parallel edges
    rows = zip(graph.ids, present_values(nodes), present_values(drawn), strict=True)
    for index, (node, values, look) in enumerate(rows):
        # NetworkX names nodes by label, and refuses a node without one.
        entries = {"id": index, _ID_KEY: node, "label": node} | values
        if look:
            entries["graphics"] = look
        yield block("node", entries)
    for tail, head, values in zip(
        map(int, records.sources), map(int, records.targets), present_values(edges), strict=True
    ):
        yield block("edge", {"source": tail, "target": head} | values)
    yield "]"
