"""What a page says about the random graphs beside which it sets its figures."""

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel, keeping_returned


def what_chance_keeps(graph: Graph, model: str) -> str:
    """Return a sentence that defines the word with which a page labels this model's graphs."""
    label = "Random" if model == "random" else "Rewired"
    fitting = keeping_returned(graph, model)
    exception = "" if fitting == model else ", unless reciprocity itself is tested"
    return f"“{label}” graphs are linked by chance, but keep {NullModel(graph, fitting).keeps}{exception}."
