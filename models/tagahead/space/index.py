"""The photos that lie furthest along a direction, out of very many."""

import numpy as np
from numpy.typing import NDArray

from tagahead.arrays import Array, best, widened
from tagahead.facts import Floats
from tagahead.space.sketch import Sketch

Rows = NDArray[np.intp]

MARGIN = 3
"""A photo is scored exactly if its sketch is within this many standard errors of the cut."""
_FEW = 512
_BLOCK = 64
"""Rows that are widened at a time, which then stay in the processor's cache."""


class PhotoIndex:
    """Inner-product search over embeddings, shape (photos, 768), float32 or float16.

    The vectors are kept by reference and may be a memory map. A scan's time is that of reading
    them, so ``compress`` makes a small sketch. That picks a shortlist and the vectors themselves
    order it: scores are always exact.
    """

    def __init__(self, vectors: Array):
        self.vectors = vectors
        self._sketch: Sketch | None = None

    def __len__(self) -> int:
        return len(self.vectors)

    def compress(self) -> None:
        """Costs dozens of scans, so it pays in a server or a batch and not for one query."""
        if len(self) > _FEW and not self._sketch:
            self._sketch = Sketch(self.vectors)

    def at(self, rows: Rows | slice) -> Floats:
        return widened(self.vectors[rows])

    def nearest(
        self, direction: Floats, count: int, among: Array | None = None, sure: int | None = None
    ) -> tuple[Rows, Floats]:
        """The best ``count`` rows, of all or of the row numbers ``among``, and their scores.

        Past the first ``sure``, a row may stand in for a slightly better one. That is good enough
        for a shortlist, and reads far fewer vectors.
        """
        direction = np.asarray(direction, np.float32)
        rows = np.arange(len(self)) if among is None else np.asarray(among, np.intp)
        if self._sketch and len(rows) > max(count, _FEW):
            rough, error = self._sketch.scores(direction)
            rough = rough if among is None else rough[rows]
            leading = np.sort(np.partition(rough, -count)[-count:])
            cut = min(leading[0], leading[-min(sure or count, count)] - MARGIN * error)
            rows = rows[rough >= cut]
        scores = np.empty(len(rows), np.float32)
        for at in range(0, len(rows), _BLOCK):
            # Not a matrix product, whose threads would wait on a busy core for so little work.
            scores[at : at + _BLOCK] = np.vecdot(self.at(rows[at : at + _BLOCK]), direction)
        order = best(scores, count)
        return rows[order], scores[order]
