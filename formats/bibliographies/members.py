"""The papers' authors, keywords, countries and references, each with one id however it is spelled."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.co_occurrence import Memberships
from nodelens.algorithms.errors import counted, quote
from nodelens.formats.bibliographies.countries import country_of
from nodelens.formats.bibliographies.names import full_names_for_initials, spelling_key
from nodelens.formats.bibliographies.papers import NO_ID, cells_of
from nodelens.formats.bibliographies.references import works_of
from nodelens.formats.linking.lists import split_cells
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.rows import Cells
from nodelens.formats.values import look_alikes

# What stands for an author without an id. OpenAlex has one id for all whom it can't tell apart.
_GAPS_AMONG_IDS = (NO_ID, "nan", "NaN", "NA", "null", "A9999999999")


class Members(NamedTuple):
    nodes: pd.DataFrame
    of_papers: Memberships  # the groups are the papers' rows
    notes: tuple[str, ...] = ()


def _numbered(values: Cells) -> tuple[pd.Index, Array]:
    return number_ids(values, np.arange(len(values)))


def _listed(column: pd.Series, separator: str = ";") -> tuple[Array, pd.Index, Array]:
    """Return the paper of each value in the lists, the distinct values, and each one's place among those."""
    rows, values = split_cells(cells_of(column), separator)
    return rows, *_numbered(values)


def _commonest(spellings: pd.Index, codes: Array, keys: pd.Index) -> tuple[pd.Index, Array]:
    """Return the spellings and codes, after spellings with one key have become the commonest of them."""
    same, distinct = pd.factorize(keys)
    if len(distinct) == len(spellings):
        return spellings, codes
    order = np.argsort(-np.bincount(codes), kind="stable")
    return spellings[order[np.unique(same[order], return_index=True)[1]]], same[codes]


def _folded(texts: pd.Index) -> pd.Index:
    texts = look_alikes.composed(texts).str.lower()
    if texts.str.contains("  ", regex=False).any():
        return texts.str.replace(r"\s+", " ", regex=True)
    return texts


def _names_and_ids(papers: pd.DataFrame) -> tuple[Array, Cells, pd.Index, Array]:
    """Return each listed author's paper and name, the distinct ids, and the place of each one's id or -1."""
    id_rows, ids, codes = _listed(papers["author_ids"])
    ids = ids.str.removeprefix("https://openalex.org/")
    codes = np.where(ids.isin(_GAPS_AMONG_IDS), -1, np.arange(len(ids)))[codes]
    rows, names = split_cells(cells_of(papers["authors"]), ";")
    id_counts = np.bincount(id_rows, minlength=len(papers))
    name_counts = np.bincount(rows, minlength=len(papers))
    has_gap = np.bincount(id_rows[codes < 0], minlength=len(papers)) > 0
    # Where the two lists differ in length they can't be paired, and the fuller one is used.
    lacks_names = (id_counts > name_counts) & ~has_gap
    if lacks_names.any():
        rows, names = split_cells(cells_of(papers["authors"].mask(lacks_names, papers["author_ids"])), ";")
    goes_by_id = lacks_names | (id_counts == name_counts)
    places = np.full(len(rows), -1)
    places[goes_by_id[rows]] = codes[goes_by_id[id_rows]]
    return rows, names, ids, places


def _people(names: Cells, are_from_several_databases: bool) -> tuple[pd.Index, Array, list[str]]:
    """Return the distinct names, the place of each listed name among them, and notes."""
    spellings, codes = _numbered(names)
    keys = pd.Index([spelling_key(name) for name in _folded(spellings).tolist()], dtype=str)
    spellings, codes = _commonest(spellings, codes, keys)
    full_names = full_names_for_initials(spellings.tolist())
    if not full_names:
        return spellings, codes, []
    short, full = next(iter(full_names.items()))
    such_names = f"{counted(len(full_names), 'name')} with only initials, such as {quote(short)},"
    if not are_from_several_databases:
        note = f"Kept {such_names} apart from a full name that fits, {quote(full)}. A thesaurus merges them."
        return spellings, codes, [note]
    # One database gives initials where another gives full names, so each author would be there twice.
    same, distinct = pd.factorize(pd.Index([full_names.get(name, name) for name in spellings], dtype=str))
    return distinct, same[codes], [f"Took {such_names} for the only full name that fits, {quote(full)}."]


def authors(papers: pd.DataFrame) -> Members:
    """Return the papers' authors, told apart by id where the export has one.

    Others go by name, or by the id of the one author of that name.
    """
    rows, names, ids, places = _names_and_ids(papers)
    notes: list[str] = []
    if (lacks_an_id := places < 0).any():
        spellings, codes, notes = _people(names, papers["database"].nunique() > 1)
        known = pd.Series(places[~lacks_an_id]).groupby(codes[~lacks_an_id]).agg(["first", "nunique"])
        by_name = np.arange(len(spellings)) + len(ids)
        by_name[known.index[known["nunique"] == 1]] = known["first"][known["nunique"] == 1]
        places = np.where(lacks_an_id, by_name[codes], places)
        ids = ids.append(spellings)
    members, used = pd.factorize(places)
    nodes = pd.DataFrame(index=ids[used])
    if not lacks_an_id.all():
        first = np.flatnonzero(np.diff(np.maximum.accumulate(members), prepend=-1))
        nodes["label"] = pd.array(names.take(first), dtype="str")
    if lacks_an_id.all():
        how = "name"
    elif lacks_an_id.any():
        how = "id, or else by name"
    else:
        how = "id"
    return Members(nodes, Memberships(rows, members), (f"Authors are told apart by {how}.", *notes))


def keywords(papers: pd.DataFrame) -> Members:
    """Return the authors' own keywords, in any letter case.

    Those of the index serve only where the export has no others.
    """
    field = "keywords" if (papers["keywords"] != "").any() else "index_keywords"
    rows, spellings, codes = _listed(papers[field])
    spellings, codes = _commonest(spellings, codes, _folded(spellings))
    notes = () if field == "keywords" else ("The export has no authors' keywords, so these are the index's.",)
    return Members(pd.DataFrame(index=spellings), Memberships(rows, codes), notes)


def countries(papers: pd.DataFrame) -> Members:
    rows, addresses, codes = _listed(papers["addresses"].str.replace(r"\[[^\]]*\]", "", regex=True))
    places, names = pd.factorize(pd.Index([country_of(address) for address in addresses.tolist()], dtype=str))
    notes = []
    if len(unknown := addresses[places < 0]):
        notes.append(
            f"Found no country in {len(unknown):,} of {len(addresses):,} addresses, "
            f"such as {quote(unknown[0])}."
        )
    found = Memberships(rows, places[codes])
    return Members(pd.DataFrame(index=names), found.take(found.members >= 0), tuple(notes))


def references(papers: pd.DataFrame) -> Members:
    rows, texts, codes = _listed(papers["references"], "\n")
    works, places = works_of(texts)
    found = Memberships(rows, places[codes])
    notes = ["References are matched by DOI, or else by first author, year, source and page."]
    if vague := int((found.members < 0).sum()):
        notes.append(
            f"Skipped {counted(vague, 'reference')} that name no work, such as {quote(texts[places < 0][0])}."
        )
    return Members(works, found.take(found.members >= 0), tuple(notes))
