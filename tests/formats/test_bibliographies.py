"""Three papers, as each database exports them, and the public exports against counts made with pandas."""

import json
import zipfile
from collections import Counter
from itertools import combinations

import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.bibliographies.countries import country_of
from nodelens.formats.bibliographies.networks import papers_of_node
from nodelens.formats.bibliographies.references import parsed
from nodelens.formats.writing import WRITERS

AUTHORS = [["Alder", "Birch", "Müller"], ["Alder", "Birch"], ["Dogwood"]]
TITLES = [
    "On the mosses of the northern bogs",
    "On the ferns of the southern hills",
    "On the lichens of the western cliffs",
]
YEARS, CITED = [2019, 2021, 2021], [5, 20, 0]
WORDS = [["Moss", "bogs"], ["moss", "Ferns", "bogs"], []]
PLACES = [
    ["Univ Oslo, Oslo, Norway", "MIT, Cambridge, MA 02139 USA"],
    ["Univ Oslo, Oslo, Norway"],
    ["Univ York, York, England"],
]
CODES = [["NO", "US"], ["NO"], ["GB"]]
CITES = [["Oak", "Elm"], ["Oak", "Elm", "Fir"], ["Fir"]]
EACH = range(3)


def listed(form, values, between="; "):
    return between.join(form.format(value, value[0]) for value in values)


def scopus(between="; "):
    rows = [
        {
            "Authors": listed("{} {}.", AUTHORS[n], between),
            "Author(s) ID": "".join(f"{ord(name[0])};" for name in AUTHORS[n]),
            "Title": TITLES[n],
            "Year": YEARS[n],
            "Cited by": CITED[n],
            "DOI": f"10.1000/X{n}",
            "Affiliations": "; ".join(PLACES[n]),
            "Author Keywords": "; ".join(WORDS[n]),
            "References": listed(
                "{} {}., Ash A.-B., Of trees, and more, Forests, 4, 2, pp. 1-9, (2001)", CITES[n]
            ),
            "EID": f"2-s2.0-{n}",
        }
        for n in EACH
    ]
    return pd.DataFrame(rows)


def web_of_science(n, between):
    return {
        "PT": "J",
        "AU": listed("{}, {}", AUTHORS[n], between),
        "TI": TITLES[n],
        "DE": "; ".join(WORDS[n]),
        "C1": listed("[Alder, A; Birch, B] {}.", PLACES[n], between),
        "CR": listed("{} {}, 2001, FORESTS, V4, P1", CITES[n], between),
        "TC": CITED[n],
        "PY": YEARS[n],
        "UT": f"WOS:{n}",
    }


def tagged(n):
    return (
        "".join(f"{tag} {value}\n" for tag, value in web_of_science(n, "\n   ").items() if value != "")
        + "ER\n\n"
    )


def ris(n):
    lines = [
        listed("AU  - {}, {}.\n", AUTHORS[n], ""),
        listed("KW  - {}\n", WORDS[n], ""),
        listed("AD  - {}\n", PLACES[n], ""),
    ]
    return (
        f"TY  - JOUR\nTI  - {TITLES[n]}\nPY  - {YEARS[n]}///\nN1  - Cited By: "
        f"{CITED[n]}\n{''.join(lines)}ER  - \n\n"
    )


def bibtex(n):
    authors = listed("{1}. {0}", AUTHORS[n], " and\n  ").replace("ü", '{\\"u}')
    fields = {
        "AUTHOR": authors,
        "title": "{" + TITLES[n] + "}",
        "year": YEARS[n],
        "keywords": ", ".join(WORDS[n]),
    }
    return "@Article{same" + "".join(f",\n {key} = {{{value}}}" for key, value in fields.items()) + "\n}\n"


def pubmed(n):
    lines = [
        listed("AU  - {} {}\n", AUTHORS[n], ""),
        listed("OT  - {}\n", WORDS[n], ""),
        listed("AD  - {}. a@b.org\n", PLACES[n], ""),
    ]
    title = TITLES[n].replace(" of ", " of\n      ")
    return (
        f"PMID- {n + 1}\nDP  - {YEARS[n]} Mar 4\nTI  - {title}.\nLID - 10.1000/x{n} [doi]\n{''.join(lines)}\n"
    )


def work(n):
    authors = [
        {"author": {"id": f"https://openalex.org/A{ord(name[0])}", "display_name": name}}
        for name in AUTHORS[n]
    ]
    authors[0]["countries"] = CODES[n]
    return {
        "id": f"https://openalex.org/W{n}",
        "doi": f"https://doi.org/10.1000/x{n}",
        "title": TITLES[n],
        "publication_year": YEARS[n],
        "cited_by_count": CITED[n],
        "authorships": authors,
        "keywords": [{"display_name": word} for word in WORDS[n]],
        "referenced_works": [f"https://openalex.org/W{ord(name[0])}" for name in CITES[n]],
    }


