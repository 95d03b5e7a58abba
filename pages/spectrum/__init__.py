"""Spectrum: the Laplacian, and what its lowest eigenvectors show."""

from nodelens.components.frame.page import Page
from nodelens.components.frame.sections import add_tabs
from nodelens.pages.spectrum import clusters, eigenmaps, eigenvalues, matrices, smoothness

page = Page("/spectrum", "Spectrum", "Teach", "What do eigenvectors show?", measures_the_graph=True)
_TOPICS = (eigenvalues, matrices, smoothness, eigenmaps, clusters)
add_tabs(page, "spectral", [topic.tab for topic in _TOPICS], across=3)
