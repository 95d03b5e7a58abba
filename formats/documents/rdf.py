"""Turtle and N-Triples, by RDFLib. A triple between two resources is an arc, and any other a value."""

import re
from collections import Counter
from decimal import Decimal
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents.collector import Collector
from nodelens.formats.documents.typing_nodes import with_types
from nodelens.formats.source import Source

_BASE = "file:///"  # for relative names. RDFLib's own would put this machine's folder into each
_IRI = r"<[^<>\s]*>"


def recognises(head: str) -> bool:
    directive = rf"@?(prefix\s+[\w.-]*:\s*|base\s+){_IRI}"
    triple = rf"({_IRI}|_:\S+)\s+({_IRI}|a)\s+({_IRI}|_:\S+|\".*\"\S*)\s*[.;,]"
    return bool(re.match(rf"(#.*\n\s*)*+({directive}|{triple})", head, re.IGNORECASE))


def _triples(text: str) -> list[tuple[Any, Any, Any]]:
    """Return the distinct triples in the order of the file, which RDFLib's own store would lose.

    N-Triples is a part of Turtle.
    """
    import rdflib  # slow to import, and seldom needed

    found: dict[tuple[Any, Any, Any], None] = {}

    class InOrder(rdflib.Graph):
        def add(self, triple: Any) -> Any:
            found[triple] = None
            if len(found) % 10_000 == 0:
                progress.report()

    try:
        InOrder().parse(data=text, format="turtle", publicID=_BASE)
    except RecursionError as error:
        raise InputError("The Turtle is nested too deeply.") from error
    except (SyntaxError, ValueError, AssertionError, IndexError, AttributeError) as error:
        line = getattr(error, "lines", None)
        why = getattr(error, "_why", "it ends in the middle of a statement")
        if line is not None:
            line += 1
        raise InputError(f"The Turtle is broken: {quote(why)}.", line) from error
    return list(found)


def _short(iri: str) -> str:
    return re.split("[/#:]", iri.rstrip("/#"))[-1] or iri


def _short_names(iris: set[str]) -> dict[str, str]:
    """Return a name for each IRI: its last part, unless another ends the same."""
    counts = Counter(map(_short, iris))
    return {iri: _short(iri) if counts[_short(iri)] == 1 else iri for iri in iris}


def _plain(literals: list[Any]) -> Any:
    """Return a property's cell: its one number, or else its values as text.

    Several values of one property, such as a label in each language, make a list in one cell.
    """
    value = literals[0].toPython()
    if len(literals) > 1 or not isinstance(value, int | float | Decimal):
        return "; ".join(map(str, literals))
    return float(value) if isinstance(value, Decimal) else value


def read(source: Source) -> Graph:
    from rdflib import RDF, BNode, Literal

    triples = _triples(source.text)
    collector = Collector(source)
    names = _short_names({str(predicate) for _, predicate, _ in triples})
    ids: dict[Any, str] = {}
    values: dict[Any, dict[str, list[Any]]] = {}
    for subject, predicate, other in triples:
        for term in (subject, other):
            if not isinstance(term, Literal) or term is subject:
                own = f"_:{len(ids) + 1}" if isinstance(term, BNode) else str(term).removeprefix(_BASE)
                ids.setdefault(term, own or _BASE)
        if isinstance(other, Literal):
            values.setdefault(subject, {}).setdefault(names[str(predicate)], []).append(other)
    for term, node in ids.items():
        own_values = {name: _plain(listed) for name, listed in values.get(term, {}).items()}
        short_name = node if isinstance(term, BNode) else _short(node)
        label = own_values.get("label", own_values.get("name", short_name))
        collector.add_node(node, own_values | {"label": label})
    for subject, predicate, other in triples:
        if not isinstance(other, Literal):
            collector.add_edge(ids[subject], ids[other], {"predicate": names[str(predicate)]})
    types: dict[str, str] = {}
    for subject, predicate, other in triples:
        if predicate == RDF.type and not isinstance(other, Literal):
            types.setdefault(ids[subject], _short(ids[other]))  # of several, the first
    graph = collector.graph(directed=True)
    if len(set(types.values())) < 2:
        return graph
    classes = [ids[other] for _, predicate, other in triples if predicate == RDF.type and other in ids]
    return with_types(graph, dict.fromkeys(classes, "Class") | types)
