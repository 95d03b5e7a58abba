"""Why ties form: models of who ties with whom, and the small shapes that ties make."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import JoinedTab, Section, add_tabs, with_other_tabs
from nodelens.pages.ties import goodness, mixing, odds, paper, qap, signs, triads

page = Page("/ties", "Ties", "Measure", "Why do ties form?", measures_the_graph=True)
_MODEL = JoinedTab("model", "Model", [odds.tab, goodness.tab])
_TABS: list[Section | JoinedTab] = [_MODEL, qap.tab, paper.tab, mixing.tab, triads.tab, signs.tab]
add_tabs(page, "pattern", with_other_tabs(__name__, _TABS), across=3)
