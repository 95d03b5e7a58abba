"""JSON: node-link (NetworkX, D3, vis.js), Cytoscape, Graphology, JSON Graph Format, and plain lists."""

import json
import math
import re
from typing import Any

import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph, present_values
from nodelens.formats import column_names, looks
from nodelens.formats.documents.records import Records
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows
from nodelens.formats.tables.typed_rows import rows_from_frame

Item = dict[str, Any]
_WRAPPERS = ("data", "attributes", "metadata", "properties")


def recognises(head: str) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*(\{\s*"|\[|\]\s*$)', head))


def _without_repeats(pairs: list[tuple[str, Any]]) -> Item:
    item = dict(pairs)
    if len(item) < len(pairs):
        for key, value in pairs:
            if value != item[key]:
                raise InputError(f"An object in the JSON has the key {quote(key)} twice.")
    return item


def _parse(source: Source) -> Any:
    """Several values, one after another, are JSON Lines."""
    decoder, text, values = json.JSONDecoder(object_pairs_hook=_without_repeats), source.text.rstrip(), []
    if re.search(r"\\u[dD][89a-fA-F]", text) and re.search(
        r"\\u[dD][89a-fA-F]", re.sub(r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..", "", text)
    ):
        raise InputError("The JSON has half of a character, as a lone \\uD800 to \\uDFFF.")
    try:
        at = 0
        while start := re.compile(r"\S").search(text, at):
            value, at = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        cut = " Is the file cut short?" * ("\n" not in text[error.pos :] and not text.endswith(("}", "]")))
        raise InputError(f"The JSON is broken ({error.msg}).{cut}", error.lineno) from error
    except InputError:
        raise
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply, or has a number of thousands of digits.") from error
    return values[0] if len(values) == 1 else values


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


def _flat(item: Any, what: str) -> Item:
    if not isinstance(item, dict):
        raise InputError(f"Expected {what} as an object, not {quote(json.dumps(item))}.")
    values, inner = {}, {}
    for name, value in item.items():
        if isinstance(value, dict) and name.lower() in _WRAPPERS:
            inner |= value
        else:
            values[name] = value
    if isinstance(values.get("position"), dict):
        place = values.pop("position")
        inner = looks.with_looks(inner, {axis: place.get(axis) for axis in "xy"})
    if isinstance(item.get("data"), dict) and "id" not in values and "source" not in values:
        return inner  # the rest of a Cytoscape element is the state of its view
    return values | {f"original {name}" if name in values else name: value for name, value in inner.items()}


def _plain(values: Item) -> Item:
    return {
        name: json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
        for name, value in values.items()
    }


def _items(listed: Any, what: str) -> list[Any]:
    if listed is not None and not isinstance(listed, list):
        raise InputError(f"Expected a list of {what}, not {quote(json.dumps(listed))}.")
    return listed or []


def _add_nodes(records: Records, listed: Any) -> list[str | None]:
    if isinstance(listed, dict):
        listed = [_flat(values or {}, "a node") | {"id": node} for node, values in listed.items()]
    nodes = [
        _flat(one, "a node") if isinstance(one, dict) else {"id": one} for one in _items(listed, "nodes")
    ]
    names = [_id(_get(values, "name")) for values in nodes]
    key = _key(nodes[0], "id", "key", *["name"] * (len(set(names)) == len(names))) if nodes else None
    ids = []
    for place, values in enumerate(nodes):
        ids.append(_id(values.pop(_key(values, key), None)) if key else str(place))  # type: ignore[arg-type]
        if ids[-1] is None:
            raise InputError(f"Node {place + 1} of the list has no {key}.")
        records.add_node(ids[-1], _plain(values))
    return ids


def _edge(item: Any, place: int, spellings: dict[tuple[str, ...], Any]) -> tuple[Any, Any, Item]:
    if isinstance(item, list) and len(item) in (2, 3):
        more = item[2] if len(item) == 3 else {}
        return item[0], item[1], more if isinstance(more, dict) else {"weight": more}
    values = _flat(item, "an edge")
    keys = tuple(values)
    if keys not in spellings:
        spellings[keys] = column_names.find_ends(list(keys))
    ends = [values.pop(keys[index]) for index in spellings[keys] or ()]
    if not ends or None in ends:
        raise InputError(f"Edge {place + 1} of the list lacks its source or its target.")
    return ends[0], ends[1], values


def _add_edges(records: Records, listed: Any, ids: list[str | None], graphology: bool) -> None:
    spellings: dict[tuple[str, ...], Any] = {}
    edges = [_edge(item, place, spellings) for place, item in enumerate(_items(listed, "edges"))]
    ends = [end for edge in edges for end in edge[:2]]
    # D3 may give an edge's ends as places in the list of nodes.
    by_place = all(type(end) is int and 0 <= end < len(ids) for end in ends) and set(ids).isdisjoint(
        map(str, ends)
    )
    for tail, head, values in edges:
        is_arc = None
        if graphology and "undirected" in values:
            is_arc = not _says_yes(values.pop("undirected"))
        pair = (ids[tail], ids[head]) if by_place else (_id(tail), _id(head))
        records.add_edge(*pair, _plain(values), is_arc)


def _as_node_link(document: Any, source: Source) -> Item:
    if graphs := _get(document, "graphs"):
        names = [
            str(_get(one, "label", "id") or place) for place, one in enumerate(_items(graphs, "graphs"), 1)
        ]
        document = graphs[source.choose_relation(names, "graph")]
    for wrapper in ("graph", "elements", "data"):
        if _get(document, "nodes", "edges", "links") is None and _get(document, wrapper):
            inner = _get(document, wrapper)
            outer = {"directed": _get(document, "directed")}
            document = outer | (inner if isinstance(inner, dict) else _as_node_link(inner, source))
    if isinstance(document, list):
        flat = [_flat(one, "an element") if isinstance(one, dict) else {"source": 0} for one in document]
        is_edge = [_key(values, "source") is not None for values in flat]
        pairs = list(zip(document, is_edge, strict=True))
        return {
            "nodes": [one for one, edge in pairs if not edge],
            "edges": [one for one, edge in pairs if edge],
        }
    if isinstance(document, dict) and _key(document, "nodes", "vertices", "edges", "links"):
        return document
    if (
        isinstance(document, dict)
        and document
        and all(isinstance(one, list | dict) for one in document.values())
    ):
        source.notes.append("Read as an adjacency list: each key is a node, and its value the neighbours.")
        edges: list[Any] = []
        for node, others in document.items():
            values, wrong = (
                (others, list | dict) if isinstance(others, list) else (others.values(), list | str)
            )
            if any(isinstance(value, wrong) for value in values):
                break
            edges += [
                [node, *other] for other in (others.items() if isinstance(others, dict) else zip(others))
            ]
        else:
            return {"nodes": list(document), "edges": edges}
    raise InputError("This JSON holds no network: it has no list of nodes, edges or links.")


def read(source: Source) -> Graph:
    document, records = _as_node_link(_parse(source), source), Records(source)
    nodes, edges = _get(document, "nodes", "vertices"), _get(document, "edges", "links")
    ids = _add_nodes(records, nodes)
    directed = _says_yes(_get(document, "directed"))
    if (lists := _get(document, "adjacency")) is not None and edges is None:  # NetworkX's adjacency_data
        edges = [
            [
                node,
                other,
                {name: value for name, value in _flat(other, "a neighbour").items() if name != "id"},
            ]
            for node, others in zip(ids, _items(lists, "lists"), strict=False)
            for other in _items(others, "neighbours")
        ]
    if edges is None and not _key(document, "directed"):
        raise InputError(
            f"The JSON has nodes, but no edges or links, only {column_names.listed(list(document))}."
        )
    kind = _get(_get(document, "options"), "type")
    graphology = kind is not None or (
        isinstance(nodes, list)
        and bool(nodes)
        and _get(nodes[0], "key") is not None
        and _get(nodes[0], "id") is None
    )
    source.account.y_up = graphology
    _add_edges(records, edges, ids, graphology)
    return records.graph(str(kind).lower() != "undirected" if graphology else directed)


def is_list_of_records(data: bytes) -> bool:
    """Objects of plain values, in a list or on a line each, are a table like any other."""
    head = (
        data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    )  # the marks are ASCII in any encoding
    return bool(re.match(rb"\s*(\[\s*\{[^{}\[]+\}|\{[^{}\[\n]+\}\s*\n\s*\{)", head))


def records_as_rows(source: Source) -> Rows:
    records = [_plain(_flat(item, "a row")) for item in _items(_parse(source), "rows")]
    return rows_from_frame(pd.DataFrame(records, dtype=object))


def _written(table: pd.DataFrame) -> list[str]:
    """JSON has no infinity, so that becomes text."""
    return [
        json.dumps(
            {
                name: str(one) if isinstance(one, float) and math.isinf(one) else one
                for name, one in values.items()
            },
            ensure_ascii=False,
            default=str,
        )
        for values in present_values(table)
    ]


def write(graph: Graph) -> bytes:
    nodes = graph.nodes.rename(columns={"id": "original id"}).reset_index()
    lists = [",\n    ".join(_written(table)) for table in (nodes, graph.edges)]
    return (
        f'{{\n  "directed": {json.dumps(graph.directed)},\n  "multigraph": false,\n  "graph": {{}},\n'
        f'  "nodes": [\n    {lists[0]}\n  ],\n  "edges": [\n    {lists[1]}\n  ]\n}}\n'
    ).encode()
