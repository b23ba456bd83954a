"""The first paper's three SVMs, with the features and settings of its Table 1."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagahead import arrays
from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.papers import features
from tagahead.settings import DATA

WEIGHTS = DATA / "svms"


@dataclass(frozen=True)
class Svm:
    """A positive margin means the first label. Without a gamma the kernel is linear."""

    labels: tuple[str, str]
    feature: Callable[[Array], Floats]
    cost: float
    gamma: float | None

    @property
    def name(self) -> str:
        return "-".join(self.labels)

    def kernel(self, points: Array, centres: Array) -> Array:
        """Shape (points, centres)."""
        products = points @ centres.T
        if self.gamma is None:
            return products
        lengths = (points**2).sum(axis=1)[:, None] + (centres**2).sum(axis=1)
        return np.exp(-self.gamma * (lengths - 2 * products))

    def margins(self, weights: Arrays, measured: Array) -> Array:
        """The decision function for features of shape (photos, length)."""
        points = scaled(measured, weights["low"], weights["span"])
        return self.kernel(points, weights["centres"]) @ weights["coefficients"] + weights["bias"]


SVMS = (
    Svm(("day", "night"), features.hsv_histogram, cost=2**-1, gamma=None),
    Svm(("indoor", "outdoor"), features.colour_moments, cost=2**5, gamma=2**-5),
    Svm(("city", "landscape"), features.edge_direction_coherence, cost=2**7, gamma=2**-3),
)


def scaled(measured: Array, low: Array, span: Array) -> Array:
    """Each feature's range in training becomes -1 to 1, which LIBSVM's settings presume."""
    return np.clip((measured - low) / span * 2 - 1, -1, 1)


class Classifiers:
    """The three SVMs with their shipped weights. They need no download."""

    def __init__(self, folder: Path = WEIGHTS):
        self.weights = {svm: arrays.load(folder / f"{svm.name}.npz") for svm in SVMS}

    def auto_tags(self, pixels: Array) -> dict[str, float]:
        """One label of each pair, with a confidence of 0.5 to 1, for upright RGB pixels."""
        pixels = features.standard(pixels)
        tags = {}
        for svm, weights in self.weights.items():
            margin = float(svm.margins(weights, svm.feature(pixels)[None])[0])
            confidence = 1 / (1 + np.exp(-abs(margin) * weights["slope"]))
            tags[svm.labels[margin < 0]] = float(confidence)
        return tags
