"""Every measure and model, as a plain function of a Graph. Per-node results are Series indexed by id."""

from nodelens.algorithms.centrality.betweenness import betweenness
from nodelens.algorithms.centrality.closeness import closeness
from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.centrality.eigenvector import eigenvector_centrality
from nodelens.algorithms.centrality.pagerank import pagerank
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.communities.quality import community_quality, modularity
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.propagate import propagate
from nodelens.algorithms.labels.seeds import sample_labels
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.links.predict import common_neighbours, predict_links
from nodelens.algorithms.models.examples import example
from nodelens.algorithms.models.planted import planted_partition
from nodelens.algorithms.models.preferential import barabasi_albert
from nodelens.algorithms.models.small_world import watts_strogatz
from nodelens.algorithms.models.uniform import erdos_renyi, random_like
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.structure.clustering import clustering, local_clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.degrees import assortativity, degree_distribution
from nodelens.algorithms.structure.summary import summary
from nodelens.algorithms.structure.two_mode import project, sides

__all__ = [
    "Graph",
    "InputError",
    "assortativity",
    "barabasi_albert",
    "betweenness",
    "closeness",
    "clustering",
    "common_neighbours",
    "community_quality",
    "components",
    "degree",
    "degree_distribution",
    "eigenvector_centrality",
    "erdos_renyi",
    "example",
    "force_layout",
    "local_clustering",
    "louvain",
    "modularity",
    "pagerank",
    "path_lengths",
    "planted_partition",
    "predict_links",
    "project",
    "propagate",
    "random_like",
    "sample_labels",
    "sides",
    "summary",
    "watts_strogatz",
]
