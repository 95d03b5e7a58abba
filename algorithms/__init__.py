"""Every measure and model, as a plain function of a Graph. Per-node results are Series indexed by id."""

from inspect import isfunction
from typing import TYPE_CHECKING, Any

from nodelens.algorithms.runtime.exporting import exported

if TYPE_CHECKING:
    from nodelens.algorithms.attributes.features import encode_features
    from nodelens.algorithms.attributes.formulas import formula
    from nodelens.algorithms.attributes.homophily import homophily
    from nodelens.algorithms.attributes.profiles import association, group_profiles
    from nodelens.algorithms.blocks.description import description_length
    from nodelens.algorithms.blocks.model import block_model
    from nodelens.algorithms.brokers.cuts import bridges, cut_nodes, minimum_cut
    from nodelens.algorithms.brokers.edge_betweenness import edge_betweenness
    from nodelens.algorithms.brokers.holes import constraint, effective_size, participation
    from nodelens.algorithms.centrality.agreement import rank_agreement
    from nodelens.algorithms.centrality.betweenness import betweenness
    from nodelens.algorithms.centrality.closeness import closeness
    from nodelens.algorithms.centrality.degree import degree
    from nodelens.algorithms.centrality.eigenvector import eigenvector_centrality
    from nodelens.algorithms.centrality.harmonic import harmonic_closeness
    from nodelens.algorithms.centrality.hits import hits
    from nodelens.algorithms.centrality.katz import katz, katz_walks
    from nodelens.algorithms.centrality.pagerank import pagerank
    from nodelens.algorithms.centrality.walker import pagerank_walk
    from nodelens.algorithms.cleaning.appending import append_records
    from nodelens.algorithms.cleaning.collapsing import collapse
    from nodelens.algorithms.cleaning.similar_names import similar_names
    from nodelens.algorithms.cleaning.thesaurus import merge_nodes
    from nodelens.algorithms.communities.agglomerative import agglomerate
    from nodelens.algorithms.communities.agreement import compare_partitions
    from nodelens.algorithms.communities.collapsed import collapse_communities
    from nodelens.algorithms.communities.girvan_newman import girvan_newman
    from nodelens.algorithms.communities.leiden import leiden
    from nodelens.algorithms.communities.louvain import louvain
    from nodelens.algorithms.communities.naming import name_groups
    from nodelens.algorithms.communities.quality import (
        column_quality,
        community_quality,
        modularity,
        set_quality,
    )
    from nodelens.algorithms.communities.recording import record_louvain
    from nodelens.algorithms.communities.robustness import (
        community_stability,
        find_communities,
        modularity_against_null,
        resolution_sweep,
    )
    from nodelens.algorithms.discovery.search import findings
    from nodelens.algorithms.errors import InputError
    from nodelens.algorithms.filters.applying import filter_graph
    from nodelens.algorithms.graph import Graph
    from nodelens.algorithms.labels.evaluate import evaluate_labels, label_curve
    from nodelens.algorithms.labels.filling import fill_labels, with_labels
    from nodelens.algorithms.labels.next_label import next_to_label
    from nodelens.algorithms.labels.propagate import propagate
    from nodelens.algorithms.labels.seeds import sample_labels
    from nodelens.algorithms.labels.tidying import tidy_labels
    from nodelens.algorithms.layout.arrangements import circular_layout, radial_layout
    from nodelens.algorithms.layout.by_group import group_layout
    from nodelens.algorithms.layout.force_layout import force_layout
    from nodelens.algorithms.layout.recall import neighbour_recall
    from nodelens.algorithms.layout.rows import layered_layout, two_row_layout
    from nodelens.algorithms.leads.fans import fans
    from nodelens.algorithms.leads.rings import rings
    from nodelens.algorithms.leads.shared import shared_things
    from nodelens.algorithms.leads.trails import trail
    from nodelens.algorithms.links.evaluate import evaluate_links, link_trial
    from nodelens.algorithms.links.predict import LinkPredictor, common_neighbours, predict_links
    from nodelens.algorithms.links.recommend import evaluate_recommendations, recommend
    from nodelens.algorithms.models.examples import example
    from nodelens.algorithms.models.experiments import giant_sweep, growth, scaling
    from nodelens.algorithms.models.factions import factions
    from nodelens.algorithms.models.fitness import bianconi_barabasi, fitness_growth
    from nodelens.algorithms.models.navigable import kleinberg_grid
    from nodelens.algorithms.models.nulls import null_graph
    from nodelens.algorithms.models.planted import planted_partition
    from nodelens.algorithms.models.points import point_graph, point_set
    from nodelens.algorithms.models.preferential import barabasi_albert
    from nodelens.algorithms.models.regular import complete_graph, hierarchical, lattice
    from nodelens.algorithms.models.rewiring import rewired
    from nodelens.algorithms.models.routing import delivery_times, greedy_route
    from nodelens.algorithms.models.school import school_day
    from nodelens.algorithms.models.small_world import watts_strogatz
    from nodelens.algorithms.models.triads import holme_kim
    from nodelens.algorithms.models.uniform import erdos_renyi, random_like
    from nodelens.algorithms.paths.all_shortest import shortest_paths
    from nodelens.algorithms.paths.lengths import path_lengths
    from nodelens.algorithms.paths.routes import diameter_path, distances, shortest_path
    from nodelens.algorithms.paths.searches import search
    from nodelens.algorithms.paths.tour import tour
    from nodelens.algorithms.points.boundary import decision_boundaries
    from nodelens.algorithms.points.manifold import LaplacianRLS, LaplacianSVM
    from nodelens.algorithms.points.niyogi import threaded_curve
    from nodelens.algorithms.points.similarity import similarity_graph
    from nodelens.algorithms.positions.centralisation import centralisation
    from nodelens.algorithms.positions.core_periphery import core_periphery
    from nodelens.algorithms.positions.ego_networks import ego_networks
    from nodelens.algorithms.positions.roles import roles
    from nodelens.algorithms.recommending.recommender import Recommender
    from nodelens.algorithms.scale.classifier import EigenfunctionClassifier
    from nodelens.algorithms.scale.clouds import point_cloud
    from nodelens.algorithms.scale.convergence import compare_eigenfunctions
    from nodelens.algorithms.scale.racing import race_solvers
    from nodelens.algorithms.signs.balance import balance
    from nodelens.algorithms.signs.camps import camps
    from nodelens.algorithms.signs.fairness import fairness_goodness
    from nodelens.algorithms.signs.prediction import SignPredictor, evaluate_signs, predict_signs
    from nodelens.algorithms.spectrum.clustering import spectral_basis, spectral_clustering
    from nodelens.algorithms.spectrum.eigenvalues import laplacian_spectrum
    from nodelens.algorithms.spectrum.embedding import eigenmaps
    from nodelens.algorithms.spectrum.laplacian import laplacian, smoothness
    from nodelens.algorithms.spectrum.vectors import embed, most_alike
    from nodelens.algorithms.streams.bounds import StreamErrors
    from nodelens.algorithms.streams.online import OnlineHarmonic
    from nodelens.algorithms.streams.run import run_stream
    from nodelens.algorithms.streams.sources import first_labels_per_class, point_stream
    from nodelens.algorithms.structure.backbone import backbone
    from nodelens.algorithms.structure.blocks import adjacency_blocks
    from nodelens.algorithms.structure.bow_tie import bow_tie
    from nodelens.algorithms.structure.chance import against_chance
    from nodelens.algorithms.structure.cliques import cliques
    from nodelens.algorithms.structure.clustering import clustering, local_clustering
    from nodelens.algorithms.structure.components import components
    from nodelens.algorithms.structure.cores import core_number
    from nodelens.algorithms.structure.degrees import (
        assortativity,
        degree_distribution,
        degree_spread,
        reciprocity,
    )
    from nodelens.algorithms.structure.kinds import compare_kinds
    from nodelens.algorithms.structure.null_models import against_null_models, small_world
    from nodelens.algorithms.structure.paradox import friendship_paradox
    from nodelens.algorithms.structure.power_law import fit_power_law
    from nodelens.algorithms.structure.profile import graph_profile
    from nodelens.algorithms.structure.signs import edge_signs
    from nodelens.algorithms.structure.summary import size_summary, summary
    from nodelens.algorithms.structure.triads import triad_census, triads_against_null
    from nodelens.algorithms.structure.two_mode import project, sides
    from nodelens.algorithms.temporal.arrival import arrival_tree, earliest_arrival
    from nodelens.algorithms.temporal.attachment import attachment
    from nodelens.algorithms.temporal.forecast import Forecaster, evaluate_forecast
    from nodelens.algorithms.temporal.ranks import centrality_over_time, rise_and_fall
    from nodelens.algorithms.temporal.rhythms import (
        burstiness,
        rhythm,
        tie_durations,
        timing_against_shuffled,
    )
    from nodelens.algorithms.temporal.snapshots import shuffled_times, snapshots
    from nodelens.algorithms.temporal.tracking import communities_over_time
    from nodelens.algorithms.temporal.turnover import change_points, compare_graphs
    from nodelens.algorithms.ties.descriptives import descriptives
    from nodelens.algorithms.ties.ergm import ergm
    from nodelens.algorithms.ties.paper import paper
    from nodelens.algorithms.ties.qap import qap
    from nodelens.algorithms.what_if.cascades import cascade
    from nodelens.algorithms.what_if.epidemics import compare_protection, epidemic, whom_to_protect
    from nodelens.algorithms.what_if.removal import random_failures, remove_nodes
    from nodelens.algorithms.what_if.seeding import best_seeds, compare_seeds

