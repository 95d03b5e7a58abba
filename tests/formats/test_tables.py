"""Tables as people save them, in text, workbooks and Parquet, alone or several together."""

import csv
import gzip
import io
import tarfile

import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P
from scipy import sparse

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.tables import delimited
from nodelens.formats.tables.delimited import cut_rows
from nodelens.formats.tables.plain_rows import cut_plain_rows
from samples import assert_edges, edge_set

EDGES = [["Source", "Target", "Weight"], ["Zoë", "Åsa", 1.5], ["Åsa", "007", 2], ["007", "Zoë", 0.25]]
MATRIX = [["", "Zoë", "Åsa", "007"], ["Zoë", 0, 1.5, 0.25], ["Åsa", 1.5, 0, 2], ["007", 0.25, 2, 0]]
NODES = [
    ["Id", "Age", "Share", "Member"],
    ["Zoë", 31, 0.5, True],
    ["Åsa", 40, 1.25, False],
    ["007", 9, 3, True],
]
TRIANGLE = "Zoë-Åsa:1.5 Åsa-007:2 007-Zoë:.25"


@st.composite
def saved(draw, table):
    separator = draw(st.sampled_from(",;\t|"))
    decimal, quote, pad = (
        draw(st.sampled_from(".,")),
        draw(st.sampled_from(['"', ""])),
        " " * draw(st.integers(0, 1)),
    )
    quote = '"' if decimal == separator else quote
    rows = [[str(cell).replace(".", decimal) for cell in row] for row in table]
    if table is not MATRIX:
        rows[0] = list(map(draw(st.sampled_from([str, str.upper, str.lower])), rows[0]))
    margin, tail = (separator * draw(st.integers(0, 2)) for _ in range(2))
    lines = [
        margin + separator.join(f"{pad}{quote}{cell}{quote}{pad}" for cell in row) + tail for row in rows
    ]
    lines.insert(draw(st.integers(0, len(lines))), draw(st.sampled_from(["", separator * 2])))
    title = draw(
        st.sampled_from([[], ["Who knows whom"], ["Survey of 2024" + separator * 2, ""], ["# exported"]])
    )
    text = draw(st.sampled_from(["\n", "\r\n", "\r"])).join([*title, *lines, ""])
    return text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@given(content=saved(EDGES) | saved(MATRIX))
def test_edges_and_matrices_however_they_are_saved(content, read):
    assert_edges(read(content), TRIANGLE)