def flat_work(n):
    return {name: value for name, value in work(n).items() if not isinstance(value, list)} | {
        "authorships.author.display_name": "|".join(AUTHORS[n]),
        "authorships.author.id": "|".join(one["author"]["id"] for one in work(n)["authorships"]),
        "authorships.countries": "|".join(CODES[n]),
        "keywords.display_name": "|".join(WORDS[n]),
        "referenced_works": "|".join(work(n)["referenced_works"]),
    }


ALL = "coauthors keywords countries cocitation coupling"
EXPORTS = {
    "scopus": (scopus().to_csv(index=False), ALL),
    "older scopus": (scopus(", ").to_csv(index=False), ALL),
    "scopus, saved again": (
        "My search\n\n" + scopus().rename(columns=str.upper).to_csv(index=False, sep=";"),
        ALL,
    ),
    "wos": ("FN Clarivate\nVR 1.0\n" + "".join(map(tagged, EACH)) + "EF", ALL),
    "wos with tabs": (pd.DataFrame(web_of_science(n, "; ") for n in EACH).to_csv(index=False, sep="\t"), ALL),
    "ris": ("".join(map(ris, EACH)), "coauthors keywords countries"),
    "bibtex": ("% Encoding: UTF-8\n" + "".join(map(bibtex, EACH)), "coauthors keywords"),
    "pubmed": ("".join(map(pubmed, EACH)), "coauthors keywords countries"),
    "openalex": (json.dumps({"meta": {}, "results": list(map(work, EACH))}), ALL),
    "openalex lines": ("\n".join(json.dumps(work(n)) for n in EACH), ALL),
    "openalex csv": (pd.DataFrame(map(flat_work, EACH)).to_csv(index=False), ALL),
}
# The nodes' numbers of papers, and the edges' weights
EXPECTED = {
    "coauthors": ([1, 1, 2, 2], [1, 1, 2]),
    "keywords": ([1, 2, 2], [1, 1, 2]),
    "countries": ([1, 1, 2], [1]),
    "cocitation": ([2, 2, 2], [1, 1, 2]),
    "coupling": ([1, 1, 1], [1, 2]),
}


def counts(graph):
    return sorted(graph.nodes["papers"]), sorted(graph.weights)


@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_networks(read, export):
    text, networks = EXPORTS[export]
    for network, expected in EXPECTED.items():
        if network in networks:
            assert counts(read(text, network=network)) == expected
        else:
            with pytest.raises(nl.InputError, match="This export has no"):
                read(text, network=network)
    graph = read(text)
    assert sorted(graph.records["time"]) == [2019, 2019, 2019, 2021]
    assert graph.nodes["mean_year"].tolist() == [2020, 2020, 2019, 2021]
    assert "Müller" in graph.nodes.get("label", graph.ids.to_series()).iloc[2]
    if export in ("bibtex", "pubmed"):
        assert "citations" not in graph.nodes
    else:
        assert graph.nodes["citations"].tolist() == [25, 25, 5, 0]
        assert papers_of_node(graph, 0) == [f"{TITLES[1]} (2021)", f"{TITLES[0]} (2019)"]
    assert papers_of_node(graph, 3) == [f"{TITLES[2]} (2021)"]


def test_a_paper_in_several_exports_counts_once(tmp_path):
    paths = [tmp_path / f"{name}.txt" for name in ("wos", "ris", "scopus", "pubmed", "bibtex")]
    for path in paths:
        path.write_text(EXPORTS[path.stem][0], "utf-8")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in paths:
            archive.write(path, path.name)
    for network, expected in EXPECTED.items():
        assert counts(graph := nl.read(paths, network=network)) == expected
        assert "Skipped 12 repeats" in " ".join(graph.notes)
    assert counts(nl.read(tmp_path / "all.zip")) == EXPECTED["coauthors"]


def test_papers_with_one_title_stay_apart_if_anything_tells_them_apart(read):
    entry = "TY  - JOUR\nTI  - {}\nPY  - 2020\nAU  - {}\nDO  - {}\nER  -\n"
    papers = [
        ("Editorial", "Alder", ""),
        ("Editorial", "Birch", ""),
        (TITLES[0], "Fir", "10.1000/a"),
        (TITLES[0], "Fir", "10.1000/b"),
    ]
    graph = read("".join(entry.format(*one) for one in papers), network="coauthors")
    assert graph.nodes["papers"].tolist() == [1, 1, 2]


