"""The top bar's link by which a visitor gets back to their work from any browser."""

from urllib.parse import urljoin

from dash import Dash, Input, Output, State, html

from nodelens.components.frame import visitor
from nodelens.components.frame.callback_types import Children


def layout() -> html.Details:
    opener = html.Summary(
        "My link", id="ask-personal-link", className="tool", title="A link back to your work"
    )
    return html.Details(
        [opener, html.Div(id="personal-link")], id="personal-menu", className="menu", hidden=True
    )


def _contents(_clicks: int, address: str) -> Children:
    """Return the visitor's own link. It is sent only on request, as a page may be on a projector."""
    link = urljoin(address, "./" + visitor.personal_query())
    return [
        html.P(
            "Keep this link. It leads back to your graphs from any browser, also once cookies are cleared."
        ),
        html.Code(link),
        html.Small("Anyone who has it can see and change your work."),
    ]


def register(app: Dash) -> None:
    app.callback(Output("personal-menu", "hidden"), Input("personal-menu", "id"))(
        lambda _id: visitor.is_owner()
    )
    app.callback(
        Output("personal-link", "children"),
        Input("ask-personal-link", "n_clicks"),
        State("url", "href"),
        prevent_initial_call=True,
    )(_contents)
