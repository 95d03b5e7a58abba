import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from nodelens import InputError
from nodelens import algorithms as alg
from nodelens.algorithms import limits
from nodelens.algorithms.streams.run import nearest_label, run_stream
from nodelens.algorithms.streams.sources import first_labels_per_class, point_stream


@st.composite
def streams(draw):
    """Some on a grid, for repeats and ties, and some whose scale grows."""
    random, n = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(1, 90))
    points = (
        random.normal(size=(n, draw(st.integers(1, 4))))
        * np.geomspace(1, draw(st.sampled_from([1, 50])), n)[:, None]
    )
    labels = [int(random.integers(3)) if random.random() < 0.15 else None for _ in range(n)]
    learner = alg.OnlineHarmonic(
        draw(st.integers(1, 15)),
        draw(st.floats(1.05, 3)),
        draw(st.sampled_from([0.001, 0.1, 5])),
        draw(st.sampled_from([None, 0.7])),
        c_l=draw(st.sampled_from([1e-5, 1, 100])),
        c_u=draw(st.sampled_from([0, 0.5])),
    )
    return learner, points.round() if draw(st.booleans()) else points, labels


def following(learner, points, labels):
    """After each point, which point stands for each so far."""
    homes = []
    for point, label in zip(points, labels, strict=True):
        learner.observe(point, label)
        homes = [learner.centres.merged.get(home, home) for home in homes]
        homes.append(learner.centres.arrivals[learner.home])
        yield np.array(homes)


@given(streams())
def test_the_centres_keep_their_invariants(drawn):
    learner, points, labels = drawn
    for homes in following(*drawn):
        centres, m = learner.centres, learner.m
        free = centres.points[centres.classes < 0]
        assert len(free) <= learner.max_centres
        assert (pdist(free) >= centres.radius * (1 - 1e-12)).all()
        assert (
            np.linalg.norm(points[: len(homes)] - points[homes], axis=1) <= centres.radius * m / (m - 1)
        ).all()
        assert (centres.points == points[centres.arrivals]).all()
        assert np.bincount(homes)[centres.arrivals].tolist() == centres.counts.tolist()
        assert centres.counts.sum() == len(homes)
        labelled = [at for at in range(len(homes)) if labels[at] is not None]
        assert centres.arrivals[centres.classes >= 0].tolist() == labelled


@given(streams())
def test_it_equals_the_full_solution_on_the_moved_points(drawn):
    learner, points, labels = drawn
    for homes in following(*drawn):
        if not learner.classes:
            continue
        (sigma, epsilon), squares = learner.affinity, cdist(points[homes], points[homes], "sqeuclidean")
        weights = np.where(
            squares <= epsilon**2, np.exp(-np.minimum(squares, epsilon**2) / (2 * sigma**2)), 0
        )
        y = np.array([[label == name for name in learner.classes] for label in labels[: len(homes)]], float)
        c = np.where(y.any(axis=1), learner.c_l, learner.c_u)
        full = np.linalg.solve(np.diag(weights.sum(axis=1) + learner.gamma_g + c) - weights, c[:, None] * y)
        close = {"rtol": 1e-6, "atol": 1e-6 * full.max()}
        np.testing.assert_allclose(learner.scores, full[-1], **close)
        np.testing.assert_allclose(learner.solution(), full[learner.centres.arrivals], **close)


def test_the_quick_solve_stays_exact_when_counts_are_large():
    points, classes = point_stream("moons", 20_000, 0.12)
    learner, shown = alg.OnlineHarmonic(60), first_labels_per_class(classes, 2)
    run_stream(learner, points[:-50], shown[:-50])
    for point in points[-50:]:
        learner.observe(point)
        assert np.diff(learner.scores) == pytest.approx(np.diff(learner.solution()[learner.home]), rel=0.01)
    assert len(learner.centres) <= 64


@given(st.integers(0, 10**6), st.integers(2, 20), st.floats(0.01, 50), st.floats(0.01, 1))
def test_the_bounds_that_always_hold(seed, k, gamma_g, c_u):
    random = np.random.default_rng(seed)
    points, signs, labelled = (
        random.normal(size=(40, 2)),
        random.choice([-1.0, 1.0], 40),
        random.random(40) < 0.3,
    )
    labelled[random.integers(40)] = True
    errors = alg.StreamErrors(points, signs, labelled, c_u)
    table = errors.at(k, gamma_g).drop("generalisation")
    assert (table["measured"] <= table["bound"] + 1e-15).all()
    (scores, gaps), (_, so_far) = errors.quantised(k, gamma_g), errors.exact(gamma_g)
    assert (abs(scores - so_far) <= np.sqrt(labelled.sum() * gaps) / (c_u * gamma_g**2) + 1e-7).all()
    best = alg.StreamErrors(points, signs, labelled, 1).exact(gamma_g)[0]
    assert np.linalg.norm(best) <= np.sqrt(labelled.sum()) / (gamma_g + 1) + 1e-12


