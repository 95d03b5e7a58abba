"""What happens when a visitor follows a personal link, which leads any browser to their work."""

import flask
from flask import request
from markupsafe import Markup
from werkzeug.wrappers import Response

from nodelens.components.frame import visitor
from nodelens.serving.access import Access, plain_page

_INCOMPLETE = Markup("<p>This personal link is incomplete. Copy all of it, and try again.</p>")
_FOR_VISITORS = Markup(
    "<p>This is a visitor's personal link, and this browser belongs to the server's owner. "
    "Open the link in a private window.</p>"
)
_OTHER_WORK = Markup("""<p>This browser already has other work on this server, and can show only one
person's at a time. To come back to that work later, bookmark <a href="{}">its own link</a> first.</p>
<form method="post"><button>Go on to the link's work</button></form>""")


def register(server: flask.Flask, access: Access) -> None:
    @server.before_request
    def follow_personal_link() -> Response | None:
        secret = request.args.get(visitor.LINK_ARGUMENT)
        if secret is None or request.path.startswith("/api/"):
            return None
        if not visitor.is_secret(secret):
            return plain_page(_INCOMPLETE, 400)
        if visitor.is_owner():
            return plain_page(_FOR_VISITORS, 409)
        is_another = visitor.secret() not in (None, secret)
        # Only a page of this site can post, so no link can skip the question.
        if is_another and request.method != "POST" and visitor.workspace().has_work():
            return plain_page(_OTHER_WORK.format(access.prefix + visitor.personal_query()), 200)
        visitor.hand_out(secret)
        return flask.redirect(access.prefix, 303)
