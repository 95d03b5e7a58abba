"""A box takes numbers that its slider never reaches. Each must end in a result or a reason."""

import contextlib
import time

import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.registry import measures
from nodelens.components.forms.controls import settings
from nodelens.pages import PAGES
from nodelens.server import create_app

EXTREMES = (0, -1, 1, 1e-9, 1e9, 1e20, "")


def number_boxes(visitor):
    return [one["props"] for one in visitor.components() if one["type"] == "NumberInput"]


def type_in(visitor, box, value, patience=1.0):
    """A job that is merely long gets cancelled."""
    visitor.set(box["id"], "value", value, waits=False)
    deadline = time.monotonic() + patience
    while running := visitor.running():
        for slot, job in running:
            if time.monotonic() > deadline:
                visitor.fetch("POST", f"api/jobs/{job}/cancel")
            time.sleep(0.05)
            with contextlib.suppress(KeyError):  # an outer panel has replaced this one
                visitor.set(f"{slot}-wake", "data", time.time(), waits=False)
        if time.monotonic() > deadline:
            return


@pytest.mark.parametrize("model", measures("models").values(), ids=measures("models"))
def test_a_model_gives_a_graph_or_a_reason(model):
    made = 0
    for name in (one.name for one in model.parameters if not one.choices):
        for value in EXTREMES:
            with contextlib.suppress(nl.InputError):
                made += isinstance(model.call(settings(model.parameters, {name: value})).evaluate(), nl.Graph)
    assert made


@pytest.mark.parametrize(
    ("path", "tab", "name", "value", "says"),
    [
        ("/models", "giant", "top", 0, "at least 0.01"),
        ("/spectrum", "eigenmaps", "dimensions", 1, "at least 2"),
        ("/spectrum", "eigenvalues", "number", 1e20, "Eigenvector 11 "),
    ],
)
def test_a_number_beyond_its_slider(path, tab, name, value, says, visit):
    visitor = visit(create_app(alg.example("karate")))
    visitor.go(path)
    next(shown for shown in visitor.every_tab() if shown == tab)
    (box,) = (box for box in number_boxes(visitor) if box["id"]["name"].split()[-1] == name)
    visitor.set(box["id"], "value", value)
    assert says in visitor.text()


@pytest.mark.slow
def test_every_box_of_every_tab(visit):
    """The visitor raises on a fault."""
    visitor, tried = visit(create_app(alg.example("karate"))), 0
    for page in PAGES:
        visitor.go(page.path)
        for _ in visitor.every_tab():
            for name, usual in [(box["id"], box.get("value")) for box in number_boxes(visitor)]:
                for value in (*EXTREMES, usual):
                    for box in (box for box in number_boxes(visitor) if box["id"] == name):
                        type_in(visitor, box, value)
                        tried += 1
    assert tried > 500
