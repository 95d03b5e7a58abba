"""Asks every question, and keeps the answers that are most worth knowing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nodelens.algorithms.discovery import faults, hubs, leads, places, plain_to_see, positions, within_types
from nodelens.algorithms.discovery.beyond_degrees import beyond_degrees, returned_ties
from nodelens.algorithms.discovery.finding import Finding, Inquiry
from nodelens.algorithms.errors import InputError, quote, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.row_shuffles import is_made_from_rows
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.kinds import main_kinds, relations
from nodelens.algorithms.structure.two_mode import sides

Question = Callable[[Inquiry], Iterator[Finding]]
_LEADS: list[Question] = [leads.ring_leads, leads.fan_leads, leads.shared_leads]
_QUICK_QUESTIONS: list[Question] = [faults.placeholders, hubs.hubs, hubs.heavyweights, plain_to_see.mixing]
_SLOW_QUESTIONS: list[Question] = [
    faults.duplicates,
    places.nearness,
    plain_to_see.signs,
    plain_to_see.change,
    returned_ties,
    positions.core,
    positions.unlike_roles,
    *_LEADS,
]
_ONLY_FOR_THE_WHOLE_GRAPH = (faults.placeholders, faults.duplicates, plain_to_see.change, *_LEADS)
# A figure over advice and friendship together is true of neither.
_NOT_POOLED = ("returned", "triangles", "degrees")
_IGNORING_ARROWS = ("triangles", "degrees", "bridge", "pieces")
_FEWEST_EDGES = 5
_MOST_TYPES = 4


def _with_arrows_remark(found: Finding) -> Finding:
    if found.topic not in _IGNORING_ARROWS:
        return found
    return replace(found, sentence=f"{found.sentence} Arrows are ignored.")


def _answers(inquiry: Inquiry) -> list[Finding]:
    """Return all that the questions find in one graph, the most telling first."""
    questions = [*_QUICK_QUESTIONS, *_SLOW_QUESTIONS] if inquiry.thorough else _QUICK_QUESTIONS
    if inquiry.kind is not None:
        questions = [question for question in questions if question not in _ONLY_FOR_THE_WHOLE_GRAPH]
    found: list[Finding] = []
    for done, question in enumerate(questions):
        stage = progress.stage(0.3 * done / len(questions), 0.3 * (done + 1) / len(questions))
        with stage, suppress(InputError):  # a question refuses a graph that it doesn't apply to
            found += question(inquiry)
    if inquiry.thorough:
        with progress.stage(0.3, 1):
            found += beyond_degrees(inquiry)
    if any(one.topic == "nearness" for one in found):  # two places near a third are near each other
        found = [one for one in found if one.topic != "triangles"]
    if inquiry.graph.directed:
        found = [_with_arrows_remark(one) for one in found]
    return sorted(found, key=lambda one: -one.interest)


def _pooled(found: list[Finding], kinds: int, has_each_its_own: bool) -> list[Finding]:
    """Return the findings of a graph with several kinds of tie, each saying that it counts them all."""
    remark = f"This counts the {kinds:,} kinds of tie together."
    pooled = []
    for finding in found:
        if has_each_its_own and finding.topic in _NOT_POOLED:
            continue
        if finding.p_value is not None:
            finding = replace(finding, sentence=f"{finding.sentence} {remark}")
        pooled.append(finding)
    return pooled


def _of_kind(whole: Inquiry, kind: str) -> list[Finding]:
    graph = whole.graph.only(kind, keep_nodes=True)
    if graph.m < _FEWEST_EDGES:
        return []
    name = quote(kind) if kind else "Without a kind"
    found = _answers(replace(whole, graph=graph, kind=kind))
    return [replace(one, title=f"{name}: {one.title}", kind=kind) for one in found]


def _of_a_typed_graph(graph: Graph, seed: int, thorough: bool, most: int) -> list[Finding]:
    """Return the findings within each type. The usual questions are asked only of ties inside one type."""
    assert graph.node_types
    pairs = within_types.joined_types(graph)
    inside = [own for own, other in pairs if own == other][:_MOST_TYPES]
    further = len(pairs) + leads.questions_about_leads(graph)
    inquiry = Inquiry(graph, seed, thorough, {"seed": seed}, 1 + len(inside), further_questions=further)
    found = list(within_types.hubs_within_types(inquiry))
    for question in [faults.placeholders, *(_LEADS if thorough else ())]:
        with progress.aside(), suppress(InputError):
            found += question(inquiry)
    found = sorted(found, key=lambda one: -one.interest)[:most]
    for done, name in enumerate(inside):
        part = graph.subgraph(graph.node_types.codes == graph.node_types.names.index(name))
        if part.m >= _FEWEST_EDGES:
            with progress.part(done, len(inside)):
                answers = _answers(replace(inquiry, graph=part, kind=""))
            own = [one for one in answers if one.topic != "hubs"][:most]
            found += [replace(one, title=f"Among {name}: {one.title}", types=(name,)) for one in own]
    if found or not thorough:
        return found
    said = "Within each type, no node has far more ties than the others."
    return [
        Finding("nothing", "There is little to find", said, f"{inquiry.questions} questions were asked", 0.9)
    ]


def _little_to_find(inquiry: Inquiry) -> Finding:
    said = "No groups, hubs or triangles go far enough beyond chance to matter"
    said += ", and no column says much about who ties with whom." if inquiry.columns else "."
    if is_made_from_rows(inquiry.graph):
        said += " Each row links all its members, so even random rows would give clusters."
    elif (modes := sides(inquiry.graph)) is not None and len(sizes := modes.value_counts()) == 2:
        said += (
            f" The edges run between two sides, of {sizes.min():,} and {sizes.max():,} nodes. "
            "Chance keeps those, so having many contacts on the smaller side is no surprise."
        )
    return Finding(
        "nothing", "There is little to find", said, f"{inquiry.questions} questions were asked", 0.9
    )


def findings(
    graph: Graph,
    thorough: bool = True,
    most: int = 8,
    seed: int = 0,
    communities: Mapping[str, Any] | None = None,
) -> list[Finding]:
    """Return what is most worth knowing about a graph, the most telling first. Each prints as sentences.

    A claim of structure must beat its null model at p < 0.01, times the number of questions asked, and be
    large enough to matter. If none does, a finding says so. With several kinds of tie, the findings of the
    whole graph are followed by those of each of the six largest kinds, which have their ``kind`` set.
    With several types of node, each is ranked and tested only among its own type.

    Parameters
    ----------
    graph : Graph
        The network.
    thorough : bool, default True
        Whether to ask the slow questions too.
    most : int, default 8
        How many to keep of the whole graph, and of each kind.
    seed : int, default 0
        The same seed gives the same result.
    communities : dict, optional
        The method, resolution, seed and weighted with which to find the groups. By default they are those
        of ``louvain(graph, seed=seed)``.

    Returns
    -------
    list[Finding]
        The findings.

    Examples
    --------
    >>> findings(Graph(range(30), [0] * 29, range(1, 30)))[0].title
    'One hub'
    """
    seed = whole_number("seed", seed)
    most = whole_number("most", most, 1)
    if graph.m < _FEWEST_EDGES:
        said = "Any pattern in so few edges could be chance."
        return [Finding("nothing", "Too small to tell", said, f"it takes {_FEWEST_EDGES}", 1)]
    if graph.node_types:
        return _of_a_typed_graph(graph, seed, thorough, most)
    kinds = main_kinds(graph)
    graphs = 1 + len(kinds)
    inquiry = Inquiry(
        graph,
        seed,
        thorough,
        {"seed": seed, **(communities or {})},
        graphs,
        None,
        leads.questions_about_leads(graph),
    )
    with progress.part(0, graphs):
        of_the_whole = _answers(inquiry)
    if len(graph.kinds) > 1:
        has_each_its_own = len(kinds) == len(relations(graph))
        of_the_whole = _pooled(of_the_whole, len(graph.kinds), has_each_its_own)
    of_kinds = []
    for done, kind in enumerate(kinds, 1):
        with progress.part(done, graphs):
            of_kinds += _of_kind(inquiry, kind)[:most]
    if thorough and all(one.p_value is None for one in (*of_the_whole, *of_kinds)):
        of_the_whole.append(_little_to_find(inquiry))
        of_the_whole.sort(key=lambda one: -one.interest)
    return [*of_the_whole[:most], *of_kinds]
