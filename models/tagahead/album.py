"""The embeddings of one person's photos, a byte a dimension, by their slots in the history.

Photos are compared *apart from* a few directions that all photos share, given as orthonormal rows.
Without that, a plain photo is close to everything. With it, unrelated photos have a cosine near 0.
"""

import numpy as np

from tagahead.arrays import Array, byte_dots, to_bytes, unit, widened
from tagahead.facts import Floats
from tagahead.table import Table

SAMPLED = 6


class Album:
    def __init__(self) -> None:
        self._codes = np.zeros((0, 0), np.int8)
        self._steps = np.zeros(0, np.float32)
        self._kinship = np.zeros((2, 0))

    def put(self, slots: list[int], embeddings: Array) -> None:
        """``embeddings`` has a row for each slot, in float16 or float32."""
        if (last := max(slots)) >= len(self._steps):
            room = last + last // 2 + 16
            codes = np.zeros((room, embeddings.shape[1]), np.int8)
            steps = np.zeros(room, np.float32)
            if held := len(self._steps):
                codes[:held], steps[:held] = self._codes, self._steps
            self._codes, self._steps = codes, steps
        self._codes[slots], self._steps[slots] = to_bytes(widened(embeddings))

    def drop(self, slot: int) -> None:
        self._steps[slot : slot + 1] = 0

    def likeness(self, embedding: Floats, apart_from: Floats, slots: int) -> Floats:
        """By slot: the cosine between each photo and this one; NaN for one without pixels."""
        likeness = np.full(slots, np.nan, np.float32)
        codes, steps = self._codes[:slots], self._steps[:slots]
        probe = unit(embedding - apart_from @ embedding @ apart_from)
        dots, *shared = (byte_dots(codes, vector) * steps for vector in (probe, *apart_from))
        lengths = np.sqrt(np.maximum(1 - np.square(shared).sum(axis=0), 0.01))
        np.copyto(likeness[: len(steps)], dots / lengths, where=steps > 0)
        return likeness

    def kinship(self, table: Table, apart_from: Floats) -> Floats:
        """For each tag in use: the mean cosine between a sample of its photos.

        It is high for a tag that names one subject, and 0 for a tag on a single photo.
        """
        room = max(table.used[-1] + 1 - self._kinship.shape[1], 0)
        kinships, stamps = self._kinship = np.pad(self._kinship, ((0, 0), (0, room)))
        # The sum changes whenever a tag's photos do, so only then is its kinship worked out anew.
        stamp = table.total(self._steps.astype(float))
        for own in table.used[stamps[table.used] != stamp].tolist():
            slots = table.slots_of(own)
            slots = slots[:: -(-len(slots) // SAMPLED)]
            vectors = self._codes[slots].astype(np.float32)
            total = unit(vectors - vectors @ apart_from.T @ apart_from).sum(axis=0)
            pairs = len(slots) * (len(slots) - 1)
            kinships[own] = (total @ total - len(slots)) / pairs if pairs else 0
        stamps[table.used] = stamp
        return kinships[table.used].astype(np.float32)
