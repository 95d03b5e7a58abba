"""How good predicted links and labels are, beside published figures and peers, and what they cost at scale.

    python benchmarks/learning.py [links] [labels] [moons] [scale]

It reads public data from $NODELENS_DATA, prints Markdown, and exits with 1 if a target is missed.
"""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from reporting import heading, in_a_fresh_process, peak_megabytes, row, run, timed

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.methods import METHODS

CLASSIC = ["common_neighbours", "jaccard", "preferential_attachment", "adamic_adar"]
# Zhang and Chen (NeurIPS 2018), Table 1: the classic scores, and then SEAL.
PUBLISHED = {
    "USAir": (93.80, 89.79, 88.84, 95.06, 96.62),
    "NS": (94.42, 94.43, 68.65, 94.45, 98.85),
    "PB": (92.04, 87.41, 90.14, 92.36, 94.72),
    "Yeast": (89.37, 89.32, 82.20, 89.43, 97.91),
    "Power": (58.80, 58.79, 44.33, 58.79, 87.61),
}


def links(data: Path) -> bool:
    alg.evaluate_links(alg.example("karate"), repeats=1)
    heading("", *CLASSIC, "learned (SEAL)", "its top 100, s")
    gaps, wins = [], 0
    for name, published in PUBLISHED.items():
        graph = nl.read(data / "links" / f"{name}.mat")
        ours = 100 * alg.evaluate_links(graph, [*CLASSIC, "learned"])["auc"][[*CLASSIC, "learned"]]
        cells = [f"{own:.2f} ({theirs:.2f})" for own, theirs in zip(ours, published, strict=True)]
        row(name, *cells, f"{timed(alg.predict_links, graph, 'learned')[1]:.1f}")
        gaps.append(abs(ours - np.array(published))[:4].max())
        wins += ours["learned"] > published[-1]
    chance = 100 * alg.evaluate_links(alg.erdos_renyi(2000, 0.005), [*CLASSIC, "learned"])["auc"]
    row("Erdős–Rényi", *(f"{chance[name]:.2f}" for name in (*CLASSIC, "learned")), "")
    return max(gaps) <= 2 and wins >= 4 and abs(chance["learned"] - 50) < 2


def _labellers(graph: nl.Graph) -> dict[str, Callable[[pd.Series], Any]]:
    """Each takes class numbers by position, and returns one for every node."""
    import graphlearning
    from scipy import sparse
    from sklearn.semi_supervised import LabelSpreading

    matrix = sparse.csr_matrix(graph.to_scipy())

    def ours(method: str, alpha: float = 0.9) -> Callable[[pd.Series], Any]:
        return lambda given: (
            alg.propagate(graph, given.set_axis(graph.ids[given.index]), method, alpha).labels
        )

    def theirs(model: Any) -> Callable[[pd.Series], Any]:
        return lambda given: model(matrix).fit_predict(given.index.to_numpy(), given.to_numpy())

    def scikit_learn(given: pd.Series) -> Any:
        model = LabelSpreading(lambda *_: matrix, alpha=0.9, max_iter=1000)
        with warnings.catch_warnings(action="ignore"):
            return model.fit(
                np.zeros((graph.n, 1)), given.reindex(range(graph.n), fill_value=-1)
            ).transduction_

    return {
        **{method: ours(method) for method in METHODS},
        "spreading, α = 0.99": ours("spreading", 0.99),
        "GraphLearning Poisson": theirs(graphlearning.ssl.poisson),
        "GraphLearning Laplace": theirs(graphlearning.ssl.laplace),
        "scikit-learn, α = 0.9": scikit_learn,
    }


def labels(data: Path) -> bool:
    whole = nl.read(data / "networks/cora_edgelist.txt", nodes=data / "networks/cora_labels.txt")
    cora = nl.Graph.from_networkx(whole.to_networkx().subgraph(whole.ids[alg.components(whole) == 0]))
    runs = []
    for name, graph in (("Cora", cora), ("digits", alg.point_graph("digits", 1797, 10))):
        truth = pd.Series(pd.factorize(graph.nodes["class"])[0])
        for method, label in _labellers(graph).items():
            label(alg.sample_labels(truth, 1))
            for count, draw in ((count, draw) for count in (1, 5, 20) for draw in range(20)):
                given = alg.sample_labels(truth, count, draw)
                found, seconds = timed(label, given)
                right = (truth == np.asarray(found, int)).drop(given.index).mean()
                runs.append((method, f"{name}, {count}", 100 * right, 1000 * seconds))
    table = pd.DataFrame(runs, columns=["method", "case", "accuracy", "ms"])
    accuracy, ms = (table.pivot_table(what, "method", "case", sort=False) for what in ("accuracy", "ms"))
    heading("labels a class", *accuracy, "ms on Cora, 5")
    for method, line in accuracy.iterrows():
        row(method, *(f"{one:.1f}" for one in line), f"{ms.loc[method, 'Cora, 5']:.0f}")
    behind = accuracy.iloc[1:-3].max() - accuracy.loc["auto"]
    row("auto, behind our best", *(f"{one:.2f}" for one in behind), "")
    return bool(behind.max() <= 1)


def moons(_data: Path) -> bool:
    from sklearn.datasets import make_moons

    heading("points", "Laplacian SVM", "its worst draw", "Laplacian RLS", "plain SVM")
    machines, means = (alg.LaplacianSVM(), alg.LaplacianRLS(), alg.LaplacianSVM(intrinsic=0)), []
    for n in (200, 1000):
        scores = []
        for draw in range(20):
            (points, classes), shown = make_moons(n, noise=0.05, random_state=draw), np.full(n, -1)
            shown[[classes.argmin(), classes.argmax()]] = 0, 1
            unseen = make_moons(1000, noise=0.05, random_state=1000 + draw)
            scores.append([100 * machine.fit(points, shown).score(*unseen) for machine in machines])
        svm, rls, plain = np.mean(scores, axis=0)
        row(n, *(f"{one:.1f}" for one in (svm, np.min(scores, axis=0)[0], rls, plain)))
        means.append(svm)
    return min(means) > 98


def _large_job(job: str) -> tuple[float, float]:
    """Seconds, and the process's peak in MB."""
    kind, _, choice = job.partition(" by ")
    if kind == "table":
        seconds = timed(alg.similarity_graph, np.random.default_rng(0).normal(size=(100_000, 30)))[1]
    elif kind == "top 100 links":
        seconds = timed(alg.predict_links, alg.holme_kim(100_000, 10, 0.5), choice)[1]
    else:
        graph = alg.planted_partition(10, 10_000, 16 / 10_000, 4 / 90_000)
        seconds = timed(alg.propagate, graph, alg.sample_labels(graph.nodes["group"], 10), choice)[1]
    return seconds, peak_megabytes()


def scale(_data: Path) -> bool:
    heading("job", "seconds", "peak MB")
    jobs = [f"top 100 links by {score}" for score in ("adamic_adar", "community", "three_steps", "learned")]
    peaks = []
    for job in (*jobs, *(f"10 classes by {method}" for method in METHODS), "table"):
        seconds, peak = in_a_fresh_process(_large_job, job)
        row(job, f"{seconds:.1f}", f"{peak:.0f}")
        peaks.append(peak)
    return max(peaks) < 2000


if __name__ == "__main__":
    run(links, labels, moons, scale)
