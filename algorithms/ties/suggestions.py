"""The terms that suit a graph, in plain words, and a sensible first model."""

from contextlib import suppress
from typing import NamedTuple

from nodelens.algorithms.attributes.kinds import is_categorical, telling_columns
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.kinds import main_kinds
from nodelens.algorithms.ties.ergm import ergm
from nodelens.algorithms.ties.formula import as_text
from nodelens.algorithms.ties.population import ties_of

FRIENDS_OF_FRIENDS = "gwesp(0.25, fixed=TRUE)"
_MOST_COLUMNS = 8
_IN_A_FIRST_MODEL = 5
_MOST_LEVELS = 8  # for an effect of each
_MOST_GAPS = 0.1  # of the nodes, which a first model would lose
_QUICK_TIES = 3_000
_QUICK_NODES = 3_000
_ROUGH_DRAWS = 60


class Offer(NamedTuple):
    term: str  # as a formula has it
    label: str
    is_common: bool = True


def _ties(graph: Graph, kind: str | None) -> Graph:
    return ties_of(graph, [] if kind is None else [kind])


def _of_structure(directed: bool) -> list[Offer]:
    evenly = [("gwidegree", "Ties in"), ("gwodegree", "Ties out")] if directed else [("gwdegree", "Ties")]
    return [
        *[Offer("mutual", "Ties are returned")] * directed,
        Offer(FRIENDS_OF_FRIENDS, "Friends of friends"),
        Offer("gwdsp(0.25, fixed=TRUE)", "Pairs with a partner in common", False),
        *(Offer(f"{name}(0.5, fixed=TRUE)", f"{ties} are spread evenly", False) for name, ties in evenly),
    ]


def _of_a_column(graph: Graph, name: str, directed: bool) -> list[Offer]:
    """Return its terms. The first is about likeness."""
    column = as_text(name)
    ends = {"i": "gets", "o": "sends"} if directed else {"": "has"}
    if not is_categorical(graph.nodes[name], graph):
        more = [
            Offer(f"node{end}cov({column})", f"Higher {name} {verb} more ties", end != "o")
            for end, verb in ends.items()
        ]
        return [Offer(f"absdiff({column})", f"Difference in {name}"), *more]
    offers = [Offer(f"nodematch({column})", f"Same {name}")]
    if graph.nodes[name].nunique() <= _MOST_LEVELS:
        offers += [
            Offer(f"node{end}factor({column})", f"Some {name} {verb} more ties", False)
            for end, verb in ends.items()
        ]
    return offers


def offered_terms(graph: Graph, kind: str | None = None) -> list[Offer]:
    directed = _ties(graph, kind).directed
    of_columns = [
        one for name in telling_columns(graph)[:_MOST_COLUMNS] for one in _of_a_column(graph, name, directed)
    ]
    others = [one for one in main_kinds(graph) if kind is not None and one != kind]
    of_kinds = [Offer(f"edgecov({as_text(one)})", f"A tie of {one}") for one in others]
    return [*of_columns, *of_kinds, *_of_structure(directed)]


def formula_of(terms: list[str]) -> str:
    return " + ".join(["edges", *terms])


def first_terms(graph: Graph, kind: str | None = None) -> list[str]:
    """Return the terms of a model that can be fitted quickly, apart from edges.

    Columns are taken in the file's order. To pick those that explain most would make their p-values too
    small.
    """
    ties = _ties(graph, kind)
    columns = [
        name
        for name in telling_columns(graph)[:_MOST_COLUMNS]
        if graph.nodes[name].isna().mean() <= _MOST_GAPS
        and (graph.n <= _QUICK_NODES or graph.nodes[name].nunique() <= 30)
    ]
    wanted = [
        _of_a_column(graph, name, ties.directed)[0].term
        for name in columns[: _IN_A_FIRST_MODEL if graph.n <= _QUICK_NODES else 2]
    ]
    if ties.m <= _QUICK_TIES:
        wanted += [one.term for one in _of_structure(ties.directed) if one.is_common]
    ergm(graph, "edges", kind=kind)  # its refusal says why this graph has no model at all
    terms: list[str] = []
    for done, term in enumerate(wanted):
        with progress.part(done, len(wanted)), suppress(InputError):
            ergm(graph, formula_of([*terms, term]), kind=kind, draws=_ROUGH_DRAWS)
            terms.append(term)
    return terms
