"""The JSON of Kumu, VOSviewer and vis.js, rewritten as the lists of nodes and edges that others write."""

from typing import Any

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.formats.documents.json_values import Item, as_list, as_object, flattened
from nodelens.formats.source import Source

# Kumu's directions, as the arrows of vis.js.
_ARROWS = {"directed": {"to": True}, "undirected": {"to": False}, "mutual": {"to": True, "from": True}}
_KUMU_FIELDS = ("_id", "id", "label", "from", "to", "direction", "type")


def _kumu_values(item: object, what: str) -> Item:
    """Return the fields of an element or a connection. Kumu takes its own in any letter case."""
    values = flattened(item, what)
    return {name.lower() if name.lower() in _KUMU_FIELDS else name: one for name, one in values.items()}


def _kumu_nodes(elements: object) -> list[Item]:
    """Return the elements, each with an id. In a blueprint, the label may serve as that."""
    nodes: list[Item] = []
    seen: dict[str, Item] = {}
    for element in as_list(elements, "elements"):
        values = _kumu_values(element, "an element")
        if "_id" in values and "id" in values:
            values["original id"] = values.pop("id")
        values["id"] = values.pop("_id", values.get("id", values.get("label")))
        if seen.get(str(values["id"])) != values:  # a blueprint may list an element again
            nodes.append(values)
        seen[str(values["id"])] = values
    return nodes


def _from_kumu(document: Item, source: Source) -> Item:
    nodes = _kumu_nodes(document.get("elements"))
    ids = {str(node["id"]) for node in nodes}
    ids_by_label: dict[str, list[Any]] = {}
    for node in nodes:
        ids_by_label.setdefault(str(node.get("label")), []).append(node["id"])
    edges = [_kumu_values(one, "a connection") for one in as_list(document["connections"], "connections")]
    for edge in edges:
        edge.pop("_id", None)
        for end in ("from", "to"):
            name = str(edge.get(end))
            if end not in edge or name in ids:
                continue
            fitting = ids_by_label.get(name, [edge[end]])
            if len(fitting) > 1:
                raise InputError(f"A connection names {quote(name)}, which is the label of several elements.")
            edge[end] = fitting[0]
        if "connection type" in edge and "type" not in edge:
            edge["type"] = edge.pop("connection type")
        direction = str(edge.pop("direction", None) or "directed").lower()
        if direction not in _ARROWS:
            raise InputError(f"A connection is directed, undirected or mutual, not {quote(direction)}.")
        edge["arrows"] = _ARROWS[direction]
    if marked := sum(edge.get("reversed") is True for edge in edges):
        source.notes.append(
            f"Kumu marks {counted(marked, 'connection')} as reversed. Like the others, each was read as "
            "running from its 'from' to its 'to'."
        )
    return {"nodes": nodes, "edges": edges}


def _from_vosviewer(network: Item, source: Source) -> Item:
    nodes = []
    for item in as_list(network.get("items"), "items"):
        values = dict(as_object(item, "an item"))
        for group in ("weights", "scores"):
            for name, value in as_object(values.pop(group, None) or {}, group).items():
                column = f"{name} ({group})" if name in values else name
                values[column] = value
        nodes.append(values)
    if network.get("links") is None:
        raise InputError("This map of VOSviewer has items, but no edges. Save it again with its links.")
    edges = []
    for link in as_list(network["links"], "links"):
        values = dict(as_object(link, "a link"))
        if "strength" in values:
            values["weight"] = values.pop("strength")
        edges.append(values)
    source.report.y_up = True
    return {"nodes": nodes, "edges": edges, "directed": False}


def _from_vis_positions(listed: list[Item]) -> Item:
    """Return the graph of nodes that each list their connections, so that an edge stands at both its ends."""
    pairs: dict[frozenset[str], list[str]] = {}
    for node in listed:
        for other in as_list(node["connections"], "connections"):
            ends = [str(node["id"]), str(other)]
            pairs.setdefault(frozenset(ends), ends)
    nodes = [{name: value for name, value in node.items() if name != "connections"} for node in listed]
    return {"nodes": nodes, "edges": list(pairs.values()), "directed": False}


def _is_vis_position(node: object) -> bool:
    if not isinstance(node, dict) or set(node) != {"id", "x", "y", "connections"}:
        return False
    return isinstance(node["connections"], list)


def _without_data_sets(document: Item) -> Item:
    """Return the document with a list in place of each DataSet of vis.js, which keeps its items by id."""
    plain = dict(document)
    for name in ("nodes", "edges"):
        data_set = document.get(name)
        if isinstance(data_set, dict) and isinstance(data_set.get("_data"), dict):
            plain[name] = list(data_set["_data"].values())
    return plain


def in_common_form(document: Any, source: Source) -> Any:
    """Return the nodes and edges of a document that one of these programs wrote, or any other as it is."""
    if isinstance(document, list) and document and all(map(_is_vis_position, document)):
        return _from_vis_positions(document)
    if not isinstance(document, dict):
        return document
    if "connections" in document and "elements" in document:
        return _from_kumu(document, source)
    network = document.get("network")
    if isinstance(network, dict) and "items" in network:
        return _from_vosviewer(network, source)
    return _without_data_sets(document)
