"""Telling which references mean the same work: by DOI, and else by first author, year and source."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import column_names, progress
from nodelens.algorithms.arrays import Array

_DOI = re.compile(r"\b10\.\d{4,}/[^\s,\]]+")
_WEB_OF_SCIENCE = re.compile(r"(?:(?P<author>[^,]+), )?(?P<year>\d{4}), (?P<source>[^,]+)")
_YEAR = re.compile(r"\((\d{4})\)")
_SCOPUS_AUTHOR = re.compile(
    r"((?:[^\s,]+ ){0,3}?[^\s,]+),? ((?:-?[^\W\d_a-z](?:\.|\b) ?){1,4})(?:, ?|$)|Et al\., "
)
_PLACE = re.compile(r"(,\s*(pp?\. .*|[\d\s–-]*|art\. no\..*))+$")  # volume, issue and pages


class Reference(NamedTuple):
    doi: str
    author: str
    year: str
    source: str  # the journal, or the title of a book

    @property
    def key(self) -> str:
        """Databases differ in punctuation, and in how many initials they give. A year alone says nothing."""
        surname, _, initials = self.author.rpartition(" ")
        source = re.sub(r"[\W_]", "", self.source.casefold())
        author = re.sub(r"[\W_]", "", (f"{surname} {initials[:1]}" if surname else initials).casefold())
        return f"{author} {self.year} {source}" if source or author else ""

    @property
    def label(self) -> str:
        title = self.source if len(self.source) <= 40 else f"{self.source[:39]}…"
        return " ".join(filter(None, (self.author or title or self.doi, self.year and f"({self.year})")))


def parsed(text: str) -> Reference:
    doi = found[0].lower().rstrip(".") if (found := _DOI.search(text)) else ""
    if found := _WEB_OF_SCIENCE.match(text):
        author = (found["author"] or "").replace("[Anonymous]", "").replace(".", "").strip("* ")
        return Reference(doi, author, found["year"], found["source"].strip(" ."))
    if text.startswith("https://openalex.org/"):
        return Reference("", "", "", text.rpartition("/")[2])
    author, at = "", 0
    while found := _SCOPUS_AUTHOR.match(text, at):
        author, at = (
            author or (f"{found[1]} {re.sub('[. -]', '', found[2])}" if found[1] else ""),
            found.end(),
        )
    before, year, after = text[at:], "", ""
    if years := list(_YEAR.finditer(text, at)):
        before, year, after = text[at : years[-1].start()], years[-1][1], text[years[-1].end() :]
    # Until 2023 the year stood between the title and the source, and since then it ends the reference.
    source = after.partition(",")[0].strip(" .") or _PLACE.sub("", before.strip()).rpartition(", ")[2]
    return Reference(doi, author, year, source.strip(" .,"))


def works_of(texts: pd.Index) -> tuple[pd.DataFrame, Array]:
    """The works that references mean, and each one's place among them, or -1 if it says too little."""
    references = []
    for text in texts.tolist():
        references.append(parsed(text[:2000]))
        if len(references) % 5000 == 0:
            progress.report(len(references) / len(texts))
    dois = pd.Series([one.doi or None for one in references], dtype="str")
    keys = pd.Series([one.key or None for one in references], dtype="str")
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
    ids = own_dois.fillna(pd.Series([", ".join(filter(None, one[1:])) for one in chosen], dtype="str"))
    return table.set_axis(pd.Index(column_names.distinct(ids.tolist(), 0), dtype=str)), codes
