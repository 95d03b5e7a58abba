"""OpenAlex's works as JSON: pages of its API, a list, or a work on each line."""

from typing import Any

import pandas as pd

from nodelens.formats.bibliographies.papers import NO_ID, joined, papers_of
from nodelens.formats.documents.json_values import Item, as_list, as_object, parse
from nodelens.formats.source import Source


def _objects(owner: Item, key: str) -> list[Item]:
    return [one if isinstance(one, dict) else {"display_name": one} for one in as_list(owner.get(key), key)]


def _names(work: Item, key: str) -> str:
    return joined(one.get("display_name") or one.get("keyword") or "" for one in _objects(work, key))


def _paper(work: Item) -> dict[str, Any]:
    authorships = _objects(work, "authorships")
    authors = [
        as_object(one.get("author") or {}, "an author") | {"raw": one.get("raw_author_name")}
        for one in authorships
    ]
    authors = [one for one in authors if one.get("display_name") or one["raw"] or one.get("id")]
    countries = [
        country
        for one in authorships
        for country in as_list(one.get("countries"), "countries")
        or [place.get("country_code") for place in _objects(one, "institutions")]
    ]
    own = {
        "id": work.get("id"),
        "doi": work.get("doi"),
        "title": work.get("title") or work.get("display_name"),
        "year": work.get("publication_year"),
        "citations": work.get("cited_by_count"),
    }
    return {name: "" if value is None else str(value) for name, value in own.items()} | {
        "authors": joined(one.get("display_name") or one["raw"] or one.get("id") for one in authors),
        "author_ids": joined(one.get("id") or NO_ID for one in authors),
        "keywords": _names(work, "keywords"),
        "index_keywords": _names(work, "concepts") or _names(work, "topics"),
        "addresses": joined(filter(None, countries)),
        "references": "\n".join(map(str, as_list(work.get("referenced_works"), "references"))),
    }


def read_openalex(source: Source) -> pd.DataFrame:
    document = parse(source)
    if not isinstance(document, list):
        document = [document]
    items = [as_object(one, "a work") for one in document]
    works = []
    for item in items:
        if "results" in item:  # a page of the API
            works += _objects(item, "results")
        else:
            works.append(item)
    return papers_of(list(map(_paper, works)), "OpenAlex")
