"""Recognising an export of papers, and reading it into the table of papers."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from nodelens.formats.bibliographies import tagged
from nodelens.formats.bibliographies.bibtex import read_bibtex
from nodelens.formats.bibliographies.headings import database_of
from nodelens.formats.bibliographies.openalex import read_openalex
from nodelens.formats.bibliographies.tabular import read_table_of_papers
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows

_HEAD = 20_000
_OPENALEX_WORK = (
    r'(?s)\A(?=[\[{])(?=.*"id"\s*:\s*"https:\\?/\\?/openalex\.org\\?/W).*"(authorships|referenced_works)"'
)
_AUTHORS = r"(?i)auth?or|contributors|作者|\bA[UF]\b"
_GRAPH_DOCUMENT = r"(?i)[\[{<*]|nodedef>"  # whose nodes may be papers, with the same headings


class Export(NamedTuple):
    title: str
    read: Callable[[Source], pd.DataFrame]


_BY_START = {
    r"(?m)^TY +- ": Export("RIS", tagged.read_ris),
    r"\AFN .*\nVR |\APT [A-Z]\n[A-Z][A-Z\d] ": Export("Web of Science", tagged.read_web_of_science),
    r"\APMID- *\d": Export("PubMed", tagged.read_pubmed),
    r"(?im)^[ \t]*@(?!prefix|base)[a-z]+[ \t]*[{(][^\n]*,\s*[\w-]+\s*=": Export("BibTeX", read_bibtex),
    _OPENALEX_WORK: Export("OpenAlex", read_openalex),
}


def _header_lines(head: str) -> Rows:
    """Return the lines that could be the header of a table of papers, cut at any usual separator."""
    lines = [line for line in head.split("\n")[:10] if re.search(_AUTHORS, line)]
    return Rows.from_lists([re.split(r'"?[,;\t|]"?', line.strip('" ')) for line in lines], range(len(lines)))


def export_of(source: Source) -> Export | None:
    rows = source.rows
    if rows is None:
        head = source.text[:_HEAD].lstrip()
        for start, export in _BY_START.items():
            if re.search(start, head):
                return export
        if re.match(_GRAPH_DOCUMENT, head):
            return None
        rows = _header_lines(head)
    found = database_of(rows)
    return Export(found[0].title, read_table_of_papers) if found else None