@given(content=saved(NODES))
def test_node_tables_however_they_are_saved(content, read, tmp_path):
    (tmp_path / "people").write_bytes(content)
    nodes = read("Zoë Åsa\nÅsa 007\n", nodes=tmp_path / "people").nodes
    assert nodes.reset_index().to_numpy().tolist() == NODES[1:]
    assert [kind.kind for kind in nodes.dtypes] == ["i", "f", "b"]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("a -> b\nb -> c\n", "> a-b b-c"),
        ("```csv\nfrom,to\na,b\n```\n", "a-b"),
        ("| from | to |\n|---|:---:|\n| a | b |\n", "a-b"),
        ("Zoë,b\nZoe\u0308,c\n", "Zoë-b Zoë-c"),
        ("from,to,type\na,b,DIRECTED.\n", "> a-b"),
        ("from,to,type\na,b,directed\na,c,wrote\n", "a-b a-c"),
        (",a,b,Remarks\na,0,1,new\nb,1,0,\n", "a-b"),
        ("Zoë Åsa\nÅsa 007\n", "Zoë-Åsa Åsa-007"),
        ("1 1 0\n1 0 1\n0 1 0\n", "0-0 0-1 1-2"),
        ("5 2 0\n2 0 3\n0 3 0\n", "0-0:5 0-1:2 1-2:3"),
        ("1 2 5\n2 3 4\n3 1 2\n", "1-2:5 2-3:4 3-1:2"),
        ('"from" "to" "weight"\n"1" "a" "b" 2\n"2" "b" "c" 3\n', "a-b:2 b-c:3"),
        ("c,b,a,\n0,2,0,a\n1,0,2,b\n0,1,0,c\n", "a-b:2 b-c"),
        ("from,to,weight\n,,-\na,b,2\n", "a-b:2"),
        ("a,knows,b\nb,likes,c\n", "a-b b-c"),
        ("# target,source,weight\nb,a,2\n", "a-b:2"),
        ("from,to,Weight (kg)\na,b,2\nb,c,3\nTotal,,5\n", "a-b:2 b-c:3"),
        ("from;to;weight\na;b;1.234,5\nb;c;2\n", "a-b:1234.5 b-c:2"),
        ("from,to\na,b\nfrom,to\nb,c\n", "a-b b-c"),
        ("#x,#y\n#y,#z\n", "#x-#y #y-#z"),
        ('"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 2\n"c" 0 2 0\n', "a-b b-c:2"),
        ("a,b,c\n0,1,0\n1,0,2\n0,2,0\n", "a-b b-c:2"),
        ("a,0,1,0\nb,1,0,2\nc,0,2,0\n", "a-b b-c:2"),
        (",A,B,C\na,,x,\nb,x,,\nc,,,\n", "a-b"),
        (",c,a,b\na,0,0,1\nb,2,1,0\nc,0,0,2\n", "a-b b-c:2"),
        (",a,b,Total\na,0,3,3\nb,3,0,3\nTotal,3,3,6\n", "a-b:3"),
        ("person,x,y,z\na,1,0,2\nb,0,1,0\n", "a-x a-z:2 b-y"),
        (",x,y\na,1,1\nb,0,1\nc,1,0\n", "a-x a-y b-y c-x"),
    ],
)
def test_other_habits(text, edges, read):
    assert_edges(read(text), edges.lstrip(">"), edges.startswith(">"))


@pytest.mark.parametrize("text", ["% bip unweighted\n1 1\n1 2\n2 2\n3 1\n", "1 1 0\n0 1 0\n1 0 0\n0 0 0\n"])
def test_two_modes_with_the_same_numbers_stay_apart(text, read):
    graph = read(text)
    assert (graph.m, graph.self_loops) == (4, 0)
    assert nl.algorithms.project(graph, "row").m == read(text, project="row").m == 2


