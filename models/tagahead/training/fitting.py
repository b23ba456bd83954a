"""Fits the blend's networks, one signal after another, by weighted log loss.

Each network learns a correction on top of fixed log-odds. scikit-learn's networks take no such
offset, hence the few lines of Adam here.
"""

import copy
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from scipy.special import expit

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.progress import progress
from tagahead.ranking import blend, review
from tagahead.ranking.blend import Network
from tagahead.signals.base import Signal
from tagahead.training.cases import Case
from tagahead.training.examples import Examples, for_review

HIDDEN = (64, 32)
BATCH = 2048
EPOCHS = 8
STEPS = 300, 5000
RATE = 0.005
DECAYS = {"words": 0.1, "place": 0.1, "pixels": 0.4, "time": 0.5}
"""By a signal's basis. Photos differ much from set to set, and what goes with an hour is counted on
few people, so those networks are kept plainer."""
FEWEST_QUERIES = 300
"""With fewer, a signal keeps the network that it started with."""


Cases = Callable[[np.random.Generator], Iterable[Case]]


def fit(cases: Cases, signals: dict[str, Signal], start: dict[str, Network]) -> dict[str, Network]:
    """``start`` has networks to go on from, and to keep for signals that the corpus lacks."""
    networks, examples, random = dict(start), Examples(), np.random.default_rng(0)
    for case in progress(cases(random), "trying held-out rows", "queries"):
        examples.add(case, random)
    if len(examples.wanted) >= FEWEST_QUERIES:
        _fit_signals(networks, examples, signals)
        del examples
        _fit_review(networks, cases(random), random)
    return networks


def _fit_review(
    networks: dict[str, Network], cases: Iterable[Case], random: np.random.Generator
) -> None:
    samples = []
    for case in progress(cases, "reviewing held-out rows", "queries"):
        case.ranker.networks = networks
        samples.append(for_review(case, random))
    inputs, odds, wanted, weights = (
        np.concatenate(each, axis=-1) for each in zip(*samples, strict=True)
    )
    networks[review.NAME] = _descend(networks.get(review.NAME), inputs, odds, wanted, weights)


def _fit_signals(
    networks: dict[str, Network], examples: Examples, signals: dict[str, Signal]
) -> None:
    common = np.concatenate(examples.common, axis=1)
    wanted, weights = np.concatenate(examples.wanted), np.concatenate(examples.weights)
    odds, of_crowd = common[0].copy(), np.concatenate(examples.of_crowd)
    for name in progress(
        [n for n in signals if n in examples.features], "fitting the blend", "signals"
    ):
        columns = np.concatenate(examples.columns[name])
        features = np.concatenate(examples.features[name], axis=1)
        inputs = blend.inputs(odds[columns], common[:, columns], features, signals[name].shares)
        fair = of_crowd[columns] | signals[name].personal
        if len(examples.columns[name]) >= FEWEST_QUERIES and fair.any():
            taught = columns[fair]
            decay = DECAYS[signals[name].basis]
            networks[name] = _descend(
                networks.get(name),
                inputs[:, fair],
                odds[taught],
                wanted[taught],
                weights[taught],
                decay,
            )
        if name in networks:
            odds[columns] += networks[name](inputs, len(features) * signals[name].only_lifts)


def _new(inputs: Floats) -> Network:
    random = np.random.default_rng(0)
    shapes = [(units, fed) for fed, units in pairwise((len(inputs), *HIDDEN, 1))]
    weights = [(random.normal(size=shape) / shape[1] ** 0.5).astype(np.float32) for shape in shapes]
    weights[-1] *= 0.1
    # A rare flag has a tiny deviation, and would be clipped to nothing.
    scale = np.maximum(inputs.std(axis=1), np.ptp(inputs, axis=1) / blend.REACH)
    weights[0] *= scale > 1e-6  # What never varied here must not count where it does.
    biases = [np.zeros(units, np.float32) for units, _ in shapes]
    return Network(inputs.mean(axis=1), np.where(scale > 1e-6, scale, 1), weights, biases)


def _descend(
    start: Network | None,
    inputs: Floats,
    odds: Floats,
    wanted: Array,
    weights: Floats,
    decay: float = DECAYS["words"],
) -> Network:
    network, random = copy.deepcopy(start or _new(inputs)), np.random.default_rng(0)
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
            parameter -= rate * (first / size + decay * parameter * (parameter.ndim > 1))
    return network
