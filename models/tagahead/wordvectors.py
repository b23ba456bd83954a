"""The text encoder's vector for each tag of a pack, a byte a dimension."""

import numpy as np

from tagahead.arrays import Array, Arrays, byte_dots, unit
from tagahead.facts import Floats

# Codes run from -31 to 31. The rounding error is a thirtieth of a dimension's spread,
# and the file is a third smaller than with all eight bits.
LEVELS = 31


def encode(vectors: Floats) -> Arrays:
    """``vectors`` has shape (tags, 768), with a row of zeros for a tag that has none."""
    known = vectors.any(axis=1)
    if not known.any():
        return {}
    center = vectors[known].mean(axis=0)
    offsets = vectors[known] - center
    step = np.maximum(np.quantile(np.abs(offsets), 0.9999, axis=0), 1e-6) / LEVELS
    codes = np.round(offsets / step).clip(-127, 127).astype(np.int8)
    return {"known": known, "codes": codes, "center": center, "step": step.astype(np.float32)}


class WordVectors:
    def __init__(self, part: Arrays) -> None:
        self.known: Array = part["known"]
        self.center: Floats = part["center"]
        self._codes, self._step = part["codes"], part["step"]
        self._row = np.cumsum(self.known) - 1

    def rows(self, ids: Array | list[int] | slice) -> Floats:
        """Unit vectors, and zeros for the tags that have none."""
        vectors = unit(self._codes[self._row[ids]] * self._step + self.center)
        vectors[~self.known[ids]] = 0
        return vectors

    def cosines(self, embedding: Floats) -> Floats:
        """Each tag's cosine with a unit vector; that of the average word for a tag without one."""
        return self.leads(embedding) + self.center @ embedding

    def leads(self, vector: Floats) -> Floats:
        """Each tag's product with a vector, less the average word's."""
        leads = np.zeros(len(self.known), np.float32)
        leads[self.known] = byte_dots(self._codes, vector * self._step)
        return leads
