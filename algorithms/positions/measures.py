"""The measures of positions, as the registry lists them."""

from functools import partial
from typing import Any

from nodelens.algorithms.declarations.columns import input_expression
from nodelens.algorithms.declarations.expressions import Expression, Variable
from nodelens.algorithms.measure import Measure, Output, Parameter, Settings, no_columns
from nodelens.algorithms.positions.centralisation import centralisation
from nodelens.algorithms.positions.core_periphery import core_periphery
from nodelens.algorithms.positions.ego_networks import ego_networks
from nodelens.algorithms.positions.roles import roles

_measure = partial(Measure, topic="positions", in_menus=False)

CORE_PERIPHERY = _measure(
    "core_periphery",
    "Core and periphery",
    "The split that is most like a core in which all are tied, and a periphery in which none are.",
    "fit = corr(tied, both in the core), over the pairs within the core or within the periphery",
    core_periphery,
    outputs=lambda found, _: [
        Output("core or periphery", found.attribute("labels"), "category"),
        Output("coreness", found.attribute("coreness")),
    ],
)
ROLES = _measure(
    "role",
    "Roles",
    "Nodes have one role if they have ties to and from the same others, whether or not they are tied "
    "themselves.",
    "d(i, j)² = Σₖ (Aᵢₖ − Aⱼₖ)² + (Aₖᵢ − Aₖⱼ)²,  over all kinds of tie, for k other than i and j",
    roles,
    (Parameter("count", "Number of roles", 0, "With 0, it is chosen from the ties.", span=(0, 12, 1)),),
    outputs=lambda found, _: [Output("role", found.attribute("labels"), "category")],
    keywords=lambda settings, _: {"count": settings["count"] or None},
)
CENTRALISATION = _measure(
    "centralisation",
    "Centralisation",
    "How far the most central node stands above the others. It is 1 for a star, and 0 if all are equal.",
    "C = Σᵢ (c_max − cᵢ) / the same sum in a star",
    centralisation,
    outputs=no_columns,
)


def _ego_outputs(found: Expression, settings: Settings) -> list[Output]:
    outputs = [Output(f"ego {name}", found.item(name)) for name in ("size", "density")]
    if about := settings.get("about"):
        names = ("share alike" if settings["is_a_category"] else "mean difference", "diversity")
        outputs += [Output(f"{name} in {about}", found.item(name)) for name in names]
    return outputs


def _ego_keywords(settings: Settings, graph: Variable) -> dict[str, Any]:
    if "column" not in settings:
        return {}
    values = input_expression(settings["column"], graph)
    return {"column": values.method("astype", "category") if settings["is_a_category"] else values}


EGO_NETWORKS = _measure(
    "ego",
    "Ego networks",
    "A node's ego network is its contacts, whichever way the arrows point, and the ties among them.",
    "density = ties among the contacts / their pairs\ndiversity = 1 − Σ (share of each category)²",
    ego_networks,
    outputs=_ego_outputs,
    keywords=_ego_keywords,
    reads_columns=True,
)
MEASURES = (CORE_PERIPHERY, ROLES, CENTRALISATION, EGO_NETWORKS)
