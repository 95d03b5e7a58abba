"""The one list of measures and models. Menus, forms, ``--add``, the report and scripts derive from it."""

import pkgutil
from functools import cache
from importlib import import_module
from inspect import isfunction, unwrap
from types import ModuleType

from nodelens import algorithms
from nodelens.algorithms import centrality
from nodelens.algorithms.measure import OVER_TIME, Measure

_TOPICS = (
    "discovery",
    "communities",
    "blocks",
    "structure",
    "attributes",
    "brokers",
    "positions",
    "signs",
    "paths",
    "what_if",
    "spectrum",
    "leads",
    "links",
    "labels",
    "layout",
    "temporal",
    "models",
)


def _modules_with_one_measure() -> list[ModuleType]:
    """Return each centrality's module, and that of each exported function which has a ``MEASURE``."""
    names = [f"{centrality.__name__}.{found.name}" for found in pkgutil.iter_modules(centrality.__path__)]
    # Classes are left out, since those that extend scikit-learn's are slow to import.
    functions = [getattr(algorithms, name) for name in dir(algorithms) if name.islower()]
    names += [unwrap(function).__module__ for function in functions if isfunction(function)]
    return [module for module in map(import_module, dict.fromkeys(names)) if hasattr(module, "MEASURE")]


@cache
def _declared() -> list[Measure]:
    """Return every measure. One may have a file to itself, or stand in its topic's measures.py."""
    declared = [module.MEASURE for module in _modules_with_one_measure()]
    for topic in _TOPICS:
        declared += import_module(f"nodelens.algorithms.{topic}.measures").MEASURES
    return sorted(declared, key=lambda measure: measure.rank)


def measures(topic: str | None = None) -> dict[str, Measure]:
    """Return one topic's measures by name, in the order of a menu, or else all that measure one graph."""
    if topic is None:
        return {one.name: one for one in _declared() if one.topic not in ("models", OVER_TIME)}
    return {one.name: one for one in _declared() if one.topic == topic}


def tables_over_time() -> dict[str, Measure]:
    """Return the measures of time that can be printed as a table, by name."""
    return {one.name: one for one in _declared() if one.table and one.topic in ("temporal", OVER_TIME)}