@pytest.mark.parametrize(
    ("text", "options", "edges"),
    [
        ("from;to;weight\na;b;1.500\n", {"decimal": ","}, "a-b:1500"),
        ("from,to,type\na,b,Directed\nb,c,Directed\nc,d,Directd\n", {"directed": False}, "a-b b-c c-d"),
        ("Target,Weight,By\na,2,b\n", {"source": "By", "target": "Target"}, "a-b:2"),
        ("who,x,y\na,1,2\nb,3,4\n", {"format": "matrix"}, "a-x a-y:2 b-x:3 b-y:4"),
        ("0 5 0 0 0\n5 0 0 2 0\n", {"format": "edgelist", "weight": ""}, "0-5"),
        ("1 2 3\n2 3\n", {"format": "edgelist"}, "1-2:3 2-3"),
        ("1 2 3\n2 3\n", {"format": "adjlist"}, "1-2 1-3 2-3"),
        ("Id,Label\na,b\nb,c\n", {"format": "edgelist"}, "a-b b-c"),
        ("boss,worker\n" + "a,b\n" * 9, {"header": 1}, "a-b"),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(text, options, edges, read):
    with pytest.raises(AmbiguousInput, match=f"option {next(iter(options))}"):
        read(text)
    assert_edges(read(text, **options), edges)


@given(
    notes=st.lists(st.text('ab,; "\n#', max_size=4).map(lambda text: f"x{text}y"), min_size=1, max_size=5),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    separator=st.sampled_from(",; "),
)
def test_quotes_are_read_as_pandas_wrote_them(notes, quoting, separator, read):
    table = pd.DataFrame({"source": range(len(notes)), "note": notes, "target": "hub"})
    text = table.to_csv(index=False, sep=separator, quoting=quoting)
    assert read(text, separator=separator).edges["note"].tolist() == notes


@given(
    seed=st.integers(0, 999),
    n=st.integers(5, 12),
    names=st.sampled_from(["", "top", "both", "numbers"]),
    separator=st.sampled_from(",; \t"),
    top=st.sampled_from([1, 9]),
)
def test_a_matrix_is_never_taken_for_a_list_even_if_cut_short(seed, n, names, separator, top, read):
    rng = np.random.default_rng(seed)
    cells = rng.integers(1, top + 1, (n, n)) * (rng.random((n, n)) < 0.4) * (1 - np.eye(n, dtype=int))
    labels = [str(index) if names in ("", "numbers") else f"n{index}" for index in range(n)]
    sides = names in ("both", "numbers")
    text = pd.DataFrame(cells, labels, labels).to_csv(sep=separator, header=bool(names), index=sides)
    graph = read(text)
    assert (list(graph.ids), graph.to_scipy().toarray().tolist()) == (labels, cells.tolist())
    with pytest.raises(nl.InputError):
        read("\n".join(text.splitlines()[:-1]))


def test_ids_that_look_alike_stay_apart_with_a_note(read):
    graph = read("Ben,Cleo\nBEN,Cleo.\n")
    assert graph.n == 4
    assert "Kept 2 nodes apart" in graph.notes[0]
    assert "'BEN' from 'Ben'" in graph.notes[0]


def test_a_node_table_joins_in_any_unicode_form_and_without_its_totals(read, tmp_path):
    (tmp_path / "n.csv").write_text("id,age\nZoe\u0308,3\nb,4\nTotal,7\n", "utf-8")
    assert read("Zoë,b\n", nodes=tmp_path / "n.csv").nodes["age"].to_dict() == {"Zoë": 3, "b": 4}


@given(name=st.text(st.characters(categories=("L", "S", "Po"), min_codepoint=0xA1), min_size=1, max_size=4))
def test_utf_8_is_never_taken_for_another_encoding(name, read):
    assert list(read(f"a,b\na,A{name}\n").ids) == ["a", "b", f"A{name}"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_symbols_do_not_mislead_the_choice_of_an_encoding(encoding, read):
    assert read("from;to;fee\na;b;99,25 €\nb;c;£3\n".encode(encoding)).edges["fee"].tolist() == [
        "99,25 €",
        "£3",
    ]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Иван Соколов", "Мария Белова", "Пётр Волков"], "cp1251"),
        (["鈴木 一郎", "田中 さくら①", "髙橋 美咲"], "cp932"),
        (["Łukasz Wróbel", "Małgorzata Dąbrowska", "Józef Świątek"], "cp1250"),
        (["Γιώργος", "Ελένη", "Δημήτρης"], "cp1253"),
        (["José Muñoz", "Jürgen Weiß", "Françoise"], "cp1252"),
        (["Zoë", "Иван", "すずき"], "utf-16"),
    ],
)
def test_names_keep_their_letters_in_the_encodings_that_excel_saves(names, encoding, read):
    content = "from;to\n{};{}\n{};{}\n".format(*names[:2], *names[1:]).encode(encoding)
    assert list(read(content).ids) == names


def test_the_first_accent_may_come_late(read):
    content = "a,b\n" * 50_000 + "a,José Muñoz\n"
    assert "José Muñoz" in read(content.encode("cp1252")).ids


def test_an_encoding_that_can_not_be_told_is_asked_for(read):
    content = "a,b\na,Zoë\n".encode("utf_16_le")
    with pytest.raises(nl.InputError, match="encoding, such as"):
        read(content)
    assert "Zoë" in read(content, encoding="utf_16_le").ids
    with pytest.raises(nl.InputError, match="in the encoding 'nonesuch'"):
        read(content, encoding="nonesuch")


def test_xml_is_read_in_the_encoding_that_it_declares(read):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?><graphml><graph><node id="Łódź"/></graph></graphml>'
    assert list(read(text.encode("iso-8859-2")).ids) == list(read(text).ids) == ["Łódź"]


def test_options_overrule_the_file(read):
    text = "year|who|whom|n\n2020|ą|b|2\n2021|ą|b|6\n".encode("cp1250")
    graph = read(text, encoding="cp1250", source="WHO", target=3, weight="n", repeats="mean", directed=True)
    assert_edges(graph, "ą-b:4", directed=True)
    assert_edges(read("a:b,c\n", separator=":"), "a-b,c")
    assert_edges(read("from,to,weight\na,b,7\n", weight=""), "a-b")
    with pytest.raises(nl.InputError, match="not 'sep'"):
        read("a b", sep=" ")


def workbook(engine="openpyxl", **sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine=engine) as book:
        for name, rows in sheets.items():
            pd.DataFrame(map(pd.Series, rows), dtype=object).to_excel(
                book, sheet_name=name, header=False, index=False, startrow=2, startcol=1
            )
    return buffer.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_workbook_with_notes_nodes_and_edges(engine, read):
    graph = read(
        workbook(engine, About=[["Collected in May"]], People=NODES, Ties=[["Who knows whom"], [], *EDGES])
    )
    assert_edges(graph, TRIANGLE)
    assert graph.nodes.reset_index().to_numpy().tolist() == NODES[1:]
    assert any(note.startswith("Skipped 'About'") for note in graph.notes)


def merged_xlsx(file):
    ties = pd.DataFrame({"from": list("aabbb"), "to": list("bccde"), "weight": [1, 2, 3, 4, 5]})
    ties.set_index(["from", "to"]).to_excel(file, engine="openpyxl", startrow=2, startcol=2, merge_cells=True)


def merged_ods(file):
    """As LibreOffice saves it: with repeated empty rows and cells, and covered cells under a merged one."""
    sheet = Table(name="Ties")
    sheet.addElement(empty := TableRow(numberrowsrepeated=2))
    empty.addElement(TableCell(numbercolumnsrepeated=5))
    for texts in ("from to weight", "a b 1", "- c 2", "b c 3", "- d 4", "- e 5"):
        sheet.addElement(row := TableRow())
        row.addElement(TableCell(numbercolumnsrepeated=2))
        for place, text in enumerate(texts.split()):
            if text == "-":
                row.addElement(CoveredTableCell())
                continue
            height = {(0, "a"): 2, (0, "b"): 3}.get((place, text), 1)
            row.addElement(cell := TableCell(valuetype="string", numberrowsspanned=height))
            cell.addElement(P(text=text))
    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.write(file)


@pytest.mark.parametrize("write", [merged_xlsx, merged_ods])
def test_a_cell_that_is_merged_downward_holds_for_each_row(write, read):
    write(buffer := io.BytesIO())
    assert_edges(read(buffer.getvalue()), "a-b:1 a-c:2 b-c:3 b-d:4 b-e:5")


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (TypeError("unexpected keyword"), r"can't be read \(unexpected keyword\)"),
        (MemoryError(), "needs more memory"),
        (NotImplementedError("codec 7"), r"uses a feature that nodelens can't read \(codec 7\)"),
        (EOFError("ended early"), "is damaged or cut short"),
    ],
)
@pytest.mark.parametrize(
    ("suffix", "step"),
    [
        (".xlsx", "tables.workbook._cells"),
        (".parquet", "tables.parquet.read_parquet"),
        (".nodelens", "projects.file.read_parquet"),
    ],
)
def test_a_file_is_called_damaged_only_if_the_error_says_so(suffix, step, error, said, tmp_path, monkeypatch):
    def fail(*_):
        raise error

    path = nl.write(nl.algorithms.example("florentine"), tmp_path / f"sound{suffix}")[0]
    monkeypatch.setattr(f"nodelens.formats.{step}", fail)
    with pytest.raises(nl.InputError, match=said):
        nl.read(path)


