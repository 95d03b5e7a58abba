"""How papers score an embedding, and BlogCatalog with its several labels a node."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import nodelens as nl


def blogcatalog(data):
    """Returns the graph, and a column of flags for each label."""
    graph = nl.read(data / "networks/blogcatalog.adjlist")
    lines = (
        pd.Series((data / "networks/blogcatalog-labels.txt").read_text().splitlines())
        .str.strip()
        .str.split(n=1)
    )
    return graph, lines.str[1].set_axis(lines.str[0]).str.get_dummies(" ").reindex(graph.ids)


def micro_f1(vectors, flags, seed=0):
    """Learns from half the nodes, and gives each other node as many labels as it has."""
    vectors, flags = np.asarray(vectors), np.asarray(flags, bool)
    shown, hidden = np.array_split(np.random.default_rng(seed).permutation(len(flags)), 2)
    machine = OneVsRestClassifier(LogisticRegression(solver="liblinear")).fit(vectors[shown], flags[shown])
    ranks = (-machine.predict_proba(vectors[hidden])).argsort(axis=1).argsort(axis=1)
    return (flags[hidden] & (ranks < flags[hidden].sum(axis=1)[:, None])).sum() / flags[hidden].sum()
