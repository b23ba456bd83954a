"""Gradient descent by Adam, with weight decay, for the networks that scikit-learn can't express."""

from collections.abc import Callable, Sequence

import numpy as np

from tagahead.arrays import Array

WARM_UP = 50


def descend(
    parameters: Sequence[Array],
    gradients: Callable[[], Sequence[Array]],
    steps: int,
    rate: float,
    decay: float,
) -> None:
    """Changes ``parameters`` in place. The rate falls evenly to nothing; only matrices decay."""
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    for step in range(1, steps + 1):
        pace = rate * min(step / WARM_UP, 1 - step / (steps + 1))
        for parameter, slope, (first, second) in zip(parameters, gradients(), moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            parameter *= 1 - pace * decay * (parameter.ndim > 1)
            parameter -= pace * (1 - 0.99**step) ** 0.5 * first / (np.sqrt(second) + 1e-8)
