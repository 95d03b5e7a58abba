import numpy as np
import pytest
from scipy import linalg
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from nodelens import InputError
from nodelens import algorithms as alg
from nodelens.algorithms.scale.clouds import point_cloud
from nodelens.algorithms.scale.convergence import compare_eigenfunctions
from nodelens.algorithms.scale.eigenfunctions import Eigenfunctions, solve_coordinate
from nodelens.algorithms.scale.landmarks import Landmarks, _mixes
from nodelens.algorithms.scale.pictures import density
from nodelens.algorithms.scale.racing import solve
from nodelens.algorithms.streams.sources import first_labels_per_class


def values_of(basis, points):
    return basis.look_up(points, basis.tables(np.eye(len(basis.eigenvalues))))


def test_a_histogram_gives_the_eigenvectors_of_its_points():
    counts, centres = np.array([5, 9, 2, 1, 7, 4]), np.arange(6.0)
    points = np.repeat(centres, counts)
    weights = np.exp(-((points[:, None] - points) ** 2) / 2)
    wanted, vectors = linalg.eigh(np.diag(weights.sum(1)) - weights, np.diag(weights.sum(1)))
    values, functions = solve_coordinate(counts / counts.sum(), centres, 1)
    assert values == pytest.approx(wanted[1:6])
    assert abs(np.corrcoef(np.repeat(functions[:, 0], counts), vectors[:, 1])[0, 1]) == pytest.approx(1)


def test_a_uniform_coordinate_has_cosines():
    points = np.random.default_rng(0).uniform(0, 1, (200_000, 1))
    found = values_of(Eigenfunctions.of(points, 3, 100, 0.05), points[:500])
    np.testing.assert_allclose(found, -np.sqrt(2) * np.cos(np.pi * points[:500] * [1, 2, 3]), atol=0.1)


def test_landmarks_give_the_eigenvectors_of_their_graph():
    points = point_cloud("bars", 400)[0] * [1, 0.3]
    basis = Landmarks.of(points, 5, 30, 0)
    mixes, found = _mixes(points, basis.landmarks).toarray(), values_of(basis, points)
    assert mixes.sum(axis=1) == pytest.approx(1)
    assert (
        mixes.argmax(axis=1) == ((points[:, None] - basis.landmarks) ** 2).sum(axis=2).argmin(axis=1)
    ).all()
    laplacian = np.eye(400) - mixes / mixes.sum(axis=0) @ mixes.T
    np.testing.assert_allclose(laplacian @ found, found * basis.eigenvalues, atol=1e-8)
    assert basis.eigenvalues == pytest.approx(linalg.eigvalsh(laplacian)[:6], abs=1e-8)


def test_the_fit_is_the_regularised_least_squares_one():
    points, classes = point_cloud("bars", 3000)
    shown = first_labels_per_class(classes, 20)
    fit = alg.EigenfunctionClassifier(8, label_weight=2).fit(points, shown)
    u = np.c_[values_of(fit.basis_, points), np.ones(3000)]
    c, penalty = 2.0 * (shown >= 0), np.diag([*fit.basis_.eigenvalues, 0])
    alpha = np.linalg.solve(penalty + u.T * c @ u, u.T * c @ (2 * classes - 1))
    np.testing.assert_allclose(fit.decision_function(points), u @ alpha, atol=1e-5)


def test_on_blobs_it_is_within_two_points_of_the_exact_solver():
    points, classes = make_blobs(50_000, 16, centers=6, cluster_std=2, random_state=3)
    shown = first_labels_per_class(classes, 5)
    exact = (solve("exact", points[:3000], shown[:3000]) == classes[:3000]).mean()
    assert (
        alg.EigenfunctionClassifier().fit(points, shown).score(points[:3000], classes[:3000])
        > exact - 0.02
        > 0.9
    )


def test_circles_need_landmarks():
    points, classes = point_cloud("circles", 20_000)
    shown = np.where(first_labels_per_class(classes, 1) < 0, -1, np.array(["out", "in"], object)[classes])
    functions, landmarks = (
        (alg.EigenfunctionClassifier(method=method).fit(points, shown).predict(points) == "in") == classes
        for method in ("eigenfunctions", "landmarks")
    )
    assert functions.mean() < 0.8 < 0.99 < landmarks.mean()


def test_eigenvectors_approach_the_eigenfunctions():
    found = compare_eigenfunctions(point_cloud("bars", 1000)[0])
    assert found[30].correlations.mean() < found[1000].correlations.mean()
    assert (found[1000].correlations[:2] > 0.95).all()


def test_a_density_counts_each_cell():
    points, classes = point_cloud("bars", 5000)
    cells = density(points, classes, 20)
    edges = [
        np.r_[along - np.diff(along)[0] / 2, along[-1] + np.diff(along)[0] / 2]
        for along in (cells.y, cells.x)
    ]
    assert (cells.counts == np.histogram2d(points[:, 1], points[:, 0], edges)[0]).all()
    assert (cells.classes[15][cells.counts[15] > 0] == 1).all()


@pytest.mark.parametrize("method", ["eigenfunctions", "landmarks"])
def test_it_keeps_scikit_learns_rules(method):
    reason = {"check_classifiers_classes": "−1 stands for no label"}
    check_estimator(
        alg.EigenfunctionClassifier(method=method, label_weight=0.1),
        expected_failed_checks=reason,
        on_skip=None,
    )
    with pytest.raises(InputError, match="No point has a label"):
        alg.EigenfunctionClassifier(method=method).fit([[0], [1]], [-1, -1])
    flat = alg.EigenfunctionClassifier(method=method).fit(np.ones((9, 2)), [1, 1, 2] + [-1] * 6)
    assert flat.predict([[1, 1]]).tolist() == [1]
