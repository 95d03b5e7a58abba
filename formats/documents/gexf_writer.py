"""Writing GEXF. Records are parallel edges, each with its start and its end."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from nodelens.algorithms.core.conversions import present_values
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import date_texts
from nodelens.formats.documents import markup
from nodelens.formats.documents.gexf import TAKEN_BY_NETWORKX
from nodelens.formats.documents.markup import attribute
from nodelens.formats.listing import Listed, listed, with_dates_as_text
from nodelens.formats.values import looks


def _declarations(kind: str, table: pd.DataFrame) -> Iterator[str]:
    yield f'    <attributes class="{kind}">'
    for index, (name, column) in enumerate(table.items()):
        declared = markup.declared_type(column)
        if kind == "edge" and name in TAKEN_BY_NETWORKX:  # our reader finds the name again in the id
            yield f'      <attribute id="{name}" title="{name}_" type="{declared}"/>'
        else:
            yield f'      <attribute id="{kind[0]}{index}" title={attribute(name)} type="{declared}"/>'
    yield "    </attributes>"


def _viz(look: dict[str, Any]) -> Iterator[str]:
    if "color" in look:
        red, green, blue = bytes.fromhex(look["color"][1:])
        yield f'<viz:color r="{red}" g="{green}" b="{blue}"/>'
    if "x" in look:
        yield f'<viz:position x="{look["x"]}" y="{look["y"]}" z="0.0"/>'
    if "size" in look:
        yield f'<viz:size value="{look["size"]}"/>'


def _elements(kind: str, built_in: pd.DataFrame, table: pd.DataFrame, drawn: pd.DataFrame) -> Iterator[str]:
    keys = {name: f"{kind[0]}{index}" for index, name in enumerate(table)}
    if kind == "edge":
        keys |= {name: name for name in TAKEN_BY_NETWORKX}
    yield f"    <{kind}s>"
    for own, values, look in zip(*map(present_values, (built_in, table, drawn)), strict=True):
        opening = " ".join(f"{name}={attribute(value)}" for name, value in own.items())
        inner = "".join(
            f'<attvalue for="{keys[name]}" value={attribute(value)}/>' for name, value in values.items()
        )
        if inner:
            inner = f"<attvalues>{inner}</attvalues>"
        inner += "".join(_viz(look))
        yield f"      <{kind} {opening}>{inner}</{kind}>"
    yield f"    </{kind}s>"


def _times(records: Listed) -> tuple[pd.DataFrame, str]:
    """Return each record's start and end, and the name of their format.

    Both are empty if the records have no times that GEXF can hold.
    """
    columns = [records.data[records.roles[role]] for role in ("time", "end") if role in records.roles]
    kinds = {column.dtype.kind for column in columns if column.count()}
    # An edge without a time would always be there, so such instants stay an attribute.
    if not kinds or not (kinds == {"M"} or kinds <= set("iuf")) or (len(columns) == 1 and columns[0].hasnans):
        return records.data[[]], ""
    start, end = (date_texts(one, "T") if one.dtype.kind == "M" else one for one in (columns[0], columns[-1]))
    # NetworkX fails on "dateTime", and itself calls any date with a time of day a "date".
    if "M" in kinds:
        timeformat = "date"
    elif "f" in kinds:
        timeformat = "double"
    else:
        timeformat = "integer"
    return pd.DataFrame({"start": start, "end": end}), timeformat


def lines(graph: Graph) -> Iterator[str]:
    drawn = looks.standard_looks(graph.nodes)
    nodes = with_dates_as_text(looks.beyond_looks(graph.nodes, drawn))
    records = listed(graph)
    node_heads = pd.DataFrame({"id": graph.ids}, graph.ids)
    if "label" in nodes and markup.declared_type(nodes["label"]) == "string":
        node_heads["label"] = nodes.pop("label")
    elif "label" in nodes:  # NetworkX overwrites an attribute of this name with the element's own
        node_heads["label"] = nodes["label"].map(str, na_action="ignore")
    times, timeformat = _times(records)
    table = records.with_ids(graph)
    heads = [name for name in ("source", "target", "weight") if name in table]
    in_times = [records.roles[role] for role in ("time", "end") if timeformat and role in records.roles]
    edge_heads = table[heads].join(times).reset_index(names="id")
    edges = with_dates_as_text(table.drop(columns=[*heads, *in_times]))
    edge_looks = looks.standard_looks(edges).filter(["color"])
    edges = looks.beyond_looks(edges, edge_looks)
    if "label" in edges and markup.declared_type(edges["label"]) == "string":
        edge_heads["label"] = edges.pop("label")
    mode = f'mode="dynamic" timeformat="{timeformat}"' if timeformat else 'mode="static"'
    direction = "directed" if graph.directed else "undirected"
    yield from [
        '<?xml version="1.0" encoding="UTF-8"?>',
        # 1.2 is the newest version that every other reader knows.
        '<gexf xmlns="http://www.gexf.net/1.2draft" xmlns:viz="http://www.gexf.net/1.2draft/viz" '
        'version="1.2">',
        f'  <graph defaultedgetype="{direction}" {mode}>',
        *_declarations("node", nodes),
        *_declarations("edge", edges),
    ]
    yield from _elements("node", node_heads, nodes, drawn)
    yield from _elements("edge", edge_heads, edges, edge_looks)
    yield "  </graph>\n</gexf>"
