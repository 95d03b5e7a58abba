"""scikit-learn's OpenMP threads crawl on a busy machine, so no call may have more than one."""

import os
import subprocess
import sys

# The other tests pin OpenMP to one thread, and so can't see this.
WITHOUT_THE_PIN = """
import numpy as np, pandas as pd
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_info
from nodelens import algorithms as alg

def threads():
    return max(one["num_threads"] for one in threadpool_info() if one["user_api"] == "openmp")

seen = {}
for owner, name in [(HistGradientBoostingClassifier, "fit"), (HistGradientBoostingClassifier, "_raw_predict"),
                    (KMeans, "fit"), (KMeans, "predict"), (NearestNeighbors, "kneighbors")]:
    def spy(*given, original=getattr(owner, name), key=(owner, name), **keywords):
        seen.setdefault(key, set()).add(threads())
        return original(*given, **keywords)
    setattr(owner, name, spy)

graph = alg.planted_partition(4, 25, 0.4, 0.05)
signs = pd.DataFrame({"weight": np.random.default_rng(0).choice([-1, 1], graph.m)})
points = alg.point_set("moons", 100)
alg.evaluate_forecast(alg.school_day())
alg.predict_links(graph, "learned")
alg.predict_signs(alg.Graph(graph.ids, graph.sources, graph.targets, signs), [("0", "99")])
alg.spectral_clustering(graph, 4)
alg.similarity_graph(points)
alg.threaded_curve()
alg.EigenfunctionClassifier(method="landmarks").fit(points[["x", "y"]], points["class"])
assert threads() == 4
assert len(seen) == 5 and all(counts == {1} for counts in seen.values()), seen
"""


def test_scikit_learn_gets_one_thread_wherever_it_is_called():
    environment = os.environ | {"OMP_NUM_THREADS": "4"}
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_PIN], env=environment, capture_output=True, text=True
    )
    assert not ran.returncode, ran.stderr
