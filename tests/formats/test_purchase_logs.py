"""Logs of purchases and files of ratings, whose ends are people and things."""

import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg


def retail_log():
    """Returns five rows an invoice. Some stock codes equal customers' numbers, and 100 rows are guests'."""
    rng = np.random.default_rng(0)
    invoice = np.arange(120).repeat(5)
    product = rng.integers(60, size=600)
    customer = rng.integers(40, size=120)[invoice]
    return pd.DataFrame(
        {
            "InvoiceNo": 536_000 + invoice,
            "StockCode": [f"{12_370 + one}{'' if one % 7 else 'A'}" for one in product],
            "Description": [f"MUG OF SIZE {one}" for one in product],
            "Quantity": rng.integers(1, 13, 600),
            "InvoiceDate": pd.Timestamp("2011-01-13") + pd.to_timedelta(invoice, "D"),
            "UnitPrice": 0.85 + product / 10,
            "CustomerID": np.where(invoice % 6 == 5, np.nan, 12_346 + customer),
            "Country": np.array(["France", "Norway", "Spain"])[customer % 3],
        }
    )


def read(table, folder, **options):
    table.to_csv(folder / "log.csv", index=False)
    return nl.read(folder / "log.csv", **options)


@pytest.mark.parametrize(
    "names",
    [
        ("InvoiceNo", "StockCode", "CustomerID"),
        ("Invoice", "StockCode", "Customer ID"),
        ("order_id", "product_id", "customer_id"),
        ("Receipt", "SKU", "Client No"),
    ],
)
def test_a_retail_log_links_customers_to_products(tmp_path, names):
    log = retail_log()
    graph = read(log.rename(columns=dict(zip(log.columns[[0, 1, 6]], names, strict=True))), tmp_path)
    assert graph.nodes["mode"].value_counts().to_dict() == {
        names[1]: log["StockCode"].nunique(),
        names[2]: log["CustomerID"].nunique(),
    }
    assert len(graph.records) == 500
    assert any(f"100 rows in which '{names[2]}' is empty" in note for note in graph.notes)
    assert alg.recommend(graph, top=1)["source"].str.fullmatch(names[2] + r" \d+").all()


def test_ids_that_all_count_from_one_are_told_apart_by_their_names(tmp_path):
    rng = np.random.default_rng(0)
    order = np.arange(60).repeat(4)
    customer = rng.integers(50, size=60)[order]
    log = {
        "Row ID": np.arange(240) + 1,
        "Order ID": order + 1,
        "Customer Name": [f"Name {one // 2}" for one in customer],
        "Customer ID": customer + 1,
        "Product ID": rng.integers(1, 50, 240),
    }
    assert set(read(pd.DataFrame(log), tmp_path).nodes["mode"]) == {"Customer ID", "Product ID"}


@pytest.mark.parametrize("has_an_empty_column", [False, True])
def test_a_log_without_customers_links_baskets_to_products(tmp_path, has_an_empty_column):
    log = retail_log().assign(CustomerID=np.nan)
    graph = read(log if has_an_empty_column else log.drop(columns="CustomerID"), tmp_path)
    assert set(alg.recommend(graph, top=1)["source"]) == set(log["InvoiceNo"].astype(str))
    assert graph.n == 120 + log["StockCode"].nunique()


@pytest.mark.parametrize("other", ["opponent_id", "friend_id"])
def test_a_thing_beside_two_people_only_describes_their_tie(tmp_path, other):
    ids = np.random.default_rng(0).integers(100, 130, (200, 3)) + np.array([900, 0, 0])
    games = pd.DataFrame(ids, columns=["game_id", "user_id", other])
    assert read(games[ids[:, 1] != ids[:, 2]], tmp_path).n == 30


def ratings(users=150, films=260, rows=4000, seed=0):
    """Returns rows as MovieLens has them: a user, a film, stars and a Unix time."""
    rng = np.random.default_rng(seed)
    activity, fame = (rng.lognormal(0, 0.7, count) for count in (users, films))
    table = {
        "user": 1 + rng.choice(users, rows, p=activity / activity.sum()),
        "film": 1 + rng.choice(films, rows, p=fame / fame.sum()),
        "stars": rng.choice([1, 2, 3, 4, 5], rows, p=[0.06, 0.11, 0.27, 0.35, 0.21]),
        "time": rng.integers(875_000_000, 893_000_000, rows),
    }
    return pd.DataFrame(table).drop_duplicates(["user", "film"])


def read_bare(table, folder, separator="\t", **options):
    (folder / "u.data").write_text(table.to_csv(index=False, header=False).replace(",", separator))
    return nl.read(folder / "u.data", **options)


@pytest.mark.parametrize("separator", ["\t", "::"])
@pytest.mark.parametrize("sizes", [(150, 260), (260, 150)])
def test_ratings_without_a_header_keep_users_and_films_apart(tmp_path, separator, sizes):
    table = ratings(*sizes)
    graph = read_bare(table, tmp_path, separator)
    assert (graph.n, graph.m) == (table["user"].nunique() + table["film"].nunique(), len(table))
    assert graph.edges["weight"].sum() == table["stars"].sum()
    assert graph.roles.time == "column 4"


