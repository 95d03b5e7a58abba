"""Runs under graph-tool's own Python. Prints the seconds, description length and groups of three fits."""

import json
import sys
import time

import graph_tool.all as gt
import numpy as np

edges, nodes, direction = sys.argv[1:]
graph = gt.Graph(int(nodes), directed=direction == "directed")
graph.add_edge_list(np.load(edges))
runs = []
for seed in (1, 2, 3):
    gt.seed_rng(seed)
    start = time.perf_counter()
    state = gt.minimize_blockmodel_dl(graph)
    runs.append((time.perf_counter() - start, state.entropy(), state.get_nonempty_B()))
print(json.dumps({"runs": runs, "labels": state.get_blocks().a.tolist()}))
