"""JSON: node-link (NetworkX, D3, vis.js), Cytoscape, Graphology, JSON Graph Format, and plain lists."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import column_names
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.json_values import Item, as_cells, as_list, flattened, parse
from nodelens.formats.source import Source


def recognises(head: str) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*(\{\s*"|\[|\]\s*$)', head))


def _key(item: Item, *names: str) -> str | None:
    """The first of ``names`` that the item has, in any letter case."""
    for name in names:
        if name in item:
            return name
    keys = list(item)
    index = column_names.find(keys, names)
    return None if index is None else keys[index]


def _get(item: Any, *names: str) -> Any:
    return item.get(_key(item, *names)) if isinstance(item, dict) else None


def _id(value: Any) -> str | None:
    if isinstance(value, dict):  # D3 puts the nodes themselves in its links once it has run
        return _id(_get(value, "id", "name", "index"))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _says_yes(value: Any) -> bool:
    if str(value).strip().lower() not in ("true", "1", "yes", "false", "0", "no", "none"):
        raise InputError(f"A direction must be true or false, not {quote(value)}.")
    return str(value).strip().lower() in ("true", "1", "yes")


def _add_nodes(collector: Collector, listed: Any) -> list[str | None]:
    if isinstance(listed, dict):
        listed = [flattened(values or {}, "a node") | {"id": node} for node, values in listed.items()]
    nodes = [
        flattened(one, "a node") if isinstance(one, dict) else {"id": one} for one in as_list(listed, "nodes")
    ]
    names = [_id(_get(values, "name")) for values in nodes]
    key = _key(nodes[0], "id", "key", *["name"] * (len(set(names)) == len(names))) if nodes else None
    ids = []
    for place, values in enumerate(nodes):
        ids.append(_id(values.pop(_key(values, key), None)) if key else str(place))  # type: ignore[arg-type]
        if ids[-1] is None:
            raise InputError(f"Node {place + 1} of the list has no {key}.")
        collector.add_node(ids[-1], as_cells(values))
    return ids


def _edge(item: Any, place: int, spellings: dict[tuple[str, ...], Any]) -> tuple[Any, Any, Item]:
    if isinstance(item, list) and len(item) in (2, 3):
        more = item[2] if len(item) == 3 else {}
        return item[0], item[1], more if isinstance(more, dict) else {"weight": more}
    values = flattened(item, "an edge")
    keys = tuple(values)
    if keys not in spellings:
        spellings[keys] = column_names.find_ends(list(keys))
    ends = [values.pop(keys[index]) for index in spellings[keys] or ()]
    if not ends or None in ends:
        raise InputError(f"Edge {place + 1} of the list lacks its source or its target.")
    return ends[0], ends[1], values


def _add_edges(collector: Collector, listed: Any, ids: list[str | None], graphology: bool) -> None:
    spellings: dict[tuple[str, ...], Any] = {}
    edges = [_edge(item, place, spellings) for place, item in enumerate(as_list(listed, "edges"))]
    ends = [end for edge in edges for end in edge[:2]]
    # D3 may give an edge's ends as places in the list of nodes.
    by_place = all(type(end) is int and 0 <= end < len(ids) for end in ends) and set(ids).isdisjoint(
        map(str, ends)
    )
    for tail, head, values in edges:
        is_arc = None
        if graphology and "undirected" in values:
            is_arc = not _says_yes(values.pop("undirected"))
        tail, head = (ids[tail], ids[head]) if by_place else (_id(tail), _id(head))
        collector.add_edge(tail, head, as_cells(values), is_arc)


def _as_node_link(document: Any, source: Source) -> Item:
    if graphs := _get(document, "graphs"):
        names = [
            str(_get(one, "label", "id") or place) for place, one in enumerate(as_list(graphs, "graphs"), 1)
        ]
        document = graphs[source.choose_relation(names, "graph")]
    for wrapper in ("graph", "elements", "data"):
        if _get(document, "nodes", "edges", "links") is None and _get(document, wrapper):
            inner = _get(document, wrapper)
            outer = {"directed": _get(document, "directed")}
            document = outer | (inner if isinstance(inner, dict) else _as_node_link(inner, source))
    if isinstance(document, list):  # Cytoscape's elements, or pairs
        sorted_out: Item = {"nodes": [], "edges": []}
        for one in document:
            is_node = isinstance(one, dict) and _key(flattened(one, "an element"), "source") is None
            sorted_out["nodes" if is_node else "edges"].append(one)
        return sorted_out
    if isinstance(document, dict) and _key(document, "nodes", "vertices", "edges", "links"):
        return document
    if isinstance(document, dict) and document and all(map(_lists_neighbours, document.values())):
        source.notes.append("Read as an adjacency list: each key is a node, and its value the neighbours.")
        edges: list[Any] = [
            [node, other, others[other] if isinstance(others, dict) else {}]
            for node, others in document.items()
            for other in others
        ]
        return {"nodes": list(document), "edges": edges}
    raise InputError("This JSON holds no network: it has no list of nodes, edges or links.")


def _lists_neighbours(value: Any) -> bool:
    """A list of ids, or a map from id to a weight or to attributes."""
    if isinstance(value, dict):
        return not any(isinstance(one, list | str) for one in value.values())
    return isinstance(value, list) and not any(isinstance(one, list | dict) for one in value)


def _adjacency_edges(ids: list[str | None], lists: Any) -> Iterator[list[Any]]:
    """From NetworkX's adjacency_data."""
    for node, others in zip(ids, as_list(lists, "lists"), strict=False):
        for other in as_list(others, "neighbours"):
            values = flattened(other, "a neighbour")
            yield [node, values.pop("id", None), values]


def read(source: Source) -> Graph:
    document, collector = _as_node_link(parse(source), source), Collector(source)
    nodes, edges = _get(document, "nodes", "vertices"), _get(document, "edges", "links")
    ids = _add_nodes(collector, nodes)
    directed = _says_yes(_get(document, "directed"))
    if edges is None and (lists := _get(document, "adjacency")) is not None:
        edges = list(_adjacency_edges(ids, lists))
    if edges is None and not _key(document, "directed"):
        raise InputError(
            f"The JSON has nodes, but no edges or links, only {column_names.listed(list(document))}."
        )
    kind = _get(_get(document, "options"), "type")
    first = nodes[0] if nodes and isinstance(nodes, list) else None
    graphology = kind is not None or (_get(first, "key") is not None and _get(first, "id") is None)
    source.report.y_up = graphology
    _add_edges(collector, edges, ids, graphology)
    return collector.graph(str(kind).lower() != "undirected" if graphology else directed)
