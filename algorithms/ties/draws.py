"""What a chain's draws say: how many independent ones they are worth, and which coefficients fit best."""

from typing import NamedTuple

import numpy as np
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.ties.logistic import inverse

_REWEIGHTINGS = 8


def effective_sizes(draws: Array) -> Array:
    """Return what each column is worth in independent draws. The axes are chain, draw and column.

    Autocorrelations are summed while pairs of them are positive (Geyer 1992). They are taken about the mean
    of all the chains, so chains that disagree are worth little.
    """
    chains, length, _ = draws.shape
    spectrum = np.fft.rfft(draws - draws.mean(axis=(0, 1)), 2 ** int(np.ceil(np.log2(2 * length))), axis=1)
    products = np.fft.irfft((abs(spectrum) ** 2).sum(axis=0), axis=0)[: length - length % 2]
    pairs = (products[::2] + products[1::2]) / np.maximum(products[0], 1e-300)
    time = 2 * (pairs * np.cumprod(pairs > 0, axis=0)).sum(axis=0) - 1
    return chains * length / np.maximum(time, 1)


class Update(NamedTuple):
    step: Array  # to add to the coefficients
    distance: float  # from the mean of the draws to the real network, in standard deviations
    information: Array  # after the step
    efficiency: float  # the share of the draws' worth that is left after reweighting them by the step


def _moments(draws: Array, step: Array) -> tuple[Array, Array, float]:
    """Return the mean and the covariance that the draws would have after the step, and their efficiency."""
    weights = special.softmax(draws @ step)
    mean = weights @ draws
    centred = draws - mean
    return mean, (centred.T * weights) @ centred, 1 / (len(weights) * weights @ weights)


def _information(free: Array, given: Array) -> Array:
    """Return what the known pairs tell. By chance their share could seem negative, so it has a floor."""
    root = np.linalg.cholesky(free)
    shares, directions = np.linalg.eigh(np.linalg.solve(root, np.linalg.solve(root, free - given).T))
    turned = root @ directions
    return (turned * shares.clip(0.02)) @ turned.T


def update_from(free: Array, given: Array, farthest: float) -> Update:
    """Return the step to the most likely coefficients, by these draws (Geyer and Thompson 1992).

    ``free`` are statistics of networks from the model. ``given`` are those of the real network, with a row
    for each way in which its unknown pairs were filled in. The step is cut at ``farthest`` standard
    deviations.
    """
    centre = given.mean(axis=0)
    free = free - centre
    given = given - centre
    step = np.zeros(free.shape[1])
    for done in range(_REWEIGHTINGS):
        mean, covariance, efficiency = _moments(free, step)
        target, of_the_unknown, _ = _moments(given, step)
        information = _information(covariance, of_the_unknown)
        further = inverse(information) @ (target - mean)
        if not done:
            spread = covariance
            distance = float(np.sqrt(further @ spread @ further))
        step = step + further
        if (length := np.sqrt(step @ spread @ step)) > farthest:
            return Update(step * farthest / length, max(distance, farthest), information, efficiency)
        if further @ spread @ further < 1e-6:
            break
    return Update(step, distance, information, efficiency)
