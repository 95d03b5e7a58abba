"""Stream: points that are labelled as they arrive, in bounded memory."""

from nodelens.components.canvas import show
from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.stream import errors, play

page = Page("/stream", "Stream", "Teach")
divide(page, "stream-view", [play.tab, errors.tab], show("streams", holds=True), across=2)
