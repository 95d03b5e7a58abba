"""Exports that are tables: a row a paper."""

import pandas as pd

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.meanings import column_names
from nodelens.formats.bibliographies.headings import FIELDS_IN_TABLES, Database, database_of
from nodelens.formats.bibliographies.names import split_at_commas
from nodelens.formats.bibliographies.papers import NO_ID, papers_of
from nodelens.formats.bibliographies.reference_lists import one_on_each_line
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.rows import Rows

_GAPS = ("NA", "N/A", "NaN", "nan", "null", "None", "[]")  # as R, pandas and JSON write them
_NO_AUTHOR = ("[No author", "[Anonymous]")
_LISTS = ("full_names", "authors", "author_ids", "keywords", "index_keywords", "addresses", "references")


def _unquoted(cell: str) -> str:
    if cell.startswith('"') and cell.endswith('"'):
        return cell[1:-1].replace('""', '"')
    return cell


def _rows(source: Source) -> Rows:
    """Return the rows of an export.

    Between tabs, Web of Science takes no notice of quotes, and a title may open one and never close it.
    """
    if source.rows is None and source.text.lstrip().startswith("PT\t"):
        lines = source.text.split("\n")
        cells = [list(map(_unquoted, line.split("\t"))) for line in lines]
        return Rows.from_lists(cells, range(1, len(lines) + 1))
    return rows_of(source)


def _column(table: Table, header: list[str], headings: list[str]) -> pd.Series:
    """Return the first of the columns with these headings that has a value, or else an empty one."""
    spelled = list(map(column_names.plain, header))
    for heading in headings:
        if heading in spelled:
            column = pd.Series(pd.array(table.body.column(spelled.index(heading)), dtype="str"))
            column = column.mask(column.isin(_GAPS) | column.str.startswith(_NO_AUTHOR), "")
            if (column != "").any():
                return column
    return pd.Series("", range(len(table.body)), dtype="str")


def _count_with(cells: pd.Series, mark: str) -> int:
    return int(cells.str.contains(mark, regex=False).sum())


def _with_semicolons(cells: pd.Series, field: str, database: Database) -> pd.Series:
    """Return a column of lists with semicolons between the values, whatever stood between them."""
    if database.separator == ";":
        return cells
    if cells.str.startswith(("['", '["')).any():  # a list as Python or JSON writes it
        cells = cells.str.replace(r"""^\[['"]|['"]\]$""", "", regex=True)
        return cells.str.replace(r"""['"], ?['"]""", ";", regex=True)
    if database.separator == ",":
        return split_at_commas(cells.str.removesuffix(".")) if field == "authors" else cells
    semicolons = _count_with(cells, ";")
    has_bars = field != "references" and _count_with(cells, "|") > semicolons
    if has_bars or (database.separator == "|" and _count_with(cells, "|")):
        if field == "author_ids":  # a gap must keep its place, or the ids after it would go to others
            cells = cells.map(lambda ids: ids and "|".join(one or NO_ID for one in ids.split("|")))
        return cells.str.replace(";", ",").str.replace("|", ";")
    if semicolons or database.separator:
        return cells
    if field == "authors":
        return split_at_commas(cells)
    if field in ("keywords", "index_keywords"):
        return cells.str.replace(",", ";")
    return cells


def _with_full_names(papers: pd.DataFrame) -> pd.DataFrame:
    """Return the papers with their authors' full names, where they have those. Scopus adds each one's id."""
    names = papers["full_names"]
    if (names == "").all():
        return papers
    has_ids = names.str.contains(r"\(\d+\)", regex=True)
    ids = names.str.replace(r"[^;]*\((\d+)\)", r"\1", regex=True)
    ids = ids.str.replace(r"[^;]*[^;\d][^;]*", NO_ID, regex=True)
    names = names.str.replace(r" *\(\d+\)", "", regex=True)
    return papers.assign(
        authors=names.mask(names == "", papers["authors"]),
        author_ids=ids.where(has_ids, papers["author_ids"]),
    )


def _with_authors_gathered(papers: pd.DataFrame) -> pd.DataFrame:
    """Return the papers with all their authors in each row, if the table has a row for each author."""
    if _count_with(papers["authors"], ";"):
        return papers
    # A title alone may be that of several papers, such as "Editorial".
    is_known = (papers["id"] != "") | (papers["doi"] != "")
    same = papers.groupby(["id", "doi", "title", "year"])
    authors = same["authors"].transform(";".join)
    ids = same["author_ids"].transform(";".join)
    is_gathered = is_known | (papers["title"].str.count(" ") >= 2)
    return papers.assign(
        authors=authors.where(is_gathered, papers["authors"]),
        author_ids=ids.where(is_gathered, papers["author_ids"]),
    )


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
    papers = pd.DataFrame(
        {field: _column(table, header, database.headings(field)) for field in FIELDS_IN_TABLES}
    )
    # Files that were joined end to end repeat the header.
    papers = papers[
        ~(papers["title"].isin(header) & papers["authors"].isin(header) & (papers["title"] != ""))
    ]
    if (is_no_paper := (papers[["id", "doi", "title"]] == "").all(axis=1)).any():  # such as a row of totals
        source.notes.append(f"Skipped {counted(int(is_no_paper.sum()), 'row')} with no title, DOI or id.")
        papers = papers[~is_no_paper]
    for field in _LISTS:
        papers[field] = _with_semicolons(papers[field], field, database)
    if papers["references"].str.fullmatch(r"\d{0,4}(\.0)?").all():  # only how many there are
        papers["references"] = ""
    papers["references"] = one_on_each_line(papers["references"])
    papers = _with_authors_gathered(_with_full_names(papers))
    return papers_of(papers, database.title)
