"""Words and figures in a page's panel. Users' text goes in as plain children, never as Markdown."""

import base64
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from dash import html

from nodelens.components.attributes import marked
from nodelens.components.frame.callback_types import Child, Children
from nodelens.components.frame.page_words import in_page_words
from nodelens.components.results.numbers import number
from nodelens.workspace.tabs import asking_tab

_TURNING = re.compile("[\u202a-\u202e]")
_RIGHT_TO_LEFT = re.compile(
    r"{0}(?:{0}|[ \d_.-]+{0}|\d)*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
)


def _in_order(parts: Iterable[Any]) -> Children:
    """Return the parts with each right-to-left name isolated, or it would turn the words beside it around."""
    return [
        _RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", _TURNING.sub("", part)) if isinstance(part, str) else part
        for part in parts
    ]


def icon(name: str) -> html.Span:
    return html.Span(className=f"icon icon-{name}")


def hint(*text: Child) -> html.P:
    return html.P(_in_order(text), className="hint")


def reading(*text: Child) -> html.P:
    """Return the sentence that says what a figure means for this graph."""
    return html.P(_in_order(text), className="reading")


def fold(title: str, *children: Child, open: bool = False) -> html.Details:
    return html.Details(
        [html.Summary(title), html.Div(list(children), className="stack")], open=open, className="fold"
    )


def formula(text: str, *remarks: str) -> html.Details:
    return fold("Formula", html.P(text, className="formula"), *map(hint, remarks))


def figure(label: str, value: float | str, beside: str = "") -> html.Div:
    """Return a headline number, with what to compare it to."""
    return html.Div(
        [
            html.Div(label, className="figure-label"),
            html.Div(value if isinstance(value, str) else number(value), className="figure-value"),
            html.Div(beside, className="figure-beside"),
        ],
        className="figure",
    )


def card(figures: list[html.Div], *children: Child) -> html.Section:
    return html.Section([html.Div(figures, className="figures"), *children], className="card")


def verdict(title: str, *text: Child) -> html.P:
    """Return a reading that starts with its answer."""
    return reading(html.Strong(f"{title}. "), *text)


def row(*children: Child) -> html.Div:
    return html.Div(list(children), className="row")


def problem(message: str, title: str = "", *remedies: Child) -> html.Div:
    return html.Div(
        [html.Strong(title) if title else None, html.P(_in_order([in_page_words(message)])), *remedies],
        className="problem",
        role="alert",
    )


def download(label: str, href: str, what: str) -> html.A:
    href += f"?{urlencode({'tab': asking_tab.get()})}"
    return html.A(
        [icon("download"), label], href=href, download="", title=f"Download {what}", className="tool"
    )


def clear_button(label: str) -> html.Button:
    """Return a button that ends the selection."""
    return html.Button(label, className="link", **marked(clears="selection"))


def link_to(
    place: Sequence[str], label: str, controls: dict[str, Any] | None = None, class_name: str = "link"
) -> html.Button:
    """Return a button that opens a tool, or a page with its tabs, and sets controls by their labels."""
    page, *tabs = place
    view = json.dumps({"page": page, "tabs": tabs, "set": controls or {}})
    return html.Button(label, className=class_name, **marked(opens=view))


def picker(kind: str, class_name: str, *children: Child) -> html.Button:
    """Return a button that asks for files. pages/opening.py knows what each ``kind`` is for."""
    return html.Button(list(children), className=class_name, **marked(pick=kind))


def listed_notes(notes: Sequence[str], **more: Any) -> html.Ul | None:
    if notes:
        return html.Ul(list(map(html.Li, _in_order(map(in_page_words, notes)))), className="notes", **more)
    return None


def jpeg_address(picture: bytes) -> str:
    """Return an address that holds the picture itself."""
    return "data:image/jpeg;base64," + base64.b64encode(picture).decode()
