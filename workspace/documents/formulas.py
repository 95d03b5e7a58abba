"""A user's formula as a stored column, or as a filter."""

import pandas as pd

from nodelens.algorithms.attributes.formulas import computable, evaluated, parsed
from nodelens.algorithms.declarations.columns import Column, ColumnRecipe, as_input, result_column
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.filters.kinds import Categories
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs

_LONGEST_NAME = 60


def _named(opened: OpenGraph) -> dict[str, Column]:
    """Return what each name stands for: the file's column, else a stored result, else a measure."""
    usual = {name: opened.columns.column_of(recipe) for name, recipe in computable().items()}
    stored = {one.name: one for one in opened.columns.results().values() if one.of == "nodes"}
    return usual | stored | {"id": Column("id", "id", "text")} | opened.columns.of_file


def _column(opened: OpenGraph, name: str, text: str) -> tuple[Column, bool]:
    """Return a formula's column, and whether it is true or false.

    A try on no rows finds its kind and its faults, and needs no job.
    """
    graph = opened.graph
    named = _named(opened)
    tree, used = parsed(text, named)
    empty = [
        graph.nodes.assign(id=graph.nodes.get("id", graph.ids))[one][:0]
        if named[one].source == "file"
        else pd.Series([], graph.ids[:0], _dtype(opened, named[one]), one)
        for one in used
    ]
    kind = evaluated(tree, empty, graph.ids[:0]).dtype.kind
    name = " ".join((name.strip() or text).split())[:_LONGEST_NAME]
    taken = named.get(name)
    if taken and not (taken.recipe and taken.recipe.measure == "formula"):
        raise InputError(f"There is a column {quote(name)} already. Give this one another name.")
    inputs = {one: as_input(named[one]) for one in used if named[one].source != "file"}
    settings = {
        "name": name,
        "text": text,
        "inputs": inputs,
        "kind": {"b": "category", "O": "category", "M": "time"}.get(kind, "number"),
    }
    return result_column(ColumnRecipe("formula", settings), False, graph.nodes.columns), kind == "b"


def _dtype(opened: OpenGraph, column: Column) -> object:
    """Return the type of a column's values. Groups that a measure gives may be numbers, truths or text."""
    if column.is_grouped:
        return wait_for_jobs(lambda: opened.columns.values(column)).dtype
    return float


def add_formula(document: Document, name: str, text: str) -> bool:
    """Store a column that a formula computes on the whole graph."""
    column, _ = _column(document.whole, name, text)
    wait_for_jobs(lambda: document.whole.columns.values(column))
    return document.store("add a formula", [column])


def filter_by_formula(document: Document, text: str) -> bool:
    column, is_a_test = _column(document.whole, "", text)
    if not is_a_test:
        raise InputError("A filter needs a formula that is true or false, such as degree > 5.")
    step = Categories(column=document.whole.columns.showing(column), values=("True",))
    return document.filter([*document.state.filters, step], "add a filter")
