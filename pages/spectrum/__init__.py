"""Spectrum: the Laplacian, and what its lowest eigenvectors show."""

from nodelens.components.page import Page
from nodelens.components.sections import divide
from nodelens.pages.spectrum import clusters, eigenmaps, eigenvalues, matrices, smoothness

page = Page("/spectrum", "Spectrum", "Measure", measures_the_graph=True)
_TOPICS = (eigenvalues, matrices, smoothness, eigenmaps, clusters)
divide(page, "spectral", [topic.tab for topic in _TOPICS])
