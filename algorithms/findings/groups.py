"""The communities as a finding, and the column or the places that explain them."""

import re

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.attributes.homophily import affordable_shuffles, against_shuffles
from nodelens.algorithms.attributes.kinds import as_numbers, categories_of, is_categorical
from nodelens.algorithms.attributes.profiles import beyond_chance, explained
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.errors import quote
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.findings.finding import Finding, Inquiry, listed, share

_LEAST_SHARE, _LEAST_EXPLAINED, _MOSTLY = 0.02, 0.15, 0.7


def _by_a_column(inquiry: Inquiry, group: Array) -> tuple[str, str, bool] | None:
    """The column that says most about who is in which group, a sentence, and whether it says most of that."""
    graph, shares = inquiry.graph, {}
    for name in inquiry.columns:
        found = explained(group, graph.nodes[name], min(affordable_shuffles(graph), 50), inquiry.seed)
        is_common = graph.nodes[name][group >= 0].notna().mean() > 0.5
        if (
            is_common
            and inquiry.allowed(found.p_value) is not None
            and beyond_chance(found) >= _LEAST_EXPLAINED
        ):
            shares[name] = beyond_chance(found)
    if not shares:
        return None
    name = max(shares, key=lambda one: shares[one])
    (codes, values), says_most = categories_of(graph.nodes[name]), shares[name] >= 0.5
    counts = pd.DataFrame({"group": group, "code": codes})[(group >= 0) & (codes >= 0)].value_counts()
    of_group, of_value = (counts.groupby(side).max().sum() / counts.sum() for side in ("group", "code"))
    said = f"Of the columns, {quote(name)} explains them best: {share(shares[name])} of who is in which."
    if is_categorical(graph.nodes[name]) and says_most and of_group >= _MOSTLY:
        said = f"They follow {quote(name)}: {share(of_group)} of the members have their group's usual value."
    elif is_categorical(graph.nodes[name]) and says_most and of_value >= _MOSTLY:
        homes = counts.reset_index().drop_duplicates("code")
        together = values[homes["code"][homes["group"] == homes["group"].mode()[0]][:3]]
        said = (
            f"They follow {quote(name)}: {share(of_value)} of the nodes are with most others of their value. "
            f"Some values share a group, such as {listed(map(str, together))}."
        )
    return name, said, says_most


def _as_regions(inquiry: Inquiry, group: Array) -> str | None:
    """Whether the members lie nearer to their own group's centre on the globe than to another's."""
    named = [
        [name for name in inquiry.columns if re.fullmatch(words, name.casefold())]
        for words in ("lat(itude)?", "longitude|long?|lng")
    ]
    if not all(names and inquiry.graph.nodes[names[0]].dtype.kind in "iuf" for names in named):
        return None
    north, east = (np.radians(as_numbers(inquiry.graph.nodes[names[0]])) for names in named)
    known = (group >= 0) & ~np.isnan(north + east)
    if known.sum() < 0.5 * np.count_nonzero(group >= 0):
        return None
    points = np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)][known]

    def at_home(dealt: Array) -> float:
        centres = np.stack([np.bincount(dealt, side) for side in points.T])
        return float(np.mean((points @ (centres / np.linalg.norm(centres, axis=0))).argmax(axis=1) == dealt))

    found = against_shuffles(at_home, pd.factorize(group[known])[0], 20, inquiry.seed)
    if found.observed < _MOSTLY or inquiry.allowed(found.p_value) is None:
        return None
    return (
        f"They are regions: {share(found.observed)} of the members lie nearest to their own group's centre."
    )


def groups_finding(inquiry: Inquiry, labels: pd.Series, modularity: Comparison, p_value: float) -> Finding:
    """The groups are numbered by size. The few nodes in very small ones are left out of the count."""
    graph, group = inquiry.graph, labels.to_numpy()
    sizes, linked = np.bincount(group), np.count_nonzero(graph.adjacency().degrees())
    large = int((sizes >= max(_LEAST_SHARE * linked, sizes[0] / 10, 3)).sum())
    count = max(large, int(np.searchsorted(sizes.cumsum(), 0.8 * linked)) + 1)
    inside = np.mean(group[graph.sources] == group[graph.targets])
    group = np.where(group < count, group, -1)
    labels = labels.astype("Int64").where(group >= 0)
    named = name_groups(graph, labels)
    titles = named["name"].mask(named["name"].duplicated(), named["name"] + " " + named.index.astype(str))
    by_name = graph.series(pd.Categorical.from_codes(group, titles, ordered=True), "group")
    title = "Two camps" if count == 2 else f"{count:,} groups"
    held = sizes[:count].sum() / linked
    said = f"They hold {share(held)} of the linked nodes, and " if held < 1 else ""
    said = f"{said}{share(inside)} of the ties stay inside one.".capitalize()
    column, regions = _by_a_column(inquiry, group), _as_regions(inquiry, group)
    name, by_column, says_most = column or (None, "", False)
    title += ", by region" if regions else f", by {quote(name)}" * says_most
    said = f"{said} {regions or by_column}".strip()
    if regions or not says_most:
        leaders = named["leader"][:4]
        said += f" {'They' if count <= 4 else 'The largest'} form around {listed(inquiry.names[leaders])}."
    evidence = f"modularity {modularity.observed:.2f}, and {modularity.expected:.2f} in rewired graphs"
    return Finding("groups", title, said, evidence, 0.95, p_value, column=name, groups=by_name)
