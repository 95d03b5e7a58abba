"""What the columns of a table of papers are called, and which database wrote it.

All headings are spelled as ``column_names.plain`` spells them. Of a field's headings, the earlier is better.
"""

from typing import NamedTuple

from nodelens.algorithms.meanings import column_names
from nodelens.formats.tables.rows import Rows

# For each field, its headings in any database.
_HEADINGS = {
    "id": "eid utuniquewosid lensid publicationid workid",
    "doi": "doi itemdoi articledoi",
    "title": "title articletitle documenttitle itemtitle papertitle 文献标题 标题 título",
    "year": "year publicationyear pubyear yearpublished yearofpublication 年份 año ano "
    "publicationdate datepublished pubdate coverdate published date",
    "citations": "citedby timescited timescitedwoscore timescitedalldatabases citingworkscount "
    "citedbycount citationcount articlecitationcount citations cites 施引文献",
    "full_names": "authorfullnames",
    "authors": "authors authornames author contributors 作者 autores",
    "author_ids": "authorsid authorids 作者id",
    "keywords": "authorkeywords keywords keyword manualtags 作者关键字",
    "index_keywords": "indexkeywords keywordsplus ieeeterms meshterms fieldsofstudy subjects "
    "subjectterms automatictags concept topic 索引关键字",
    "addresses": "countryofstandardizedresearchorganization countryofresearchorganization "
    "authorsaffiliationscountryofresearchorganization affiliations authoraffiliations "
    "countries country 归属机构",
    "references": "references citedreferences referencedworks 参考文献",
}
# Books and posts have titles and authors too. Only papers also have one of these.
_SIGNS_OF_PAPERS = (
    "doi itemdoi articledoi issn journal journaltitle sourcetitle publicationtitle publicationtype "
    "articletitle documenttitle papertitle abstract authorkeywords startpage pagestart citedreferences "
    + _HEADINGS["citations"]
)


class Database(NamedTuple):
    title: str
    signs: str  # its header has one of these headings, beside the authors and the title
    separator: str  # between the values in a cell; empty if the cells must tell
    own_headings: dict[str, str]  # they come before those that all share

    def headings(self, field: str) -> list[str]:
        """Return the headings under which this database may give a field."""
        return [*self.own_headings.get(field, "").split(), *_HEADINGS[field].split()]


_DATABASES = (
    Database(
        "OpenAlex",
        "workid authorshipsauthorid authorshipsauthordisplayname authorshipsrawauthorname",
        "|",
        {
            "id": "id",
            "title": "displayname",
            "authors": "authorshipsauthordisplayname authorshipsrawauthorname",
            "author_ids": "authorshipsauthorid",
            "keywords": "keywordsdisplayname",
            "index_keywords": "conceptsdisplayname topicsdisplayname",
            "addresses": "authorshipscountries",
        },
    ),
    Database(
        "Web of Science",
        "pt ut so utuniquewosid timescitedwoscore keywordsplus",
        ";",
        {
            "id": "ut",
            "doi": "di",
            "title": "ti",
            "year": "py",
            "citations": "tc",
            "full_names": "af",
            "authors": "au",
            "keywords": "de",
            "index_keywords": "id",
            "addresses": "c1 addresses",
            "references": "cr",
        },
    ),
    Database("PubMed", "journalbook", ",", {"id": "pmid"}),
    Database("Scopus", "eid authorsid 作者id", "", {}),
    Database("Lens", "lensid", ";", {}),
    Database("Dimensions", "dimensionsurl countryofstandardizedresearchorganization", ";", {}),
    Database("IEEE Xplore", "ieeeterms dateaddedtoxplore", ";", {}),
    Database("Zotero", "manualtags", ";", {}),
    Database("a table", _SIGNS_OF_PAPERS, "", {}),
)
FIELDS_IN_TABLES = tuple(_HEADINGS)


def database_of(rows: Rows) -> tuple[Database, int] | None:
    """Return the database whose header is among the first rows, and the place of that row."""
    for place, row in enumerate(rows.head(10)):
        names = set(map(column_names.plain, row[:500]))
        if "target" in names:  # an edge table, whatever else it says of papers
            continue
        for database in _DATABASES:
            authors = database.headings("authors") + database.headings("full_names")
            wanted = (database.signs.split(), authors, database.headings("title"))
            if all(not names.isdisjoint(one) for one in wanted):
                return database, place
    return None
