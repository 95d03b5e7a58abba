"""A report or a saved view holds what it shows, and nothing that a filter hides."""

import base64
import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.columns import ColumnRecipe
from nodelens.formats.projects.file import write_project
from nodelens.pages.report import report_of
from nodelens.server import create_app
from nodelens.showing import _picture
from nodelens.workspace.documents.from_files import document_of
from nodelens.workspace.views.disclosure import Disclosure

PLANTED = alg.planted_partition(3, 20, 0.4, 0.02)
GROUP = PLANTED.nodes["group"].astype(int).to_numpy()
STAFF = nl.Graph(
    pd.DataFrame(
        {
            "name": [f"Person{at:02}x" for at in range(60)],
            "team": np.array(["Sales", "Support", "Skunkworks"])[GROUP],
            "salary": 7_710_000 + 100_000 * GROUP + 1_237 * np.arange(60),
            "email": [f"p{at}@mail.test" for at in range(60)],
        },
        [f"badge-{at:02}x" for at in range(60)],
    ),
    PLANTED.sources,
    PLANTED.targets,
    name="staff",
    notes=["'Person59x' and 'p3@mail.test' look alike.", "Read 'staff' as a list."],
)
PRIVATE = ["salary", "mail.test", "badge-", *map(str, STAFF.nodes["salary"])]
SECTIONS = ["findings", "communities", "profiles", "mixing", "centrality", "brokers", "epidemic", "links"]


def held_by(page):
    """All the text of a page, with that of its packets, and without the code of the viewer and of Plotly."""
    text = page.decode() if isinstance(page, bytes) else page
    answers = json.loads(re.search(r'id="answers">(.*?)</script>', text, re.DOTALL)[1])
    packets = [
        base64.b64decode(packet).decode(errors="replace") for packet in answers.pop("packets").values()
    ]
    body = text[text.index("<main") :].partition("Made with nodelens")[0]
    return " ".join([json.dumps(answers), *packets, body])


def found_in(page, secrets):
    held = held_by(page)
    return [secret for secret in secrets if secret in held]


def test_a_report_holds_no_column_that_it_does_not_show(tmp_path):
    page = nl.report(STAFF, tmp_path / "staff.html").read_bytes()
    assert found_in(page, PRIVATE) == []
    assert found_in(page, shown := ["Person07x", "Skunkworks", "as a list"]) == shown


def test_a_column_goes_in_once_it_is_drawn_or_ticked(visit):
    visitor = visit(create_app(STAFF))
    document = visitor.workspace.current_document
    document.store(
        "formula",
        [document.shown.columns.column_of(ColumnRecipe("formula", {"name": "pay", "text": "salary"}))],
    )
    visitor.set("choose-report-columns", "n_clicks", 1)
    offered = [
        one["props"].get("value") for one in visitor.components("report-dialog") if one["type"] == "Checkbox"
    ]
    assert offered == ["id", "pay", "team", "salary", "email", None, None]

    def leaks(**given):
        page = report_of(document, Disclosure(**given), ["mixing"])
        return found_in(page, ["7,710,000", "7710000", "p7@mail.test", "badge-07x", "By team"])

    assert leaks() == ["By team"]
    assert leaks(added=("email", "id"), counts_categories=False) == ["p7@mail.test", "badge-07x"]
    document.restyle({"size": "salary"})
    assert "7710000" in leaks()


@pytest.mark.parametrize(
    "hiding",
    [
        {"kind": "categories", "column": "team", "values": ["Sales", "Support"]},
        {"kind": "range", "column": "salary", "high": 7_900_000},
        {"kind": "selection", "nodes": list(STAFF.ids[GROUP == 2]), "invert": True},
    ],
)
@pytest.mark.parametrize("colour", ["team", "community"])
def test_a_report_holds_nothing_that_a_filter_hides(hiding, colour, tmp_path):
    document = document_of(STAFF)
    document.restyle({"colour": colour, "always_named": ["badge-01x", "Person45x"], "shape": "team"})
    document.set_settings({"links-node": "badge-45x"})
    document.filter([hiding], "filter")
    assert document.shown.graph.n == 40
    secrets = [*PRIVATE, "Skunkworks", *STAFF.nodes["name"][GROUP == 2], "7900000"]
    assert found_in(report_of(document, Disclosure(), SECTIONS), secrets) == []

    (work := tmp_path / "staff.nodelens").write_bytes(write_project(document.project()))
    page = nl.report(work, tmp_path / "names.html", ["size"], ["name"]).read_bytes()
    assert found_in(page, [*secrets, "Sales", "Person39x"]) == ["Person39x"]


def test_a_saved_view_holds_only_the_columns_that_it_is_drawn_by(tmp_path):
    view = nl.view(STAFF, colour="team")
    assert found_in(view.save(tmp_path / "a.html").read_bytes(), [*PRIVATE, "Sales"]) == ["Sales"]
    assert found_in(view.save(tmp_path / "b.html", ["email"]).read_bytes(), PRIVATE) == ["mail.test"]
    assert found_in(view._page, PRIVATE[1:2] + PRIVATE[3:]) == []
    assert found_in(html.unescape(_picture(STAFF, 300, ())), PRIVATE) == []
