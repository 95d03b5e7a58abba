"""JSON: node-link (NetworkX, D3, vis.js), Cytoscape, Graphology, JSON Graph Format, and plain lists."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.json_programs import in_common_form
from nodelens.formats.documents.json_values import Item, as_cells, as_list, flattened, parse
from nodelens.formats.documents.unstated_direction import graph_by_its_pairs
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.choosing import explain, offer
from nodelens.formats.roles.evidence import Choice
from nodelens.formats.source import Source

Edge = tuple[Any, Any, Item]
_PlacesOfEnds = dict[
    tuple[str, ...], tuple[int, int] | None
]  # of the source and the target, among those keys
_NO_EDGES = (
    "This JSON holds no network: it has no list of edges or links, and no items with a source and a target."
)


class _Dialect(NamedTuple):
    is_graphology: bool
    is_jgf: bool
    may_be_d3: bool  # only its links ever count by position
    arrows: object  # those of vis.js, for the edges that give none


def recognises(head: str) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*(\{\s*"|\[|\]\s*$)', head))


def _key(item: Item, *names: str) -> str | None:
    """Return the first of ``names`` that the item has, in any letter case."""
    for name in names:
        if name in item:
            return name
    return _key_among(tuple(item), names)


@lru_cache(maxsize=256)  # every node of a file asks the same
def _key_among(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    index = column_names.find(list(keys), names)
    return None if index is None else keys[index]


def _get(item: object, *names: str) -> Any:
    return item.get(_key(item, *names)) if isinstance(item, dict) else None


def _id(value: object) -> str | None:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, dict):  # D3 puts the nodes themselves in its links once it has run
        return _id(_get(value, "id", "name", "index"))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else json.dumps(value, ensure_ascii=False)


def _says_yes(value: object) -> bool:
    if str(value).strip().lower() not in ("true", "1", "yes", "false", "0", "no", "none"):
        raise InputError(f"A direction must be true or false, not {quote(value)}.")
    return str(value).strip().lower() in ("true", "1", "yes")


def _add_nodes(collector: Collector, listed: object, graphology: bool) -> list[str | None]:
    if isinstance(listed, dict):
        listed = [flattened(values or {}, "a node") | {"id": node} for node, values in listed.items()]
    nodes = [
        flattened(one, "a node") if isinstance(one, dict) else {"id": one} for one in as_list(listed, "nodes")
    ]
    names = [_id(_get(values, "name")) for values in nodes]
    id_names = ["key", "id"] if graphology else ["id", "key"]
    if len(set(names)) == len(names):
        id_names.append("name")
    key = _key(nodes[0], *id_names) if nodes else None
    ids: list[str | None] = []
    for place, values in enumerate(nodes):
        node: str | None = str(place)
        if key:
            own_key = _key(values, key)
            node = None if own_key is None else _id(values.pop(own_key))
        if node is None:
            raise InputError(f"Node {place + 1} of the list has no {key}.")
        ids.append(node)
        if graphology and "id" in values:
            values["original id"] = values.pop("id")
        collector.add_node(node, as_cells(values))
    return ids


def _edge(item: object, place: int, places_of_ends: _PlacesOfEnds) -> Edge:
    if isinstance(item, list) and len(item) in (2, 3):
        more = item[2] if len(item) == 3 else {}
        if not isinstance(more, dict):
            more = {"weight": more}
        return item[0], item[1], more
    values = flattened(item, "an edge")
    keys = tuple(values)
    if keys not in places_of_ends:
        places_of_ends[keys] = column_names.find_ends(list(keys))
    if places := places_of_ends[keys]:
        tail = values.pop(keys[places[0]])
        head = values.pop(keys[places[1]])
        if tail is not None and head is not None:
            return tail, head, values
    raise InputError(f"Edge {place + 1} of the list lacks its source or its target.")


def _count_by_position(all_ends: list[Any], ids: list[str | None], dialect: _Dialect, source: Source) -> bool:
    """Return True if the edges give their ends as places in the list of nodes.

    D3 may do that, and the ids may be numbers too.
    """
    if not all_ends or not all(type(end) is int and 0 <= end < len(ids) for end in all_ends):
        return False
    ends = set(all_ends)
    if all(ids[end] == str(end) for end in ends):  # both ways give the same
        return False
    if not dialect.may_be_d3 and not source.options.ends:
        return set(ids).isdisjoint(map(str, ends))
    source.report.record("ends", "ids", ["ids", "positions"])
    are_ids = set(ids).issuperset(map(str, ends))
    if source.options.ends:
        chosen = one_of("ends", source.options.ends, ("ids", "positions"))
    elif are_ids:
        chosen = "ids"
        answers = [Answer("By id", {"ends": "ids"}), Answer("By position", {"ends": "positions"})]
        doubt = "Do the links name their nodes by id, or by position in the list? Both would fit."
        offer(Question(doubt, "ends", "ids or positions", answers), "Took them as ids.", source)
    else:
        chosen = "positions"
        explain(
            Choice(chosen, "Some ends are no node's id.", True),
            "ends",
            "The links name their nodes by position in the list, counting from 0.",
            source,
        )
    source.report.record("ends", chosen)
    return chosen == "positions"


def _heads(arrows: object) -> set[str]:
    """Return the places at which an edge has arrowheads.

    vis.js draws them at "to", "from" or "middle", named in a text or as the keys of an object.
    """
    if not isinstance(arrows, dict):
        return set(re.findall("to|from|middle", str(arrows).lower()))
    heads = set()
    for end, shown in arrows.items():
        is_shown = shown.get("enabled", True) if isinstance(shown, dict) else shown
        if is_shown:
            heads.add(end)
    return heads


def _oriented(edge: Edge, dialect: _Dialect) -> tuple[Edge, bool | None]:
    """Return the edge turned the way that it points, and whether it is an arc if it says so itself."""
    tail, head, values = edge
    if dialect.is_graphology and "undirected" in values:
        return edge, not _says_yes(values.pop("undirected"))
    if dialect.is_jgf and "directed" in values:
        return edge, _says_yes(values.pop("directed"))
    if (arrows := values.pop("arrows", dialect.arrows)) is None:
        return edge, None
    heads = _heads(arrows)
    if not heads and arrows and not isinstance(arrows, dict):  # an attribute that only shares the name
        return (tail, head, values | {"arrows": arrows}), None
    if "from" in heads and "to" not in heads:
        return (head, tail, values), True
    return edge, bool(heads) and not {"from", "to"} <= heads


def _as_columns(items: list[Any]) -> dict[str, list[object]] | None:
    """Return the edges' values by key, if they are a table: each has the same keys, and only plain values."""
    if not items or set(map(type, items)) != {dict} or len(set(map(tuple, items))) > 1:
        return None
    columns = {key: list(map(itemgetter(key), items)) for key in items[0]}
    kinds = {kind for values in columns.values() for kind in set(map(type, values))}
    says_directions = not columns.keys().isdisjoint(("arrows", "directed", "undirected"))
    return columns if kinds <= {str, int, float, bool} and not says_directions else None


