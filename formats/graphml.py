"""GraphML. NetworkX's parser refuses keys declared inside the graph, and graphs that mix arcs and edges."""

from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph, present_values
from nodelens.formats import markup
from nodelens.formats.markup import Element, attribute, content
from nodelens.formats.records import Records
from nodelens.formats.source import Source


def recognises(head: str) -> bool:
    return markup.has_root(head, "graphml")


class _Keys:
    """The declared attributes of nodes or of edges."""

    def __init__(self) -> None:
        self._declared: dict[str | None, tuple[str, str | None]] = {}
        self._defaults: dict[str, Any] = {}

    def declare(self, key: Element) -> None:
        name, kind = key.get("attr.name") or key.get("id") or "", key.get("attr.type")
        self._declared[key.get("id")] = name, kind
        for default in key.within("default"):
            self._defaults[name] = markup.typed(default.text, kind, name, default.line)

    def values(self, owner: Element) -> dict[str, Any]:
        values = dict(self._defaults)
        for data in owner.within("data"):
            name, kind = self._declared.get(data.get("key"), (data.get("key") or "", None))
            if not data.children:
                values[name] = markup.typed(data.text, kind, name, data.line)
            for label in data.within(f"{owner.tag.title()}Label"):  # yEd
                if label.text.strip():
                    values.setdefault("label", label.text.strip())
        return values


def read(source: Source) -> Graph:
    records, keys = Records(source), {"node": _Keys(), "edge": _Keys()}
    graphs, directed = 0, False
    for element in markup.elements(source, ("key", "node", "edge", "hyperedge", "graph")):
        parent = element.parent or element
        if element.tag == "key":
            for kind in keys:
                if element.get("for") in (kind, "all", None):
                    keys[kind].declare(element)
        elif element.tag == "graph":
            if parent.tag == "graphml":
                directed = directed if graphs else element.get("edgedefault") == "directed"
                graphs += 1
        elif graphs:
            continue
        elif element.tag == "node":
            records.add_node(element.get("id"), keys["node"].values(element), element.line)
        elif element.tag == "edge":
            arc = element.get("directed") or str(parent.get("edgedefault") == "directed")
            ends = element.get("source"), element.get("target")
            records.add_edge(*ends, keys["edge"].values(element), arc.lower() in ("true", "1"), element.line)
        else:
            raise InputError(
                f"A {quote(element.tag)} joins any number of nodes, and an edge here joins two.", element.line
            )
    if not graphs:
        raise InputError("This GraphML file has no <graph> in it.")
    if graphs > 1:
        source.notes.append(f"The file holds {graphs} graphs. Read the first.")
    return records.graph(directed)


def write(graph: Graph) -> bytes:
    edges = graph.edges
    tables = {"node": graph.nodes, "edge": edges.iloc[:, 2:]}
    keys = {
        (kind, name): f"{kind[0]}{index}"
        for kind, table in tables.items()
        for index, name in enumerate(table)
    }

    def data(kind: str, values: dict[str, object]) -> str:
        return "".join(
            f'<data key="{keys[kind, name]}">{content(value)}</data>' for name, value in values.items()
        )

    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    for (kind, name), key in keys.items():
        declared = markup.declared_type(tables[kind][name])
        lines.append(f'  <key id="{key}" for="{kind}" attr.name={attribute(name)} attr.type="{declared}"/>')
    lines.append(f'  <graph edgedefault="{"directed" if graph.directed else "undirected"}">')
    for node, values in zip(graph.ids, present_values(tables["node"]), strict=True):
        lines.append(f"    <node id={attribute(node)}>{data('node', values)}</node>")
    for tail, head, values in zip(
        edges["source"], edges["target"], present_values(tables["edge"]), strict=True
    ):
        lines.append(
            f"    <edge source={attribute(tail)} target={attribute(head)}>{data('edge', values)}</edge>"
        )
    return "\n".join([*lines, "  </graph>", "</graphml>", ""]).encode()
