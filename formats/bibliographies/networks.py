"""The five networks of a set of papers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.co_occurrence import Memberships, Words
from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.core.tables import compact
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.bibliographies import members
from nodelens.formats.bibliographies.exports import export_of
from nodelens.formats.bibliographies.names import only_names
from nodelens.formats.bibliographies.papers import cells_of, counts_in, numbers_in, without_repeats
from nodelens.formats.linking.counting import Linked, link_nodes, linked_graph, repeated_for
from nodelens.formats.options import PAPER_NETWORKS, AmbiguousInput, Question
from nodelens.formats.roles.choosing import offer
from nodelens.formats.source import Source

PAPER, TITLES = "paper", "titles"  # the records' column, and the nodes' with a paper on each line
_MOST_TITLES, _LONGEST_TITLE = 100, 280  # so that the list fits a spreadsheet's cell


class Network(NamedTuple):
    sentence: str
    needs: tuple[str, ...]  # any of these fields
    find: Callable[[pd.DataFrame], members.Members]
    member: str


_NETWORKS = {
    "coauthors": Network(
        "Authors are linked by the papers that they wrote together.",
        ("authors", "author_ids"),
        members.authors,
        "author",
    ),
    "keywords": Network(
        "Keywords are linked by the papers that have both.",
        ("keywords", "index_keywords"),
        members.keywords,
        "keyword",
    ),
    "countries": Network(
        "Countries are linked by the papers with an address in both.",
        ("addresses",),
        members.countries,
        "country",
    ),
    "cocitation": Network(
        "Cited works are linked by the papers that cite both.",
        ("references",),
        members.references,
        "reference",
    ),
    "coupling": Network(
        "Papers are linked by the works that both cite.", ("references",), members.references, "reference"
    ),
}


def _papers(source: Source, others: tuple[Source, ...]) -> pd.DataFrame:
    tables = []
    titles = []
    for part in (source, *others):
        try:
            if not (export := export_of(part)):
                raise InputError("This is no export of papers that nodelens knows.")
            table = export.read(part)
        except InputError as error:
            where = f"In {quote(part.name)}: " if others else ""
            raise error.detached(where) from error
        if others:
            table = table.assign(file=part.name)
        tables.append(table)
        titles.append(export.title)
    listed = pd.concat(tables, ignore_index=True)
    if listed.empty:
        raise InputError("The export holds no papers.")
    papers = without_repeats(listed.assign(authors=only_names(listed["authors"])))
    source.notes.append(f"Read {counted(len(papers), 'paper')} from {' and '.join(dict.fromkeys(titles))}.")
    if repeats := len(listed) - len(papers):
        source.notes.append(
            f"Skipped {counted(repeats, 'repeat')} of a paper, known by its id, its DOI, "
            "or its title and year."
        )
    years = numbers_in(papers["year"], r"\d{4}")
    names = papers["title"].replace("", "(no title)")
    if names.str.len().max() > _LONGEST_TITLE or names.str.contains("\n", regex=False).any():
        names = names.str.replace("\n", " ").str[:_LONGEST_TITLE]
    citations = counts_in(papers["citations"])
    codes, distinct = pd.factorize(years, use_na_sentinel=False)
    endings = pd.array(["" if pd.isna(year) else f" ({year})" for year in distinct], "str")
    return papers.assign(year=compact(years), citations=citations, **{PAPER: names + endings.take(codes)})


def _titles(papers: pd.DataFrame, memberships: Memberships, n: int) -> pd.api.extensions.ExtensionArray:
    """Return the titles of each node's most cited papers, on a line each."""
    by_citations = np.argsort(-papers["citations"].to_numpy(int, na_value=0), kind="stable")
    ranks = np.argsort(by_citations)
    nodes, ranked = np.divmod(
        np.sort(memberships.members.astype(np.int64) * len(papers) + ranks[memberships.groups]), len(papers)
    )
    sizes = np.bincount(nodes, minlength=n)
    listed = by_citations[ranked[np.arange(len(nodes)) - (np.cumsum(sizes) - sizes)[nodes] < _MOST_TITLES]]
    texts = cells_of(papers[PAPER]).take(listed)
    lists = pa.LargeListArray.from_arrays(np.r_[0, np.cumsum(np.minimum(sizes, _MOST_TITLES))], texts)
    return pd.array(pc.binary_join(lists, pa.scalar("\n", texts.type)), dtype="str")


def _with_totals(linked: Linked, papers: pd.DataFrame, are_cited: bool) -> pd.DataFrame:
    """Return the nodes with their papers, citations, mean year and titles.

    A cited work's citations are those that it has from these papers.
    """
    nodes = linked.nodes.assign(papers=linked.links.counts)
    groups, owners = linked.memberships
    if are_cited:
        nodes["citations"] = linked.links.counts
    elif papers["citations"].count():
        nodes["citations"] = np.bincount(
            owners, papers["citations"].to_numpy(float, na_value=0)[groups], len(nodes)
        ).astype(int)
    if papers["year"].count():
        years = papers["year"].to_numpy(float, na_value=np.nan)[groups]
        dated = np.bincount(owners, ~np.isnan(years), len(nodes))
        nodes["mean_year"] = np.bincount(owners, np.nan_to_num(years), len(nodes)) / np.where(
            dated, dated, np.nan
        )
        nodes["mean_year"] = nodes["mean_year"].round(3)
    return nodes.assign(**{TITLES: _titles(papers, linked.memberships, len(nodes))})