def _add_edges(
    collector: Collector, listed: object, ids: list[str | None], dialect: _Dialect, source: Source
) -> bool:
    """Add the edges, and return True if any says whether it is an arc."""
    items = as_list(listed, "edges")
    columns = _as_columns(items) if dialect.arrows is None else None
    if columns and (places := column_names.find_ends(keys := list(columns))):
        ends = list(chain.from_iterable(zip(*(columns.pop(keys[place]) for place in places), strict=True)))
        id_of = ids.__getitem__ if _count_by_position(ends, ids, dialect, source) else _id
        collector.add_table_of_edges(list(map(id_of, ends)), columns)
        return False
    states_directions = False
    places_of_ends: _PlacesOfEnds = {}
    edges = [_edge(item, place, places_of_ends) for place, item in enumerate(items)]
    ends = [end for edge in edges for end in edge[:2]]
    id_of = ids.__getitem__ if _count_by_position(ends, ids, dialect, source) else _id
    for edge in edges:
        (tail, head, values), is_arc = _oriented(edge, dialect)
        collector.add_edge(id_of(tail), id_of(head), as_cells(values), is_arc)
        states_directions |= is_arc is not None
    return states_directions


def _add_hyperedges(collector: Collector, listed: object, source: Source) -> None:
    """Add a node for each hyperedge, linked to its members, so that it is still known what it joined."""
    hyperedges = [flattened(one, "a hyperedge") for one in as_list(listed, "hyperedges")]
    for number, values in enumerate(hyperedges, 1):
        node = f"hyperedge {number}"
        members, tails, heads = (
            [_id(end) for end in as_list(values.pop(role, None), "nodes")]
            for role in ("nodes", "source", "target")
        )
        values.pop("directed", None)
        own = {"original id" if name == "id" else name: value for name, value in as_cells(values).items()}
        collector.add_node(node, own | {"hyperedge": True})
        for member in members:
            collector.add_edge(member, node, {}, False)
        for tail, head in [*((tail, node) for tail in tails), *((node, head) for head in heads)]:
            collector.add_edge(tail, head, {})
    if hyperedges:
        source.notes.append(
            f"Added a node for each of {counted(len(hyperedges), 'hyperedge')}, "
            "linked to the nodes that it joins."
        )


def _is_an_edge(element: object) -> bool:
    """Return True if one of Cytoscape's elements, or an item in a list of pairs, is an edge.

    A node may have a field called source too.
    """
    if not isinstance(element, dict):
        return True
    if element.get("group") in ("nodes", "edges"):
        return element["group"] == "edges"
    values = flattened(element, "an element")
    return _key(values, "source") is not None and (
        _key(values, "target") is not None or _key(values, "id") is None
    )


