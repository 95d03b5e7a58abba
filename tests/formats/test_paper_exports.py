"""The ways in which databases write authors, counts and references."""

import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.bibliographies.names import surname_and_initial
from nodelens.formats.bibliographies.references import parsed


def table(**columns):
    """Return a CSV with a paper for each value in the columns, whose names have _ for a space."""
    frame = pd.DataFrame(columns).rename(columns=lambda name: name.replace("_", " "))
    frame["Title"] = [f"Paper {number}" for number in range(len(frame))]
    frame["DOI"] = [f"10.1000/{number}" for number in range(len(frame))]
    return frame.to_csv(index=False)


def cited(read, *references):
    graph = read(table(Authors="Ivy I.", References=references), network="cocitation")
    return graph.nodes["citations"].to_dict()


@pytest.mark.parametrize(
    ("year", "citations", "keywords"),
    [
        ("PubYear", "Times cited", "MeSH terms"),
        ("Publication Year", "Citing Works Count", "Keywords"),
        ("Date Published", "Article Citation Count", "Author Keywords"),
        ("年份", "施引文献", "作者关键字"),
    ],
)
def test_any_table_of_papers_keeps_its_years_citations_and_keywords(read, year, citations, keywords):
    columns = {year: ["2018-02-01"], citations: [7], keywords: ["reed; rush"], "Authors": ["Ivy I; Yew Y"]}
    text = '"About the data: a search, with a comma"\n' + table(**columns)
    assert read(text).nodes[["citations", "mean_year"]].to_numpy().tolist() == [[7, 2018]] * 2
    assert list(read(text, network="keywords").ids) == ["reed", "rush"]


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        ("Ivy I., Jr., van Yew Y.-Z.", ["Ivy I., Jr.", "van Yew Y.-Z."]),
        ("Ivy I.; Jr.; Yew Y.", ["Ivy I., Jr.", "Yew Y."]),
        ("Ivy, I. J., Yew, Y.", ["Ivy, I. J.", "Yew, Y."]),
        ("Ivy, Ida, Yew, Yan", ["Ivy, Ida", "Yew, Yan"]),
        ("Ivy, Ida and Yew, Yan", ["Ivy, Ida", "Yew, Yan"]),
        ("Ida Ivy, Yan Yew, and Bo Box, et al.", ["Ida Ivy", "Yan Yew", "Bo Box"]),
        ("I IVY, Y LI", ["I IVY", "Y LI"]),
        ("山田花, 林葉子", ["山田花", "林葉子"]),
        ("Ivy, Ida|Yew, Yan", ["Ivy, Ida", "Yew, Yan"]),
        ("['Ida Ivy', 'Yan Yew']", ["Ida Ivy", "Yan Yew"]),
        ("Ivy, Ida (i@example.org); Yew, Yan y@example.org", ["Ivy, Ida", "Yew, Yan"]),
        ("Ivy, I.J.; Ivy, I. J.; IVY IJ; Li, Na; Lin, A", ["Ivy, I.J.", "Li, Na", "Lin, A"]),
    ],
)
def test_a_list_of_authors_is_cut_between_people(read, listed, names):
    assert list(read(table(Authors=[listed])).ids) == names


@pytest.mark.parametrize("count", ["1200", "1.200", "1,200", "1 200", "1200.0"])
def test_thousands_of_citations(read, count):
    assert read(table(Authors=["Ivy I; Yew Y"], Cited_by=count)).nodes["citations"].tolist() == [1200] * 2


@pytest.mark.parametrize(
    "text",
    [
        "PMID- 1\nFAU - Ivy, Ida\nAU  - Ivy I\nFAU - Ivy, Ian\nAU  - Ivy I\n",
        "PT J\nAU Ivy, I\n   Ivy, I\nAF Ivy, Ida\n   Ivy, Ian\nER\n",
        table(Authors=["Ivy I.; Ivy I."], Author_full_names=["Ivy, Ida; Ivy, Ian"]),
    ],
)
def test_full_names_tell_authors_apart(read, text):
    assert list(read(text).ids) == ["Ivy, Ida", "Ivy, Ian"]


