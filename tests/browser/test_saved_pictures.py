"""A saved picture is what was on the screen."""

import io
import threading
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree
from PIL import Image, ImageSequence
from pypdf import PdfReader
from selenium.webdriver import Keys

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.registry import measures
from nodelens.serving import download_routes
from nodelens.workspace.drawing import fonts


def export(app, kind, name, folder):
    (folder / name).unlink(missing_ok=True)
    app.click("#exports summary")
    return app.download(f"#exports [data-does={kind}]", name, folder)


def words_in(content):
    if content.startswith(b"%PDF"):
        return " ".join(PdfReader(io.BytesIO(content)).pages[0].extract_text().split())
    texts = ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(" ".join(one.text or "" for one in texts).split())


def painted_in(pdf):
    """How many circles are filled in each colour, and how many straight lines are drawn in each."""
    circles = Counter()
    lines = Counter()
    colours = {}
    path = []
    for operands, operator in PdfReader(io.BytesIO(pdf)).pages[0].get_contents().operations:
        if operator in (b"rg", b"RG", b"g", b"G"):
            channels = operands if len(operands) == 3 else operands * 3
            colours[operator.isupper()] = "#" + bytes(round(255 * one) for one in channels).hex()
        elif operator in (b"m", b"l", b"c"):
            path.append(operator)
        elif operator in (b"f", b"S", b"B", b"n"):
            if operator == b"f" and b"c" in path:
                circles[colours[False]] += 1
            elif operator == b"S":
                lines[colours[True]] += path.count(b"l")
            path = []
    return circles, lines


def school_day():
    return measures("models")["school"].call({}).evaluate()


def test_the_pdf_of_a_film_has_its_colours_marks_and_moment(start, tmp_path):
    app = start(school_day())
    app.go("Time")
    app.tab("Who heard")
    app.until(lambda: app.find(".narration").is_displayed())
    says = app.seek(10)
    app.settle()
    heard = int(says.split(", ")[1].split()[0]) + 1
    marks = len(app.pairs("marks"))
    assert 1 < heard < 100
    assert marks
    assert not app.find("[data-does=gif]").is_displayed()
    pdf = export(app, "pdf", "A school day (forward).pdf", tmp_path)
    circles, lines = painted_in(pdf)
    # The legend has one more of each.
    assert circles[app.hue("hue-0")[:7]] == heard + 1
    assert circles[app.hue("hue-255")[:7]] == 100 - heard + 1
    assert lines[app.hue("link")[:7]] == marks
    assert all(text in words_in(pdf) for text in (says, "could have heard", "bold: passed on just now"))


def test_pictures_name_their_window_and_the_gif_has_the_groups_in_time(start, tmp_path):
    # Six people meet in two threes, and in the next year in two other threes.
    threes = [(2001, "abc"), (2001, "def"), (2002, "abc"), (2002, "def"), (2003, "abd"), (2003, "xyz")]
    rows = [(three[at], three[at - 1], year) for year, three in threes for at in range(3)]
    log = nl.Graph.from_pandas(pd.DataFrame(rows, columns=["source", "target", "time"]), name="log")
    app = start(log)
    app.choose("colour", "")
    app.go("Time")
    app.tab("Groups")
    app.find(".timeline").send_keys(Keys.ARROW_RIGHT)
    app.until(lambda: app.view("scene.n") == 6)
    app.settle()
    first_hues = {app.drawn_colour(name)[:7] for name in "ad"}
    for kind in ("svg", "pdf"):
        assert "time: from 2001 until 2002" in words_in(export(app, kind, f"log.{kind}", tmp_path))
    gif = Image.open(io.BytesIO(app.download("[data-does=gif]", "log.gif", tmp_path)))
    frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 3
    assert len(first_hues) == 2
    for hue in first_hues:
        is_of_hue = abs(frames[0] - list(bytes.fromhex(hue[1:]))).max(axis=2) < 8
        assert is_of_hue.sum() > 300  # three nodes, which is far more than the legend's dot