def _as_nodes(papers: pd.DataFrame) -> pd.DataFrame:
    first_author = papers["authors"].str.replace(";.*", "", regex=True).replace("", "Anonymous")
    year = (" (" + papers["year"].astype(str) + ")").fillna("")
    nodes = pd.DataFrame({"label": first_author + year, "title": papers["title"], "papers": 1})
    nodes = nodes.assign(
        citations=compact(papers["citations"]),
        mean_year=papers["year"].astype(float),
        **{TITLES: papers[PAPER]},
    )
    ids = papers["id"].mask(papers["id"] == "", papers["doi"])
    ids = ids.mask(ids == "", "paper " + (papers.index.to_series() + 1).astype(str))
    return nodes.dropna(axis=1, how="all").set_axis(
        pd.Index(column_names.distinct(ids.tolist(), 0), dtype=str)
    )


def _coupled(
    papers: pd.DataFrame, cited: members.Members, source: Source
) -> tuple[pd.DataFrame, Linked, pd.DataFrame]:
    """Return the nodes, the links and the edges' data of the papers that share references.

    Two papers are coupled from the year of the later.
    """
    citing = Memberships(cited.of_papers.members, cited.of_papers.groups)
    linked = link_nodes(_as_nodes(papers), citing, Words("paper", "reference"), source)
    nodes = linked.nodes.assign(references=linked.links.counts)
    links = linked.links
    data = repeated_for(cited.nodes[["reference"]], links.groups)
    if "mean_year" in nodes:
        years = nodes["mean_year"].to_numpy()
        data["year"] = compact(pd.Series(np.fmax(years[links.sources], years[links.targets])).astype("Int64"))
    return nodes, linked, data


def _choose(papers: pd.DataFrame, source: Source) -> str:
    offered = {
        name: one.sentence
        for name, one in _NETWORKS.items()
        if any((papers[field] != "").any() for field in one.needs)
    }
    source.report.networks = offered
    if not offered:
        raise InputError("The papers have no authors, keywords, addresses or references to link.")
    name = one_of(
        "The network of a bibliography", source.options.network or next(iter(offered)), PAPER_NETWORKS
    )
    source.report.record("network", name)
    if name not in offered:
        doubt = (
            f"This export has no {_NETWORKS[name].needs[0]}. Export the papers again with those, "
            "or link something else."
        )
        raise AmbiguousInput(doubt, "network", " or ".join(offered))
    if source.options.network or len(offered) == 1:
        source.notes.append(offered[name])
    else:
        question = Question(f"The papers give {len(offered)} networks.", "network", " or ".join(offered), [])
        offer(question, offered[name], source)
    return name


def _check_for_links(found: members.Members, network: Network, source: Source) -> None:
    """Ask for a network by name if the one that was assumed would have no edges."""
    groups, owners = found.of_papers
    pairs = pd.DataFrame({"paper": groups, "member": owners}).drop_duplicates()
    if source.options.network or pairs["paper"].duplicated().any():
        return
    doubt = (
        f"No paper has more than one {network.member}, so this network would have no edges. "
        "If a paper's list is run together, put semicolons in it."
    )
    raise AmbiguousInput(doubt, "network", " or ".join(source.report.networks))


def read(source: Source, *others: Source) -> Graph:
    papers = _papers(source, others)
    name = _choose(papers, source)
    network = _NETWORKS[name]
    found = network.find(papers)
    _check_for_links(found, network, source)
    source.notes += found.notes
    if without := np.count_nonzero(np.bincount(found.of_papers.groups, minlength=len(papers)) == 0):
        source.notes.append(f"Found no {network.member} for {counted(int(without), 'paper')}.")
    if name == "coupling":
        nodes, linked, data = _coupled(papers, found, source)
    else:
        linked = link_nodes(found.nodes, found.of_papers, Words(network.member, "paper"), source)
        nodes = _with_totals(linked, papers, are_cited=name == "cocitation")
        data = repeated_for(
            papers.filter(["year", PAPER, "file"]).dropna(axis=1, how="all"), linked.links.groups
        )
    source.report.counts = "citations" if name == "coupling" and "citations" in nodes else "papers"
    more = f" and {len(others)} more" if others and not source.container else ""
    title = f"{source.title}{more} ({PAPER_NETWORKS[name].lower()})"
    time_column = "year" if "year" in data else None
    row_column = "reference" if name == "coupling" else PAPER
    return linked_graph(nodes, linked.links, data, Roles(time=time_column, row=row_column), title, source)


def papers_of_node(graph: Graph, node: int) -> list[str]:
    """Return the titles of a node's papers, the most cited first.

    Beyond those that the node lists, its records know all that it shares.
    """
    nodes = graph.nodes
    if not {TITLES, "papers"} <= set(nodes.columns) or not isinstance(
        listed := nodes[TITLES].iloc[node], str
    ):
        return []
    sources, targets, data = graph.record_arrays
    titles = listed.split("\n")
    if PAPER in data:
        shared = data[PAPER][(sources == node) | (targets == node)].dropna().unique()
        titles += sorted(set(map(str, shared)).difference(titles))
    return titles
