"""Graphviz's DOT. pydot's parser takes about 2 ms an edge, and leaves defaults and subgraphs unresolved."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_BLANK = r"(?:\s+|//[^\n]*|\#[^\n]*|/\*.*?\*/)*+"
_TOKEN = re.compile(
    _BLANK
    + r"""(?: (?P<mark>--|->|[{}\[\];,=:+]) | "(?P<quoted>(?:[^"\\]|\\.)*+)" | (?P<html><)
    | (?P<word>-?(?:[\w.]|[^\x00-\x7f])+) | (?P<end>\Z) | (?P<stray>.) )""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")

_LABELS = ("label", "xlabel", "headlabel", "taillabel")
Attributes = dict[str, str]


class _Html(str):
    """A text that stood in angle brackets."""


class _Token(NamedTuple):
    kind: str  # "id", "end", or the keyword or mark itself
    text: str
    line: int


def recognises(head: str) -> bool:
    start = rf'{_BLANK}(strict\s+)?(di)?graph\b\s*("[^"]*"|[\w.]+)?{_BLANK}\{{'
    return bool(re.match(start, head, re.IGNORECASE | re.DOTALL))


def _html_end(text: str, start: int, line: int) -> int:
    depth = 0
    for bracket in re.compile("[<>]").finditer(text, start):
        depth += 1 if bracket[0] == "<" else -1
        if not depth:
            return bracket.end()
    raise InputError("A < opens here and is never closed. Is the file cut short?", line)


def _tokens(text: str) -> Iterator[_Token]:
    at = 0
    counted_to = 0
    line = 1
    while match := _TOKEN.match(text, at):
        kind = match.lastgroup or ""
        at = match.end()
        value = match[kind]
        start = match.start(kind)
        line = line + text.count("\n", counted_to, start)
        counted_to = start
        if kind == "stray":
            raise InputError(f"Didn't expect {quote(text[start : start + 20])}. Is the file cut short?", line)
        if kind == "html":
            at = _html_end(text, start, line)
            yield _Token("id", _Html(text[start + 1 : at - 1]), line)
        elif kind == "quoted":
            yield _Token("id", value.replace("\\\n", "").replace('\\"', '"'), line)
        elif kind == "word":
            keyword_or_id = value.lower() if value.lower() in _KEYWORDS else "id"
            yield _Token(keyword_or_id, value, line)
        else:
            yield _Token(value or "end", value, line)


