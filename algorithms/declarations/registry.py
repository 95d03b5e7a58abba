"""The one list of measures and models. Menus, forms, ``--add``, the report and scripts derive from it."""

import pkgutil
from functools import cache
from importlib import import_module

from nodelens.algorithms import centrality
from nodelens.algorithms.measure import Measure

_TOPICS = (
    "discovery",
    "communities",
    "blocks",
    "structure",
    "attributes",
    "brokers",
    "signs",
    "paths",
    "what_if",
    "spectrum",
    "links",
    "labels",
    "layout",
    "temporal",
    "models",
)


@cache
def _declared() -> list[Measure]:
    """Each centrality is one file with a ``MEASURE``. Each other topic lists its own in measures.py."""
    modules = [
        import_module(f"{centrality.__name__}.{found.name}")
        for found in pkgutil.iter_modules(centrality.__path__)
    ]
    declared = [module.MEASURE for module in modules if hasattr(module, "MEASURE")]
    for topic in _TOPICS:
        declared += import_module(f"nodelens.algorithms.{topic}.measures").MEASURES
    return sorted(declared, key=lambda measure: measure.rank)


def measures(topic: str | None = None) -> dict[str, Measure]:
    """By name, in the order of a menu: those of one topic, or else all but the models."""
    if topic is None:
        return {one.name: one for one in _declared() if one.topic != "models"}
    return {one.name: one for one in _declared() if one.topic == topic}
