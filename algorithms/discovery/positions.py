"""A core, and roles, as findings. Each must fit better than the same search does in rewired graphs.

Those take most of the time, so they are drawn only for a result that would be worth a sentence.
"""

from collections.abc import Iterator

import numpy as np

from nodelens.algorithms.discovery.finding import Finding, Inquiry, share
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.models.nulls import NullModel
from nodelens.algorithms.positions.core_periphery import core_periphery
from nodelens.algorithms.positions.roles import roles
from nodelens.algorithms.structure.chance import affordable_draws

_LEAST_GAIN = 0.05
_MOST_EDGES = 30_000  # rewired graphs of more would hold up the other findings
_MOST_NODES_IN_ROLES = 300
_FEWEST_IN_A_POSITION = 3
_FIRST_DRAWS = 10


def _p_value(inquiry: Inquiry, chance: Comparison | None) -> float | None:
    if chance is None or chance.difference < _LEAST_GAIN:
        return None
    return inquiry.allowed(chance.p_value)


def _core_falls_far_short(inquiry: Inquiry) -> bool:
    """Return True if the first few rewired graphs fit so well that the rest can't leave enough gain."""
    if affordable_draws(inquiry.graph) <= 2 * _FIRST_DRAWS:
        return False
    chance = core_periphery(inquiry.graph, _FIRST_DRAWS, inquiry.seed).chance
    return chance is not None and chance.difference + 3 * chance.spread < _LEAST_GAIN


def core(inquiry: Inquiry) -> Iterator[Finding]:
    graph = inquiry.graph
    if graph.m > _MOST_EDGES:
        return
    found = core_periphery(graph, rewired=0, seed=inquiry.seed)
    members = np.flatnonzero(found.labels == "core")
    (inside, sent), (received, outside) = found.image.to_numpy()
    # One dense group among several is no core: the periphery must lean on it more than on itself.
    is_a_core = len(members) >= _FEWEST_IN_A_POSITION and max(sent, received) > 1.5 * outside
    if not is_a_core or _core_falls_far_short(inquiry):
        return
    found = core_periphery(graph, seed=inquiry.seed)
    if found.chance is None or (p_value := _p_value(inquiry, found.chance)) is None:
        return
    yield Finding(
        "core",
        "A core and a periphery",
        f"In a core of {len(members):,} nodes, {share(inside)} of the possible ties are there. "
        f"Among the other {graph.n - len(members):,}, {share(outside)} are.",
        f"the fit is {found.fit:.2f}, and {found.chance.expected:.2f} in {NullModel(graph, 'returned').name}",
        0.38,
        p_value,
        inquiry.ids(members),
    )


def unlike_roles(inquiry: Inquiry) -> Iterator[Finding]:
    """Yield a finding if some role is tied more to another than to itself.

    Otherwise roles are just groups.
    """
    graph = inquiry.graph
    if graph.n > _MOST_NODES_IN_ROLES or graph.m > _MOST_EDGES:
        return
    found = roles(graph, rewired=0, seed=inquiry.seed)
    sizes = np.bincount(found.labels)
    images = np.nan_to_num(found.image.to_numpy()).reshape(-1, found.count, found.count)
    within = images.diagonal(axis1=1, axis2=2)[:, :, None]
    is_large = sizes >= _FEWEST_IN_A_POSITION
    leaning = (images - 2 * within) * np.outer(is_large, is_large)
    layer, own, other = np.unravel_index(leaning.argmax(), leaning.shape)
    if leaning.max() < 0.2:
        return
    found = roles(graph, seed=inquiry.seed)
    if found.chance is None or (p_value := _p_value(inquiry, found.chance)) is None:
        return
    of_kind = f" of {found.image.index[layer * found.count][0]}" if len(images) > 1 else ""
    yield Finding(
        "roles",
        f"{found.count} roles",
        f"The {sizes[own]:,} nodes of role {own} have {share(images[layer, own, other])} of the possible "
        f"ties{of_kind} to the {sizes[other]:,} of role {other}, and {share(within[layer, own, 0])} "
        "among themselves.",
        f"the roles explain {share(found.fit)} of who is tied, and {share(found.chance.expected)} "
        f"in {NullModel(graph, 'returned').name}",
        0.36,
        p_value,
        groups=found.labels,
    )
