"""GEXF 1.1 to 1.3, Gephi's format. NetworkX's parser refuses namespaces that Gephi itself writes."""

import re
from collections.abc import Iterable
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents import markup
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.gexf_times import ALWAYS, bound, divided, own_span, since, spells
from nodelens.formats.documents.markup import Element
from nodelens.formats.source import Source
from nodelens.formats.values import looks
from nodelens.formats.values.spans import Span

_CHANGING = "Some attributes of nodes change over time. Each has its last value here."
_SPELLS = "Some nodes come and go. Each has its first start and its last end here."
TAKEN_BY_NETWORKX = ("key",)  # it refuses a file in which an edge's attribute has such a title
_BUILT_IN_OF_EDGES = ("label", "weight", "kind", "pid")  # their times become records
_BUILT_IN_OF_NODES = (
    "label",
    "weight",
    "kind",
    "start",
    "end",
    "timestamp",
    "timestamps",
    "intervals",
    "pid",
)


def recognises(head: str) -> bool:
    return markup.has_root(head, "gexf")


class _Attributes:
    """The declared attributes of nodes or of edges."""

    def __init__(self, source: Source) -> None:
        self._notes = source.notes
        self.by_gephi = bool(re.search(r"<creator>\s*Gephi", source.text[:2000]))
        self._declared: dict[str | None, tuple[str, str | None]] = {}
        self._defaults: dict[str, Any] = {}

    def declare(self, group: Element) -> None:
        for declared in group.within("attribute"):
            name = declared.get("title") or declared.get("id") or ""
            kind = declared.get("type")
            name = "weight" if (declared.get("id"), name) == ("weight", "Weight") else name  # Gephi's
            if declared.get("id") in TAKEN_BY_NETWORKX and name == f"{declared.get('id')}_":
                name = name[:-1]
            self._declared[declared.get("id")] = name, kind
            for default in declared.within("default"):
                self._defaults[name] = markup.typed(default.text, kind, name, default.line)

    def _note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)

    def _named(self, value: Element) -> tuple[str, Any]:
        key = value.get("for") or value.get("id")
        name, kind = self._declared.get(key, (key or "", None))
        if self.by_gephi and value.get("value") == "null":  # its gap, in a column of text too
            return name, None
        return name, markup.typed(value.get("value") or "", kind, name, value.line)

    def _given(self, values: Iterable[Element]) -> dict[str, Any]:
        given: dict[str, Any] = {}
        latest: dict[str, Element] = {}
        for value in values:
            name, typed = self._named(value)
            if name in given:
                self._note(_CHANGING)
                if since(value) < since(latest[name]):
                    continue
            given[name], latest[name] = typed, value
        return given

    def _built_in_of_node(self, node: Element) -> dict[str, Any]:
        own = {name: node.get(name) for name in _BUILT_IN_OF_NODES}
        own["start"] = bound(node, "start")
        own["end"] = bound(node, "end")
        outer = node.parent and node.parent.parent
        if outer and outer.tag == "node":
            own["pid"] = outer.get("id")
        own |= _listed_parents(node)
        if lives := sorted([*node.within("spell"), *node.within("slice")], key=since):
            for side, spell in (("start", lives[0]), ("end", lives[-1])):
                own[side] = bound(spell, side) or spell.get("timestamp")
            if len(lives) > 1:
                self._note(_SPELLS)
        return {name: value for name, value in own.items() if value is not None}

    def _joined(self, own: dict[str, Any], listed: Iterable[Element]) -> dict[str, Any]:
        """Return the built-in values ``own`` together with the defaults and the ``listed`` values.

        An attribute may have the title of a built-in one. Only "weight" is meant to take its place.
        """
        given = self._given(listed)
        values = dict(own)
        for name, default in self._defaults.items():
            values.setdefault(name, default)
        values |= given
        for name, value in own.items():
            if name != "weight" and name in given and str(given[name]) != value:
                values[f"original {name}"] = value
        return values

    def node_values(self, node: Element) -> dict[str, Any]:
        values = self._joined(self._built_in_of_node(node), node.within("attvalue"))
        return looks.with_looks(values, _look(node))

    def edge_records(self, edge: Element) -> list[tuple[Span, dict[str, Any]]]:
        """Return a record for each spell, and in it for each stretch in which the values stay the same."""
        own = {name: edge.attributes[name] for name in _BUILT_IN_OF_EDGES if name in edge.attributes}
        if not edge.children and not self._defaults:
            return [(spell, own) for spell in spells(edge)]
        listed = [(own_span(value), value) for value in edge.within("attvalue")]
        steady = self._joined(
            own | _listed_parents(edge), [value for span, value in listed if span == ALWAYS]
        )
        steady = looks.with_looks(steady, _look(edge))
        changing: dict[str, list[tuple[Span, Any]]] = {}
        for span, value in listed:
            if span != ALWAYS:
                name, typed = self._named(value)
                changing.setdefault(name, []).append((span, typed))
        stretches = [(spell, steady) for spell in spells(edge)]
        for name, timed in changing.items():
            stretches = [part for stretch in stretches for part in divided(*stretch, name, timed)]
            progress.report()
        return stretches


