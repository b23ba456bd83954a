"""The learned blend: each signal in turn corrects a tag's log-odds.

It starts from the tag's share of all photos. A signal's small network sees that signal's features
and the log-odds so far, but not which signals made them. As every step is fitted to leave the
odds calibrated, a network carries over to any mix of signals, also to one that it never met.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats

REACH = 6
"""An input counts as at most this many standard deviations from its mean in training."""
STATED_LIFT = 1.5
ANY_SHARE = 1e-9, 1.0


def log_odds(chance: Array) -> Floats:
    return np.log(chance / (1 - chance))


def chance(odds: Array) -> Floats:
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


def inputs(odds: Floats, common: Floats, features: Floats, shares: tuple[float, float]) -> Floats:
    """Shape (inputs, candidates). ``common`` starts with the prior log-odds.

    A tag's share is shown as within ``shares``, so a rarer or commoner one gets the correction of
    a tag at that bound, on top of its own odds.
    """
    prior, gain = common[0].clip(*np.log(shares)), odds - common[0]
    return np.concatenate([[prior + gain, gain, prior], common[1:], features], dtype=np.float32)


def stack(features: Sequence[Array | float], size: int) -> Floats:
    """Shape (features, candidates); a number stands for the same value for all."""
    stacked = np.empty((len(features), size), np.float32)
    for row, feature in zip(stacked, features, strict=True):
        row[:] = feature
    return stacked


def stated(odds: Floats, chance: Floats) -> Floats:
    """The correction for evidence that states a chance: either that, or the odds so far, raised."""
    named = chance > 0
    correction = np.zeros_like(odds)
    floor = log_odds(chance[named].clip(max=0.999))
    correction[named] = np.logaddexp(STATED_LIFT * np.sqrt(chance[named]), floor - odds[named])
    return correction


@dataclass
class Network:
    """Rectified layers on standardized inputs; the output is the correction."""

    mean: Floats
    scale: Floats
    weights: list[Floats]
    biases: list[Floats]

    def standardize(self, inputs: Floats) -> Floats:
        """Inputs that were added after the network was fitted come last, and are left out."""
        return ((inputs[: len(self.mean)] - self.mean[:, None]) / self.scale[:, None]).clip(
            -REACH, REACH
        )

    def layers(self, standardized: Floats) -> list[Floats]:
        """The input and each layer's output, each of shape (units, candidates)."""
        layers = [standardized]
        for weights, bias in zip(self.weights, self.biases, strict=True):
            layer = weights @ layers[-1]
            layer += bias[:, None]
            layers.append(layer if weights is self.weights[-1] else np.maximum(layer, 0, out=layer))
        return layers

    def __call__(self, inputs: Floats, lifts: int = 0) -> Floats:
        """With ``lifts``, less what it says when that many last inputs are zero."""
        output = self.layers(self.standardize(inputs))[-1][0]
        if lifts:
            output -= self(np.concatenate([inputs[:-lifts], np.zeros_like(inputs[-lifts:])]))
        return output


def to_arrays(networks: dict[str, Network]) -> Arrays:
    part: Arrays = {}
    for name, network in networks.items():
        part |= {f"{name}.mean": network.mean, f"{name}.scale": network.scale}
        part |= {f"{name}.weights{at}": weights for at, weights in enumerate(network.weights)}
        part |= {f"{name}.bias{at}": bias for at, bias in enumerate(network.biases)}
    return part


def from_arrays(part: Arrays) -> dict[str, Network]:
    networks = {}
    for name in (key.removesuffix(".mean") for key in part if key.endswith(".mean")):
        depth = range(sum(key.startswith(f"{name}.bias") for key in part))
        weights = [part[f"{name}.weights{at}"] for at in depth]
        biases = [part[f"{name}.bias{at}"] for at in depth]
        networks[name] = Network(part[f"{name}.mean"], part[f"{name}.scale"], weights, biases)
    return networks