def test_the_gap_between_the_laplacians_is_that_of_the_moved_points():
    points, classes = point_stream("moons", 80)
    labelled = first_labels_per_class(classes, 3) >= 0
    errors = alg.StreamErrors(points, 2.0 * classes - 1, labelled)
    *_, homes = following(alg.OnlineHarmonic(12), points, np.where(labelled, classes, None))
    change = errors.affinity.among(points[homes]) - errors.affinity.among(points)
    assert errors.quantised(12, 1)[1][-1] == pytest.approx(
        np.linalg.norm(np.diag(change.sum(1)) - change) ** 2
    )
    assert errors.at(80, 0.1).loc["quantisation"].tolist() == pytest.approx([0, 0], abs=1e-12)


@pytest.mark.parametrize("shape", ["drifting", "moons", "circles"])
def test_it_follows_shapes_that_the_nearest_label_misses(shape):
    points, classes = point_stream(shape, 2000)
    run = run_stream(alg.OnlineHarmonic(), points, first_labels_per_class(classes, 1))
    assert (run.answers == classes).mean() > 0.94 > 0.85 > (run.nearest == classes).mean()


def test_an_outlier_is_unknown_until_it_gets_a_label():
    learner = alg.OnlineHarmonic()
    assert learner.observe([0, 0]) is None
    points, classes = point_stream("moons", 500)
    run_stream(learner, points, first_labels_per_class(classes, 1))
    assert [learner.observe([9, 9]), learner.observe([9, 9], "far"), learner.observe([9, 9.01])] == [
        None,
        "far",
        "far",
    ]


def test_a_label_in_mid_stream_counts_from_then_on_for_both_learners():
    points, shown = np.array([[0.0], [5], [5.1], [5.2], [5.3]]), np.array([0, -1, -1, -1, -1])
    run = run_stream(alg.OnlineHarmonic(sigma=1, epsilon=1), points, shown, [5], [(3, 1, 1)])
    assert run.answers.tolist() == [0, -1, -1, 1, 1]
    assert run.nearest.tolist() == [0, 0, 0, 1, 1]
    assert run.moments[0].centres.tolist() == [0, 1, 2, 1, 3, 4]
    assert nearest_label(points, np.full(5, -1)).tolist() == [-1] * 5


@pytest.mark.parametrize(
    ("point", "cause"),
    [([1], "needs 2"), ([1, np.nan], "missing"), (["a", 1], "row of numbers"), ([1e200, 0], "too large")],
)
def test_a_refused_point_changes_nothing(point, cause):
    learner = alg.OnlineHarmonic()
    learner.observe([0, 0], "a")
    with pytest.raises(InputError, match=cause):
        learner.observe(point, "b")
    assert (learner.centres.seen, learner.classes, learner.observe([0, 0], np.nan)) == (1, ["a"], "a")


def test_labels_have_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "STREAM_LABELS", 2)
    learner = alg.OnlineHarmonic()
    learner.observe([0], "a"), learner.observe([1], "b")
    with pytest.raises(InputError, match="labelled points"):
        learner.observe([2], "a")


def test_niyogis_curve_is_closed_and_fills_the_same_places_however_it_is_threaded():
    one, other = alg.threaded_curve(20, 4000, seed=0), alg.threaded_curve(20, 4000, seed=1)
    steps = abs(np.diff(one.corners, axis=0)).sum(axis=1)
    assert (one.corners[0] == one.corners[-1]).all()
    assert steps[: len(steps) // 2].sum() == steps.sum() / 2
    middles = [set(curve.points[abs(curve.points[:, 1] - 3) < 1, 0]) for curve in (one, other)]
    assert middles[0] == middles[1] == set(range(42))
    assert not np.array_equal(one.corners, other.corners)


def test_only_unlabelled_points_make_up_for_the_curve():
    counts = np.array([10, 40])
    errors, sparse = (alg.threaded_curve(60, n).errors(counts, 60) for n in (20_000, 300))
    # The two ends of the half-arc each lie about 1 / 2n from a label, and the guess splits the difference.
    assert errors["knows"].to_numpy() == pytest.approx(0.5 / counts, rel=0.35)
    assert (errors["estimates"] < 1.5 / counts).all()
    assert errors["labels"].to_numpy() == pytest.approx(0.5 * 0.87 * (1 - 0.87 / 60) ** counts, abs=0.04)
    assert (sparse["estimates"] > 0.25).all()
