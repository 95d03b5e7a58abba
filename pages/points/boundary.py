"""What unlabelled points do to a decision boundary."""

from dataclasses import replace

import numpy as np
from dash import html

from nodelens.algorithms.declarations.expressions import Variable, call
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.labels.tidying import tidy_labels
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.models.points import SHAPES, point_set
from nodelens.algorithms.points.boundary import MACHINES, MOST_POINTS, Boundaries, Fit, decision_boundaries
from nodelens.algorithms.points.similarity import default_columns
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.scope import scope_note
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import NEUTRAL, axis, chart, diamonds, dots
from nodelens.components.results.numbers import percent
from nodelens.components.results.palette import hue, translucent
from nodelens.components.text import formula, hint, reading
from nodelens.components.verdicts.predictions import read_boundaries
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.file_look import on_screen
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling

tab = Section("boundary", "Draw a boundary", wide=True)
_FITTING = (
    Parameter("machine", "Classifier", "svm", choices={name: name.upper() for name in MACHINES}),
    Parameter("per_class", "Labels per class", 1, span=(1, 30, 1)),
    Parameter(
        "intrinsic",
        "Weight of the graph, γ_I",
        1000.0,
        "At 0 the two machines are the same.",
        (0.001, 100_000, 0.001),
        True,
    ),
    Parameter(
        "width",
        "Width of the kernel",
        0.5,
        "As a share of the points' spread.",
        (0.1, 2, 0.05),
        advanced=True,
    ),
    Parameter("k", "Neighbours, k", 7, span=(1, 30, 1), advanced=True),
    replace(SEED, advanced=True),
)
_NOISE = Parameter("noise", "Noise", 0.05, span=(0, 0.3, 0.01), advanced=True)


def _choices(opened: OpenGraph) -> list[Parameter]:
    """Return the source, and the columns of the open graph if it has two of numbers and one of classes."""
    nodes = opened.graph.nodes
    shapes = {name: SHAPES[name] for name in ("moons", "circles", "blobs")}
    classes = [name for name in labelling.class_columns(opened) if name in nodes][:200]
    numbers = [name for name in default_columns(nodes) if name not in classes[:1]][:200]
    if len(numbers) < 2 or not classes:
        return [Parameter("source", "Points", "moons", choices=shapes)]
    menus = (("x", "Its x", numbers, 0), ("y", "Its y", numbers, 1), ("class", "Its classes", classes, 0))
    return [
        Parameter("source", "Points", "moons", choices=shapes | {"own": "The open graph's rows"}),
        *(
            Parameter(
                role,
                label,
                f"column:{names[at]}",
                choices={f"column:{name}": name for name in names},
                advanced=True,
            )
            for role, label, names, at in menus
        ),
    ]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    source, *columns = _choices(opened)
    *plain, folded = controls("boundary", [source, *_FITTING, _NOISE, *columns], None, opened.settings)
    about = hint("Two machines get the same few labels. One also sees the unlabelled points, as a graph.")
    return [about, html.Div(plain, className="pair"), folded, slot("boundary")]


def _plot(name: str, title: str, found: Boundaries, fit: Fit) -> html.Div:
    places = found.graph.nodes.iloc[:, :2]
    x, y = found.grid
    traces = []
    for code, margins in enumerate(fit.margins):
        region = {"type": "constraint", "operation": "<", "value": 0}
        traces.append(
            {
                "type": "contour",
                "x": x.tolist(),
                "y": y.tolist(),
                "z": np.char.mod("%.3g", margins).astype(float).tolist(),
                "contours": region,
                "fillcolor": translucent(hue(code), 0.22),
                "line": {"color": NEUTRAL, "width": 1},
                "hoverinfo": "skip",
            }
        )
    hues = np.array(list(map(hue, range(len(found.classes)))))[found.codes]
    points = places.to_numpy(float)
    everyone = dots("", *points.T)
    everyone["marker"] |= {"color": hues.tolist(), "opacity": 0.6}
    seeds = diamonds("", points[found.labelled, 0], points[found.labelled, 1], hues[found.labelled])
    across, up = (
        axis(title, showgrid=False, range=[along[0], along[-1]])
        for title, along in zip(places, (x, y), strict=True)
    )
    numbers = places.assign(
        **{
            "true class": [str(found.classes[code]) for code in found.codes],
            "predicted class": [str(found.classes[code]) for code in fit.classes],
            "is labelled": np.isin(np.arange(len(points)), found.labelled),
        }
    )
    return chart(
        name,
        f"{title}: {percent(fit.accuracy)}",
        [*traces, everyone, seeds],
        across,
        up,
        300,
        numbers,
        showlegend=False,
        hovermode=False,
    )


@tab.panel("boundary", Controls("boundary"))
def results(opened: OpenGraph, values: Settings) -> Children:
    fitting = settings(_FITTING, values)
    source, *columns = settings(_choices(opened), values).values()
    noise = settings([_NOISE], values)["noise"]

    rows = call(point_set, source, 540, noise, fitting["seed"])
    if source == "own":
        if len(set(columns)) < 3:
            raise InputError("Choose three different columns.")
        x, y, classes = (name.removeprefix("column:") for name in columns)
        labels = call(tidy_labels, opened.columns.variable(classes)).item(0).method("astype", str)
        rows = opened.variable.attribute("nodes").item([x, y]).method("join", labels)
    fits = opened.results.compute(
        "fits", "Fitting", call(decision_boundaries, Variable("rows", rows), **fitting), printed=False
    )
    found = fits.value
    for name in ("plain", "with_graph"):
        scripts.show(f"accuracy {name}", fits.attribute(name).attribute("accuracy"))
    shown = opened.stand_in(found.graph)
    if (places := on_screen(found.graph.nodes.iloc[:, :2].to_numpy(float) / found.units, True)) is not None:
        shown.positions.place(places)
    predicted = shown.columns.preview_values(
        found.graph.series(found.classes[found.with_graph.classes], "predicted"), "category"
    )
    said = read_boundaries(found.with_graph.accuracy, found.plain.accuracy, found.unseen)
    title = MACHINES[fitting["machine"]]
    return [
        scope_note(opened) if source == "own" else None,
        html.Div(
            [
                _plot("plain", f"Plain {title.split()[1]}", found, found.plain),
                _plot("manifold", title, found, found.with_graph),
            ],
            className="pair",
        ),
        reading(
            f"Accuracy is on {found.unseen:,} points that neither saw. Diamonds are the labels, and dots "
            f"show their true class. {said}"
        ),
        formula(
            "minimise  mean loss on the labels + γ_A ‖f‖² + γ_I fᵀLf / n²",
            "The loss is the hinge for the SVM, and the square for RLS.",
            "The kernel is Gaussian, and γ_A = 0.1 / n².",
            f"Of a larger table, a sample of {MOST_POINTS:,} rows is used.",
        ),
        show(
            "boundary",
            graph=shown.key,
            colour=predicted,
            size="",
            unnamed=True,
            rings=found.labelled.tolist(),
            rings_are="labelled",
        ),
    ]
