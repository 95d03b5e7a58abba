"""Findings for a graph with types. A genre has more ties than a customer by design, so neither is a hub."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from nodelens.algorithms.discovery.finding import Finding, Inquiry, highest, listed_counts
from nodelens.algorithms.graph import Graph

_FEWEST_OF_A_TYPE = 5


def joined_types(graph: Graph) -> list[tuple[str, str]]:
    """Return each pair of types that some tie joins, in both orders."""
    pairs = zip(graph.schema["source_type"], graph.schema["target_type"], strict=True)
    return list(dict.fromkeys(turned for pair in pairs for turned in (pair, pair[::-1])))


def hubs_within_types(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield the nodes that have far more neighbours of some type than others of their own type do."""
    graph = inquiry.graph
    types = graph.node_types
    assert types
    linked = graph.adjacency().unweighted().matrix()
    # Within one type the arrows matter: a manager's staff and the manager's own boss are not alike.
    incoming = graph.adjacency("in").unweighted().matrix()
    for own, other in joined_types(graph):
        counts_incoming = graph.directed and own == other
        matrix = incoming if counts_incoming else linked
        members = types.members(own)
        counts = (matrix @ (types.codes == types.names.index(other)))[members].astype(int)
        counts[inquiry.is_a_class[members]] = 0
        having = counts[counts > 0]
        if len(having) < _FEWEST_OF_A_TYPE or having.max() < 3 * np.median(having):
            continue
        expected_above = len(having) * special.bdtrc(np.arange(having.max()), having.sum(), 1 / len(having))
        if (p_value := inquiry.allowed(expected_above[-1])) is None:
            continue
        first = highest(counts, min(3, int((counts >= max(having.max() / 3, 3 * np.median(having))).sum())))
        yield Finding(
            "hubs of a type",
            f"{own}: the most ties {'from' if counts_incoming else 'to'} {other}",
            f"{inquiry.named(members[first])} {'has' if len(first) == 1 else 'have'} the most "
            f"({listed_counts(counts[first])}). Among the {len(having):,} of their type that have any, "
            f"the median is {np.median(having):,g}.",
            f"if those ties were dealt out at random, "
            f"the most would be about {np.sum(expected_above > 0.5):,}",
            0.8 - 0.1 / np.log(2 + having.max() / np.median(having)),
            p_value,
            inquiry.ids(members[first]),
            types=(own, other),
        )