class _Parser:
    """One graph, by the grammar at graphviz.org/doc/info/lang.html."""

    def __init__(self, tokens: Iterator[_Token], first: _Token) -> None:
        self._tokens = tokens
        self.next = first
        self.nodes: dict[str, Attributes] = {}
        self.edges: dict[object, tuple[str, str, Attributes, int]] = {}
        # The defaults and the nodes of each, by its name.
        self._subgraphs: dict[str, tuple[dict[str, Attributes], list[str]]] = {}
        self._strict = self._skip("strict")
        self.directed = self._take("graph", "digraph").kind == "digraph"
        self.name = self._id() if self.next.kind == "id" else ""
        self._block({"node": {}, "edge": {}}, 0)

    def _take(self, *kinds: str) -> _Token:
        token = self.next
        if token.kind not in kinds:
            wanted = " or ".join("a name" if kind == "id" else quote(kind) for kind in kinds)
            if token.kind == "end":
                raise InputError(f"Expected {wanted}, but the file ends. Is it cut short?", token.line)
            raise InputError(f"Expected {wanted}, but found {quote(token.text)}.", token.line)
        self.next = next(self._tokens)
        return token

    def _skip(self, *kinds: str) -> bool:
        return self.next.kind in kinds and bool(self._take(*kinds))

    def _id(self) -> str:
        text = self._take("id").text
        while self._skip("+"):
            text += self._take("id").text
        return text

    def _attributes(self) -> Attributes:
        found = {}
        while self._skip("["):
            while not self._skip("]"):
                name = self._id()
                found[name] = self._id() if self._skip("=") else "true"
                self._skip(",", ";")
        return found

    def _block(self, outer: dict[str, Attributes], depth: int, name: str = "") -> list[str]:
        """Read a block in braces, and return the nodes in it.

        A later subgraph of its name goes on with those and its defaults.
        """
        limits.check("levels of nested subgraphs", depth, limits.NESTING, self.next.line)
        fresh: tuple[dict[str, Attributes], list[str]] = {"node": {}, "edge": {}}, []
        own, members = self._subgraphs.setdefault(name, fresh) if name else fresh
        defaults = {kind: outer[kind] | own[kind] for kind in own}
        self._take("{")
        while not self._skip("}"):
            if self.next.kind in ("graph", "node", "edge"):
                kind = self._take(self.next.kind).kind
                given = self._attributes()
                for kept in (own, defaults):
                    kept.get(kind, {}).update(given)
            elif not self._skip(";"):
                members += self._statement(defaults, depth)
        return list(dict.fromkeys(members))

    def _end(self, defaults: dict[str, Attributes], depth: int) -> list[str]:
        """Read one end of an edge, and return its nodes. A setting such as rankdir=LR has none."""
        if self._skip("subgraph") or self.next.kind == "{":
            name = self._id() if self.next.kind == "id" else ""
            if name in self._subgraphs and self.next.kind != "{":  # the older way to mean its nodes
                return list(dict.fromkeys(self._subgraphs[name][1]))
            members = self._block(defaults, depth + 1, name)
            if name.startswith("cluster"):
                for node in members:
                    self.nodes[node].setdefault("cluster", name)
            return members
        members = []
        while not members or self._skip(","):
            node = self._id()
            if self._skip("="):
                self._id()
                break
            while self._skip(":"):  # a port
                self._id()
            self.nodes.setdefault(node, dict(defaults["node"]))
            members.append(node)
        return members

    def _statement(self, defaults: dict[str, Attributes], depth: int) -> list[str]:
        line = self.next.line
        ends = [self._end(defaults, depth)]
        link = "->" if self.directed else "--"
        while self.next.kind in ("--", "->"):
            self._take(link)
            ends.append(self._end(defaults, depth))
        given = self._attributes()
        if len(ends) == 1:
            for node in ends[0]:
                self.nodes[node].update(given)
        for tails, heads in pairwise(ends):
            limits.check("edges", len(self.edges) + len(tails) * len(heads), limits.EDGES)
            for tail, head in ((tail, head) for tail in tails for head in heads):
                pair = (tail, head) if self.directed else frozenset((tail, head))
                edge = tail, head, dict(defaults["edge"]), line
                key = pair if self._strict else len(self.edges)  # a strict graph has one edge a pair
                self.edges.setdefault(key, edge)[2].update(given)
        return [node for end in ends for node in end]


def _as_shown(label: str, names: dict[str, str]) -> str:
    """Return the text that Graphviz draws, on one line. ``names`` says what escapes such as \\N stand for."""
    if isinstance(label, _Html):
        label = re.sub(r"<[^>]*>", "", re.sub(r"(?i)<br[^>]*>|</td>", " ", label))
    else:
        meanings = {"n": " ", "l": " ", "r": " "} | names
        label = re.sub(r"\\(.)", lambda escape: meanings.get(escape[1], escape[1]), label)
    return " ".join(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), label).split())


def _with_labels(given: Attributes, names: dict[str, str]) -> Attributes:
    shown = {
        name: _as_shown(value, names) if name in _LABELS else str(value) for name, value in given.items()
    }
    return {name: value for name, value in shown.items() if value}


def _node_values(node: str, given: Attributes, graph: str) -> Attributes:
    values = _with_labels(given, {"N": node, "G": graph})
    if given.get("label") == r"\N":  # as it is by default
        values.pop("label", None)
    place = values.get("pos", "").rstrip("!").split(",")
    if len(place) == 2 and all(map(words.is_number, place)):
        del values["pos"]
        values["x"], values["y"] = place
    if "fillcolor" in values:
        if "color" in values:
            values["pencolor"] = values["color"]
        values["color"] = values.pop("fillcolor")
    return values


def read(source: Source) -> Graph:
    tokens = _tokens(source.text)
    graphs = [_Parser(tokens, next(tokens))]
    while graphs[-1].next.kind != "end":
        graphs.append(_Parser(tokens, graphs[-1].next))
    names = [graph.name or str(place) for place, graph in enumerate(graphs, 1)]
    graph = graphs[source.choose_relation(names, "graph")]
    collector = Collector(source, untyped=True)
    for node, given in graph.nodes.items():
        collector.add_node(str(node), _node_values(node, given, graph.name))
    link = "->" if graph.directed else "--"
    for tail, head, given, line in graph.edges.values():
        whole = f"{tail}{link}{head}"
        values = _with_labels(given, {"T": tail, "H": head, "E": whole, "G": graph.name})
        values.pop("pos", None)
        is_arc = False if given.get("dir") in ("none", "both") else None
        collector.add_edge(str(tail), str(head), values, is_arc, line)
    source.report.y_up = True
    return collector.graph(graph.directed)