def _listed_parents(owner: Element) -> dict[str, str]:
    """Return the ids in its <parent> elements as the value "pid", or nothing if it has none."""
    parents = [parent.get("for") or "" for parent in owner.within("parent")]
    return {"pid": ", ".join(parents)} if parents else {}


def _default_type(edge: Element) -> str | None:
    outer = edge.parent
    while outer and outer.tag != "graph":
        outer = outer.parent
    return outer.get("defaultedgetype") if outer else None


def _with_span(values: dict[str, Any], span: Span) -> dict[str, Any]:
    """Return the values with the span's start and end, to which attributes of those names give way."""
    renamed = {"start": "original start", "end": "original end"}
    values = {renamed.get(name, name): value for name, value in values.items()}
    return values | {"start": span.start, "end": span.end}


def _add_edge(edge: Element, declared: _Attributes, collector: Collector) -> None:
    """Add a record for each of the edge's spells.

    NetworkX writes an attribute named type, such as "retweet", where the format has the direction.
    """
    tail = edge.attributes.get("source")
    head = edge.attributes.get("target")
    word = edge.attributes.get("type")
    if word and word.strip().lower() in ("directed", "undirected", "mutual"):
        direction = word
        own_type = None
    else:
        direction = _default_type(edge) or "undirected"
        own_type = word
    is_mutual = direction.strip().lower() == "mutual"  # an arc each way
    is_arc = is_mutual or markup.is_directed(direction, edge.line)
    runs_back = is_mutual and tail != head and collector.keeps_arcs
    for number, (span, values) in enumerate(declared.edge_records(edge)):
        if span != ALWAYS:
            collector.has_spells = True
            values = _with_span(values, span)
        if own_type:
            values = {"type": own_type} | values
        collector.add_edge(tail, head, values, is_arc, edge.line)
        if runs_back:
            collector.add_edge(head, tail, values, is_arc, edge.line)
        if number > 0:
            collector.further_spells += 2 if runs_back else 1


def _look(owner: Element) -> dict[str, Any]:
    look: dict[str, Any] = {}
    for child in owner.children:
        if child.tag == "position":
            look |= {axis: markup.typed(child.get(axis) or "", "float", axis, child.line) for axis in "xy"}
        elif child.tag == "size":
            look["size"] = markup.typed(child.get("value") or "", "float", "size", child.line)
        elif child.tag == "color":
            look["color"] = looks.as_hex(child.get("hex")) or looks.hex_of_channels(*map(child.get, "rgb"))
    return look


def read(source: Source) -> Graph:
    collector = Collector(source)
    declared = {"node": _Attributes(source), "edge": _Attributes(source)}
    graphs = []
    for element in markup.elements(source, ("attributes", "node", "edge", "graph")):
        if element.tag == "attributes":
            owner = "edge" if element.get("class") == "edge" else "node"
            declared[owner].declare(element)
        elif element.tag == "node":
            collector.add_node(element.get("id"), declared["node"].node_values(element), element.line)
        elif element.tag == "edge":
            _add_edge(element, declared["edge"], collector)
        else:
            graphs.append(element)
    if len(graphs) != 1:
        raise InputError(f"A GEXF file has one <graph>, and this has {len(graphs)}.")
    source.report.y_up = True
    return collector.graph(markup.is_directed(graphs[0].get("defaultedgetype"), graphs[0].line))
