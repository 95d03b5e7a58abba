"""A log that is summed, and a graph that is too large to draw, in the browser."""

import numpy as np
import pandas as pd

from nodelens import algorithms as alg
from nodelens.algorithms import limits


def payments(rows=4000):
    rng = np.random.default_rng(0)
    names = np.array(["Ada", "Ben", "Cy", "Dee", "Eve"])
    table = {
        "sender": rng.choice(names, rows),
        "receiver": rng.choice(names, rows),
        "time": pd.Timestamp("2023-01-01") + pd.to_timedelta(np.sort(rng.integers(8760, size=rows)), "h"),
        "amount": rng.integers(1, 100, rows),
        "country": rng.choice(["DE", "FR"], rows),
        "branch": 1545,
    }
    return pd.DataFrame(table).query("sender != receiver")


def test_an_uploaded_log_is_summed_filtered_and_inspected(start, tmp_path, monkeypatch):
    table = payments()
    table.to_parquet(tmp_path / "payments.parquet")
    monkeypatch.setattr(limits, "EDGES", 1000)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 500)
    app = start()
    app.upload(tmp_path / "payments.parquet")
    app.shows("payments.parquet", "#frame")
    app.go("Data")
    app.shows(f"Summed {len(table):,} rows by pair and month")
    app.go("Filter")
    app.type("Value", "2023-03-15")
    app.press("Sum again")
    table = table.query("time >= '2023-03-15'")
    app.shows(f"Summed {len(table):,} rows", "#frame")
    app.shows("time is from 2023-03-15", "#frame")
    app.tab("Node")
    app.click_node("Ada")
    app.shows("Records with")
    ends = table[["sender", "receiver"]]
    counts = [int(ends.isin(["Ada", other]).all(axis=1).sum()) for other in ("Ben", "Cy", "Dee", "Eve")]
    app.press("Fetch their rows from the log")
    app.until(lambda: any(f"{count} rows of the log" in app.text() for count in counts))
    app.until(lambda: "1545" in app.rows(-1)[0])
    app.go("Data")
    app.press("Adjust…")
    app.set_menu("Sum the rows by", "year")
    app.click("#import-open")
    app.shows(f"Summed {len(table):,} rows by pair and year")


def test_a_graph_too_large_to_draw_opens_on_its_groups_and_on_search(start, tmp_path, monkeypatch):
    graph = alg.planted_partition(6, 30, 0.6, 0.005)
    graph.edges[["source", "target"]].to_csv(tmp_path / "large.csv", index=False)
    monkeypatch.setattr(limits, "PICTURED_EDGES", 1000)
    app = start()
    app.upload(tmp_path / "large.csv")
    app.shows("The canvas shows its 6 communities")
    app.press("Search it")
    app.shows("a group's leader")
    app.until(lambda: app.view("scene.n") == 6)
    app.click(".side-panel .example")
    app.until(lambda: app.view("scene.n") == 1)
    app.press("Show the whole graph")
    app.until(lambda: app.view("scene.n") == 6)
    app.go("Communities")
    app.until(lambda: app.view("scene.n") == 180)
