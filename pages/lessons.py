"""Lessons: short demonstrations in which the class predicts, and the pages answer."""

import tomllib
from typing import Any

from dash import html

from nodelens.algorithms.errors import counted
from nodelens.components.attributes import marked
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Page
from nodelens.components.text import hint, icon, row
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.lessons import built_in

page = Page("/lessons", "Lessons", "Teach")


def _button(name: str, lesson: dict[str, Any]) -> html.Button:
    about = html.Span(f"{lesson['about']} {counted(len(lesson['step']), 'step')}.", className="hint")
    return html.Button([html.Strong(lesson["title"]), about], className="example", **marked(lesson=name))


@page.layout
def layout(_opened: OpenGraph) -> Children:
    buttons = [_button(name, tomllib.loads(content.decode())) for name, content in built_in().items()]
    return [
        hint(
            "Each step sets up a page, asks the class to predict, and then shows the answer. Your own "
            "graphs stay as they are."
        ),
        html.Div(buttons, className="examples wide"),
        row(
            hint(
                "A lesson is a short text file. ",
                html.A("Download one to start from.", href="assets/lessons/04-communities.toml", download=""),
            ),
            html.Button([icon("upload"), "Play my own"], className="tool", **marked(does="own-lesson")),
        ),
    ]
