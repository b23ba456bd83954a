"""Average precision: the measure of search in the second paper."""

import numpy as np

from tagahead.arrays import Array


def average_precision(scores: Array, relevant: Array) -> Array:
    """One figure for each query, NaN where no photo is relevant.

    Both arguments have shape (photos, queries). Equal scores keep the order of the photos.
    """
    order = np.argsort(-scores.T, axis=1, kind="stable")
    hits = np.take_along_axis(relevant.T > 0, order, axis=1)
    precision = hits.cumsum(axis=1, dtype=np.float32) / np.arange(1, len(scores) + 1)
    with np.errstate(invalid="ignore"):
        return (precision * hits).sum(axis=1) / hits.sum(axis=1)


def held_out(photos: int) -> tuple[Array, Array]:
    """Rows to fit on, and a random quarter, of at most 2,000, to measure on."""
    order = np.random.default_rng(0).permutation(photos)
    count = min(photos // 4, 2000)
    return np.sort(order[count:]), order[:count]
