"""Faces: the online learner on a camera, a video or a folder. assets/faces shows and sends the pictures."""

from itertools import groupby

from dash import Input, dcc, html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.faces.finding import HOW_TO_INSTALL, is_installed
from nodelens.algorithms.faces.recogniser import Centre, Recogniser
from nodelens.components.attributes import marked
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Page, slot
from nodelens.components.frame.scripts import effect, script
from nodelens.components.frame.visitor import workspace
from nodelens.components.results.chart import OBSERVED, axis, chart, line
from nodelens.components.results.numbers import percent
from nodelens.components.text import card, figure, hint, icon, jpeg_address, reading
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page("/faces", "Faces", "Teach")
page.in_browser(script("faces/studio", "mount"), effect("faces"), Input("studio", "id"))


@page.layout
def layout(_opened: OpenGraph) -> Children:
    about = hint(
        html.Strong("A demonstration, not a login system: "),
        "it makes mistakes, and a photograph fools it. Pictures go to the nodelens server and are not "
        "stored. Its memory holds small thumbnails of some faces, until you press Forget everything.",
    )
    body = html.Div([html.Div(id="studio", className="stack"), slot("faces")], className="pair")
    if not is_installed():
        body = html.Div(
            [
                reading("Finding faces needs OpenCV. In the folder of nodelens, run this, and restart it:"),
                html.Pre(HOW_TO_INSTALL),
            ]
        )
    return [html.Div([about, body, dcc.Store("faces-changed")], className="stack full")]


def _thumbnail(centre: Centre) -> html.Figure:
    if centre.is_named:
        title = "Named by you"
    else:
        title = f"Stands for {counted(centre.faces, 'face')}"
    image = html.Img(src=jpeg_address(centre.thumbnail), alt=title)
    count = html.Figcaption(f"{centre.faces:,}") if centre.faces > 1 else None
    return html.Figure([image, count], title=title, className="named" * centre.is_named)


def _heading(name: str | None) -> html.H3:
    if name is None:
        return html.H3("unknown")
    renames = html.Button(
        icon("edit"), className="link", title=f"Correct the name {name}", **marked(renames=name)
    )
    return html.H3([name, renames])


def _gallery(centres: list[Centre]) -> html.Div:
    ordered = sorted(
        centres, key=lambda one: (one.name is None, one.name or "", not one.is_named, -one.faces)
    )
    groups = [
        html.Section([_heading(name), html.Div([_thumbnail(one) for one in group])])
        for name, group in groupby(ordered, lambda one: one.name)
    ]
    return html.Div(groups, className="gallery")


def _track_record(recogniser: Recogniser) -> Children:
    shares = {name: percent(share) if share >= 0 else "–" for name, share in recogniser.shares().items()}
    curves = recogniser.curves()
    traces = [
        line("online", 100 * curves["online"]["recall"], 100 * curves["online"]["precision"], OBSERVED),
        line("nearest label", *(100 * curves["nearest"].to_numpy().T)),
    ]
    figures = [
        figure("Precision", shares["precision"], "of the names it gave"),
        figure("Recall", shares["recall"], "of named people's faces"),
        figure("Unknown", shares["strangers"], "of strangers' faces"),
    ]
    return [
        card(
            figures, hint(f"On {counted(len(recogniser.outcomes), 'picture')} whose folder names the person.")
        ),
        chart(
            "faces",
            "As ever less sure answers are let in",
            traces,
            axis("recall, %", range=[0, 100]),
            axis("precision, %", range=[0, 103]),
            190,
            hovermode="closest",
        ),
    ]


@page.panel("faces", Input("faces-changed", "data"))
def results(_opened: OpenGraph, _changed: object) -> Children:
    faces = workspace().faces
    with faces.lock:
        centres = faces.recogniser.centres()
        record = _track_record(faces.recogniser) if faces.recogniser.outcomes else []
    if not faces.pictures:
        steps = (
            "Start the camera, or open a video or a folder of pictures.",
            "Type a name for a face. One label is enough.",
            "Turn your head slowly, or change the light. Each view is like the last, so the name follows.",
            "Anyone whom no chain of views links to a name stays unknown.",
        )
        return [card([], html.H2("Nothing is in memory"), html.Ol([html.Li(step) for step in steps]))]
    held = f"{counted(len(centres), 'thumbnail')} in memory, from {counted(faces.pictures, 'picture')}."
    faceless = f" No face was found in {faces.faceless:,}." * bool(faces.faceless)
    repeats = f" {faces.repeats:,} had been seen before, and were not scored again." * bool(faces.repeats)
    return [
        *record,
        reading(
            held,
            faceless,
            repeats,
            " A frame marks a label, and a number counts merged faces." * bool(centres),
        ),
        _gallery(centres),
    ]
