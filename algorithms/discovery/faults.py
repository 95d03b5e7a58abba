"""Faults in the data, which would mislead every measure."""

from collections.abc import Iterator

import numpy as np

from nodelens.algorithms.cleaning.similar_names import similar_names
from nodelens.algorithms.discovery.finding import Finding, Inquiry, share
from nodelens.algorithms.errors import counted, quote

_PLACEHOLDER = (
    r"[\W_]*(unknown|unbekannt|inconnu|desconocido|n/?a|n\.a|none|null|nil|nan|undefined|missing|blank|empty|tbd"
    r"|anon(ymous)?|others?|deleted|redacted|unspecified|unassigned|not "
    r"(available|applicable|specified|known|stated)"
    r"|no (author|name|data|value).*)[\W_]*|[-?.*\s]+|-1|-9{2,}"
)


def placeholders(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    degrees = inquiry.graph.adjacency().degrees()
    linked = np.flatnonzero((degrees >= max(3, degrees.mean())) & ~inquiry.is_a_class)
    names = inquiry.names.iloc[linked]
    is_a_code = names.str.fullmatch("[A-Z]{2,4}").to_numpy(bool)  # NAN is an airport, and NA a country
    is_placeholder = names.str.fullmatch(_PLACEHOLDER, case=False).to_numpy(bool)
    found = linked[is_placeholder & ~(is_a_code & (2 * is_a_code.sum() > len(names)))]
    if len(found):
        node = found[degrees[found].argmax()]
        rank = 1 + np.count_nonzero(degrees > degrees[node])
        sentence = (
            f"It joins {counted(degrees[node], 'node')} that may have nothing in common. "
            "If it stands for a gap, hide it before you trust the rest."
        )
        if len(found) > 1:
            sentence += f" In all, {len(found):,} names look so."
        interest = 1 if rank <= max(10, graph.n / 100) else 0.56
        yield Finding(
            "placeholder",
            f"{quote(inquiry.names.iloc[node])} looks like a placeholder",
            sentence,
            f"it is on {share(2 * degrees[node] / degrees.sum())} of the linked pairs, "
            f"and number {rank:,} of {graph.n:,} by degree",
            interest,
            nodes=inquiry.ids(found),
        )


def duplicates(inquiry: Inquiry) -> Iterator[Finding]:
    if len(found := similar_names(inquiry.graph)):
        node, into, reason = found.iloc[0]
        names = [quote(inquiry.names[one]) for one in (node, into)]
        example = f"two are called {names[0]}" if names[0] == names[1] else f"{names[0]} and {names[1]}"
        yield Finding(
            "duplicates",
            "Some names may be the same",
            f"{counted(len(found), 'node')} may be another under a second name. For one, {example}.",
            f"the likeliest pair: {reason}",
            0.55,
            nodes=tuple(dict.fromkeys([*found["node"], *found["into"]])),
        )
