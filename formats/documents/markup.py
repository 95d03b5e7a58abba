"""What GraphML and GEXF share: safe streaming of XML, typed attributes, and escaping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.runtime import progress
from nodelens.formats.source import Source

_CHUNK = 1 << 13  # elements that pile up keep the garbage collector busy
_FREE_FORM = {"data", "default"}  # in GraphML they may hold any XML, with its own <node>
_WITHOUT_TEXT = {"graph", "nodes", "edges"}  # the spaces between their million children are not kept
_IS_DIRECTED = {
    **dict.fromkeys(("directed", "true", "1"), True),
    **dict.fromkeys(("undirected", "mutual", "mixed", "false", "0"), False),
}
_INTEGER_TYPES = {"int", "integer", "long", "short", "byte", "biginteger"}
_FLOAT_TYPES = {"float", "double", "bigdecimal", "real"}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False, "": None}
_NOT_WHOLE = re.compile("[.eEN]")  # as in 1.0, 1e3 and NaN


@dataclass(slots=True)
class Element:
    """An XML element by its local name, with its line, which ElementTree doesn't keep."""

    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    text: str  # before its first child
    children: list["Element"]

    def get(self, name: str) -> str | None:
        return self.attributes.get(name)

    def within(self, tag: str) -> Iterator["Element"]:
        """Yield the descendants with this tag."""
        for child in self.children:
            if child.tag == tag:
                yield child
            elif child.children:
                yield from child.within(tag)


def _refuse_entity(*_: object) -> NoReturn:
    raise InputError("The XML declares entities, which nodelens refuses: they can expand without end.")


def _safe_parser() -> expat.XMLParserType:
    """Return a parser that refuses declarations of entities, and never fetches a DOCTYPE's DTD."""
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = _refuse_entity
    parser.UnparsedEntityDeclHandler = _refuse_entity
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)
    parser.ExternalEntityRefHandler = lambda *_: 1  # tells expat to go on without it
    return parser


def _collecting_parser(wanted: set[str], finished: list[Element], lines_above: int) -> expat.XMLParserType:
    """Return a parser that adds each ``wanted`` element to ``finished``, and any other to its parent."""
    parser = _safe_parser()
    current = Element("", {}, 0, None, "", [])
    ancestors: list[Element] = []
    open_free_forms = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current, open_free_forms
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        ancestors.append(current)
        current = Element(tag, attributes, parser.CurrentLineNumber + lines_above, current, "", [])
        if len(ancestors) > limits.NESTING:
            limits.check("levels of nested elements", len(ancestors), limits.NESTING, current.line)
        if tag in _FREE_FORM:
            open_free_forms += 1

    def add_text(text: str) -> None:
        if current.tag not in _WITHOUT_TEXT and not current.children:
            current.text += text

    def end(_: str) -> None:
        nonlocal current, open_free_forms
        closed = current
        current = ancestors.pop()
        if closed.tag in _FREE_FORM:
            open_free_forms -= 1
        if closed.tag in wanted and not open_free_forms:
            finished.append(closed)
        else:
            current.children.append(closed)

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = add_text
    parser.EndElementHandler = end
    return parser


def elements(source: Source, wanted: tuple[str, ...]) -> Iterator[Element]:
    """Yield each ``wanted`` element as it closes. It is not kept in its parent, so memory stays small."""
    text = source.text.lstrip()  # XML allows nothing before its declaration
    blank_lines = source.text.count("\n", 0, len(source.text) - len(text))
    finished: list[Element] = []
    parser = _collecting_parser(set(wanted), finished, blank_lines)
    try:
        for start in range(0, len(text), _CHUNK):
            progress.report(start / len(text))
            parser.Parse(text[start : start + _CHUNK], False)
            yield from finished
            finished.clear()
        parser.Parse(b"", True)
        yield from finished
    except expat.ExpatError as error:
        raise InputError(
            f"The XML is broken ({expat.ErrorString(error.code)}). Is the file cut short?",
            error.lineno + blank_lines,
        ) from error


def has_root(head: str, tag: str) -> bool:
    return head.lstrip().startswith("<") and bool(re.search(rf"<(\w+:)?{tag}[\s>]", head))


def is_directed(word: str | None, line: int) -> bool:
    if word in _IS_DIRECTED:
        return _IS_DIRECTED[word]
    spelled = (word or "undirected").strip().lower()
    if spelled not in _IS_DIRECTED:
        raise InputError(f"Expected 'directed' or 'undirected', not {quote(word)}.", line)
    return _IS_DIRECTED[spelled]


def typed(text: str, kind: str | None, name: str, line: int) -> Any:
    """Return an attribute's value as its declared type. An empty number is a missing one."""
    if kind is None:
        return text
    kind = kind.strip().lower()
    word = text.strip()
    if word == "null" and kind != "string":  # as Gephi writes a gap
        return None
    try:
        if kind in _FLOAT_TYPES:
            return float(text) if word else None
        if kind in _INTEGER_TYPES:
            if not word:
                return None
            return float(text) if _NOT_WHOLE.search(text) else int(text)
        if kind == "boolean":
            return _TRUTHS[word.lower()]
    except (ValueError, KeyError):
        raise InputError(
            f"{quote(name)} is declared as {kind}, but here it is {quote(text)}.", line
        ) from None
    return text


def declared_type(column: pd.Series) -> str:
    return {"b": "boolean", "i": "long", "u": "long", "f": "double"}.get(column.dtype.kind, "string")


def _spelled(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(value, float):
        return text.replace("inf", "INF")  # as XML Schema spells it
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise InputError(f"XML can't hold the control character in {text[:40]!r}. Write another format.")
    return text


def content(value: object) -> str:
    return escape(_spelled(value), {"\r": "&#13;"})


def attribute(value: object) -> str:
    """Return a value as an XML attribute holds it, with its quotes."""
    return quoteattr(_spelled(value))
