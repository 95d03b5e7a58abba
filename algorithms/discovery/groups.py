"""The communities as a finding, and the column or the places that explain them."""

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.homophily import affordable_shuffles, against_shuffles
from nodelens.algorithms.attributes.kinds import categories_of, is_categorical
from nodelens.algorithms.attributes.profiles import beyond_chance, explained
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.discovery.finding import (
    Claim,
    Finding,
    Inquiry,
    listed,
    loops_remark,
    share,
    ties_of,
)
from nodelens.algorithms.discovery.places import points_on_the_globe
from nodelens.algorithms.errors import counted, quote

_LEAST_SHARE = 0.02
_LEAST_EXPLAINED = 0.15
_MOSTLY = 0.7


def _explaining_column(inquiry: Inquiry, group: Array) -> tuple[str, str, bool] | None:
    """Return the column that says most about who is in which group, or None if none says enough.

    With its name come a sentence, and whether it removes at least half of the doubt.
    """
    graph = inquiry.graph
    shares = {}
    for name in inquiry.columns:
        found = explained(group, graph.nodes[name], min(affordable_shuffles(graph), 50), inquiry.seed, graph)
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
    codes, values = categories_of(graph.nodes[name], graph)
    says_most = shares[name] >= 0.5
    counts = pd.DataFrame({"group": group, "code": codes})[(group >= 0) & (codes >= 0)].value_counts()
    of_group, of_value = (counts.groupby(side).max().sum() / counts.sum() for side in ("group", "code"))
    members = "members" if (codes[group >= 0] >= 0).all() else "members with a value"
    said = (
        f"Of the columns, {quote(name)} explains them best: "
        f"it removes {share(shares[name])} of the doubt about who is in which, beyond what chance does."
    )
    if is_categorical(graph.nodes[name], graph) and says_most and of_group >= _MOSTLY:
        said = (
            f"They follow {quote(name)}: {share(of_group)} of the {members} have their group's usual value."
        )
    elif is_categorical(graph.nodes[name], graph) and says_most and of_value >= _MOSTLY:
        homes = counts.reset_index().drop_duplicates("code")
        together = values[homes["code"][homes["group"] == homes["group"].mode()[0]][:3]]
        said = (
            f"They follow {quote(name)}: {share(of_value)} of the {members} are in their value's usual group."
        )
        if len(together) > 1:
            said += f" Some values share a group, such as {listed(map(str, together))}."
    return name, said, says_most


def _sentence_on_regions(inquiry: Inquiry, group: Array) -> str | None:
    """Return a sentence if the groups are regions, and otherwise None.

    They are regions if most members lie nearer to their own group's centre on the globe than to another's.
    """
    everyone = points_on_the_globe(inquiry.graph)
    if everyone is None:
        return None
    known = (group >= 0) & ~np.isnan(everyone).any(axis=1)
    if known.sum() < 0.5 * np.count_nonzero(group >= 0):
        return None
    points = everyone[known]

    def at_home(dealt: Array) -> float:
        centres = np.stack([np.bincount(dealt, side) for side in points.T])
        return float(np.mean((points @ (centres / np.linalg.norm(centres, axis=0))).argmax(axis=1) == dealt))

    found = against_shuffles(at_home, pd.factorize(group[known])[0], 20, inquiry.seed)
    if found.observed < _MOSTLY or inquiry.allowed(found.p_value) is None:
        return None
    members = "members" if known[group >= 0].all() else "placed members"
    return (
        f"They are regions: {share(found.observed)} of the {members} lie nearest to their own group's centre."
    )


def _staying_inside(inquiry: Inquiry, group: Array) -> str:
    """Return a sentence on how much stays inside a group, of whatever the communities were found from."""
    graph = inquiry.graph
    links = graph.sources != graph.targets
    is_inside = (group[graph.sources] == group[graph.targets]) & (group[graph.sources] >= 0)
    stay = f"stay inside one of these {group.max() + 1:,}.{loops_remark(graph)}"
    if not (graph.weighted and inquiry.communities.get("weighted", True)):
        inside = is_inside[links].mean()
        return f"{share(inside).capitalize()} of the {ties_of(graph)} {stay}"
    weights = np.maximum(graph.weights[links], 0) / graph.weights.max()
    inside = weights[is_inside[links]].sum() / weights.sum()
    ties = f"friendly {ties_of(graph)}" if graph.signed else ties_of(graph)
    return f"By weight, {share(inside)} of the {ties} {stay}"


def groups_finding(inquiry: Inquiry, labels: pd.Series, modularity: Claim) -> Finding:
    """Return the finding about the communities, which ``labels`` numbers by size.

    The few nodes in very small groups are left out of the count.
    """
    graph = inquiry.graph
    group = labels.to_numpy()
    is_linked = graph.adjacency().degrees() > 0
    sizes = np.bincount(group)
    linked = int(is_linked.sum())
    large = int((sizes >= max(_LEAST_SHARE * linked, sizes[0] / 10, 3)).sum())
    count = max(large, int(np.searchsorted(sizes.cumsum(), 0.8 * linked)) + 1)
    group = np.where(group < count, group, -1)
    named = name_groups(graph, labels.astype("Int64").where(group >= 0))
    titles = named["name"].mask(named["name"].duplicated(), named["name"] + " " + named.index.astype(str))
    by_name = graph.series(pd.Categorical.from_codes(group, titles, ordered=True), "group")

    title = "Two camps" if count == 2 else counted(count, "group")
    sentences = []
    communities = labels[is_linked].nunique()
    if count < communities:
        held = share((group[is_linked] >= 0).mean())
        sentences.append(
            f"They are the largest of {communities:,} communities, and hold {held} of the linked nodes."
        )
    if linked < graph.n:
        sentences.append(f"That leaves out {counted(graph.n - linked, 'node')} without a tie.")
    sentences.append(_staying_inside(inquiry, group))
    column, by_column, says_most = _explaining_column(inquiry, group) or (None, "", False)
    regions = _sentence_on_regions(inquiry, group)
    if regions:
        title += ", by region"
    elif says_most:
        title += f", by {quote(column)}"
    sentences.append(regions or by_column)
    leaders = named["leader"][:4]
    if (regions or not says_most) and not inquiry.is_a_class[graph.positions(leaders)].any():
        around = listed(inquiry.names[leaders]).removesuffix(".")
        subject = "They" if count <= 4 else "The largest"
        sentences.append(f"{subject} form around {around}.")
    evidence = f"modularity {modularity.observed:.2f}, and {modularity.expected:.2f} in {modularity.graphs}"
    if graph.directed:
        evidence += ", with arrows ignored"
    said = " ".join(filter(None, sentences))
    return Finding("groups", title, said, evidence, 0.95, modularity.p_value, column=column, groups=by_name)
