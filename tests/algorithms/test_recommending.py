"""Recommendations against dense products, on shops whose truth is known, and on Gowalla."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score
from typer.testing import CliRunner

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.recommending import signals
from nodelens.algorithms.recommending.purchases import market_of
from nodelens.cli import cli


def shop(seed=0, people=900, has_tastes=True, buys_again=False):
    """Returns a log of twelve purchases a person. With tastes, most are from one of ten shelves."""
    rng = np.random.default_rng(seed)
    who = np.arange(people).repeat(12)
    what = rng.zipf(1.3, len(who)) % 300
    if has_tastes:
        what = np.where(rng.random(len(who)) < 0.8, 30 * (who % 10) + rng.integers(30, size=len(who)), what)
    if buys_again:
        what = np.where(rng.random(len(who)) < 0.6, what.reshape(-1, 12)[:, 0].repeat(12), what)
    table = pd.DataFrame(
        {"source": np.char.add("c", who.astype(str)), "target": np.char.add("p", what.astype(str))}
    )
    return table.assign(time=rng.random(len(who))) if buys_again else table.drop_duplicates()


def test_the_filters_equal_dense_products():
    purchases = market_of(nl.Graph.from_pandas(shop(people=60))).purchases
    has = purchases.counts.toarray().astype(float)
    scaled = has / np.sqrt(np.outer(has.sum(axis=1), has.sum(axis=0)))
    shared = has.T @ has
    cosines = shared / np.sqrt(np.outer(np.diag(shared), np.diag(shared)))
    found = signals.candidates_for(signals.knowledge_of(purchases, 0), np.array([7]), 10, False)
    linear = (has @ scaled.T @ scaled)[7, found.things]
    assert not has[7, found.things].any()
    assert found.signals[:, signals.FILTERED] == pytest.approx(linear / np.sqrt((linear**2).mean()), rel=1e-4)
    nearest = (has[7][:, None] * cosines).max(axis=0)[found.things]
    assert cosines[found.because[:, 0], found.things][nearest > 0] == pytest.approx(nearest[nearest > 0])


def test_lists_run_from_people_to_new_things_with_true_reasons():
    table = shop()
    graph = nl.Graph.from_pandas(table)
    lists = alg.recommend(graph, top=5)
    assert lists.groupby("source").size().to_dict() == dict.fromkeys(table["source"], 5)
    assert lists.merge(table).empty
    on_their_shelf = lists["target"].str[1:].astype(int) // 30 == lists["source"].str[1:].astype(int) % 10
    assert on_their_shelf.mean() > 0.7
    named = (
        lists.assign(target=lists["reason"].str.findall(r"p\d+")).explode("target").dropna(subset="target")
    )
    assert len(named.merge(table)) == len(named) > len(lists)
    assert alg.recommend(graph, ["p3"], 2)["target"].str.startswith("c").all()


def test_the_people_are_told_by_their_name_whichever_column_is_first(tmp_path):
    shop(people=30).set_axis(["customer", "product"], axis=1).iloc[:, ::-1].to_csv(
        tmp_path / "a.csv", index=False
    )
    assert alg.recommend(nl.read(tmp_path / "a.csv"), top=1)["source"].str.fullmatch(r"c\d+").all()


def test_the_verdict_claims_a_lead_only_where_there_is_one():
    with_tastes = alg.Recommender(nl.Graph.from_pandas(shop()))
    assert "finds more" in with_tastes.verdict
    assert with_tastes.track_record.index[1:].tolist() == ["best_sellers"]
    for seed in range(3):
        assert "finds more" not in alg.Recommender(nl.Graph.from_pandas(shop(seed, has_tastes=False))).verdict


def test_where_people_buy_again_their_own_past_is_a_rival():
    table = shop(buys_again=True)
    recommender = alg.Recommender(nl.Graph.from_pandas(table))
    assert recommender.again
    assert "own_past" in recommender.track_record.index
    assert recommender.track_record.attrs["hidden"] == "the latest records"
    favourite, count = next(iter(table.query("source == 'c0'")["target"].value_counts().items()))
    assert recommender.recommend("c0", 1).loc[0, ["target", "reason"]].tolist() == [
        favourite,
        f"as you have had it {count} times",
    ]


def test_a_person_or_a_thing_without_ties_gets_the_best_sellers():
    table = shop(people=40)
    graph = nl.Graph.from_pandas(table)
    ids = [*graph.ids, "c new", "p new"]
    recommender = alg.Recommender(graph.with_nodes(pd.DataFrame({"sort": [one[0] for one in ids]}, ids)))
    sales = table["target"].value_counts()
    for found in (recommender.recommend(["c new"], 3), recommender.similar("p new", 3)):
        assert sales[found["target"]].tolist() == sales[:3].tolist()
        assert set(found["reason"]) == {"a best-seller"}


def test_the_figures_of_an_own_split_equal_a_count_of_the_lists():
    table = shop(people=200)
    hidden = table[::9]
    rest = nl.Graph.from_pandas(table)
    rest = rest.subgraph(edges=np.arange(len(table)) % 9 > 0)
    rest = rest.with_nodes(pd.DataFrame({"sort": rest.ids.str[0]}, rest.ids))
    found = alg.evaluate_recommendations(rest, hidden, 8)
    lists = alg.recommend(rest, top=8).groupby("source")["target"].agg(list)
    assert set(found.index) == set(hidden["source"])
    for person, things in hidden.groupby("source")["target"].agg(set).items():
        hits = [thing in things for thing in lists[person]]
        truth = [[*hits, *[True] * (len(things) - sum(hits))]]
        assert found.loc[person, "recall"] == sum(hits) / len(things)
        assert found.loc[person, "ndcg"] == pytest.approx(ndcg_score(truth, [-np.arange(len(truth[0]))], k=8))


def test_one_kind_of_tie_in_a_typed_network(data):
    store = nl.read(data / "linked/chinook.sqlite")
    with pytest.raises(nl.InputError, match="Choose the kind"):
        alg.Recommender(store)
    lists = alg.Recommender(store, "PlaylistTrack").recommend(["Playlist:16"], 3)
    assert lists["target"].str.startswith("Track:").all()


@pytest.mark.slow
def test_gowalla_is_above_the_best_published_recall(data):
    lists = alg.recommend(nl.read(data / "purchases/gowalla-train.csv.gz"), top=20)
    hidden = pd.read_csv(data / "purchases/gowalla-test.csv.gz", names=["source", "target"], header=0)
    recalls = hidden.merge(lists, "left")["rank"].notna().groupby(hidden["source"]).mean()
    assert recalls.mean() > 0.192


def test_a_return_is_no_purchase_though_the_quantity_is_not_the_weight():
    rows = [
        ("Ann", "tea", 2),
        ("Ann", "tea", -1),
        ("Ann", "soap", 3),
        ("Ann", "soap", -3),
        ("Bob", "soap", -1),
        ("Bob", "milk", 1),
    ]
    graph = nl.Graph.from_pandas(pd.DataFrame(rows, columns=["source", "target", "Quantity"]))
    recommender = alg.Recommender(graph, again=True)
    had = recommender.recommend().query("reason.str.contains('had it')")
    assert had[["source", "target"]].to_numpy().tolist() == [["Ann", "tea"], ["Bob", "milk"]]
    assert (set(had["reason"]), recommender.market.returns) == ({"as you have had it once"}, 4)


@pytest.mark.parametrize(
    ("name", "scale"),
    [("rating", [1, 2, 3, 4, 5]), ("weight", [1, 2, 3, 4, 5]), ("Book-Rating", [2, 5, 6, 8, 10]),
     ("rating", [-1, -1, 1, 1, 1]), ("stars", [0, 0, 1, 1, 1])],
)  # fmt: skip
def test_what_someone_rated_low_is_no_reason_and_is_never_recommended_to_them(tmp_path, name, scale):
    table = shop(people=100)
    steps = np.random.default_rng(0).choice(5, len(table), p=[0.1, 0.1, 0.2, 0.3, 0.3])
    steps[table["source"] == "c0"] = 0
    table.assign(**{name: np.array(scale)[steps]}).to_csv(tmp_path / "a.csv", index=False)
    recommender = alg.Recommender(nl.read(tmp_path / "a.csv"), again=True)
    lists = recommender.recommend(top=300)
    named = lists.assign(target=lists["reason"].str.findall(r"p\d+")).explode("target")
    assert lists.merge(table[steps < 2]).empty
    assert named.merge(table[steps < 2]).empty
    assert len(lists.merge(table[steps >= 2])) == (steps >= 2).sum()
    assert set(lists.query("source == 'c0'")["reason"]) == {"a best-seller"}
    assert recommender.market.returns == 0


def test_small_counts_and_a_things_mean_rating_are_no_ratings():
    table = shop(people=100)
    counts = np.random.default_rng(0).geometric(0.5, len(table)).clip(1, 5)
    table = table.assign(weight=counts, product_rating=1 + table["target"].str[1:].astype(int) % 5)
    assert len(market_of(nl.Graph.from_pandas(table)).purchases.people) == len(table)


def test_the_trial_does_not_know_later_low_ratings():
    table = shop(people=100).assign(time=lambda one: np.random.default_rng(0).random(len(one)))
    table["stars"] = np.random.default_rng(1).integers(1, 6, len(table))
    shown, hidden, _ = market_of(nl.Graph.from_pandas(table)).purchases.split(np.random.default_rng(0))
    assert shown.disliked.times.max() < hidden.times.min()


@pytest.mark.parametrize("name", ["rating", "weight"])
@pytest.mark.parametrize("suffix", [".csv", ".graphml", None])
def test_a_blank_rating_is_no_dislike(tmp_path, name, suffix):
    table = shop(people=100).drop_duplicates(["source", "target"])[["source", "target"]]
    stars = np.random.default_rng(0).choice(5, len(table), p=[0.1, 0.1, 0.2, 0.3, 0.3]) + 1.0
    table[name] = np.where(table["source"] == "c0", np.nan, stars)
    table.to_csv(tmp_path / "a.csv", index=False)
    rows = [(row.pop("source"), row.pop("target"), row.dropna().to_dict()) for _, row in table.iterrows()]
    nx.write_graphml(nx.DiGraph(rows), tmp_path / "a.graphml")
    graph = nl.read(tmp_path / f"a{suffix}") if suffix else nl.Graph.from_pandas(table)
    assert len(market_of(graph).purchases.disliked.people) == (table[name] < 3).sum()
    assert alg.recommend(graph, top=1).query("source == 'c0'")["reason"].str.startswith("as you have").all()


def test_a_short_list_is_the_start_of_a_long_one():
    recommender = alg.Recommender(nl.Graph.from_pandas(shop()))
    longest = recommender.recommend(top=50)
    for top in (3, 10, 20):
        expected = longest[longest["rank"] <= top].reset_index(drop=True)
        pd.testing.assert_frame_equal(recommender.recommend(top=top), expected)


@pytest.mark.parametrize("again", [False, True])
def test_what_a_filter_hides_stays_off_the_lists(again):
    table = shop(people=100)
    table["rating"] = np.random.default_rng(0).integers(1, 6, len(table))
    whole = nl.Graph.from_pandas(table)
    is_shown = np.arange(len(table)) % 2 == 0
    recommender = alg.Recommender(whole.subgraph(records=is_shown), again=again)
    assert len(recommender.recommend(top=50).merge(table[table["rating"] < 3]))
    ratings = recommender.recommend(top=50, unfiltered=whole).merge(table)["rating"]
    assert set(ratings) == ({3, 4, 5} if again else set())


def test_the_command_and_the_reasons_go_by_titles(tmp_path):
    (tmp_path / "ratings.csv").write_text("userId,movieId\n1,1\n1,2\n2,1\n")
    (tmp_path / "movies.csv").write_text("movieId,title\n1,Up\n2,Heat\n")

    def printed(*flags):
        done = CliRunner().invoke(cli, ["recommend", str(tmp_path), *flags])
        return pd.read_csv(io.StringIO(done.stdout))

    assert printed("--node", "2")[["target name", "reason"]].to_numpy().tolist() == [
        ["Heat", "as you have Up"]
    ]
    assert (
        printed("--like", "Heat")["target"].tolist()
        == printed("--like", "2")["target"].tolist()
        == ["movieId 1"]
    )
