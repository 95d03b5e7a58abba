"""What a page says about the random graphs beside which it sets its figures."""

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel


def what_chance_keeps(graph: Graph, model: str) -> str:
    """Return a sentence that defines the word with which a page labels this model's graphs."""
    label = "Random" if model == "random" else "Rewired"
    return f"“{label}” graphs are linked by chance, but keep {NullModel(graph, model).keeps}."
