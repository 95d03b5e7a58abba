"""Kernels compile on first use. Running each on a toy graph at start-up spares the user that wait."""

from nodelens import algorithms as alg


def compile_kernels() -> None:
    """In the order in which a first visit needs them."""
    graph = alg.planted_partition(4, 12, 0.6, 0.05)
    alg.louvain(graph)
    alg.force_layout(graph)
    alg.summary(graph)
    for measure in (alg.pagerank, alg.closeness, alg.betweenness, alg.predict_links):
        measure(graph)
    alg.propagate(graph, graph.nodes["group"][::5])
    alg.barabasi_albert(10, 2)
    alg.watts_strogatz(10, 2, 0.1)
    for later in (alg.core_number, alg.leiden, alg.rewired, alg.diameter_path, alg.agglomerate):
        later(graph)
    alg.fit_power_law(graph, resamples=1)
    alg.search(graph, graph.ids[0], "depth")
    alg.tour(graph, graph.ids[:4])
    alg.evaluate_links(graph, repeats=1)
    learner = alg.OnlineHarmonic(2)
    for place in range(5):
        learner.observe([place], None if place else "first")
    for method in ("eigenfunctions", "landmarks"):
        alg.EigenfunctionClassifier(method=method).fit(alg.force_layout(graph), graph.nodes["group"])
