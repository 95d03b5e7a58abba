"""The one table of papers that every export becomes, and how the repeats in it are found."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array
from nodelens.formats.tables.rows import Cells

# All are text. From authors on they are lists, with semicolons, or with a line for each reference.
FIELDS = (
    "id", "doi", "title", "year", "citations",
    "authors", "author_ids", "keywords", "index_keywords", "addresses", "references",
)  # fmt: skip
NO_ID = "None"  # among the ids of a paper's authors, for an author who has none
_TELLING_TITLE = 25  # letters: many papers are called "Editorial"


def joined(values: Iterable[object]) -> str:
    return "; ".join(str(value).replace(";", ",") for value in values)


def papers_of(columns: pd.DataFrame | list[dict[str, Any]], database: str) -> pd.DataFrame:
    """Return the table of papers, from a column for each field or a dict for each paper.

    A gap is the empty text.
    """
    table = pd.DataFrame(columns).reindex(columns=list(FIELDS), fill_value="").astype("str").fillna("")
    return table.assign(database=database)


def cells_of(column: pd.Series) -> Cells:
    cells = pa.array(column.array)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def numbers_in(column: pd.Series, pattern: str) -> pd.Series:
    """Return the first whole number in each cell that matches the pattern."""
    codes, texts = pd.factorize(column)
    found = pd.to_numeric(texts.str.replace(",", "").str.extract(f"({pattern})", expand=False)).astype(
        "Int64"
    )
    return pd.Series(found.take(codes), column.index)


def counts_in(column: pd.Series) -> pd.Series:
    """Return the first whole number in each cell, whose thousands may be set apart: 1,200 or 1.200."""
    return numbers_in(column.str.replace("[.'’ \u00a0\u202f](\\d{3})\\b", r"\1", regex=True), r"\d{1,9}")


def plain_dois(texts: pd.Series) -> pd.Series:
    texts = texts.str.lower()
    if (texts.str.startswith("10.") | (texts == "")).all():
        return texts
    return texts.str.extract(r"(10\.\d{4,}/\S+)", expand=False).fillna("")


def _by_title(papers: pd.DataFrame) -> pd.Series:
    letters = papers["title"].str.lower().str.normalize("NFKD").str.replace(r"[^\pL\pN]+", "", regex=True)
    author = papers["authors"].str.lower().str.replace(r"[^\pL].*", "", regex=True)
    year = numbers_in(papers["year"], r"\d{4}").astype(str).fillna("")
    return (letters + year + author.where(letters.str.len() < _TELLING_TITLE, "")).where(letters != "", "")


def _merged_by_key(keys: pd.Series, same: Array) -> Array:
    """Return for each paper the first that it repeats, counting those that share a key as one.

    ``same`` gives the first paper that each is already known to be.
    """
    given = (keys != "").to_numpy()
    codes, distinct = pd.factorize(keys[given])
    if len(distinct) == len(codes):
        return same
    lowest = np.full(len(distinct), len(keys))
    np.minimum.at(lowest, codes, same[given])
    merged = np.arange(len(keys))
    np.minimum.at(merged, same[given], lowest[codes])
    return merged[merged[same]]


def without_repeats(papers: pd.DataFrame) -> pd.DataFrame:
    """Return each paper once. What it lacks is taken from its repeats.

    Papers are one if they share an id, a DOI, or a title and a year while nothing tells them apart.
    """
    dois = plain_dois(papers["doi"])
    ids = papers["id"]
    same = np.arange(len(papers))
    for keys in (ids, dois):
        same = _merged_by_key(keys, same)
    if papers["database"].nunique() > 1 or (ids == "").any():
        titles = _by_title(papers)
        several_dois = dois.mask(dois == "").groupby(titles).transform("nunique") > 1
        several_ids = ids.mask(ids == "").groupby([titles, papers["database"]]).transform("nunique") > 1
        same = _merged_by_key(
            titles.mask(several_dois | several_ids.groupby(titles).transform("any"), ""), same
        )
    papers = papers.assign(doi=dois)
    if (same == np.arange(len(papers))).all():
        return papers
    with_ids_first = np.argsort((papers["author_ids"] == "").to_numpy(), kind="stable")
    ordered = papers.mask(papers == "").iloc[with_ids_first]
    return ordered.groupby(same[with_ids_first]).first().fillna("").reset_index(drop=True)