@pytest.mark.parametrize("table", [ratings(20, 40, 150), ratings()[["user", "film"]]])
def test_reading_asks_where_the_values_only_hint_at_two_kinds(tmp_path, table):
    with pytest.raises(nl.InputError, match="network"):
        read_bare(table, tmp_path)
    assert read_bare(table, tmp_path, network="two_mode").m == len(table)
    assert read_bare(table, tmp_path, network="edges").n == len({*table["user"], *table["film"]})


@pytest.mark.parametrize("sign", ["no loops", "returned", "in order", "same range"])
def test_people_who_rate_each_other_stay_one_kind(tmp_path, sign):
    table = ratings()
    turned = table.rename(columns={"user": "film", "film": "user"})
    table = {
        "no loops": table.query("user != film"),
        "returned": pd.concat([table, turned.query("user <= 150")[::3]]),
        "in order": table.query("user <= film"),
        "same range": ratings(200, 200),
    }[sign]
    assert read_bare(table, tmp_path).n == len({*table["user"], *table["film"]})


def test_a_file_of_the_nodes_classes_is_not_taken_for_two_kinds(tmp_path):
    (tmp_path / "labels.txt").write_text("".join(f"{node} {node % 3}\n" for node in range(60)))
    with pytest.raises(nl.InputError, match="table of nodes"):
        nl.read(tmp_path / "labels.txt")


@pytest.mark.parametrize("columns", [3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_a_handful_of_ratings_without_a_header_is_asked_about(tmp_path, seed, columns):
    table = ratings(3, 5, 30, seed).iloc[:, :columns]
    with pytest.raises(nl.InputError, match="network"):
        read_bare(table, tmp_path)
    assert (
        read_bare(table, tmp_path, network="two_mode").n == table["user"].nunique() + table["film"].nunique()
    )


def test_tables_without_a_header_join_the_side_whose_numbers_they_have(tmp_path):
    table = ratings(150, 260)
    (tmp_path / "ratings.dat").write_text(table.to_csv(index=False, header=False).replace(",", "::"))
    films = {film: f'"Film" {film}{", The" * (film % 2)} (1995)' for film in {*table["film"], 9999}}
    rows = [f"{film}::{title}::Drama{'|War' * (film % 3)}\n" for film, title in films.items()]
    (tmp_path / "movies.dat").write_text("".join(rows))
    (tmp_path / "users.dat").write_text(
        "".join(f"{user}::{'FM'[user % 2]}::25\n" for user in {*table["user"]})
    )
    nodes = nl.read(tmp_path).nodes
    assert nodes["movies column 2"].dropna().to_dict() == {f"column 2 {one}": films[one] for one in films}
    assert set(nodes["users column 2"].dropna().index) == {f"column 1 {user}" for user in table["user"]}
    assert nodes["mode"].value_counts().to_dict() == {
        "column 1": table["user"].nunique(),
        "column 2": len(films),
    }


def test_a_table_that_fits_both_sides_alike_is_not_joined_to_either(tmp_path):
    table = ratings(200, 200)
    (tmp_path / "things.dat").write_text("".join(f"{one}::name {one}\n" for one in range(1, 201)))
    with pytest.raises(nl.InputError, match="No id in the node table is in the graph"):
        read_bare(table, tmp_path, network="two_mode", nodes=tmp_path / "things.dat")


@pytest.mark.parametrize("text", ["2001::1 2001::2\n2001::2 2001::3\n", "std::a,std::b\nstd::b,std::c\n"])
def test_double_colons_within_names_separate_nothing(read, text):
    assert (read(text).n, read(text).m) == (3, 2)


def test_a_user_does_not_get_the_title_of_the_film_with_their_number(tmp_path):
    table = ratings(150, 260).rename(columns={"user": "userId", "film": "movieId"})
    table.query("userId != 15 or movieId != 15").to_csv(tmp_path / "ratings.csv", index=False)
    titles = {film: f"Film {film}" for film in range(1, 261)}
    pd.Series(titles, name="title").rename_axis("movieId").to_csv(tmp_path / "movies.csv")
    nodes = nl.read(tmp_path / "ratings.csv", nodes=tmp_path / "movies.csv", where="userId=15").nodes
    assert nodes.query("mode == 'userId'")["title"].isna().tolist() == [True]
    assert sorted(nodes.query("mode == 'movieId'")["title"]) == sorted(titles.values())


def test_a_timestamp_is_the_time_rather_than_the_number_of_a_week(read):
    rows = "".join(f"h{one % 3},p{one},{one},2017-0{one}-01 13:28:35\n" for one in range(1, 9))
    assert (
        read("household_id,product_id,week,transaction_timestamp\n" + rows).roles.time
        == "transaction_timestamp"
    )
