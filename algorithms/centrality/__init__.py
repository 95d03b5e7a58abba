"""Centralities. A module here that declares ``MEASURE`` appears in the dashboard."""

import importlib
import pkgutil
from functools import cache

from nodelens.algorithms.measure import Measure


@cache
def centralities() -> dict[str, Measure]:
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    declared = [module.MEASURE for module in modules if hasattr(module, "MEASURE")]
    return {measure.name: measure for measure in sorted(declared, key=lambda measure: measure.rank)}
