"""Fits the blend's networks, one signal after another, by weighted log loss.

Each network learns a correction on top of fixed log-odds. scikit-learn's networks take no such
offset, hence the few lines of Adam here.
"""

import copy
from itertools import pairwise

import numpy as np
from scipy.special import expit

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.progress import progress
from tagahead.ranking import blend
from tagahead.ranking.blend import Network
from tagahead.signals.base import Signal
from tagahead.training.examples import Examples

HIDDEN = (48, 24)
BATCH = 1024
EPOCHS = 6
STEPS = 300, 6000
RATE = 0.004
DECAY = 0.3
FEWEST_QUERIES = 300
"""With fewer, a signal keeps the network that it started with."""


def fit(
    examples: Examples, signals: dict[str, Signal], start: dict[str, Network]
) -> dict[str, Network]:
    """``start`` has networks to go on from, and to keep for signals that the corpus lacks."""
    networks = dict(start)
    if not examples.size:
        return networks
    common = np.concatenate(examples.common, axis=1)
    wanted, weights = np.concatenate(examples.wanted), np.concatenate(examples.weights)
    odds, of_crowd = common[0].copy(), np.concatenate(examples.of_crowd)
    for name in progress(
        [n for n in signals if n in examples.features], "fitting the blend", "signals"
    ):
        columns = np.concatenate(examples.columns[name])
        features = np.concatenate(examples.features[name], axis=1)
        inputs = blend.inputs(
            odds[columns], common[:, columns], features, signals[name].least_share
        )
        fair = of_crowd[columns] | signals[name].personal
        if len(examples.columns[name]) >= FEWEST_QUERIES and fair.any():
            network = copy.deepcopy(networks[name]) if name in networks else _new(inputs)
            taught = columns[fair]
            _descend(network, inputs[:, fair], odds[taught], wanted[taught], weights[taught])
            networks[name] = network
        if name in networks:
            odds[columns] += networks[name](inputs, len(features) * signals[name].only_lifts)
    return networks


def _new(inputs: Floats) -> Network:
    random = np.random.default_rng(0)
    shapes = [(units, fed) for fed, units in pairwise((len(inputs), *HIDDEN, 1))]
    weights = [(random.normal(size=shape) / shape[1] ** 0.5).astype(np.float32) for shape in shapes]
    weights[-1] *= 0.1
    # A rare flag has a tiny deviation, and would be clipped to nothing.
    scale = np.maximum(inputs.std(axis=1), np.ptp(inputs, axis=1) / blend.REACH)
    biases = [np.zeros(units, np.float32) for units, _ in shapes]
    return Network(inputs.mean(axis=1), np.where(scale > 1e-6, scale, 1), weights, biases)


def _descend(
    network: Network, inputs: Floats, odds: Floats, wanted: Array, weights: Floats
) -> None:
    random = np.random.default_rng(0)
    rows = network.standardize(inputs).T.copy()
    parameters = [*network.weights, *network.biases]
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    steps = int(np.clip(EPOCHS * len(rows) // BATCH, *STEPS))
    for step in range(1, steps + 1):
        batch = random.integers(len(rows), size=BATCH)
        layers = network.layers(rows[batch].T)
        error = (expit(odds[batch] + layers[-1]) - wanted[batch]) * weights[batch] / BATCH
        to_weights: list[Array] = []
        to_biases: list[Array] = []
        for matrix, below in zip(network.weights[::-1], layers[-2::-1], strict=True):
            to_weights.insert(0, error @ below.T)
            to_biases.insert(0, error.sum(axis=1))
            if below is not layers[0]:
                error = (matrix.T @ error) * (below > 0)
        rate = RATE * min(step / 50, 1 - step / (steps + 1))
        for parameter, gradient, (first, second) in zip(
            parameters, to_weights + to_biases, moments, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            size = np.sqrt(second / (1 - 0.99**step)) + 1e-8
            parameter -= rate * (first / size + DECAY * parameter * (parameter.ndim > 1))
