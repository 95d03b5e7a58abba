"""Exports with a tag at the start of each line: RIS, Web of Science's plain text, and PubMed's."""

import re
from typing import Any

import pandas as pd
import rispy

from nodelens.algorithms.errors import InputError
from nodelens.formats.bibliographies.papers import joined, papers_of
from nodelens.formats.bibliographies.reference_lists import one_on_each_line
from nodelens.formats.source import Source

Entry = dict[str, Any]


def _entries(text: str, parser: type[rispy.RisParser], single: str, listed: str) -> list[Entry]:
    """Return each paper's values by tag.

    The entries are counted, since rispy drops a last one that is cut short without a word.
    """
    tags = {tag: tag for tag in (parser.START_TAG, *single.split(), *listed.split())}
    entries = rispy.loads(
        text, implementation=parser, mapping=tags, list_tags=listed.split(), skip_unknown_tags=True
    )
    if len(entries) != len(starts := list(re.finditer(f"(?m)^{parser.START_TAG} ", text))):
        line = text.count("\n", 0, starts[-1].start()) + 1 if starts else None
        raise InputError(
            f"{len(starts):,} papers begin, and {len(entries):,} end with ER. Is the file cut short?", line
        )
    return entries


def _first(entry: Entry, *tags: str) -> Any:
    return next((entry[tag] for tag in tags if entry.get(tag)), "")


def read_ris(source: Source) -> pd.DataFrame:
    text = re.sub(r"(?m)^\ufeff?([A-Z][A-Z\d]) {1,2}-(?: |$)", r"\1  - ", source.text)
    papers = []
    for entry in _entries(text, rispy.RisParser, "TI T1 PY Y1 DA DO AN", "AU A1 KW AD N1 CR"):
        notes = " ".join(entry.get("N1", []))
        cited = re.search(r"(?i)(?:cited by|times cited)[^:\d]*:\s*(\d[\d.,]*)", notes)
        references = re.search(r"References: (.*)", notes)  # Scopus
        papers.append(
            {
                "id": entry["AN"] if entry.get("AN", "").startswith("WOS:") else "",
                "doi": _first(entry, "DO"),
                "title": _first(entry, "TI", "T1"),
                "year": _first(entry, "PY", "Y1", "DA"),
                "citations": cited[1] if cited else "",
                "authors": joined(_first(entry, "AU", "A1")),
                "keywords": "; ".join(entry.get("KW", [])),
                "addresses": "; ".join(entry.get("AD", [])),
                "references": references[1] if references else "; ".join(entry.get("CR", [])),
            }
        )
    table = papers_of(papers, "RIS")
    return table.assign(references=one_on_each_line(table["references"]))


def read_web_of_science(source: Source) -> pd.DataFrame:
    fields = {
        "UT": "id",
        "DI": "doi",
        "TI": "title",
        "PY": "year",
        "TC": "citations",
        "DE": "keywords",
        "ID": "index_keywords",
    }
    papers = [
        {field: entry.get(tag, "") for tag, field in fields.items()}
        | {
            "authors": joined(name for name in _first(entry, "AF", "AU") if name != "[Anonymous]"),
            "addresses": "; ".join(entry.get("C1", [])),
            "references": "\n".join(entry.get("CR", [])),
        }
        for entry in _entries(source.text, rispy.WokParser, " ".join(fields), "AU AF C1 CR")
    ]
    return papers_of(papers, "Web of Science")


def read_pubmed(source: Source) -> pd.DataFrame:
    """Return the papers in PubMed's tagged text.

    A tag has up to four letters, a line goes on after six spaces, and nothing marks a paper's end.
    """
    entries: list[dict[str, list[str]]] = []
    for tag, value in re.findall(
        r"(?m)^([A-Z]{2,4}) *- ?(.*)", re.sub(r" *\n {2,}", " ", source.text.lstrip())
    ):
        if tag == "PMID" or not entries:
            entries.append({})
        entries[-1].setdefault(tag, []).append(value.strip())
    papers = [
        {
            "id": joined(entry.get("PMID", [])),
            "doi": next(
                (
                    one.split()[0]
                    for one in (*entry.get("LID", []), *entry.get("AID", []))
                    if one.endswith("[doi]")
                ),
                "",
            ),
            "title": " ".join(_first(entry, "TI", "BTI")).removesuffix("."),
            "year": joined(entry.get("DP", [])),
            "authors": joined(_first(entry, "FAU", "AU")),
            "keywords": "; ".join(word.lstrip("*") for word in entry.get("OT", [])),
            "index_keywords": joined(term.partition("/")[0].lstrip("*") for term in entry.get("MH", [])),
            "addresses": "; ".join(entry.get("AD", [])),
        }
        for entry in entries
    ]
    return papers_of(papers, "PubMed")