def test_sheets_are_chosen_and_their_cells_keep_their_meaning(read):
    book = workbook(May=MATRIX, June=[["from", "to", "weight"], [1, "2", 1.234], [2.0, 3, "2,5"]])
    assert_edges(read(book), "1-2:1.234 2-3:2.5")
    assert_edges(read(book, sheet="may"), TRIANGLE)
    assert_edges(read(workbook(One=[["from;to"], ["a;b"]]), sheet="One"), "a-b")
    with pytest.raises(nl.InputError, match="Line 4: The weight 'much'"):
        read(workbook(One=[["from", "to", "weight"], ["a", "b", "much"]]))


def test_parquet_keeps_types(read):
    day = pd.to_datetime(["2020-01-02", None])
    table = pd.DataFrame(
        {"src": [1, 2], "dst": [2.0, 3.0], "code": ["1", "2"], "day": day, "n": pd.array([1, None])}
    )
    graph = read(table.set_axis([7, 9]).to_parquet())
    assert_edges(graph, "1-2 2-3")
    assert graph.edges.iloc[:, 3:].equals(table.iloc[:, 2:])


def test_files_together_make_one_graph_and_count_what_fails_to_join(tmp_path):
    files = {"c.txt": "1 x\n2 y\n9 x\n", "a.txt": "1 2\n1 3\n2 3\n", "b.csv": "id,age\n1,20\n2,30\n3,40\n"}
    with tarfile.open(tmp_path / "all.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            (tmp_path / name).write_text(text)
            archive.add(tmp_path / name, name)
    for graph in (nl.read([tmp_path / name for name in files]), nl.read(tmp_path / "all.tar.gz")):
        assert_edges(graph, "1-2 1-3 2-3")
        assert graph.nodes.loc["2"].to_dict() == {"class": "y", "age": 30}
        assert "Added 1 lone node that only 'c.txt' has, such as '9'." in graph.notes
        assert "There is no row in 'c.txt' for 1 node, such as '3'." in graph.notes
    (tmp_path / "b.csv").write_text("id,age\nAda,20\n")
    with pytest.raises(nl.InputError, match=r"'b.csv': No id .* 'Ada'"):
        nl.read([tmp_path / "a.txt", tmp_path / "b.csv"])


def test_an_archive_may_not_unpack_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 4000)
    with pytest.raises(nl.InputError, match="Unpacked"):
        read(gzip.compress(b"a b\n" * 2000))


