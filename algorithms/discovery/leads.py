"""Rings, fans and shared addresses as findings. Each is worded as a lead, since each has innocent causes."""

from collections.abc import Iterator

from nodelens.algorithms.discovery.finding import Finding, Inquiry
from nodelens.algorithms.errors import counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.leads.fans import fans
from nodelens.algorithms.leads.flows import amount_column
from nodelens.algorithms.leads.rings import rings
from nodelens.algorithms.leads.shared import personal_types, shared_things

_LISTED = 100
_NO_PROOF = "That is a lead to check, and no proof."


def _could_be_payments(graph: Graph) -> bool:
    has_own_times = graph.roles.time and not graph.roles.step
    return bool(graph.directed and has_own_times and not graph.signed and amount_column(graph))


def questions_about_leads(graph: Graph) -> int:
    return 2 * _could_be_payments(graph) + bool(personal_types(graph))


def _how_many(count: int, noun: str) -> str:
    return f"At least {counted(count, noun)}" if count == _LISTED else counted(count, noun)


def ring_leads(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if not _could_be_payments(graph):
        return
    found = rings(graph, _LISTED, seed=inquiry.seed)
    telling = found[(found["by_chance"] == 0) & found["rarity"].map(inquiry.allowed).notna()]
    if telling.empty:
        return
    stopped = "" if found.attrs["is_complete"] else ", though the search stopped at its limit"
    nodes = telling["nodes"].iloc[0]
    yield Finding(
        "rings",
        "Amounts go round in rings",
        f"{_how_many(len(telling), 'ring')} of records stand{'s' if len(telling) == 1 else ''} out "
        "by like amounts "
        f"or close times. The most telling runs through {inquiry.named(graph.positions(nodes))}. {_NO_PROOF}",
        f"none was as telling in {found.attrs['shuffles']} shuffles{stopped}, "
        "and p is worked out from the ranks",
        0.97,
        inquiry.allowed(telling["rarity"].iloc[0]),
        tuple(nodes),
        tuple(zip(nodes, [*nodes[1:], nodes[0]], strict=True)),
    )


def fan_leads(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if not _could_be_payments(graph):
        return
    found = fans(graph, 1, seed=inquiry.seed)
    if found.empty or found["by_chance"][0] or (p_value := inquiry.allowed(found["rarity"][0])) is None:
        return
    best = found.iloc[0]
    if best["counterparts"] < 2 * best["usual"]:
        return
    verb = "received from" if best["direction"] == "in" else "sent to"
    yield Finding(
        "fans",
        "A burst of new counterparts",
        f"{inquiry.named(graph.positions([best['node']]))} {verb} {best['counterparts']:,} "
        "new counterparts in a "
        f"span in which its usual rate would give {best['usual']:,.1f}. {_NO_PROOF}",
        f"no burst was as telling in {found.attrs['shuffles']} shuffles of the times",
        0.85,
        p_value,
        (best["node"],),
    )


def shared_leads(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if not personal_types(graph):
        return
    found = shared_things(graph, top=1)
    if found.empty or (p_value := inquiry.allowed(found["by_chance"][0])) is None:
        return
    best = found.iloc[0]
    yield Finding(
        "shared",
        f"Many share one {best['type']}",
        f"{best['count']:,} nodes of the type {best['holder_type']} share "
        f"{inquiry.named(graph.positions([best['node']]))}. {_NO_PROOF}",
        "if each had chosen one at random, hardly any would have so many",
        0.95,
        p_value,
        (best["node"], *best["holders"]),
    )
