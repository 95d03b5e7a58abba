"""What GraphML and GEXF share: safe streaming of XML, typed attributes, and escaping."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import fromstring
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler, feature_external_ges
from xml.sax.saxutils import escape, quoteattr
from xml.sax.xmlreader import AttributesImpl

import pandas as pd
from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.runtime import progress
from nodelens.formats.documents.runs import Syntax
from nodelens.formats.source import Source

_CHUNK = 1 << 13  # elements that pile up keep the garbage collector busy
_FREE_FORM = ("data", "default")  # in GraphML they may hold any XML, with its own <node>


@dataclass(slots=True)
class Element:
    """An XML element by its local name, with its line, which ElementTree doesn't keep."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def get(self, name: str) -> str | None:
        return self.attributes.get(name)

    def within(self, tag: str) -> Iterator["Element"]:
        """The descendants with this tag."""
        for child in self.children:
            if child.tag == tag:
                yield child
            elif child.children:
                yield from child.within(tag)


class _Collector(ContentHandler):
    def __init__(self, wanted: tuple[str, ...], line: Callable[[], int]) -> None:
        super().__init__()
        self.wanted = wanted
        self.line = line
        self.open = [Element("", {}, 0, None)]
        self.finished: list[Element] = []
        self.free_form = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        element = Element(name.rpartition(":")[2], dict(attrs.items()), self.line(), self.open[-1])
        if len(self.open) > limits.NESTING:
            limits.check("levels of nested elements", len(self.open), limits.NESTING, element.line)
        self.open.append(element)
        self.free_form += element.tag in _FREE_FORM

    def characters(self, content: str) -> None:
        if not self.open[-1].children and self.open[-1].tag not in ("graph", "nodes", "edges"):
            self.open[-1].text += content

    def endElement(self, name: str) -> None:
        element = self.open.pop()
        self.free_form -= element.tag in _FREE_FORM
        (
            self.finished if element.tag in self.wanted and not self.free_form else self.open[-1].children
        ).append(element)


def elements(source: Source, wanted: tuple[str, ...]) -> Iterator[Element]:
    """Each ``wanted`` element as it closes. It is not kept in its parent, so memory stays small."""
    parser = create_parser(forbid_external=False)  # a DOCTYPE may name a DTD
    parser.setFeature(feature_external_ges, False)  # which is never fetched
    text = source.text.lstrip()  # XML allows nothing before its declaration
    blank_lines = source.text.count("\n", 0, len(source.text) - len(text))
    collector = _Collector(wanted, lambda: (parser.getLineNumber() or 1) + blank_lines)
    parser.setContentHandler(collector)
    try:
        for start in range(0, len(text), _CHUNK):
            progress.report(start / len(text))
            parser.feed(text[start : start + _CHUNK])
            yield from collector.finished
            collector.finished.clear()
        parser.close()
        yield from collector.finished
    except SAXParseException as error:
        raise InputError(
            f"The XML is broken ({error.getMessage()}). Is the file cut short?",
            (error.getLineNumber() or 1) + blank_lines,
        ) from error
    except DefusedXmlException as error:
        raise InputError(
            "The XML declares entities, which nodelens refuses: they can expand without end."
        ) from error


def edge_syntax(inner: bytes, value: bytes) -> Syntax:
    """Of an <edge> that has only ``inner`` elements. Its values are its ends, and what follows ``value``."""
    return Syntax(
        rb"(?=<edge\s)",
        rb'<edge(?:\s+[\w:.]+="[^"<]*")+\s*(?:/>|>\s*(?:%b)</edge>)\s*' % inner,
        rb'\sid="(?P<unused>[^\0-\x1f"<>&]+)"'
        + rb'|(?:\s(?:source|target)="|%b)(?!(?i:true|false)["<])' % value
        + rb'(?P<markup>[^\0-\x1f"<>]+)["<]|"[^"]*"',
        "&",
        lambda text: fromstring(f"<a>{text}</a>").text or "",  # without a < it can declare nothing
        b"<!--%b-->",
    )


def has_root(head: str, tag: str) -> bool:
    return head.lstrip().startswith("<") and bool(re.search(rf"<(\w+:)?{tag}[\s>]", head))


def is_directed(word: str | None, line: int) -> bool:
    spelled = (word or "undirected").strip().lower()
    if spelled not in ("directed", "true", "1", "undirected", "mutual", "mixed", "false", "0"):
        raise InputError(f"Expected 'directed' or 'undirected', not {quote(word)}.", line)
    return spelled in ("directed", "true", "1")


def typed(text: str, kind: str | None, name: str, line: int) -> Any:
    """An attribute's value as its declared type. An empty number is a missing one."""
    kind = kind and kind.strip().lower()
    if text.strip() == "null" and kind not in (None, "string"):  # as Gephi writes a gap
        return None
    try:
        if kind in ("int", "integer", "long", "short", "byte", "biginteger"):
            return None if not text.strip() else float(text) if re.search(r"[.eEN]", text) else int(text)
        if kind in ("float", "double", "bigdecimal", "real"):
            return float(text) if text.strip() else None
        if kind == "boolean":
            return {"true": True, "1": True, "false": False, "0": False, "": None}[text.strip().lower()]
    except (ValueError, KeyError):
        raise InputError(
            f"{quote(name)} is declared as {kind}, but here it is {quote(text)}.", line
        ) from None
    return text


def declared_type(column: pd.Series) -> str:
    return {"b": "boolean", "i": "long", "u": "long", "f": "double"}.get(column.dtype.kind, "string")


def _spelled(value: Any) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(value, float):
        return text.replace("inf", "INF")  # as XML Schema spells it
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise InputError(f"XML can't hold the control character in {text[:40]!r}. Write another format.")
    return text


def content(value: Any) -> str:
    return escape(_spelled(value), {"\r": "&#13;"})


def attribute(value: Any) -> str:
    """With its quotes."""
    return quoteattr(_spelled(value))
