"""Stream: points that are labelled as they arrive, in bounded memory."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.components.network_view.canvas import show
from nodelens.pages.stream import errors, play

page = Page("/stream", "Stream", "Teach")
add_tabs(page, "stream-view", [play.tab, errors.tab], show("streams", holds=True), across=2)
