"""BibTeX, from reference managers and from the databases themselves."""

import re
from functools import cache
from typing import Any

import bibtexparser
import pandas as pd
from bibtexparser.middlewares import names
from bibtexparser.model import Entry
from pylatexenc.latex2text import LatexNodes2Text

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.formats.bibliographies.papers import joined, papers_of
from nodelens.formats.bibliographies.reference_lists import one_on_each_line
from nodelens.formats.source import Source

_BETWEEN_REPEATS = {
    "author": " and ",
    "keyword": "; ",
    "keywords": "; ",
    "author_keywords": "; ",
    "affiliation": "; ",
    "note": "; ",
}


@cache
def _converter() -> Any:
    return LatexNodes2Text()


def _text(latex: str) -> str:
    """Return LaTeX as plain text on one line. The converter is slow, and takes a bare % or & for markup."""
    if "\\" in latex:
        latex = _converter().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
    return " ".join(re.sub("[{}]", "", latex).replace("~", " ").split())


def _person(name: str) -> str:
    """Return a name as "Last, First", in whichever order it was written."""
    parts = names.parse_single_name_into_parts(name, strict=False)
    return ", ".join(
        filter(None, (_text(" ".join(words)) for words in (parts.von + parts.last, parts.first, parts.jr)))
    )


def _words(listed: str) -> str:
    if ";" not in listed:
        listed = listed.replace(",", ";")
    return _text(listed)


def _fields(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Return an entry's fields. Of several with one name, lists are joined, and else the first holds."""
    fields: dict[str, str] = {}
    for key, value in pairs:
        key = key.lower()
        if not fields.get(key):
            fields[key] = value
        elif key in _BETWEEN_REPEATS:
            fields[key] += _BETWEEN_REPEATS[key] + value
    return fields


def _paper(fields: dict[str, str]) -> dict[str, str]:
    def first(*keys: str) -> str:
        return next((fields[key] for key in keys if fields.get(key)), "")

    progress.report()
    people = names.split_multiple_persons_names(" ".join(first("author").split()))
    cited = re.search(r"(?i)cited by:? *(\d[\d.,]*)", first("note"))
    citations = cited[1] if cited else first("times-cited")
    if "author_keywords" in fields or first("source") == "Scopus":  # Scopus's keywords are the index's
        keywords = first("author_keywords")
        index_keywords = first("keywords")
    else:
        keywords = first("keywords", "keyword")
        index_keywords = first("keywords-plus")
    return {
        "id": first("unique-id"),
        "doi": _text(first("doi")),
        "title": _text(first("title")),
        "year": first("year", "date"),
        "citations": citations,
        "authors": joined(_person(name) for name in people if name.lower() != "others"),
        "keywords": _words(keywords),
        "index_keywords": _words(index_keywords),
        "addresses": _text(re.sub(r"\.\s*\n", ".; ", first("affiliation", "affiliations"))),
        "references": _text(first("references") or first("cited-references").replace("\n", "; ")),
    }


def read_bibtex(source: Source) -> pd.DataFrame:
    library = bibtexparser.parse_string(source.text)
    entries = [[(field.key, str(field.value)) for field in entry.fields] for entry in library.entries]
    for block in library.failed_blocks:
        entry = block.ignore_error_block
        if isinstance(entry, Entry):  # only its key, or one of its fields, repeats
            entries.append(
                [
                    (field.key, re.sub(r'(?s)^[{"](.*)[}"]$', r"\1", str(field.value)))
                    for field in entry.fields
                ]
            )
        elif entry is None:
            raise InputError(
                "This entry is broken. Is a brace or a comma missing, or the file cut short?",
                (block.start_line or 0) + 1,
            )
    papers = papers_of([_paper(_fields(pairs)) for pairs in entries], "BibTeX")
    return papers.assign(references=one_on_each_line(papers["references"]))
