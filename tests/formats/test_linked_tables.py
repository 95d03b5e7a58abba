"""Several tables as one network with types, against counts that SQL and pandas make."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import nodelens as nl

SHOP = {
    "people": pd.DataFrame(
        {"id": [1, 2, 3], "name": ["Ann", "Bob", "Cy"], "phone": ["555 01", "555 01", "555 02"]}
    ),
    "companies": pd.DataFrame({"id": [1, 2], "name": ["Acme", "Bolt"], "address_id": [1, 1]}),
    "addresses": pd.DataFrame({"id": [1, 2], "street": ["1 Elm Row", "2 Oak Way"]}),
    "directors": pd.DataFrame(
        {"person_id": [1, 2, 3], "company_id": [1, 2, 2], "date": ["2020-01-05", "2021-03-01", "2022-07-09"]}
    ),
}
SHOP_TIES = {
    ("people:1", "companies:1"),
    ("people:2", "companies:2"),
    ("people:3", "companies:2"),
    ("companies:1", "addresses:1"),
    ("companies:2", "addresses:1"),
}


def saved(folder, tables, **how):
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, **how)
    return folder


def ties(graph):
    return set(zip(graph.records["source"], graph.records["target"], strict=True))


def type_counts(graph):
    return graph.nodes["type"].value_counts().to_dict()


@pytest.fixture(scope="module")
def chinook_tables(data):
    with closing(sqlite3.connect(f"file:{data / 'linked/chinook.sqlite'}?immutable=1", uri=True)) as database:
        names = pd.read_sql("select name from sqlite_master where type = 'table'", database)["name"]
        return {name: pd.read_sql(f"select * from {name}", database) for name in names}


@pytest.mark.parametrize("declares_keys", [True, False])
def test_chinook_has_its_counts_with_and_without_declared_keys(data, chinook_tables, tmp_path, declares_keys):
    graph = nl.read(data / "linked/chinook.sqlite" if declares_keys else saved(tmp_path, chinook_tables))
    joining = ("InvoiceLine", "PlaylistTrack")
    assert type_counts(graph) == {
        name: len(rows) for name, rows in chinook_tables.items() if name not in joining
    }
    assert (graph.n, len(graph.records)) == (4652, 22289)
    counts = graph.schema.set_index("kind")["records"]
    for kind, count in counts.items():
        table, _, column = kind.partition(".")
        assert count == (chinook_tables[table][column].count() if column else len(chinook_tables[table]))
    assert {"Employee.ReportsTo", "Customer.SupportRepId", *joining} < set(counts.index)
    assert graph.nodes.loc[["Customer:2", "Artist:1"], "name"].tolist() == ["Leonie Köhler", "AC/DC"]


def test_the_network_along_types_counts_what_a_join_counts(data, chinook_tables):
    graph = nl.read(data / "linked/chinook.sqlite").along(
        "Customer", "Invoice", "Track", "Invoice", "Customer"
    )
    lines = chinook_tables["InvoiceLine"].merge(chinook_tables["Invoice"])[["CustomerId", "TrackId"]]
    pairs = lines.merge(lines, on="TrackId").query("CustomerId_x < CustomerId_y")
    counts = pairs.groupby(["CustomerId_x", "CustomerId_y"]).size()
    found = graph.edges[["source", "target", "weight"]].itertuples(index=False)
    assert {frozenset((one, other)): count for one, other, count in found} == {
        frozenset((f"Customer:{one}", f"Customer:{other}")): count for (one, other), count in counts.items()
    }


@pytest.mark.parametrize(
    "how", [{}, {"sep": ";"}, {"sep": "\t", "encoding": "utf-16"}, {"quoting": 1}], ids=str
)
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_tables_with_the_same_small_keys_keep_their_things_apart(tmp_path, how, case):
    graph = nl.read(
        saved(tmp_path, {name: table.rename(columns=case) for name, table in SHOP.items()}, **how)
    )
    assert ties(graph) == SHOP_TIES
    assert type_counts(graph) == {"people": 3, "companies": 2, "addresses": 2}


def test_a_workbook_and_a_database_give_what_the_files_give(tmp_path):
    with (
        pd.ExcelWriter(tmp_path / "shop.xlsx") as book,
        closing(sqlite3.connect(tmp_path / "shop.db")) as base,
    ):
        for name, table in SHOP.items():
            table.to_excel(book, sheet_name=name, index=False)
            table.to_sql(name, base, index=False)
    assert ties(nl.read(tmp_path / "shop.xlsx")) == ties(nl.read(tmp_path / "shop.db")) == SHOP_TIES


def test_the_schema_can_be_changed(tmp_path):
    folder = saved(tmp_path, SHOP)
    assert "addresses" not in type_counts(nl.read(folder, tables={"addresses": "out"}))
    assert set(type_counts(nl.read(folder, tables={"people": "out"}))) == {"companies", "addresses"}
    assert type_counts(nl.read(folder, tables={"directors": "things"}))["directors"] == 3
    phones = nl.read(folder, refers={"people.phone": "new Phone"})
    assert ties(phones.along("people", "Phone", "people")) == {("people:1", "people:2")}
    directed = nl.read(folder, both_ways="directors").schema.groupby("kind")["directed"].all()
    assert directed.to_dict() == {"companies.address_id": True, "directors": False}


def test_keys_that_match_nothing_are_counted(tmp_path):
    graph = nl.read(saved(tmp_path, SHOP | {"directors": SHOP["directors"].assign(company_id=[1, 2, 9])}))
    assert ties(graph) == SHOP_TIES - {("people:3", "companies:2")}
    assert any("1 row" in note and "directors.company_id" in note and "9" in note for note in graph.notes)


def test_small_numbers_that_fit_several_keys_are_asked_about(tmp_path):
    folder = saved(tmp_path, SHOP | {"addresses": SHOP["addresses"].assign(owner=[2, 1])})
    with pytest.raises(nl.InputError, match=r"Which table does .addresses.owner. refer to"):
        nl.read(folder)
    assert ("addresses:1", "people:2") in ties(nl.read(folder, refers={"addresses.owner": "people"}))


def test_a_repeated_key_is_refused_with_its_table(tmp_path):
    people = pd.DataFrame({"id": [1, 2, 3, 4, 5, 5], "name": list("ABCDEF")})
    with pytest.raises(nl.InputError, match=r"people.*repeats the key"):
        nl.read(saved(tmp_path, SHOP | {"people": people}))


def test_undated_ties_stay_in_a_window(tmp_path):
    graph = nl.read(saved(tmp_path, SHOP)).between("2021-01-01", "2021-12-31")
    assert ties(graph) == SHOP_TIES - {("people:1", "companies:1"), ("people:3", "companies:2")}


@pytest.mark.filterwarnings("ignore:This format has no place")
@pytest.mark.parametrize("suffix", [".nodelens", ".graphml", ".gexf"])
def test_types_outlast_saving(tmp_path, suffix):
    graph = nl.read(saved(tmp_path, SHOP))
    nl.write(graph, tmp_path / f"shop{suffix}")
    again = nl.read(tmp_path / f"shop{suffix}")
    assert sorted(again.schema.values.tolist()) == sorted(graph.schema.values.tolist())


def test_a_damaged_or_empty_database_is_refused(data, tmp_path):
    (tmp_path / "cut.sqlite").write_bytes((data / "linked/chinook.sqlite").read_bytes()[:5000])
    with closing(sqlite3.connect(tmp_path / "views.sqlite")) as database:
        database.execute(
            "create view endless as "
            "with recursive n(x) as (select 1 union select x + 1 from n) select * from n"
        )
    with pytest.raises(nl.InputError, match="SQLite"):
        nl.read(tmp_path / "cut.sqlite")
    with pytest.raises(nl.InputError, match="holds no table"):
        nl.read(tmp_path / "views.sqlite")


def test_lazegas_matrices_are_kinds_and_his_attributes_join_by_order(data):
    paths = {name: data / f"social/lazega/{name}.dat" for name in ("ELadv", "ELfriend", "ELwork", "ELattr")}
    graph = nl.read(list(paths.values()))
    assert np.array_equal(graph.nodes.to_numpy(float)[:, -7:], np.loadtxt(paths.pop("ELattr"))[:, -7:])
    for kind, path in paths.items():
        assert np.array_equal(graph.only(kind, keep_nodes=True).to_scipy().toarray(), np.loadtxt(path))
    assert graph.schema["directed"].tolist() == [True, True, False]


def test_the_types_of_turtle_and_neo4j_are_types(tmp_path):
    (tmp_path / "work.ttl").write_text(
        "@prefix : <http://a.test/> . :ann a :Person ; :works :acme . :acme a :Firm ."
    )
    (tmp_path / "apoc.csv").write_text(
        "_id,_labels,name,_start,_end,_type\n0,:Person,Ann,,,\n1,:Firm,Acme,,,\n,,,0,1,works\n"
    )
    for name in ("work.ttl", "apoc.csv"):
        schema = nl.read(tmp_path / name).schema
        assert ["Person", "Firm"] in schema[["source_type", "target_type"]].values.tolist()


def test_a_side_table_with_the_same_key_takes_no_references(tmp_path):
    side = pd.DataFrame({"company_id": [1, 2], "turnover": [50, 70]})
    found = ties(nl.read(saved(tmp_path, SHOP | {"company_accounts": side})))
    assert found == SHOP_TIES | {(f"company_accounts:{key}", f"companies:{key}") for key in (1, 2)}


def test_a_key_that_may_be_the_tables_own_numbering_is_asked_about(tmp_path):
    former = pd.DataFrame({"company_id": [1, 2], "name": ["Old", "Older"], "address_id": [2, 2]})
    with pytest.raises(nl.InputError, match=r"Which table does .former_companies.company_id"):
        nl.read(saved(tmp_path, SHOP | {"former_companies": former}))


def test_plain_small_numbers_raise_no_question(tmp_path):
    people = SHOP["people"].assign(number=[2, 2, 1], grid=[1, 2, 1])
    assert ties(nl.read(saved(tmp_path, SHOP | {"people": people}))) == SHOP_TIES


def test_an_id_without_a_table_is_a_type_where_two_tables_of_ties_share_it(tmp_path):
    tables = {
        "movies": pd.DataFrame({"movieId": [1, 2], "title": ["Up", "Heat"]}),
        "ratings": pd.DataFrame({"userId": [1, 1, 2], "movieId": [1, 2, 2], "rating": [4, 5, 4]}),
        "tags": pd.DataFrame({"userId": [2, 2], "movieId": [1, 1], "tag": ["fun", "fun"]}),
    }
    assert nl.read(saved(tmp_path, tables)).schema.values.tolist() == [
        ["ratings", "user", "movies", True, 3],
        ["tags", "user", "movies", True, 2],
    ]


def test_an_order_is_not_named_for_its_recipient(tmp_path):
    orders = pd.DataFrame({"id": [1, 2], "person_id": [1, 1], "shipName": ["Ann", "Ann"]})
    assert pd.isna(nl.read(saved(tmp_path, SHOP | {"orders": orders})).nodes.loc["orders:1", "name"])


def test_rows_longer_than_the_header_are_refused(tmp_path):
    rows = "".join(f"{number},{number} Elm Row,Leeds\n" for number in range(1, 30))
    (saved(tmp_path, SHOP) / "addresses.csv").write_text(f"id,street,town\n{rows}30,Oak Way, 7,York\n")
    with pytest.raises(nl.InputError, match=r"addresses.csv.*31.*4 cells, but the header names 3"):
        nl.read(tmp_path)


def test_tables_with_the_same_columns_are_two_types_unless_they_are_named_alike(tmp_path):
    tables = {name: SHOP[name][["id", "name"]] for name in ("people", "companies")}
    tables |= {"directors-2020": SHOP["directors"][:1], "directors-2021": SHOP["directors"][1:]}
    graph = nl.read(saved(tmp_path, tables))
    assert ties(graph) == {pair for pair in SHOP_TIES if pair[0].startswith("people")}
    assert len(graph.schema) == 1


def test_a_count_and_a_chance_match_are_no_references(tmp_path):
    orders = pd.DataFrame({"id": range(60), "person_id": 1, "num_companies": 2, "company_to": range(2, 62)})
    kinds = nl.read(saved(tmp_path, SHOP | {"orders": orders})).schema["kind"]
    assert [kind for kind in kinds if kind.startswith("orders")] == ["orders.person_id"]


def test_numbers_that_never_repeat_and_are_all_keys_are_asked_about(tmp_path):
    cities = pd.DataFrame({"id": range(1, 301), "country_id": np.repeat(range(1, 31), 10)})
    countries = pd.DataFrame({"id": range(1, 31), "capital": range(5, 301, 10), "rank": range(30, 0, -1)})
    folder = saved(tmp_path, {"cities": cities, "countries": countries})
    with pytest.raises(nl.InputError, match=r"Which table does .countries.capital"):
        nl.read(folder)
    assert nl.read(folder, refers={"countries.capital": "cities"}).schema["records"].tolist() == [300, 30]


@pytest.mark.parametrize("referred", ["room", "ROOM (House, door)"])
def test_a_key_of_several_columns_gives_the_ties_of_a_join(tmp_path, referred):
    with closing(sqlite3.connect(tmp_path / "school.db")) as database:
        database.executescript(
            f"""create table room (door, house, name, primary key (house, door));
            create table class (id primary key, name, building, number,
                foreign key (building, number) references {referred});
            insert into room values (1, 'a', 'A1'), (2, 'a', 'A2'), (1, 'b', 'B1'), ('y|z', 'x', 'X'),
                ('z', 'x|y', 'Y');
            insert into class values (1, 'Art', 'a', 2), (2, 'Law', 'b', 1), (3, 'Gym', 'b', 2),
                (4, 'Web', 'a', null), (5, 'Odd', 'x|y', 'z')"""
        )
        joined = database.execute(
            "select class.name, room.name from class join room on building = house and number = door"
        ).fetchall()
    graph = nl.read(tmp_path / "school.db")
    assert {tuple(graph.nodes.loc[list(tie), "name"]) for tie in ties(graph)} == set(joined)
    assert graph.schema["kind"].tolist() == ["class.room"]
    assert any("1 row" in note and "b|2" in note for note in graph.notes)


def test_an_archive_beside_its_own_files_counts_once(tmp_path):
    (tmp_path / "shop").mkdir()
    shutil.move(
        shutil.make_archive(tmp_path / "all", "zip", saved(tmp_path / "shop", SHOP)), tmp_path / "shop"
    )
    assert len(nl.read(tmp_path / "shop").records) == len(SHOP_TIES)


def test_another_column_can_name_a_type(tmp_path):
    graph = nl.read(saved(tmp_path, SHOP), refers={"people.phone": "its name"})
    assert graph.nodes.loc[["people:3", "companies:1"], "name"].tolist() == ["555 02", "Acme"]
    assert graph.nodes.loc["people:3", "people name"] == "Cy"


def test_codes_that_two_tables_share_out_refer_to_both(tmp_path):
    tables = {
        "sets": pd.DataFrame({"set_num": ["1-a", "2-a", "3-a"]}),
        "figures": pd.DataFrame({"fig_num": ["fig-1", "fig-2", "fig-3"], "name": list("xyz")}),
        "boxes": pd.DataFrame({"id": range(5), "set_num": ["1-a", "3-a", "fig-1", "fig-2", "fig-3"]}),
    }
    assert ties(nl.read(saved(tmp_path, tables))) == {
        ("boxes:0", "sets:1-a"),
        ("boxes:1", "sets:3-a"),
        *((f"boxes:{number + 1}", f"figures:fig-{number}") for number in (1, 2, 3)),
    }


def test_a_manager_is_found_by_the_number_who_report(tmp_path):
    bosses = [None, 0, 0, 0, 0, 0, *[1] * 40, 2, 3, 4, 5]
    staff = pd.DataFrame({"id": range(50), "manager_id": bosses, "office_id": [1, 2] * 25})
    graph = nl.read(saved(tmp_path, {"employees": staff, "offices": pd.DataFrame({"id": [1, 2]})}))
    assert any("the most (40)" in str(found) for found in nl.algorithms.findings(graph))


BANK = {
    "customers": pd.DataFrame(
        {"id": [1, 2, 3], "AccountNumber": [650636, 875134, 430045], "CardNumber": [34814, 28583, 91121]}
    ),
    "purchases": pd.DataFrame({"id": [1, 2, 3, 4], "CardNumber": [28583, 34814, 28583, 91121]}),
    "transfers": pd.DataFrame(
        {
            "ReceiverAccountNumber": [875134, 430045, 650636],
            "SenderAccountNumber": [650636, 875134, 430045],
            "time": [3, 1, 2],
        }
    ),
}


@pytest.mark.parametrize("refers", [None, {"purchases.CardNumber": "customers"}])
def test_a_column_may_refer_to_a_second_key(tmp_path, refers):
    (tmp_path / "about.txt").write_text("customers: 3,000 (2 new customers)\ntransfers: 120,002\n")
    graph = nl.read(saved(tmp_path, BANK), refers=refers)
    assert type_counts(graph) == {"customers": 3, "purchases": 4}
    assert ties(graph.only("transfers").between(3, 4)) == {("customers:1", "customers:2")}
    assert ("purchases:1", "customers:2") in ties(graph)


@pytest.mark.parametrize(
    "header", ["IDDEST,IDORIG", "nameDest,nameOrig", "beneficiary,originator", "Creditor,Debtor"]
)
def test_payments_run_from_the_payer_whichever_column_is_first(tmp_path, header):
    (tmp_path / "paid.csv").write_text(f"{header},amount\nb,a,5\nc,b,7\n")
    graph = nl.read(tmp_path / "paid.csv")
    assert (graph.directed, ties(graph)) == (True, {("a", "b"), ("b", "c")})


def test_lists_of_all_pairs_with_a_value_each_are_kinds_of_tie(tmp_path):
    pairs = pd.DataFrame(
        [(one, other) for one in range(1, 6) for other in range(1, 6)], columns=["ego", "alter"]
    )
    tables = {
        "advice": pairs.assign(advice_tie=(pairs["alter"] == pairs["ego"] + 1) * 1),
        "friendship": pairs.assign(friendship_tie=(pairs["alter"] < pairs["ego"]) * 1),
    }
    graph = nl.read(saved(tmp_path, tables))
    assert graph.schema.set_index("kind")["records"].to_dict() == {"advice": 4, "friendship": 10}
