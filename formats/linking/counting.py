"""From who shares what to a graph, by the user's options. Tables and bibliographies both end here."""

from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.cleaning.thesaurus import merge_table
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.co_occurrence import (
    COUNTINGS,
    NORMALISATIONS,
    Counting,
    Links,
    Memberships,
    Words,
    link_members,
)
from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.graph import Graph
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source

_STEPS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100]
_OFFERED: dict[str, Any] = {
    "counting": COUNTINGS,
    "normalise": NORMALISATIONS,
    "least": _STEPS,
    "least_shared": _STEPS,
    "most": [10, 25, 50, 100, 250, 500, 1000, 5000],
}


class Linked(NamedTuple):
    nodes: pd.DataFrame  # those that stay
    memberships: Memberships  # theirs
    links: Links


def link_nodes(nodes: pd.DataFrame, memberships: Memberships, words: Words, source: Source) -> Linked:
    """Return the nodes that are kept, their memberships and their links, by the user's options.

    The thesaurus comes first, so that a row with two spellings of a value counts once.
    """
    options = source.options
    if options.directed:
        raise InputError("Links between those who share something have no direction.")
    asked = {one.name: getattr(options, one.name) for one in fields(Counting)}
    rule = replace(Counting(), **{name: value for name, value in asked.items() if value is not None})
    for name, value in asdict(rule).items():
        source.report.record(name, value, _OFFERED[name])
    if options.thesaurus:
        nodes, into, notes = merge_table(nodes, options.thesaurus)
        source.notes += notes
        memberships = memberships._replace(members=into[memberships.members])
        memberships = memberships.take(memberships.members >= 0)
    memberships = memberships.once_each()
    links = link_members(memberships, len(nodes), rule, words)
    if len(nodes) and not len(links.kept):
        raise AmbiguousInput(
            f"No {words.member} has {counted(rule.least, words.group)} or more.", "least", "less"
        )
    source.notes += [_weight_in_words(rule, words), *links.notes]
    if len(links.kept) < len(nodes):
        place = np.full(len(nodes), -1)
        place[links.kept] = np.arange(len(links.kept))
        memberships = memberships._replace(members=place[memberships.members])
        nodes = nodes.iloc[links.kept]
        memberships = memberships.take(memberships.members >= 0)
    return Linked(nodes, memberships, links)


def _weight_in_words(rule: Counting, words: Words) -> str:
    said = f"An edge's weight is the number of {words.group}s that its ends share"
    if rule.counting == "fractional":
        said += f", where one with k {counted(2, words.member)[2:]} counts as 1 / (k − 1)"
    if rule.normalise != "none":
        said += f", normalised by {NORMALISATIONS[rule.normalise]}"
    return f"{said}."


def repeated_for(table: pd.DataFrame, rows: Array) -> pd.DataFrame:
    """Return these rows of the table. A text is held once, however many records have it."""
    columns = {}
    for name, column in table.items():
        if column.dtype == "str":
            codes, texts = pd.factorize(column)
            columns[name] = pd.Categorical.from_codes(codes[rows], texts)
        else:
            columns[name] = column.array.take(rows)
    return pd.DataFrame(columns, range(len(rows)), copy=False)


def linked_graph(
    nodes: pd.DataFrame, links: Links, data: pd.DataFrame, roles: Roles, name: str, source: Source
) -> Graph:
    """Return the graph of the links, with the source's notes. ``data`` has a row for each record."""
    roles = replace(roles, normalise=source.options.normalise)
    graph = Graph(
        nodes, links.sources, links.targets, data.assign(weight=links.weights), name=name, roles=roles
    )
    return graph.with_notes(source.notes)  # that a pair's records merge needs no saying
