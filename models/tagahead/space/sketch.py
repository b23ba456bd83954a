"""Embeddings at four bits a number: enough to tell which photos can't be among the best."""

from typing import Any

import numkong
import numpy as np

from tagahead.arrays import Array, widened
from tagahead.facts import Floats

_BLOCK = 2048
_MIXED = 64
_STEP = 0.335
"""In standard deviations: the spacing of sixteen even levels that best fits a normal variable."""
_MIDDLE = np.float32(7.5)
_NIBBLES: Any = "uint4"  # The library documents this type, but its stubs leave it out.


class Sketch:
    """Of ``vectors``, shape (photos, a multiple of 64), which it doesn't keep.

    Text vectors have a few huge numbers, which sixteen levels can't hold beside the rest. So each
    run of 64 numbers is first rotated at random, which changes no inner product.
    """

    def __init__(self, vectors: Array):
        normal = np.random.default_rng(0).standard_normal((_MIXED, _MIXED), np.float32)
        self._rotation = np.linalg.qr(normal)[0]
        sample = self._rotated(vectors[:: len(vectors) // _BLOCK + 1])
        mean, self._step = sample.mean(axis=0), np.maximum(sample.std(axis=0) * _STEP, 1e-9)
        codes = np.empty((len(vectors), len(mean) // 2), np.uint8)
        self._offsets = np.empty(len(vectors), np.float32)
        rounding = 0.0
        for at in range(0, len(vectors), _BLOCK):
            steps = (self._rotated(vectors[at : at + _BLOCK]) - mean) / self._step
            levels = _levels(steps)
            codes[at : at + _BLOCK] = _packed(levels)
            self._offsets[at : at + _BLOCK] = _MIDDLE * levels.sum(axis=1)
            rounding += float(np.square(levels - _MIDDLE - steps).sum())
        self._codes = numkong.dots_pack(codes, dtype=_NIBBLES)
        self._rounding = rounding / vectors.size

    def scores(self, direction: Floats) -> tuple[Floats, float]:
        """Inner products up to a common scale and offset, and the standard error of each."""
        query = self._rotated(direction) * self._step
        query /= max(float(np.sqrt(np.mean(query**2))) * _STEP, 1e-30)
        levels = _levels(query)
        dots = np.asarray(numkong.dots_packed(_packed(levels)[None], self._codes))[0]
        variance = np.square(levels - _MIDDLE - query).sum() / _STEP**2
        variance += self._rounding * np.square(levels - _MIDDLE).sum()
        return dots.view(np.int32).astype(np.float32) - self._offsets, float(np.sqrt(variance))

    def _rotated(self, vectors: Array) -> Floats:
        runs = widened(vectors).reshape(-1, _MIXED)
        return (runs @ self._rotation).reshape(vectors.shape)


def _levels(steps: Floats) -> Array:
    return (steps + (_MIDDLE + 0.5)).clip(0, 15).astype(np.uint8)


def _packed(levels: Array) -> Array:
    half = levels.shape[-1] // 2
    return levels[..., :half] << 4 | levels[..., half:]
