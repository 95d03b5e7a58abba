"""GEXF 1.1 to 1.3, Gephi's format. NetworkX's parser refuses namespaces that Gephi itself writes."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents import markup
from nodelens.formats.documents.collector import Collector, in_runs
from nodelens.formats.documents.gexf_times import ALWAYS, bound, divided, own_span, since, spells
from nodelens.formats.documents.markup import Element
from nodelens.formats.source import Source
from nodelens.formats.values import looks
from nodelens.formats.values.spans import Span

_CHANGING = "Some attributes of nodes change over time. Each has its last value here."
_SPELLS = "Some nodes come and go. Each has its first start and its last end here."
TAKEN_BY_NETWORKX = ("key",)  # it refuses a file in which an edge's attribute has such a title
_TIMES = ("start", "end", "timestamp", "timestamps", "intervals")
_BUILT_IN = ("label", "weight", "kind", *_TIMES, "pid")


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

    def _built_in(self, owner: Element) -> dict[str, Any]:
        own = {name: owner.get(name) for name in _BUILT_IN}
        own["start"], own["end"] = bound(owner, "start"), bound(owner, "end")
        if (outer := owner.parent and owner.parent.parent) and outer.tag == owner.tag == "node":
            own["pid"] = outer.get("id")
        if parents := [parent.get("for") or "" for parent in owner.within("parent")]:
            own["pid"] = ", ".join(parents)
        if owner.tag == "edge":  # its times become records
            own = {name: value for name, value in own.items() if name not in _TIMES}
        elif lives := sorted([*owner.within("spell"), *owner.within("slice")], key=since):
            for side, spell in (("start", lives[0]), ("end", lives[-1])):
                own[side] = bound(spell, side) or spell.get("timestamp")
            if len(lives) > 1:
                self._note(_SPELLS)
        return {name: value for name, value in own.items() if value is not None}

    def values(self, owner: Element, listed: Iterable[Element]) -> dict[str, Any]:
        """An attribute may have the title of a built-in one. Only "weight" is meant to take its place."""
        own = self._built_in(owner)
        given = self._given(listed)
        defaults = {name: value for name, value in self._defaults.items() if name not in own}
        hidden = {
            f"original {name}": value
            for name, value in own.items()
            if name != "weight" and str(given.get(name, value)) != value
        }
        return looks.with_looks(own | defaults | given | hidden, _look(owner))

    def records(self, edge: Element) -> Iterator[tuple[Span, dict[str, Any]]]:
        """One for each spell, and within it for each stretch in which the edge's values stay the same."""
        listed = [(own_span(value), value) for value in edge.within("attvalue")]
        steady = self.values(edge, [value for span, value in listed if span == ALWAYS])
        changing: dict[str, list[tuple[Span, Any]]] = {}
        for span, value in listed:
            if span != ALWAYS:
                name, typed = self._named(value)
                changing.setdefault(name, []).append((span, typed))
        stretches = [(spell, steady) for spell in spells(edge)]
        for name, timed in changing.items():
            stretches = [part for stretch in stretches for part in divided(*stretch, name, timed)]
            progress.report()
        return iter(stretches)


def _default_type(edge: Element) -> str | None:
    outer = edge.parent
    while outer and outer.tag != "graph":
        outer = outer.parent
    return outer.get("defaultedgetype") if outer else None


def _add_edge(edge: Element, declared: _Attributes, collector: Collector) -> None:
    """NetworkX writes an attribute named type, such as "retweet", where the format has the direction."""
    word = edge.get("type")
    is_direction = not word or word.strip().lower() in ("directed", "undirected", "mutual")
    direction = (word if word and is_direction else _default_type(edge)) or "undirected"
    ends = edge.get("source"), edge.get("target")
    is_mutual = direction.strip().lower() == "mutual"  # an arc each way
    is_arc = is_mutual or markup.is_directed(direction, edge.line)
    for number, (span, values) in enumerate(declared.records(edge)):
        if span != ALWAYS:
            collector.has_spells = True
            values = {
                f"original {name}" if name in ("start", "end") else name: one for name, one in values.items()
            }
            values |= {"start": span.start, "end": span.end}
        collector.further_spells += number > 0
        values = values if is_direction else {"type": word} | values
        collector.add_edge(*ends, values, is_arc, edge.line)
        if is_mutual and ends[0] != ends[1] and collector.keeps_arcs:
            collector.further_spells += number > 0
            collector.add_edge(ends[1], ends[0], values, is_arc, edge.line)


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


_SYNTAX = markup.edge_syntax(
    rb"(?:<attvalues>\s*"
    rb'(?:<attvalue (?:for|id)="[^"<]*" value="[^"<]*"\s*(?:/>|></attvalue>)\s*)*</attvalues>\s*)?',
    rb'\s(?:weight|label|kind|start|end|timestamp|value)="',
)


@in_runs(_SYNTAX)
def read(source: Source) -> Graph:
    collector = Collector(source)
    declared = {"node": _Attributes(source), "edge": _Attributes(source)}
    graphs = []
    for element in markup.elements(source, ("attributes", "node", "edge", "graph")):
        if element.tag == "attributes":
            declared["edge" if element.get("class") == "edge" else "node"].declare(element)
        elif element.tag == "node":
            collector.add_node(
                element.get("id"), declared["node"].values(element, element.within("attvalue")), element.line
            )
        elif element.tag == "edge":
            _add_edge(element, declared["edge"], collector)
        else:
            graphs.append(element)
    if len(graphs) != 1:
        raise InputError(f"A GEXF file has one <graph>, and this has {len(graphs)}.")
    source.report.y_up = True
    return collector.graph(markup.is_directed(graphs[0].get("defaultedgetype"), graphs[0].line))