def _as_node_link(document: Any, source: Source) -> Item:
    if graphs := _get(document, "graphs"):
        names = [
            str(_get(one, "label", "id") or place) for place, one in enumerate(as_list(graphs, "graphs"), 1)
        ]
        document = graphs[source.choose_relation(names, "graph")]
    for wrapper in ("graph", "elements", "data"):
        if _get(document, "nodes", "edges", "links", "hyperedges") is None and _get(document, wrapper):
            inner = _get(document, wrapper)
            outer = {name: _get(document, name) for name in ("directed", "options")}
            if not isinstance(inner, dict):
                inner = _as_node_link(inner, source)
            document = outer | inner
    if isinstance(document, list):  # Cytoscape's elements, or pairs
        sorted_out: Item = {"nodes": [], "edges": []}
        for one in document:
            group = "edges" if _is_an_edge(one) else "nodes"
            sorted_out[group].append(one)
        if document and not sorted_out["edges"]:
            raise InputError(_NO_EDGES)
        return sorted_out
    if isinstance(document, dict) and _key(document, "nodes", "vertices", "edges", "links", "hyperedges"):
        return document
    if _is_a_map_of_neighbours(document):
        source.notes.append("Read as an adjacency list: each key is a node, and its value the neighbours.")
        edges = []
        for node, others in document.items():
            for other in others:
                values = others[other] if isinstance(others, dict) else {}
                edges.append([node, other, values])
        return {"nodes": list(document), "edges": edges}
    raise InputError(_NO_EDGES)


def _is_a_map_of_neighbours(document: object) -> bool:
    """Return True if each key is a node. An empty page of a web service has the same shape."""
    if not isinstance(document, dict) or {"data", "meta"} <= set(document):
        return False
    return any(document.values()) and all(map(_lists_neighbours, document.values()))


def _lists_neighbours(value: object) -> bool:
    """Return True for a list of ids, or a map from id to a weight or to attributes."""
    if isinstance(value, dict):
        return not any(isinstance(one, list | str) for one in value.values())
    return isinstance(value, list) and not any(isinstance(one, list | dict) for one in value)


def _adjacency_edges(ids: list[str | None], lists: object) -> Iterator[list[Any]]:
    """Yield each edge in the lists that NetworkX's adjacency_data writes."""
    for node, others in zip(ids, as_list(lists, "lists"), strict=False):
        for other in as_list(others, "neighbours"):
            values = flattened(other, "a neighbour")
            yield [node, values.pop("id", None), values]


def _dialect_of(whole: object, document: Item) -> _Dialect:
    """Return which program's conventions the file follows.

    ``document`` is the graph within the ``whole`` file.
    """
    nodes = _get(document, "nodes", "vertices")
    options = _get(document, "options")
    first = nodes[0] if nodes and isinstance(nodes, list) else None
    is_graphology = _get(options, "type") is not None or (
        _get(first, "key") is not None and _get(first, "id") is None
    )
    is_wrapped = _get(whole, "nodes", "edges", "links") is None and _get(whole, "graph", "graphs") is not None
    is_jgf = is_wrapped and not is_graphology and _key(document, "links") is None
    edges = _get(document, "edges", "links")
    first_edge = edges[0] if edges and isinstance(edges, list) else None
    names_ids = _get(first_edge, "from", "source_id") is not None  # as vis.js and VOSviewer do
    is_d3 = not (is_graphology or is_jgf or names_ids or _key(document, "multigraph"))
    return _Dialect(is_graphology, is_jgf, is_d3, _get(_get(options, "edges"), "arrows"))


def read(source: Source) -> Graph:
    source.report.y_up = False
    whole = in_common_form(parse(source), source)
    document = _as_node_link(whole, source)
    collector = Collector(source)
    dialect = _dialect_of(whole, document)
    nodes = _get(document, "nodes", "vertices")
    edges = _get(document, "edges", "links")
    ids = _add_nodes(collector, nodes, dialect.is_graphology)
    if edges is None and (lists := _get(document, "adjacency")) is not None:
        edges = list(_adjacency_edges(ids, lists))
    if edges is None and _get(document, "directed", "hyperedges") is None and not dialect.is_jgf:
        raise InputError(
            f"The JSON has nodes, but no edges or links, only {column_names.listed(list(document))}."
        )
    if nodes is None and edges == [] and _key(document, "links"):  # a web service's links to other pages
        raise InputError(_NO_EDGES)
    if dialect.is_graphology:
        source.report.y_up = True
    states_directions = _add_edges(collector, edges, ids, dialect, source)
    _add_hyperedges(collector, _get(document, "hyperedges"), source)
    if dialect.is_graphology:
        return collector.graph(str(_get(_get(document, "options"), "type")).lower() != "undirected")
    said = _get(document, "directed")
    if said is not None:
        return collector.graph(_says_yes(said))
    if dialect.is_jgf or states_directions:
        return collector.graph(dialect.is_jgf)
    return graph_by_its_pairs(collector, source)
