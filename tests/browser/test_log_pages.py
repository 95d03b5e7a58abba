"""A log, from the drop to a restart."""

import networkx as nx
import pandas as pd

from dashboard import Dashboard, server_on


def test_a_month_of_messages_comes_back_after_a_restart(browser, data, tmp_path):
    path, app = data / "records" / "CollegeMsg.txt", Dashboard(browser)
    rows = pd.read_csv(
        path, sep=" ", names=["source", "target", "time"], dtype={"source": str, "target": str}
    )
    may = nx.from_pandas_edgelist(rows[pd.to_datetime(rows["time"], unit="s").dt.month == 5])
    with server_on(tmp_path) as url:
        browser.get(url)
        app.settle()
        app.upload(path)
        app.shows("1,899 nodes · 20,296 edges · 59,835 records · directed", "#graph-size")
        app.go("Filter")
        app.pick("#add-filter", "A span of time")
        for end in ("From", "To"):
            app.type(end, "2004-05")
        app.shows("Leaves 1,433 nodes and 13,137 edges, from 37,698 records")
        app.choose("colour", "community@filters")
        assert nx.community.modularity(may, app.groups().values()) > 0.2
        before = app.picture()
        app.shows("Saved", "#saving")
        browser.get("about:blank")

    with server_on(tmp_path) as url:
        browser.get(url.replace("?", "filter?"))
        app.shows("1,433 nodes and 13,137 edges")
        assert app.picture() == before
        app.click("#undo")
        app.click("#undo")
        assert app.find('input[aria-label="To"]').get_attribute("value") == ""
        app.shows("Saved", "#saving")
        errors = browser.get_log("browser")
        browser.get("about:blank")
    assert errors == []


def test_the_preview_asks_about_dates_and_the_pages_show_records(start, tmp_path):
    (tmp_path / "loans.csv").write_text(
        "payer;payee;date;kind;amount\nann;bo;03/04/2023;loan;5\nann;bo;05/04/2023;gift;-2\nbo;cy;01/05/2023;gift;-1\n"
    )
    app = start()
    app.upload(tmp_path / "loans.csv")
    app.shows("Does the day or the month come first", "#import-questions")
    assert "The header names them as two ends" in app.text(".import-options")
    app.press("Day first", "#import-questions")
    app.click("#import-open")
    app.shows("2 edges · 3 records · directed · signed", "#graph-size")
    assert "edges: sign" in app.text("#canvas > .legend")

    app.go("Table")
    app.press("Records")
    assert [row[2:4] for row in app.rows()] == [
        ["5", "2023-04-03"],
        ["-2", "2023-04-05"],
        ["-1", "2023-05-01"],
    ]
    app.tab("Node")
    app.click_node("ann")
    assert [row[-1] for row in app.rows(1)] == ["loan", "gift"]
    app.go("Filter")
    app.pick("#add-filter", "Kinds of tie")
    app.pick('input[aria-label="Values to keep"]', "loan (1)")
    assert app.pairs("ends") == [("ann", "bo")]


def test_the_rhythm_is_on_the_logs_own_clock_west_of_greenwich(start, tmp_path):
    rows = (f"2021-06-{day:02}T22:30:00-07:00,p{day % 3},p{day % 2 + 3}\n" for day in (1, 8, 15, 22))
    (tmp_path / "mail.csv").write_text("date,from,to\n" + "".join(rows) + "2021-06-02T09:00:00-07:00,p0,p1\n")
    app = start()
    app.upload(tmp_path / "mail.csv")
    app.shows("2021-06-23 05:30:00 UTC")
    app.go("Time")
    app.tab("Rhythm")
    app.shows("weekday is Tue, with 80% of the records, and the busiest hour starts at 22:00")
