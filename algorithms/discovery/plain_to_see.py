"""Findings that need no rewired graphs: who ties with whom, signs, and the moment of change."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from nodelens.algorithms.attributes.homophily import Homophily, homophily
from nodelens.algorithms.discovery.finding import Finding, Inquiry, highest, loops_remark, share, ties_of
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.signs.balance import balance
from nodelens.algorithms.structure.two_mode import sides
from nodelens.algorithms.temporal.turnover import change_points
from nodelens.algorithms.times.dates import time_text

_LEAST_ASSORTATIVITY = 0.1
_MOST_COLUMNS = 2
_MOST_PAIRS = 150


def _of_column(graph: Graph, name: str, found: Homophily, p_value: float) -> Finding:
    ties = f"friendly {ties_of(graph)}" if graph.signed else ties_of(graph)
    is_alike = found.assortativity > 0
    within = (1 - found.ei_index) / 2
    if found.is_numeric:
        values = "similar values" if is_alike else "opposite values"
        said = f"The ends of the {ties} tend to have {values} of {quote(name)}."
    else:
        if graph.nodes[name][graph.adjacency().degrees() > 0].hasnans:
            ties += " between nodes with a value"
        said = (
            f"{share(within).capitalize()} of the {ties} join two nodes of the same {quote(name)}, "
            f"where chance would give {share(np.trace(found.expected))}."
        )
        said += loops_remark(graph)
        silos = found.groups.loc[found.groups["ties"] >= max(30, 0.01 * found.groups["ties"].sum()), "silo"]
        has_one_leader = (silos == silos.max()).sum() == 1
        if is_alike and len(silos) > 2 and has_one_leader:
            said += f" Of the larger groups, {quote(silos.idxmax())} keeps most to itself."
    pattern = "Like ties with like" if is_alike else "Opposites tie"
    interest = 0.5 + 0.4 * abs(found.assortativity)
    if name.startswith("column "):  # a column without a heading says less
        interest -= 0.1
    return Finding(
        "mixing",
        f"{pattern}, by {quote(name)}",
        said,
        f"assortativity {found.assortativity:.2f}, and {found.chance.expected:z.2f} with the column shuffled",
        interest,
        p_value,
        column=name,
    )


def mixing(inquiry: Inquiry) -> Iterator[Finding]:
    found = []
    modes = sides(inquiry.graph)
    for name in inquiry.columns:
        with suppress(InputError):  # no edge joins two nodes with a value
            result = homophily(inquiry.graph, name, seed=inquiry.seed)
            p_value = inquiry.allowed(result.p_value)
            is_by_design = modes is not None and result.assortativity < 0  # in two modes, ties join opposites
            if p_value is not None and abs(result.assortativity) >= _LEAST_ASSORTATIVITY and not is_by_design:
                found.append(_of_column(inquiry.graph, name, result, p_value))
    yield from sorted(found, key=lambda one: -one.interest)[:_MOST_COLUMNS]


def signs(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if not graph.signed:
        return
    found = balance(graph, seed=inquiry.seed).chance
    if (p_value := inquiry.allowed(found.p_value)) is not None and abs(found.difference) >= 0.03:
        is_negative = (graph.weights < 0) & (graph.sources != graph.targets)
        hostile = np.bincount(graph.targets[is_negative], minlength=graph.n)
        if not graph.directed:
            hostile += np.bincount(graph.sources[is_negative], minlength=graph.n)
        worst = highest(hostile, min(3, int(np.count_nonzero(hostile))))
        title = "Friends share their foes" if found.difference > 0 else "Friends disagree about others"
        yield Finding(
            "balance",
            title,
            f"{share(found.observed).capitalize()} of the triangles are balanced. "
            f"{share(is_negative.sum() / graph.m).capitalize()} of the "
            f"edges are negative, and the most go to {inquiry.named(worst)}.",
            f"with shuffled signs, {share(found.expected)} would be balanced",
            0.85,
            p_value,
            inquiry.ids(worst),
        )


def change(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if not graph.roles.time:
        return
    table = change_points(graph)
    clear = table[[inquiry.allowed(p_value * len(table)) is not None for p_value in table["p_value"]]]
    if clear.empty:
        return
    row = clear.loc[clear["p_value"].idxmin()]
    following = table["time"][table["time"] > row["time"]]
    before = graph.between(None, row["time"])
    after = graph.between(row["time"], next(iter(following), None))
    old = before.edges[["source", "target"]]
    edges = after.edges.nlargest(20 * _MOST_PAIRS, "weight")[["source", "target"]]
    new = edges.merge(old, how="left", indicator=True).query("_merge == 'left_only' and source != target")
    sentence = (
        "Unusually few ties carry on across that moment: "
        f"{row['kept']:,}, of the {row['edges']:,} just after it."
    )
    if len(clear) > 1:
        are = "is" if len(clear) == 2 else "are"
        sentence += f" There {are} {counted(len(clear) - 1, 'more such moment')}."
    yield Finding(
        "change",
        f"It changed at {time_text(row['time'])}",
        sentence,
        f"about {row['usual']:,.0f} would be usual, for two windows as busy",
        0.75,
        inquiry.allowed(row["p_value"] * len(table)),
        pairs=tuple(zip(new["source"][:_MOST_PAIRS], new["target"][:_MOST_PAIRS], strict=True)),
    )
