"""Cytoscape Exchange 2, the format of NDEx and Cytoscape Web: a list of aspects, which may come in pieces."""

import re
from collections import defaultdict
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.json_values import Item, as_cells, as_list, as_object, parse
from nodelens.formats.source import Source
from nodelens.formats.values import looks


def recognises(head: str) -> bool:
    return bool(re.match(r'\[\s*\{[^{}]*"CXVersion"', head))


def _values(element: Item, declared: Item) -> Item:
    """Return the attributes of a node or an edge, by their full names.

    An attribute may be declared with a short alias "a" and a default "v".
    """
    names = {str(about.get("a", name)): name for name, about in declared.items()}
    values = {name: about["v"] for name, about in declared.items() if "v" in about}
    values |= {
        names.get(key, key): value for key, value in as_object(element.get("v") or {}, "values").items()
    }
    return as_cells(
        {name: "; ".join(map(str, one)) if isinstance(one, list) else one for name, one in values.items()}
    )


def _id(element: Item, key: str) -> str | None:
    return None if element.get(key) is None else str(element[key])


def read(source: Source) -> Graph:
    aspects: dict[str, list[Any]] = defaultdict(list)
    for piece in as_list(parse(source), "aspects"):
        for name, elements in as_object(piece, "an aspect").items():
            if isinstance(elements, list):
                aspects[name] += [as_object(one, "an element") for one in elements]
    for status in aspects["status"]:
        if status.get("success") is False:
            raise InputError(f"The file says that its export failed: {quote(status.get('error', ''))}.")
    declared: dict[str, Item] = {"nodes": {}, "edges": {}}
    for declarations in aspects["attributeDeclarations"]:
        for kind, known in declared.items():
            given = as_object(declarations.get(kind) or {}, "declarations")
            known |= {name: as_object(about, "a declaration") for name, about in given.items()}
    collector = Collector(source)
    for node in aspects["nodes"]:
        place = {axis: node.get(axis) for axis in "xy"}
        collector.add_node(_id(node, "id"), looks.with_looks(_values(node, declared["nodes"]), place))
    for edge in aspects["edges"]:
        collector.add_edge(_id(edge, "s"), _id(edge, "t"), _values(edge, declared["edges"]))
    return collector.graph(directed=True)
