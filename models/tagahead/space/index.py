"""The photos that lie furthest along a direction, out of very many."""

import numpy as np
from numpy.typing import NDArray

from tagahead.arrays import Array, best, byte_dots
from tagahead.facts import Floats

Rows = NDArray[np.intp]

_BLOCK = 2048
_SPARE = 100


class PhotoIndex:
    """Inner-product search over embeddings, shape (photos, 768), float32 or float16.

    The vectors are kept by reference and may be a memory map. A scan's time is that of reading
    them, so ``compress`` makes a copy at one byte a number. That copy picks a shortlist and the
    vectors themselves order it: scores are always exact.
    """

    def __init__(self, vectors: Array):
        self.vectors = vectors
        self._codes: Array | None = None

    def __len__(self) -> int:
        return len(self.vectors)

    def compress(self) -> None:
        """Costs about twenty scans, so it pays in a server or a batch and not for one query."""
        if not len(self) or self._codes is not None:
            return
        blocks = [slice(at, at + _BLOCK) for at in range(0, len(self), _BLOCK)]
        low = np.min([self.at(block).min(axis=0) for block in blocks], axis=0)
        high = np.max([self.at(block).max(axis=0) for block in blocks], axis=0)
        middle, self._step = (low + high) / 2, np.maximum(high - low, 1e-9) / 254
        codes = np.empty(self.vectors.shape, np.int8)
        for block in blocks:
            codes[block] = np.rint((self.at(block) - middle) / self._step)
        self._codes = codes

    def at(self, rows: Rows | slice) -> Floats:
        return np.asarray(self.vectors[rows], np.float32)

    def nearest(
        self, direction: Floats, count: int, among: Array | None = None
    ) -> tuple[Rows, Floats]:
        """The best ``count`` rows, of all or of the row numbers ``among``, and their scores."""
        direction = np.asarray(direction, np.float32)
        rows = np.arange(len(self)) if among is None else np.asarray(among, np.intp)
        shortlist = count + count // 4 + _SPARE
        if self._codes is not None and len(rows) > shortlist:
            rough = byte_dots(self._codes, direction * self._step)
            rows = np.sort(rows[best(rough if among is None else rough[rows], shortlist)])
        scores = np.empty(len(rows), np.float32)
        for at in range(0, len(rows), _BLOCK):
            scores[at : at + _BLOCK] = self.at(rows[at : at + _BLOCK]) @ direction
        order = best(scores, count)
        return rows[order], scores[order]
