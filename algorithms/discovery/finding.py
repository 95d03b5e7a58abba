"""A finding, and what all the searches for one share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.kinds import telling_columns
from nodelens.algorithms.cleaning.thesaurus import names_of
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.kinds import class_nodes

LEVEL = 0.01  # the chance of any false claim about a graph without structure
_QUESTIONS_PER_GRAPH = 15  # questions that are asked of every graph. Each column adds two
_MOST_NAMED = 5


@dataclass(frozen=True, repr=False)
class Finding(Shown):
    topic: str
    title: str
    sentence: str
    evidence: str
    interest: float  # from 0 to 1, for their order
    p_value: float | None = None  # allowing for all the questions asked. A fault in the data has none
    nodes: tuple[str, ...] = ()  # the ids of those that it is about
    pairs: tuple[tuple[str, str], ...] = ()
    column: str | None = None
    groups: pd.Series | None = None
    kind: str | None = None  # the kind of tie that it is about, unless it is about the whole graph
    types: tuple[str, ...] = ()  # the types of node that it is about, in a graph that has several

    def __str__(self) -> str:
        return f"{self.title}. {self.sentence} ({self.evidence})"

    def _headline(self) -> str:
        return str(self)


class Claim(NamedTuple):
    """A figure that differs from chance clearly, and by enough to matter."""

    observed: float
    expected: float
    p_value: float  # allowing for all the questions asked
    graphs: str  # what a sentence calls the graphs that stand for chance

    @property
    def is_above(self) -> bool:
        return self.observed > self.expected


@dataclass
class Inquiry:
    graph: Graph
    seed: int
    thorough: bool
    communities: Mapping[str, Any]  # the settings with which they are found
    graphs: int  # of which the questions are asked: the whole, and one for each kind of tie
    kind: str | None = None
    further_questions: int = 0  # those about types and leads, which few graphs are asked

    @cached_property
    def seeds(self) -> list[int]:
        """A seed for each random graph.

        The random graphs of a large graph hardly differ, so it gets fewer.
        """
        size = self.graph.n + len(self.graph.sources)
        count = int(np.clip(1_000_000 // size, 6, 30))
        return np.random.SeedSequence(self.seed).generate_state(count).tolist()

    @cached_property
    def is_a_class(self) -> Array:
        return class_nodes(self.graph)

    @cached_property
    def columns(self) -> list[str]:
        return telling_columns(self.graph)

    @property
    def questions(self) -> int:
        return self.graphs * (_QUESTIONS_PER_GRAPH + 2 * len(self.columns)) + self.further_questions

    def allowed(self, p_value: float) -> float | None:
        """Return the p-value times the number of questions (Bonferroni), or None if it supports no claim."""
        return p_value * self.questions if p_value * self.questions < LEVEL else None

    @cached_property
    def names(self) -> pd.Series:
        return names_of(self.graph.nodes)

    def named(self, nodes: Array) -> str:
        """Return the nodes' names as a list in words. Of more than five, four are named."""
        names = self.names.iloc[nodes].tolist()
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} others"]
        return listed(names)

    def ids(self, nodes: Array) -> tuple[str, ...]:
        return tuple(self.graph.ids[nodes])


def _shortened(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def listed(texts: Iterable[str]) -> str:
    """Return the texts as "a, b and c". Long texts are cut short."""
    *others, last = map(_shortened, texts)
    if not others:
        return last
    if any("," in text for text in (*others, last)):
        return f"{'; '.join(others)}; and {last}"
    return f"{', '.join(others)} and {last}"


def highest(values: Array, count: int) -> Array:
    """Return the places of the ``count`` highest values, and of any that equal the last of those."""
    order = np.argsort(-values, kind="stable")
    return order[values[order] >= values[order[count - 1]]]


def listed_counts(counts: Array) -> str:
    """Return the counts of ``highest`` nodes, to follow their names from ``Inquiry.named``."""
    texts = [f"{count:,}" for count in counts[:_MOST_NAMED]]
    if len(counts) > _MOST_NAMED:
        texts[-1] += " each"
    between = ", " if counts.max() < 1000 else "; "  # a comma also groups the digits
    return between.join(texts)


def ties_of(graph: Graph) -> str:
    """Return what a share of the edges is a share of. A tie that goes both ways is two arcs."""
    return "arcs" if graph.directed else "ties"


def loops_remark(graph: Graph) -> str:
    """Return a sentence to follow a share of the edges, or "" if the graph has no self-loop."""
    return " Self-loops are not counted." if (graph.sources == graph.targets).any() else ""


def share(part: float) -> str:
    """Return a whole percentage, which is 0% or 100% only for none or all."""
    part = round(part, 12)  # a sum of shares can miss 1 by rounding
    if 0 < part < 0.005 or 0.995 <= part < 1:
        return "under 1%" if part < 0.5 else "over 99%"
    return f"{part:.0%}"