def test_initials_join_a_full_name_only_across_databases(read, tmp_path):
    graph = read(table(Authors=["Ivy, Ida; Yew, Yan", "Ivy, I.; Box, Bo"]))
    assert graph.n == 4
    assert "only initials" in " ".join(graph.notes)
    (tmp_path / "a.csv").write_text(table(Authors=["Ivy I.; Box B."]))
    (tmp_path / "b.nbib").write_text("PMID- 1\nFAU - Ivy, Ida\nFAU - Yew, Yan\n")
    assert nl.read([tmp_path / "a.csv", tmp_path / "b.nbib"]).nodes["papers"]["Ivy, Ida"] == 2


@pytest.mark.parametrize("gap", ["", "nan", "None"])
def test_authors_without_ids_stay_apart(read, gap):
    text = table(Work_ID=["W1", "W2"], Author=["Ida|Yan", "Bo|Yan"], Author_IDs=[f"{gap}|A2"] * 2)
    assert read(text).nodes["papers"].to_dict() == {"Ida": 1, "A2": 2, "Bo": 1}
    assert list(read(table(Author_full_names=["Ivy, Ida (5); The Reed Group"])).ids) == [
        "5",
        "The Reed Group",
    ]


def test_a_row_for_each_author(read):
    assert read("Title,Author,DOI\nReeds,Ida Ivy,10.1000/a\nReeds,Yan Yew,10.1000/a\n").m == 1


def test_a_network_without_edges_must_be_asked_for(read):
    text = table(Authors=["Ida IvyYan Yew", "Bo Box"])
    with pytest.raises(nl.InputError, match=r"no edges.*option network"):
        read(text)
    assert read(text, network="coauthors").n == 2


def test_papers_beside_an_edge_table_are_its_nodes(tmp_path):
    (tmp_path / "a.csv").write_text(table(id=["p", "q"], Authors="Ivy I; Yew Y"))
    (tmp_path / "b.csv").write_text("source,target\np,q\n")
    graph = nl.read([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert graph.nodes["Title"].to_dict() == {"p": "Paper 0", "q": "Paper 1"}


def test_semicolons_between_the_authors_of_a_reference(read):
    first = "Box B.; van Fir F. G.; Oak OP, Reeds; and rushes, Fens, 2, pp. 1-9, (2001)"
    second = "Box B.; Elm E., Sedges, Fens, 2, pp. 30-39, (2001)"
    assert cited(read, f"{first}; A web page; {second}", first) == {
        "Box B, 2001, Fens": 2,
        "A web page": 1,
        "Box B, 2001, Fens (3)": 1,
    }


def test_a_doi_keeps_its_brackets_and_its_semicolon(read):
    doi = "10.1890/0012-9658(2002)083[1421:abc]2.0.co;2"
    listed = f"Box B, 2002, FENS, DOI {doi.upper()}; Elm E, 1999, BOGS"
    assert cited(read, listed) == {doi: 1, "Elm E, 1999, BOGS": 1}
    assert parsed(f"Box B, 2002, FENS, DOI [{doi}, 10.1000/x]").doi == doi


def test_the_references_of_dimensions(read):
    first = "[Box, Bo; Elm, Ed]|[ur.1; ur.2]|Fens|2001|2|1|1-9|10.1000/A|pub.1|12"
    second = "[]|[]|Bogs|1999|||||pub.2|0"
    assert cited(read, f"{first};{second}", first) == {"10.1000/a": 2, "pub.2": 1}


def test_a_count_of_references_is_no_reference(read):
    with pytest.raises(nl.InputError, match="no references"):
        cited(read, "12", "40")


def test_the_spellings_of_a_cited_author():
    spellings = ["van Box K. P.", "VANBOX KP", "Van Box K.P.", "van Box Karl P.", "van Box, KP"]
    assert {parsed(f"{name}, 2002, FENS").key for name in spellings} == {"vanboxk 2002 fens"}
    assert surname_and_initial("Du Y. Z.") == surname_and_initial("Du YZ")


def test_repeated_fields_of_bibtex(read):
    text = "@misc{a, author={Ida Ivy}, author={Yan Yew}, keywords={reed}, Keywords={rush}, keywords={sedge}}"
    assert read(text).m == 1
    assert list(read(text, network="keywords").ids) == ["reed", "rush", "sedge"]
