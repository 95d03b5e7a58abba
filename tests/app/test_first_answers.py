"""On a large graph, a rough answer shows while the full one is computed."""

import threading

import pytest

from nodelens import algorithms as alg
from nodelens.components.frame import first_answers
from nodelens.server import create_app
from nodelens.workspace import jobs

METHOD = {"controls": "labels", "name": "method", "slides": False}


@pytest.mark.parametrize(
    ("page", "control", "choice", "slot", "first", "full"),
    [
        ("/structure", "topic-overview-view", "chance", "chance", "Mean clustering", "graphs of each model"),
        ("/labels", "label-view", "compare", "methods", "Poisson", "With the fewest labels"),
        ("/labels", METHOD, "auto", "labels", "Accuracy", "Chosen:"),
        ("/spectrum", "spectral", "clusters", "basis", "Clusters, k", "Modularity"),
    ],
)
def test_a_first_answer_gives_way_to_the_full_one(
    page, control, choice, slot, first, full, visit, monkeypatch
):
    gate, start = threading.Event(), jobs.Jobs.start

    def held_back(self, name, key, title, work):
        return start(self, name, key, title, (lambda: gate.wait(60) and work()) if name == slot else work)

    visitor = visit(create_app(alg.planted_partition(3, 30, 0.4, 0.02)))
    visitor.go(page)
    monkeypatch.setattr(first_answers, "LARGE", 0)
    monkeypatch.setattr(jobs.Jobs, "start", held_back)
    monkeypatch.setattr(jobs, "_PATIENCE", 3)
    visitor.set(control, "value", choice, waits=False)
    assert "A first answer" in visitor.text()
    assert first in visitor.text()
    gate.set()
    visitor.set(control, "value", choice)
    assert "A first answer" not in visitor.text()
    assert full in visitor.text()
