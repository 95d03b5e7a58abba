"""Windows, paths in time and forecasts, against pandas, NetworkX and plain loops."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.temporal.forecast import forecast_trial
from nodelens.algorithms.temporal.steps import stray_note
from nodelens.components.verdicts.timing import read_attachment, read_forecast, read_timing, read_trend


def log_of(rows, directed=False, columns=("source", "target", "time")):
    return nl.Graph.from_pandas(pd.DataFrame(rows, columns=list(columns)), directed=directed)


def random_log(seed, n=40, count=1500, directed=True):
    """Uneven pairs, at times that mean nothing."""
    rng = np.random.default_rng(seed)
    ends = (n * rng.random((count, 2)) ** 2).astype(int)
    return log_of(np.c_[ends, rng.integers(0, 1000, count)], directed)


def assert_agrees(graph, table):
    records = graph.records
    for row in table.itertuples():
        alive = records[(records["time"] < row.end) & (records.get("end", records["time"]) >= row.start)]
        network = nx.from_pandas_edgelist(alive, create_using=nx.DiGraph if graph.directed else nx.Graph)
        network.remove_edges_from(list(nx.selfloop_edges(network)))
        view = nx.Graph(network)
        assert (row.nodes, row.edges, row.records) == (len(network), network.size(), len(alive))
        assert row.components == nx.number_connected_components(view)
        if network.size():
            assert (row.density, row.clustering) == pytest.approx(
                (nx.density(network), nx.average_clustering(view))
            )
            assert row.reciprocity == pytest.approx(
                nx.reciprocity(network) if graph.directed else np.nan, nan_ok=True
            )
            labels = alg.louvain(graph.between(row.start, row.end), weighted=False).labels
            assert row.modularity == pytest.approx(
                nx.community.modularity(view, map(set, labels.groupby(labels).groups.values()))
            )


rows = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 9), st.integers(0, 3)),
    min_size=1,
    max_size=25,
)


def small_log(drawn, directed, lasting):
    if lasting:
        return log_of(
            [(a, b, time, time + life) for a, b, time, life in drawn],
            directed,
            ("source", "target", "time", "end"),
        )
    return log_of([row[:3] for row in drawn], directed)


@given(rows, st.booleans(), st.booleans(), st.booleans(), st.sampled_from([1, 2.5, 4]))
def test_snapshots_agree_with_networkx(drawn, directed, lasting, cumulative, every):
    graph = small_log(drawn, directed, lasting)
    table = alg.snapshots(graph, every, cumulative=cumulative)
    assert_agrees(graph, table)
    assert table["records"].sum() >= len(drawn)


@pytest.mark.parametrize(("name", "every"), [("primaryschool.csv", 1800), ("CollegeMsg.txt", "7D")])
def test_public_logs_agree_with_networkx_window_by_window(data, name, every):
    graph = nl.read(data / "records" / name)
    table = alg.snapshots(graph, every)
    assert_agrees(graph, table)
    assert table["records"].sum() == len(graph.records)


@pytest.mark.parametrize(
    ("every", "rule"),
    [
        ("7D", "7D"),
        ("1M", "MS"),
        ("month", "MS"),
        ("3M", "QS"),
        ("1Y", "YS"),
        ("90min", "90min"),
        ("2 days", "2D"),
        (pd.Timedelta(hours=12), "12h"),
        ("1W", "W-MON"),
    ],
)
def test_steps_fall_where_pandas_puts_them(every, rule):
    times = pd.Timestamp("2023-11-15 07:10", tz="UTC") + pd.to_timedelta(
        np.random.default_rng(0).integers(0, 80 * 1440, 300), unit="min"
    )
    found = alg.snapshots(log_of([("a", "b", time) for time in times]), every, figures=["records"])
    counts = pd.Series(1, times).resample(rule, closed="left", label="left").sum()
    assert (found["start"].tolist(), found["records"].tolist()) == (counts.index.tolist(), counts.tolist())


def test_odd_times_get_a_sensible_result_or_a_clear_message():
    days = [f"2024-03-{day:02}" for day in range(28, 0, -1)]
    stray = log_of([("a", "b", day) for day in ["1900-01-01", *days, None]])
    assert "1 time lies far from the rest" in stray_note(stray)
    assert alg.snapshots(stray, "1Y")["records"].sum() == 29
    assert len(alg.snapshots(stray)) == 28
    with pytest.raises(nl.InputError, match=r"Too many windows.*1900-01-01"):
        alg.snapshots(stray, "1h")
    zones = log_of([("a", "b", "2024-03-01T23:30-02:00"), ("b", "c", "2024-03-02T00:30+01:00")])
    assert alg.snapshots(zones, "1D")["records"].tolist() == [1, 1]
    assert alg.earliest_arrival(zones, "a").isna().tolist() == [False, False, True]
    once = log_of([(a, a + 1, 5) for a in range(200)])
    assert alg.snapshots(once)["edges"].tolist() == [200]
    assert alg.earliest_arrival(once, 0).count() == 2
    with pytest.raises(nl.InputError, match="same time"):
        alg.evaluate_forecast(once)
    for graph, every in ((once, "7D"), (zones, 7), (zones, "soon"), (once, 0), (alg.example("karate"), 1)):
        with pytest.raises(nl.InputError):
            alg.snapshots(graph, every)


@given(rows, st.booleans(), st.booleans(), st.integers(0, 5))
def test_earliest_arrival_is_the_best_of_all_paths_that_respect_time(drawn, directed, lasting, start):
    """A path has under 7 steps, so a tick of 1/16 stands for "just later"."""
    graph, source = small_log(drawn, directed, lasting), str(drawn[0][0])
    arcs = [(str(a), str(b), time, time + life * lasting) for a, b, time, life in drawn]
    arcs += [] if directed else [(b, a, *times) for a, b, *times in arcs]
    heard = {source: start - 1 / 16}
    for moment in np.arange(start, 14, 1 / 16):
        heard = {b: moment for a, b, first, last in arcs if a in heard and first <= moment <= last} | heard
    found = alg.earliest_arrival(graph, source, start).dropna()
    assert found.to_dict() == {node: int(moment) for node, moment in (heard | {source: start}).items()}
    tree = alg.arrival_tree(graph, source, start)
    assert (found[tree["from"][1:]].to_numpy() <= tree["arrival"][1:]).all()


def test_order_decides_who_hears_though_the_merged_graph_is_the_same():
    forward, backward = (alg.school_day(order=order) for order in ("forward", "backward"))
    assert set(alg.compare_graphs(forward, backward).edges["change"]) == {"stayed"}
    assert [alg.earliest_arrival(day, "A1").count() for day in (forward, backward)] == [100, 40]


def test_rhythm_burstiness_and_durations_agree_with_pandas(data):
    graph = nl.read(data / "records/CollegeMsg.txt")
    records = graph.records
    local = records["time"] - pd.Timedelta(hours=7)
    assert np.array_equal(alg.rhythm(graph, -7), pd.crosstab(local.dt.day_of_week, local.dt.hour))
    own = records.melt("time", ["source", "target"]).sort_values("time")
    gaps = own.groupby("value")["time"].diff().dt.total_seconds().groupby(own["value"])
    expected = ((gaps.std(ddof=0) - gaps.mean()) / (gaps.std(ddof=0) + gaps.mean())).where(gaps.count() > 1)
    assert np.allclose(alg.burstiness(graph), expected[graph.ids], equal_nan=True)
    pairs = records.groupby(["source", "target"], sort=False)["time"]
    assert np.allclose(alg.tie_durations(graph), (pairs.max() - pairs.min()).dt.total_seconds() / 86_400)
    assert "in bursts" in read_timing(alg.timing_against_shuffled(graph))


def test_times_that_mean_nothing_are_seldom_called_telling():
    alarms = 0
    for seed in range(40):
        graph = random_log(seed)
        table = alg.snapshots(graph, 50, figures=["records", "clustering"], shuffles=10)
        alarms += "clearly" in read_trend("", table, "clustering", 10)
        alarms += alg.change_points(graph, 50)["is_change"].any()
        alarms += any(one.is_clear for one in alg.timing_against_shuffled(graph).values())
    assert alarms <= 2


def test_a_planted_change_is_found_at_its_moment():
    first, second = (random_log(seed).records for seed in (0, 1))
    second = second.assign(time=second["time"] + 1000, source="new " + second["source"])
    changes = alg.change_points(nl.Graph.from_pandas(pd.concat([first, second]), directed=True), 200)
    assert changes.loc[changes["is_change"], "time"].tolist() == [1000]


@pytest.mark.parametrize("exponent", [0, 0.5, 1])
def test_the_exponent_of_a_simulated_growth_is_recovered(exponent):
    rng, degrees, edges = np.random.default_rng(0), [1, 1], [(0, 1, 0)]
    for node in range(2, 2500):
        chances = np.array(degrees, float) ** exponent
        other = rng.choice(node, p=chances / chances.sum())
        edges.append((node, other, node))
        degrees[other] += 1
        degrees.append(1)
    found = alg.attachment(graph := log_of(edges))
    assert abs(found.exponent - exponent) < 3 * found.error < 0.15
    assert ("no clear preference" in read_attachment(found, alg.attachment(alg.shuffled_times(graph)))) == (
        exponent == 0
    )


def test_centrality_by_window_is_that_of_networkx():
    graph = random_log(0)
    found, records = alg.centrality_over_time(graph, "betweenness", 250), graph.records
    for start, own in found.groupby("start"):
        network = nx.from_pandas_edgelist(
            records[records["time"].between(start, start + 249)], create_using=nx.DiGraph
        )
        assert dict(zip(own["node"], own["value"], strict=True)) == pytest.approx(
            nx.betweenness_centrality(network)
        )
    table = found.pivot(index="start", columns="node", values="value").fillna(0)
    assert alg.rise_and_fall(found)["change"].to_dict() == pytest.approx(
        (table.iloc[2:].mean() - table.iloc[:2].mean()).to_dict()
    )


def test_the_classes_of_a_school_keep_their_groups_and_mix_at_lunch(data):
    graph = nl.read(data / "records/primaryschool.csv")
    tracked, classes = alg.communities_over_time(graph, 1800), graph.nodes.iloc[:, 0]
    labels = tracked.labels.join(tracked.windows, "window").assign(real=classes[tracked.labels["node"]].array)
    labels = labels[labels["real"] != "Teachers"]

    def purity(start):
        return (
            pd.crosstab(*labels.loc[labels["start"] == start, ["group", "real"]].to_numpy().T)
            .max(axis=1)
            .sum()
            / (labels["start"] == start).sum()
        )

    assert purity(32_400) > 0.9 > 0.7 > purity(43_200)
    assert set(tracked.groups["name"][:10]) == set(classes) - {"Teachers"}
    for start in (32_400, 118_800):  # the first lesson of each day
        lesson = labels[labels["start"] == start]
        assert (tracked.groups["name"][lesson["group"]].array == lesson["real"]).mean() > 0.85


def test_births_splits_and_merges_are_told():
    def cliques(time, *groups):
        return [(a, b, time) for group in groups for a in group for b in group if a < b]

    left, right, third = range(5), range(5, 10), range(10, 14)
    graph = log_of(cliques(0, left, right) + cliques(1, range(10), third) + cliques(2, left, right, third))
    tracked = alg.communities_over_time(graph, 1)
    assert sorted(zip(tracked.events["window"], tracked.events["event"], strict=True)) == [
        (1, "birth"),
        (1, "merge"),
        (2, "split"),
    ]
    groups = tracked.labels.pivot(index="node", columns="window", values="group").dropna()
    assert groups[0].equals(groups[2])


@given(rows, rows, st.booleans())
def test_compared_graphs_have_the_edges_of_the_set_operations(first, second, directed):
    before, after = (small_log(drawn, directed, False) for drawn in (first, second))
    key = tuple if directed else frozenset
    old, new = ({key((str(a), str(b))) for a, b, *_ in drawn} for drawn in (first, second))
    edges = alg.compare_graphs(before, after).edges
    found = {key(row[:2]): row[2] for row in edges[["source", "target", "change"]].to_numpy()}
    assert found == dict.fromkeys(old, "went") | dict.fromkeys(new, "came") | dict.fromkeys(
        old & new, "stayed"
    )


@pytest.mark.parametrize("batch", [1, 200])
def test_a_forecast_sees_neither_its_own_moment_nor_a_later_one(batch):
    records = random_log(0, count=2000).records.assign(time=np.arange(2000) // 8)
    changed = records.copy()
    changed.loc[1897:, "target"] = changed.loc[1897:, "target"].to_numpy()[::-1]  # in the middle of a moment
    changed.loc[1903, "target"] = records.loc[1903, "target"]
    graphs = [nl.Graph.from_pandas(table, directed=True) for table in (records, changed)]
    trials = [forecast_trial(graph, batch=batch) for graph in graphs]
    true = [trial[trial["case"] == "true"].reset_index(drop=True) for trial in trials]
    moment = true[0]["time"] == 1897 // 8
    is_same_pair = (true[0]["batch"] <= true[0].loc[moment, "batch"].max()) & (
        true[0]["target"] == true[1]["target"]
    )
    assert (is_same_pair & moment).sum() >= 2
    assert true[0][is_same_pair].equals(true[1][is_same_pair])
    assert not true[0]["learned"].equals(true[1]["learned"])
    assert (
        read_forecast(
            alg.evaluate_forecast(
                log_of(np.c_[np.random.default_rng(0).integers(0, 30, (1000, 2)), range(1000)])
            )
        )[0]
        == "Not clearly better than guessing"
    )


def test_a_forecaster_scores_new_nodes_learns_from_what_it_observes_and_refuses_the_past():
    day = alg.school_day()
    forecaster, later = alg.Forecaster().fit(day), "2024-09-03"
    assert set(forecaster.next_targets("A1", 5).index.str[0]) <= {"A", "B"}
    pairs = pd.DataFrame({"source": "A1", "target": ["stranger", "E1"], "time": later})
    before = forecaster.score(pairs)
    assert forecaster.score(pairs).equals(before)
    assert forecaster.observe(pd.concat([pairs] * 3)).score(pairs)[1] > before[1]
    with pytest.raises(nl.InputError, match="before 2024-09-03"):
        forecaster.score(pairs.assign(time="2024-09-02"))


@pytest.mark.slow
def test_memory_has_its_published_score_on_college_messages_and_is_beaten(data):
    table = alg.evaluate_forecast(nl.read(data / "records/CollegeMsg.txt"), batch=200)  # as in the paper
    assert table.loc["memory", "ap"] == pytest.approx(0.762, abs=0.005)  # EdgeBank, in Yu and others (2023)
    assert read_forecast(table)[0] == "It beats every simple rule"
    assert table["ap"].idxmax() == table["ap_known"].idxmax() == "learned"
