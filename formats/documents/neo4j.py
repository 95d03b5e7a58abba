"""Neo4j's exports. Relationships are arcs, and their types are kinds of tie.

APOC writes one CSV or JSON file, the Browser writes a query's rows as JSON, and neo4j-admin reads and APOC
also writes several CSV files whose headers say what each column is.
"""

import re
from collections.abc import Iterator

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.json_values import Item, as_cells, as_object, parse
from nodelens.formats.documents.typing_nodes import with_types
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.kinds import rows_of

_JSON = re.compile(
    r'"type"\s*:\s*"(node|relationship)"[\s\S]*?"labels?"\s*:|"identity"\s*:[^"]*(\{[^}]*\},\s*)?"(labels|start)"'
    r'|"labels"\s*:\s*\[[^\]]*\]\s*,\s*"properties"'
)
_CSV = re.compile(r'"?_id"?\W"?_labels|.*:(START_ID|ID)(\([^()]*\))?"?([,;|\t]|$)', re.MULTILINE)
_FIELD = re.compile(r"(?P<name>.*?):(?P<role>[A-Za-z_]+)(?:\[\])?(?:\((?P<group>.*)\))?(?:\{.*\})?")
_APOC_FIELDS = {"_id": ":ID", "_labels": ":LABEL", "_start": ":START_ID", "_end": ":END_ID", "_type": ":TYPE"}
_ENDS = ("ID", "START_ID", "END_ID")


def recognises(head: str) -> bool:
    if head.startswith(("{", "[")):
        return bool(_JSON.search(head[:3000])) and not re.search(r'"(links|edges)"\s*:', head)
    return bool(_CSV.match(head[:3000]))


def _values(properties: object, own: Item) -> Item:
    """Return the ``own`` values and the properties. A property gives way to an own value of its name."""
    given = as_cells(as_object(properties or {}, "properties"))
    return own | {f"original {name}" if name in (*own, "id") else name: one for name, one in given.items()}


def _entities(value: object) -> Iterator[Item]:
    """Yield the nodes and relationships wherever they stand: in rows, paths or a relationship's ends."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if _id_of(value) is not None and (
                "labels" in value or value.get("type") == "node" or _is_arc(value)
            ):
                yield value
            pending += [inner for name, inner in reversed(value.items()) if name != "properties"]


def _is_arc(entity: Item) -> bool:
    return "type" in entity and any(name in entity for name in ("start", "startNode"))


def _id_of(entity: object) -> str | None:
    """Return the id of a node or a relationship as text.

    The JavaScript driver splits a whole number into two halves.
    """
    if isinstance(entity, dict) and "low" in entity:
        return f"{entity['high']}:{entity['low']}" if entity.get("high") else str(entity["low"])
    if isinstance(entity, dict):
        return _id_of(entity.get("identity", entity.get("id")))
    return None if entity is None else str(entity)


def _add_json(source: Source, collector: Collector, nodes: dict[str, Item]) -> None:
    seen = set()
    for entity in _entities(parse(source)):
        if not _is_arc(entity):
            labels = entity.get("labels")
            if isinstance(labels, list):
                labels = ":".join(map(str, labels))
            node = str(_id_of(entity))
            nodes[node] = _values(entity.get("properties"), {"labels": labels}) | nodes.get(node, {})
        elif (arc := _id_of(entity)) not in seen:  # a query's rows repeat them
            seen.add(arc)
            kind = entity.get("label") if entity["type"] == "relationship" else entity["type"]
            tail, head = (_id_of(entity.get(end, entity.get(f"{end}Node"))) for end in ("start", "end"))
            collector.add_edge(tail, head, _values(entity.get("properties"), as_cells({"type": kind})))


def _fields(header: list[str]) -> list[tuple[str, str, str]]:
    """Return each column's name, its role or type, and the group within which its ids are unique."""
    fields = []
    for name in header:
        if field := _FIELD.fullmatch(_APOC_FIELDS.get(name, name)):
            fields.append((field["name"], field["role"].upper(), field["group"] or ""))
        else:
            fields.append((name, "", ""))
    return fields


def _add_table(table: Table, has_groups: bool, collector: Collector, nodes: dict[str, Item]) -> None:
    fields = _fields(table.header or [])
    for line, row in zip(table.body.lines.tolist(), table.body.head(len(table.body)), strict=True):
        roles = {}
        properties = {}
        for (name, role, group), cell in zip(fields, row, strict=False):
            if cell and role in (*_ENDS, "LABEL", "TYPE"):
                roles[role] = f"{group}:{cell}" if has_groups and group else cell
            elif cell and role != "IGNORE":
                properties[name] = cell
        if "START_ID" in roles or "END_ID" in roles:
            values = _values(properties, {"type": roles.get("TYPE")})
            collector.add_edge(roles.get("START_ID"), roles.get("END_ID"), values, line=line)
        elif "ID" not in roles:
            raise InputError("This row has neither a node's id nor a relationship's ends.", line)
        else:
            labels = roles.get("LABEL", "").replace(";", ":").strip(":") or None
            nodes[roles["ID"]] = _values(properties, {"labels": labels})


def read(source: Source, *others: Source) -> Graph:
    tables = []
    documents = []
    for part in (source, *others):
        if part.text.lstrip().startswith(("{", "[")):
            documents.append(part)
        else:
            rows = rows_of(part)
            tables.append(Table(rows.row(0), rows.take(slice(1, None)), 0))
            tables[-1].check_widths()
    collector = Collector(source, untyped=bool(tables))
    nodes = dict[str, Item]()
    groups = {group for table in tables for _, role, group in _fields(table.header or []) if role in _ENDS}
    for table in tables:
        _add_table(table, len(groups) > 1, collector, nodes)
    for document in documents:
        _add_json(document, collector, nodes)
    for node, values in nodes.items():
        collector.add_node(node, values)
    graph = collector.graph(directed=True)
    types = {node: values["labels"] for node, values in nodes.items() if values.get("labels")}
    if len(groups) > 1:  # without labels, each range of ids is a type
        types = {node: node.partition(":")[0] for node in nodes if ":" in node} | types
    return with_types(graph, types)