def test_an_author_without_an_id_takes_that_of_the_one_with_the_name(tmp_path):
    scopus()[:1].to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "b.txt").write_text(tagged(1), "utf-8")
    assert nl.read([tmp_path / "a.csv", tmp_path / "b.txt"]).nodes["papers"].to_dict() == {
        "65": 2,
        "66": 2,
        "77": 1,
    }


def test_ids_outlast_a_list_of_names_that_is_cut_and_totals_are_no_paper(read):
    text = scopus().assign(Authors="Alder A.").to_csv(index=False) + "Total,,,,25\n"
    assert counts(read(text)) == EXPECTED["coauthors"]


def test_a_workbook_of_papers_and_its_other_columns(tmp_path):
    scopus().to_excel(tmp_path / "papers.xlsx", index=False)
    assert counts(nl.read(tmp_path / "papers.xlsx", network="keywords")) == EXPECTED["keywords"]
    assert nl.read(tmp_path / "papers.xlsx", link="Affiliations").n == 3


def test_a_thesaurus_is_applied_before_counting(read):
    graph = read(EXPORTS["scopus"][0], network="keywords", thesaurus={"FERNS": "Moss"})
    assert (graph.nodes["papers"].to_dict(), graph.weights.tolist()) == ({"Moss": 2, "bogs": 2}, [2])


@pytest.mark.parametrize("export", ["wos", "ris", "bibtex", "openalex"])
def test_an_export_that_is_cut_short_is_refused(read, export):
    with pytest.raises(nl.InputError, match="cut short"):
        read(EXPORTS[export][0][:-20])


@pytest.mark.filterwarnings("ignore:This format has no place")
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_network_of_papers_can_be_saved(read, suffix, tmp_path):
    graph = read(EXPORTS["wos"][0])
    again = nl.read(nl.write(graph, tmp_path / f"g{suffix}"))
    assert (counts(again), sorted(again.records["time"])) == (counts(graph), sorted(graph.records["time"]))
    assert papers_of_node(again, again.positions(["Alder, A"])[0]) == papers_of_node(graph, 0)


def test_references_match_across_databases():
    same = [
        "De Veaux RD, 2017, FORESTS, V4, P15, DOI [DOI 10.1146/X-1, 10.1146/x-1]",
        "De Veaux R.D., Agarwal M., Et al., Guidelines, for all, Forests, 4, 1, pp. 15-30, (2017)",
        "De Veaux, R., Agarwal, M., Guidelines (2017) Forests, 4 (1), pp. 15-30",
    ]
    assert ({parsed(text).key for text in same}, parsed(same[0]).doi) == (
        {"deveauxr 2017 forests"},
        "10.1146/x-1",
    )
    assert parsed("(2019)").key == ""


def test_countries_have_one_name_each():
    addresses = {
        "Tsinghua Univ, Beijing, Peoples R China.": "China",
        "Univ Edinburgh, Scotland": "United Kingdom",
        "Rice Univ, Houston, TX 77005": "United States",
        "Emory, Atlanta, Georgia.": "United States",
        "TSU, Tbilisi, Georgia": "Georgia",
        "ETH, 8092 Switzerland. Electronic address: a@b.ch.": "Switzerland",
        "SFI, Santa Fe, New Mexico": None,
    }
    assert {address: country_of(address) for address in addresses} == addresses


@pytest.mark.parametrize(
    ("name", "network", "size"),
    [
        ("scopus.csv", "coauthors", (916, 2706)),
        ("scopus.csv", "keywords", (732, 2683)),
        ("wos.txt", "coauthors", (488, 1144)),
        ("wos.txt", "keywords", (368, 1311)),
    ],
)
def test_the_public_exports_give_their_counts(data, name, network, size):
    graph = nl.read(data / "tables" / name, network=network)
    assert (graph.n, graph.m) == size


def test_each_weight_and_total_of_the_public_export(data):
    table = pd.read_csv(data / "tables/scopus.csv", dtype={"Author(s) ID": str}).dropna(subset="Author(s) ID")
    table["id"] = table["Author(s) ID"].str.split("; ").map(lambda ids: sorted(set(ids)))
    graph, each = nl.read(data / "tables/scopus.csv"), table.explode("id").groupby("id")
    found = {tuple(sorted((u, v))): w for u, v, w in graph.edges.iloc[:, :3].to_numpy()}
    assert found == Counter(pair for ids in table["id"] for pair in combinations(ids, 2))
    assert graph.nodes["citations"].to_dict() == each["Cited by"].sum().to_dict()
    assert graph.nodes["mean_year"].to_dict() == pytest.approx(each["Year"].mean().to_dict(), abs=5e-4)
    countries = nl.read(data / "tables/scopus.csv", network="countries")
    assert len(papers_of_node(countries, countries.positions(["United States"])[0])) >= 100
