import warnings

import networkx as nx
import numpy as np
import pytest
from scipy import special

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.structure.tail_fit import tail_mass


def with_out_degrees(degrees):
    targets = np.concatenate([np.arange(degree) for degree in degrees]) + len(degrees)
    return nl.Graph(
        range(targets.max() + 1), np.repeat(np.arange(len(degrees)), degrees), targets, directed=True
    )


def test_tail_mass_is_hurwitzs_zeta():
    for alpha in (1.05, 2.1, 3, 12, 45):
        for k in (1.0, 2.0, 17.0, 5000.0):
            assert tail_mass(alpha, k) == pytest.approx(special.zeta(alpha, k) * k**alpha, rel=1e-8)


def test_the_fit_agrees_with_the_powerlaw_package(data):
    import powerlaw

    graph = nl.read(data / "networks" / "as-22july06.gml")
    ours = alg.fit_power_law(graph, resamples=20)
    with warnings.catch_warnings(action="ignore"):
        theirs = powerlaw.Fit(alg.degree(graph), discrete=True, xmin=ours.k_min, estimate_discrete=False)
        assert ours.alpha == pytest.approx(theirs.power_law.alpha, abs=0.002)
        ratio, p_value = theirs.distribution_compare("power_law", "exponential")
    assert ours.rivals["exponential"] == pytest.approx((ratio, p_value), rel=0.01, abs=1e-6)
    assert ours.tail == theirs.n


def test_a_true_power_law_is_found_and_accepted_as_often_as_it_should_be():
    fits = [
        alg.fit_power_law(with_out_degrees(np.random.default_rng(seed).zipf(2.5, 2000)), "out", resamples=60)
        for seed in range(30)
    ]
    assert np.median([fit.alpha for fit in fits]) == pytest.approx(2.5, abs=0.03)
    assert np.median([fit.k_min for fit in fits]) == 1
    assert 0.35 < np.mean([fit.p_value for fit in fits]) < 0.65
    assert sum(fit.plausible for fit in fits) >= 22


@pytest.mark.parametrize("n", [100, 1000, 20_000])
@pytest.mark.parametrize("degree", [1, 4, 20])
def test_no_erdos_renyi_graph_is_called_a_power_law(n, degree):
    fits = [alg.fit_power_law(alg.erdos_renyi(n, degree / n, seed), resamples=40) for seed in range(5)]
    assert not any(fit.plausible for fit in fits)


def test_a_rival_wins_on_its_own_data():
    rng = np.random.default_rng(0)
    for name, drawn in (
        ("log-normal", rng.lognormal(2, 0.8, 5000).round()),
        ("exponential", rng.geometric(0.1, 5000)),
    ):
        fit = alg.fit_power_law(with_out_degrees(drawn.astype(int)), "out", k_min=3, resamples=20)
        assert (fit.rivals[name].outcome, fit.p_value, fit.verdict) == ("better", 0, "not a power law")
        assert (fit.curves[name] - fit.curves["observed"]).abs().max() < 0.02


def test_a_regular_graph_has_no_tail():
    with pytest.raises(nl.InputError, match="three different degrees"):
        alg.fit_power_law(nl.Graph.from_networkx(nx.cycle_graph(9)))
