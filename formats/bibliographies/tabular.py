"""Exports that are tables: a row a paper."""

from typing import NamedTuple

import pandas as pd

from nodelens.algorithms import column_names
from nodelens.algorithms.errors import InputError, counted
from nodelens.formats.bibliographies.papers import papers_of
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.rows import Rows


class Database(NamedTuple):
    title: str
    signs: tuple[str, ...]  # a header has one of these, beside the authors and the title
    headers: dict[str, tuple[str, ...]]  # for each field, as column_names.plain spells them


_SCOPUS = Database(
    "Scopus",
    ("eid", "authorsid", "sourcetitle", "citedby"),
    {
        "id": ("eid",),
        "doi": ("doi",),
        "title": ("title",),
        "year": ("year",),
        "citations": ("citedby",),
        "authors": ("authors", "authorfullnames"),
        "author_ids": ("authorsid", "authorids"),
        "keywords": ("authorkeywords",),
        "index_keywords": ("indexkeywords",),
        "addresses": ("affiliations",),
        "references": ("references",),
    },
)
_WEB_OF_SCIENCE = Database(
    "Web of Science",
    ("pt", "ut", "utuniquewosid", "publicationtype"),
    {
        "id": ("ut", "utuniquewosid"),
        "doi": ("di", "doi"),
        "title": ("ti", "articletitle"),
        "year": ("py", "publicationyear"),
        "citations": ("tc", "timescitedwoscore", "timescitedalldatabases"),
        "authors": ("au", "authors"),
        "keywords": ("de", "authorkeywords"),
        "index_keywords": ("id", "keywordsplus"),
        "addresses": ("c1", "addresses"),
        "references": ("cr", "citedreferences"),
    },
)
_PUBMED = Database(
    "PubMed",
    ("journalbook", "firstauthor"),
    {
        "id": ("pmid",),
        "doi": ("doi",),
        "title": ("title",),
        "year": ("publicationyear",),
        "authors": ("authors",),
    },
)
_OPENALEX = Database(
    "OpenAlex",
    ("authorshipsauthorid", "authorshipsauthordisplayname", "authorshipsrawauthorname", "referencedworks"),
    {
        "id": ("id",),
        "doi": ("doi",),
        "title": ("title", "displayname"),
        "year": ("publicationyear",),
        "citations": ("citedbycount",),
        "authors": ("authorshipsauthordisplayname", "authorshipsrawauthorname"),
        "author_ids": ("authorshipsauthorid",),
        "keywords": ("keywordsdisplayname",),
        "index_keywords": ("conceptsdisplayname", "topicsdisplayname"),
        "addresses": ("authorshipscountries",),
        "references": ("referencedworks",),
    },
)


def database_of(rows: Rows) -> tuple[Database, int] | None:
    """That whose header is among the first rows, and its place."""
    for place, row in enumerate(rows.head(10)):
        names = set(map(column_names.plain, row[:500]))
        for database in (_OPENALEX, _WEB_OF_SCIENCE, _PUBMED, _SCOPUS):
            wanted = (database.signs, database.headers["authors"], database.headers["title"])
            if all(not names.isdisjoint(one) for one in wanted) and "target" not in names:
                return database, place
    return None


def _rows(source: Source) -> Rows:
    """Between tabs, Web of Science takes no notice of quotes, and a title may open one and never close it."""
    if source.rows is None and source.text.lstrip().startswith("PT\t"):
        lines = source.text.split("\n")
        cells = [
            [
                cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell
                for cell in line.split("\t")
            ]
            for line in lines
        ]
        return Rows.from_lists(cells, range(1, len(lines) + 1))
    return rows_of(source)


def _with_semicolons(papers: pd.DataFrame, database: Database) -> pd.DataFrame:
    authors = papers["authors"]
    if database is _OPENALEX:
        lists = papers.loc[:, "authors":"references"]
        return papers.assign(
            **{name: one.str.replace(";", ",").str.replace("|", ";") for name, one in lists.items()}
        )
    if database is _PUBMED:
        return papers.assign(authors=authors.str.removesuffix(".").str.replace(",", ";"))
    if (
        database is _SCOPUS and not authors.str.contains(";", regex=False).any()
    ):  # as it wrote them until 2023
        authors = authors.str.replace(r"\.,( Jr\.)?( |$)", r".\1; ", regex=True)
    return papers.assign(authors=authors)


def read_table_of_papers(source: Source) -> pd.DataFrame:
    rows = _rows(source)
    if not (found := database_of(rows)):
        raise InputError("No row of this table is the header of an export of papers.")
    database, place = found
    table = Table(header := rows.row(place), rows.take(slice(place + 1, None)), place)
    table.note_skipped(source)
    table.check_widths()
    source.report.rows = [(int(line), row[:12]) for line, row in zip(rows.lines, rows.head(12), strict=False)]
    source.report.record("header", int(rows.lines[place]), [int(rows.lines[place])])
    places = {field: column_names.find(header, names) for field, names in database.headers.items()}
    columns = {
        field: pd.array(table.body.column(at), dtype="str") for field, at in places.items() if at is not None
    }
    papers = papers_of(columns, database.title)
    papers = papers[
        papers["title"] != header[places["title"] or 0]
    ]  # files joined end to end repeat the header
    if (is_no_paper := (papers[["id", "doi", "title"]] == "").all(axis=1)).any():  # such as a row of totals
        source.notes.append(f"Skipped {counted(int(is_no_paper.sum()), 'row')} with no title, DOI or id.")
        papers = papers[~is_no_paper]
    for name in ("authors", "author_ids"):
        papers[name] = papers[name].mask(papers[name].str.startswith(("[No author", "[Anonymous]")), "")
    return _with_semicolons(papers, database)