def saved_by(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


A = sparse.csr_array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
ARRAYS = {
    "sparse npz": (saved_by(lambda file: sparse.save_npz(file, A)), "0-1:2 1-2"),
    "dense npz": (
        saved_by(lambda file: np.savez(file, features=np.ones((3, 5)), m=A.toarray())),
        "0-1:2 1-2",
    ),
    "pieces": (
        saved_by(
            lambda file: np.savez(
                file, adj_data=A.data, adj_indices=A.indices, adj_indptr=A.indptr, adj_shape=A.shape
            )
        ),
        "0-1:2 1-2",
    ),
    "pairs": (saved_by(lambda file: np.save(file, [[0, 1, 2], [1, 2, 5]])), "0-1 1-2 2-5"),
    "mat": (
        saved_by(lambda file: scipy.io.savemat(file, {"Problem": {"A": A * 1.0, "name": "x"}})),
        "1-2:2 2-3",
    ),
    "compressed mat": (
        saved_by(lambda file: scipy.io.savemat(file, {"x": A.toarray()}, do_compression=True)),
        "1-2:2 2-3",
    ),
    "dense mtx": (saved_by(lambda file: scipy.io.mmwrite(file, A.toarray())), "1-2:2 2-3"),
    "parquet": (pd.DataFrame(A.toarray(), list("abc"), list("abc")).to_parquet(), "a-b:2 b-c"),
    "xlsx": (workbook(One=EDGES), TRIANGLE),
}


@pytest.mark.parametrize("name", ARRAYS)
def test_binary_files_are_read_whole_or_not_at_all(name, read):
    content, edges = ARRAYS[name]
    assert_edges(read(content), edges)
    for length in range(len(content) - 9, 130, -len(content) // 5):
        with pytest.raises(nl.InputError):
            read(content[:length])


def test_a_mat_file_that_crashes_scipy_gives_a_message(read):
    content = saved_by(lambda file: scipy.io.savemat(file, {"A": np.eye(2)}))
    with pytest.raises(nl.InputError, match="MAT-file"):  # SciPy fails in a different way each time
        read(content[:176] + b"\xff" + content[177:])  # the type of the matrix's cells


def test_vectors_become_columns_and_pickles_are_left_alone(read):
    content = saved_by(lambda file: np.savez(file, A=A.toarray(), group=[5, 5, 6], extra=np.array([{}])))
    graph = read(content)
    assert graph.nodes.to_dict("list") == {"group": [5, 5, 6]}
    assert any("'extra'" in note and "pickled" in note for note in graph.notes)


def test_a_large_list_is_numbered_as_pandas_does(read):
    table = "a long start é" + pd.DataFrame(
        np.random.default_rng(0).integers(0, 90_000, (60_000, 2)), None, ["source", "target"]
    ).astype(str)
    graph, oracle = read(table.to_csv(index=False)), nl.Graph.from_pandas(table)
    assert graph.ids.equals(oracle.ids)
    assert edge_set(graph) == edge_set(oracle)


@given(
    text=st.lists(
        st.sampled_from([*"ab1é,,;  \t\n\n\"#'=!\u00a0", "\r\n", '"x,y"', '"z"', '" a ""b"""']), max_size=30
    ).map("".join),
    separator=st.sampled_from(",; \t"),
)
@settings(max_examples=1500)
def test_the_quick_way_to_cut_a_long_text_agrees_with_the_thorough_one(text, separator):
    quick = cut_plain_rows(text.encode(), separator, 1, text.isascii())
    if quick is not None:
        thorough, _ = cut_rows(text.replace("\r\n", "\n"), separator)
        assert quick.head(99) == thorough.head(99)
        assert quick.lines.tolist() == thorough.lines.tolist()


def test_the_quick_way_keeps_a_last_row_that_ends_in_a_tab():
    assert cut_plain_rows(b"a b\nc d\t", " ", 1, True).head(9) == [["a", "b"], ["c", "d"]]


def test_the_quick_way_reads_the_quotes_of_an_export():
    rows = cut_plain_rows(b'" a, ""b""",5" disk,\'=1,\'tis\tso\n', ",", 1, True)
    assert rows.head(9) == [['a, "b"', '5" disk', "=1", "'tis\tso"]]


def test_a_long_text_with_comments_on_top_is_read_the_quick_way(read, monkeypatch):
    monkeypatch.setattr(delimited, "_LONG", 10)
    text = "\ufeff# Directed graph\r\n\r\nfrom\tto\tweight\r\n" + '"a b"\tc\t1\r\n' * 3000
    assert cut_plain_rows(text.encode(), "\t", 3, False) is not None
    assert edge_set(read(text)) == {("a b", "c", 3000)}
    with pytest.raises(nl.InputError, match="Line 3004"):
        read(text + "a\tb\tmuch\r\n")


def test_ids_that_pandas_made_decimals_in_both_ends_are_whole_numbers(read):
    table = pd.DataFrame({"from": [1, 2, None, 3, 1], "to": [2, 3, 1, None, 3]})
    assert read(table.to_csv(index=False)).ids.tolist() == ["1", "2", "3"]


def test_a_column_about_an_end_is_found_in_names_that_are_run_together(read):
    graph = read("fromid,toid,fromcity,tocity\n1,2,Rome,Oslo\n2,3,Oslo,Bern\n")
    assert graph.nodes["city"].to_dict() == {"1": "Rome", "2": "Oslo", "3": "Bern"}
