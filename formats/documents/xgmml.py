"""XGMML, as Cytoscape writes it."""

from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import markup
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.markup import Element
from nodelens.formats.source import Source
from nodelens.formats.values import looks


def recognises(head: str) -> bool:
    return markup.has_root(head, "graph") and "xgmml" in head[:2000].lower()


def _attribute(att: Element) -> object:
    if (att.get("type") or "").lower() == "list":
        return "; ".join(item.get("value") or "" for item in att.children) or None
    text = att.get("value")
    return None if text is None else markup.typed(text, att.get("type"), att.get("name") or "", att.line)


def _values(owner: Element) -> dict[str, Any]:
    values: dict[str, Any] = {name: owner.get(name) for name in ("label", "name", "weight")}
    look: dict[str, Any] = {}
    for child in owner.children:
        if child.tag == "att" and (name := child.get("name")) and child.get("cy:hidden") != "1":
            values[name] = _attribute(child)
        elif child.tag == "graphics":
            for role, name in (("x", "x"), ("y", "y"), ("size", "w")):
                look[role] = markup.typed(child.get(name) or "", "real", name, child.line)
            look["color"] = looks.as_hex(child.get("fill"))
    return looks.with_looks(values, look)


def read(source: Source) -> Graph:
    collector = Collector(source)
    directed = False
    for element in markup.elements(source, ("node", "edge", "graph")):
        if element.tag == "graph":  # the outermost closes last
            directed = markup.is_directed(element.get("directed"), element.line)
        elif element.get("xlink:href"):  # a group names members that stand elsewhere in the file
            continue
        elif element.tag == "node":
            collector.add_node(element.get("id") or element.get("label"), _values(element), element.line)
        else:
            said = element.get("cy:directed")
            is_arc = None if said is None else markup.is_directed(said, element.line)
            collector.add_edge(
                element.get("source"), element.get("target"), _values(element), is_arc, element.line
            )
    return collector.graph(directed)