def test_a_title_typed_a_moment_ago_and_the_unplaced_are_in_each_file(start, tmp_path, monkeypatch):
    places = pd.DataFrame({"lon": [10, 12, -3, None], "lat": [60, 42, 40, None]}, list("abcd"))
    app = start(nl.Graph(places, [0, 1, 2], [1, 2, 3], name="cities"))
    app.shows("bottom row: 1 node without a place", "#canvas > .legend")
    app.go("Look")
    app.tab("Picture")
    for kind in ("svg", "pdf"):
        app.find("input[id*=caption]").send_keys(f" as {kind}")
        words = words_in(app.download(f"#tool-panel [data-does={kind}]", f"cities.{kind}", tmp_path))
        assert f"as {kind}" in words
        assert "bottom row: 1 node without a place" in words
    assert not app.all("#uploading .notice")

    monkeypatch.setattr(fonts, "machine_fonts", list)
    app.find("textarea[id*=caption]").send_keys("one", Keys.ENTER, "鑫")
    app.tab("Node")
    app.until(lambda: app.view("scene.style.notes") == "one\n鑫")
    export(app, "pdf", "cities.pdf", tmp_path)
    app.shows("has 鑫, so the picture has boxes", "#uploading")


def test_a_long_legend_is_whole_on_the_screen(start):
    graph = alg.erdos_renyi(60, 0.1)
    teams = [f"The department for long names, number {node % 20}" for node in range(60)]
    app = start(graph.with_nodes(pd.DataFrame({"team": teams}, graph.ids)))
    app.choose("colour", "team")
    app.shows("number 19", "#canvas > .legend")
    script = """const legend = document.querySelector("#canvas > .legend");
        return [legend, ...legend.querySelectorAll("button, button span")]
            .filter((one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight)
            .length"""
    assert app.driver.execute_script(script) == 0


def test_a_charts_csv_has_the_numbers_that_the_page_shows(start, tmp_path):
    def numbers(chart):
        button = f"""[id*='"saves":"{chart}"'][id*=csv]"""
        app.trace(chart)
        return pd.read_csv(io.BytesIO(app.download(button, f"{chart}.csv", tmp_path)))

    # Two fours meet in 2001, and in 2002 d has gone over to the others.
    teams = [(2001, "abcd"), (2001, "wxyz"), (2002, "abc"), (2002, "dwxyz")]
    rows = [(*pair, year) for year, team in teams for pair in combinations(team, 2)]
    log = nl.Graph.from_pandas(pd.DataFrame(rows, columns=["source", "target", "time"]))
    app = start(log)
    app.go("Time")
    app.tab("Groups")
    found = numbers("alluvial")
    sizes = found.groupby(["part", "window"])["nodes"].agg(sorted).to_dict()
    assert sizes == {("block", 2001): [4, 4], ("block", 2002): [3, 5], ("ribbon", 2002): [1, 3, 4]}
    ribbons = found[found["part"] == "ribbon"]
    assert ribbons[ribbons["group before"] != ribbons["group"]]["nodes"].tolist() == [1]

    app.go("Spectrum")
    found = numbers("eigenvalues")
    assert found["number"].tolist() == list(range(1, len(found) + 1))
    assert found["eigenvalue"][0] == 0
    assert found["eigenvalue"][1] == pytest.approx(app.figure("Lowest above 0, no. 2"), abs=0.005)


def test_a_picture_of_spread_arrives_while_a_report_is_written(start, tmp_path, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(download_routes, "report_of", lambda *_: may_end.wait(60) and b"the report")
    # Nine rings of eight nodes, and a lone node of each class that no seed reaches.
    nodes = np.arange(72)
    houses = pd.DataFrame({"label": [f"House no. {one}" for one in (*(nodes // 8), *range(9))]})
    app = start(nl.Graph(houses, nodes, nodes // 8 * 8 + (nodes + 1) % 8, name="houses"))
    app.go("Labels")
    app.until(lambda: app.text(".player output") == "limit")
    assert app.view("scene.legend.title") == "predicted"
    assert app.find("select[name=colour]").get_attribute("value")
    app.until(lambda: len(app.all("#confusion-chart .xtick text")) == 10)
    assert all(label.is_displayed() for label in app.all("#confusion-chart .xtick text"))

    def ask_for(kind):
        app.find("#exports summary").click()
        app.find(f"#exports [data-does={kind}]").click()

    app.driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    ask_for("report")
    app.until(lambda: app.all("#uploading .job"))
    ask_for("pdf")
    app.until((tmp_path / "houses.pdf").exists)
    may_end.set()
    app.until((tmp_path / "houses.html").exists)
    assert "Labels spread from the seeds" in words_in((tmp_path / "houses.pdf").read_bytes())
