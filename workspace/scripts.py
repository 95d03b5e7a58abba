"""A recipe as a script that runs by itself."""

from dataclasses import asdict

from nodelens.algorithms.graph import Graph
from nodelens.formats.project_file import SUFFIX
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.recipes import Recipe, call

PASTED = "Pasted text"
_MODULES = {"np": "numpy", "pd": "pandas"}


def _from_its_source(opened: OpenGraph) -> str | None:
    """None if only the saved work holds this graph."""
    reading = opened.reading
    options = {name: value for name, value in asdict(reading.options).items() if value is not None}
    if isinstance(reading.network, Graph):
        return None if reading.node_tables or options else reading.code
    files, tables = ([file.name for file in listed] for listed in (reading.network, reading.node_tables))
    if PASTED in files:
        return None
    return call(
        "nl.read", files if len(files) > 1 else files[0], **({"nodes": tables} if tables else {}), **options
    )


def script_of(opened: OpenGraph, recipe: Recipe) -> str:
    lines = [
        f"import {module} as {short}"
        for short, module in _MODULES.items()
        if any(f"{short}." in line for line in recipe.lines)
    ]
    lines += ["import nodelens as nl"] * recipe.uses_graph + ["from nodelens import algorithms as alg", ""]
    source = None if opened.whole or recipe.uses_results else _from_its_source(opened)
    if recipe.uses_graph and source:
        lines.append(f"g = {source}")
    elif recipe.uses_graph:
        saved = call("nl.read_work", opened.file_stem + SUFFIX)
        lines += [f"work = {saved}  # download it with Export, All the work", "g = work.filtered"]
    return "\n".join([*lines, *recipe.lines, "", *(f"print({name})" for name in recipe.values), ""])