__all__ = [
    "EigenfunctionClassifier",
    "Forecaster",
    "Graph",
    "InputError",
    "LaplacianRLS",
    "LaplacianSVM",
    "LinkPredictor",
    "OnlineHarmonic",
    "Recommender",
    "SignPredictor",
    "StreamErrors",
    "adjacency_blocks",
    "against_chance",
    "against_null_models",
    "agglomerate",
    "append_records",
    "arrival_tree",
    "association",
    "assortativity",
    "attachment",
    "backbone",
    "balance",
    "barabasi_albert",
    "best_seeds",
    "betweenness",
    "bianconi_barabasi",
    "block_model",
    "bow_tie",
    "bridges",
    "burstiness",
    "camps",
    "cascade",
    "centralisation",
    "centrality_over_time",
    "change_points",
    "circular_layout",
    "cliques",
    "closeness",
    "clustering",
    "collapse",
    "collapse_communities",
    "column_quality",
    "common_neighbours",
    "communities_over_time",
    "community_quality",
    "community_stability",
    "compare_eigenfunctions",
    "compare_graphs",
    "compare_kinds",
    "compare_partitions",
    "compare_protection",
    "compare_seeds",
    "complete_graph",
    "components",
    "constraint",
    "core_number",
    "core_periphery",
    "cut_nodes",
    "decision_boundaries",
    "degree",
    "degree_distribution",
    "degree_spread",
    "delivery_times",
    "description_length",
    "descriptives",
    "diameter_path",
    "distances",
    "earliest_arrival",
    "edge_betweenness",
    "edge_signs",
    "effective_size",
    "ego_networks",
    "eigenmaps",
    "eigenvector_centrality",
    "embed",
    "encode_features",
    "epidemic",
    "erdos_renyi",
    "ergm",
    "evaluate_forecast",
    "evaluate_labels",
    "evaluate_links",
    "evaluate_recommendations",
    "evaluate_signs",
    "example",
    "factions",
    "fairness_goodness",
    "fans",
    "fill_labels",
    "filter_graph",
    "find_communities",
    "findings",
    "first_labels_per_class",
    "fit_power_law",
    "fitness_growth",
    "force_layout",
    "formula",
    "friendship_paradox",
    "giant_sweep",
    "girvan_newman",
    "graph_profile",
    "greedy_route",
    "group_layout",
    "group_profiles",
    "growth",
    "harmonic_closeness",
    "hierarchical",
    "hits",
    "holme_kim",
    "homophily",
    "katz",
    "katz_walks",
    "kleinberg_grid",
    "label_curve",
    "laplacian",
    "laplacian_spectrum",
    "lattice",
    "layered_layout",
    "leiden",
    "link_trial",
    "local_clustering",
    "louvain",
    "merge_nodes",
    "minimum_cut",
    "modularity",
    "modularity_against_null",
    "most_alike",
    "name_groups",
    "neighbour_recall",
    "next_to_label",
    "null_graph",
    "pagerank",
    "pagerank_walk",
    "paper",
    "participation",
    "path_lengths",
    "planted_partition",
    "point_cloud",
    "point_graph",
    "point_set",
    "point_stream",
    "predict_links",
    "predict_signs",
    "project",
    "propagate",
    "qap",
    "race_solvers",
    "radial_layout",
    "random_failures",
    "random_like",
    "rank_agreement",
    "reciprocity",
    "recommend",
    "record_louvain",
    "remove_nodes",
    "resolution_sweep",
    "rewired",
    "rhythm",
    "rings",
    "rise_and_fall",
    "roles",
    "run_stream",
    "sample_labels",
    "scaling",
    "school_day",
    "search",
    "set_quality",
    "shared_things",
    "shortest_path",
    "shortest_paths",
    "shuffled_times",
    "sides",
    "similar_names",
    "similarity_graph",
    "size_summary",
    "small_world",
    "smoothness",
    "snapshots",
    "spectral_basis",
    "spectral_clustering",
    "summary",
    "threaded_curve",
    "tidy_labels",
    "tie_durations",
    "timing_against_shuffled",
    "tour",
    "trail",
    "triad_census",
    "triads_against_null",
    "two_row_layout",
    "watts_strogatz",
    "whom_to_protect",
    "with_labels",
]


def __getattr__(name: str) -> Any:
    """Import a name on first use, so that a program loads only the algorithms that it calls."""
    found = exported(__name__, name)
    if isfunction(found):
        from nodelens.algorithms.core.accepting import taking_any_graph  # it needs pandas

        found = taking_any_graph(found, __name__)
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
