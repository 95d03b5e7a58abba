"""Telling which references mean the same work: by DOI, and else by first author, year, source and page."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.formats.bibliographies.names import INITIALS, SUFFIX, surname_and_initial

# Square brackets in a DOI come in pairs. A lone one closes Web of Science's list of several DOIs.
_DOI = re.compile(r"\b10\.\d{4,}/(?:\[[^\s\[\]]*\]|[^\s,\]])+")
_WEB_OF_SCIENCE = re.compile(r"(?:(?P<author>[^,]+(?:, [^,\d]{1,25})?), )?(?P<year>\d{4}), (?P<source>[^,]+)")
_YEAR = re.compile(r"\((\d{4})\)(?![\w\[<])")  # and no part of a DOI
_SCOPUS_AUTHOR = re.compile(
    rf"((?:[^\s,;]+ ){{0,3}}?[^\s,;]+),? ({INITIALS})(?:,? {SUFFIX})?(?:[,;] ?|$)|[Ee]t al\.[,;] "
)
_FIRST_PAGE = re.compile(r", (?:P|pp?\. )([A-Za-z]?\d+)\b")
_PLACE = re.compile(r"(,\s*(pp?\. .*|[\d\s–-]*|art\. no\..*))+$")  # volume, issue and pages
_LONGEST = 2000  # characters of a reference that are searched


class Reference(NamedTuple):
    doi: str
    author: str
    year: str
    source: str  # the journal, or the title of a book
    page: str = ""  # the first

    @property
    def key(self) -> str:
        """Return the author, year and source as a text to compare, or "" if there is only a year.

        Databases differ in punctuation, and in how many initials they give. A year alone says nothing.
        """
        source = re.sub(r"[\W_]", "", self.source.casefold())
        author = surname_and_initial(self.author)
        return f"{author} {self.year} {source}" if source or author else ""

    @property
    def label(self) -> str:
        title = self.source if len(self.source) <= 40 else f"{self.source[:39]}…"
        return " ".join(filter(None, (self.author or title or self.doi, self.year and f"({self.year})")))


def _from_dimensions(fields: list[str]) -> Reference:
    authors, _, source, year, _, _, pages, doi, own_id = fields[:9]
    author = authors.strip("[]").partition(";")[0].replace(",", "")
    if not re.fullmatch(r"\d{4}", year):
        year = ""
    return Reference(doi.lower() or own_id, author, year, source, pages.partition("-")[0])


def parsed(text: str) -> Reference:
    if len(fields := text.split("|")) >= 9:
        return _from_dimensions(fields)
    text = text[:_LONGEST]
    doi = found[0].lower().rstrip(".") if (found := _DOI.search(text)) else ""
    page = found[1].lower() if (found := _FIRST_PAGE.search(text)) else ""
    if (found := _WEB_OF_SCIENCE.match(text)) and not _YEAR.search(text.partition("DOI ")[0]):
        author = (found["author"] or "").replace("[Anonymous]", "")
        author = " ".join(re.sub("[.,*]", " ", author).split())
        return Reference(doi, author, found["year"], found["source"].strip(" ."), page)
    if text.startswith("https://openalex.org/"):
        return Reference("", "", "", text.rpartition("/")[2])
    author = ""
    at = 0
    while found := _SCOPUS_AUTHOR.match(text, at):
        if found[1] and not author:
            author = f"{found[1]} {re.sub('[. -]', '', found[2])}"
        at = found.end()
    before = text[at:]
    year = ""
    after = ""
    if years := list(_YEAR.finditer(text, at)):
        before = text[at : years[-1].start()]
        year = years[-1][1]
        after = text[years[-1].end() :]
    # Until 2023 the year stood between the title and the source, and since then it ends the reference.
    source = after.partition(",")[0].strip(" .") or _PLACE.sub("", before.strip()).rpartition(", ")[2]
    return Reference(doi, author, year, source.strip(" .,"), page)


def _keys_with_pages(references: list[Reference]) -> pd.Series:
    """Return keys that differ where first pages do. One without a page takes the only page that fits."""
    keys = pd.Series([one.key or None for one in references], dtype="str")
    pages = pd.Series([one.page or None for one in references], dtype="str")
    known = pages.groupby(keys).agg(["first", "nunique"])
    only_pages = keys.map(known["first"][known["nunique"] == 1]).astype("str")
    return keys + " " + pages.fillna(only_pages).fillna("")


def works_of(texts: pd.Index) -> tuple[pd.DataFrame, Array]:
    """Return the works that references mean, and each one's place among them, or -1 if it says too little."""
    references = []
    for text in texts.tolist():
        references.append(parsed(text))
        if len(references) % 5000 == 0:
            progress.report(len(references) / len(texts))
    dois = pd.Series([one.doi or None for one in references], dtype="str")
    keys = _keys_with_pages(references)
    known = dois.groupby(keys).agg(["first", "nunique"])
    codes, _ = pd.factorize(
        dois.fillna(keys.map(known["first"][known["nunique"] == 1]).astype("str")).fillna(keys)
    )
    first = np.unique(codes, return_index=True)[1][int((codes < 0).any()) :]
    chosen = [references[place] for place in first]
    table = pd.DataFrame({"label": [one.label for one in chosen], "reference": texts[first]}, dtype="str")
    table["published"] = pd.to_numeric(pd.Series([one.year or None for one in chosen], dtype="str")).astype(
        "Int64"
    )
    own_dois = dois.groupby(codes).first().reindex(range(len(first)))
    ids = own_dois.fillna(pd.Series([", ".join(filter(None, one[1:4])) for one in chosen], dtype="str"))
    return table.set_axis(pd.Index(column_names.distinct(ids.tolist(), 0), dtype=str)), codes
