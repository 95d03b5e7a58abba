"""GraphML. NetworkX's parser refuses keys declared inside the graph, and graphs that mix arcs and edges."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import graphml_types, markup
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.markup import Element, attribute, content
from nodelens.formats.listing import listed, with_dates_as_text
from nodelens.formats.source import Source
from nodelens.formats.values import looks

_PORTS = ("sourceport", "targetport")


def recognises(head: str) -> bool:
    return markup.has_root(head, "graphml")


class _Keys:
    """The declared attributes of nodes or of edges."""

    def __init__(self, data: bytes) -> None:
        self._data = data  # the whole file
        self._all_are_strings = graphml_types.declares_numbers_as_strings(data)
        self._declared: dict[str | None, tuple[str, str | None]] = {}
        self._defaults: dict[str, Any] = {}
        self.by_gephi = self._has_gephis_colours = False

    def declare(self, key: Element) -> None:
        name = key.get("attr.name") or key.get("id") or ""
        kind = key.get("attr.type")
        if self._all_are_strings and not key.children:
            kind = graphml_types.type_of_values(self._data, key.get("id") or "", name)
        self._declared[key.get("id")] = name, kind
        # Gephi's keys have these very ids, and hold whole numbers. Other writers number their keys.
        self._has_gephis_colours = all(self._declared.get(one) == (one, "int") for one in "rgb")
        for default in (one for one in key.within("default") if not one.children):
            self._defaults[name] = markup.typed(default.text, kind, name, default.line)

    def _with_colour(self, values: dict[str, Any]) -> dict[str, Any]:
        if (colour := looks.hex_of_channels(*map(values.get, "rgb"))) is None:
            return values
        self.by_gephi = True
        return {name: value for name, value in values.items() if name not in ("r", "g", "b")} | {
            "color": colour
        }

    def values(self, owner: Element) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for child in owner.children:
            if child.tag == "desc":
                values["desc"] = child.text.strip() or None
        for port in _PORTS:
            if port in owner.attributes:
                values[port] = owner.attributes[port]
        if self._defaults:
            values |= self._defaults
        for data in owner.children:
            if data.tag != "data":
                continue
            key = data.attributes.get("key")
            name, kind = self._declared.get(key) or (key or "", None)
            if not data.children:
                values[name] = markup.typed(data.text, kind, name, data.line)
            else:
                values = _yed_values(data, owner.tag) | values
        if self._has_gephis_colours and "color" not in values:
            values = self._with_colour(values)
        return values


def _yed_label(shown: Element, owner: str) -> str | None:
    """Return the first label that is not blank, as yEd writes it.

    yFiles 3 and yEd Live give the text in an element or in an attribute.
    """
    texts = [label.text for tag in (f"{owner.title()}Label", "Label.Text") for label in shown.within(tag)]
    texts += [label.get("Text") or "" for label in shown.within("Label")]
    return next((text.strip() for text in texts if text.strip()), None)


def _active_realizer(data: Element) -> Element:
    """Return the element with the look that is shown.

    A group has one look for when it is open and one for when it is closed.
    """
    for realizers in data.within("Realizers"):
        active = realizers.get("active") or "0"
        if active.isdecimal() and int(active) < len(realizers.children):
            return realizers.children[int(active)]
    return data


def _yed_values(data: Element, owner: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    shown = _active_realizer(data)
    if label := _yed_label(shown, owner) or _yed_label(data, owner):
        values["label"] = label
    if other := next((one for one in _labels_of_realizers(data, owner) if one != label), None):
        values["other label"] = other
    boxes = [*shown.within("Geometry"), *(one for one in data.children if one.tag == "RectD")]
    for box in boxes[:1]:
        left, top, width, height = (
            markup.typed(box.get(name) or box.get(name.title()) or "0", "float", name, box.line) or 0.0
            for name in ("x", "y", "width", "height")
        )
        values |= {"x": left + width / 2, "y": top + height / 2, "size": min(width, height)}
    for fill in islice(shown.within("Fill"), 1):
        values["color"] = looks.as_hex(fill.get("color"))
    return values


def _labels_of_realizers(data: Element, owner: str) -> list[str]:
    realizers = [one for group in data.within("Realizers") for one in group.children]
    return [label for one in realizers if (label := _yed_label(one, owner))]


def _direction(edge: Element) -> str | None:
    """Return the word that gives an edge's direction: its own, or the default of the nearest graph.

    A nested graph should give its own default, and otherwise has that of the graph around it.
    """
    word = edge.attributes.get("directed")
    outer = edge.parent
    while outer and not word:
        word = outer.attributes.get("edgedefault")
        outer = outer.parent
    return word


def _add_node(node: Element, keys: _Keys, collector: Collector) -> None:
    values = keys.values(node)
    outer = node.parent and node.parent.parent
    if outer and outer.tag == "node" and "id" in outer.attributes:
        values = {"parent": outer.get("id")} | values
    collector.add_node(node.get("id"), values, node.line)


def _add_edge(edge: Element, keys: _Keys, collector: Collector, by_neo4j: bool) -> None:
    is_arc = markup.is_directed(_direction(edge), edge.line)
    values = keys.values(edge)
    if by_neo4j and (relation := edge.get("label")):  # the type of a relationship
        if values.get("label") == relation:
            del values["label"]
        values = {"type": relation} | values
    given = edge.attributes
    collector.add_edge(given.get("source"), given.get("target"), values, is_arc, edge.line)


def read(source: Source) -> Graph:
    graphs: list[tuple[Element, Collector]] = []
    collector = Collector(source)
    keys = {"node": _Keys(source.data), "edge": _Keys(source.data)}
    by_neo4j = bool(re.search(r'<node id="[^"]*" labels=', source.text[:20_000]))
    for element in markup.elements(source, ("key", "node", "edge", "hyperedge", "graph")):
        for child in element.children:
            if child.tag == "locator":
                source.notes.append(
                    f"The {element.tag} on line {element.line} is in another file, which wasn't read."
                )
                break
        if element.tag == "edge":
            _add_edge(element, keys["edge"], collector, by_neo4j)
        elif element.tag == "node":
            _add_node(element, keys["node"], collector)
        elif element.tag == "key":
            for kind in keys:
                if element.get("for") in (kind, "all", None):
                    keys[kind].declare(element)
        elif element.tag == "graph":
            if element.parent and element.parent.tag == "graphml":
                graphs.append((element, collector))
                collector = Collector(source)
        else:
            raise InputError(
                "A hyperedge joins any number of nodes, and an edge here joins two.", element.line
            )
    if not graphs:
        raise InputError("This GraphML file has no <graph> in it.")
    names = [graph.get("id") or str(place) for place, (graph, _) in enumerate(graphs, 1)]
    graph, collector = graphs[source.choose_relation(names, "graph")]
    is_a_map = 'attr.name="crs"' in source.text[:20_000]  # OSMnx names its system of coordinates
    source.report.y_up = keys["node"].by_gephi or is_a_map
    return collector.graph(markup.is_directed(graph.get("edgedefault"), graph.line))


def lines(graph: Graph) -> Iterator[str]:
    records = listed(graph)
    ids = list(map(attribute, graph.ids))
    edges = records.data
    tables = {"node": with_dates_as_text(graph.nodes), "edge": with_dates_as_text(edges)}
    keys = {
        (kind, name): f"{kind[0]}{index}"
        for kind, table in tables.items()
        for index, name in enumerate(table)
    }

    def data(kind: str, values: dict[str, object]) -> str:
        return "".join(
            f'<data key="{keys[kind, name]}">{content(value)}</data>' for name, value in values.items()
        )

    yield from [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    for (kind, name), key in keys.items():
        declared = markup.declared_type(tables[kind][name])
        yield (f'  <key id="{key}" for="{kind}" attr.name={attribute(name)} attr.type="{declared}"/>')
    direction = "directed" if graph.directed else "undirected"
    yield f'  <graph edgedefault="{direction}">'
    for node, values in zip(ids, present_values(tables["node"]), strict=True):
        yield (f"    <node id={node}>{data('node', values)}</node>")
    rows = zip(records.sources, records.targets, present_values(tables["edge"]), strict=True)
    for number, (tail, head, values) in enumerate(rows):
        # Without ids, NetworkX merges the records that share a key.
        own = f' id="edge{number}"' if "key" in edges else ""
        yield f"    <edge{own} source={ids[tail]} target={ids[head]}>{data('edge', values)}</edge>"
    yield "  </graph>\n</graphml>"
