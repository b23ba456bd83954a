"""The second paper's visual terms: SIFT at difference-of-Gaussian peaks, quantized by k-means."""

from collections.abc import Sequence

import cv2
import numpy as np
from sklearn.cluster import KMeans

from tagahead.arrays import Array
from tagahead.facts import Floats

WORDS = 3000
SAMPLE = 100_000


def descriptors(pixels: Array) -> Array:
    """One descriptor for each salient region of RGB pixels, shape (regions, 128), uint8."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    found = cv2.SIFT.create().detectAndCompute(grey, None)[1]
    return np.zeros((0, 128), np.uint8) if found is None else found.astype(np.uint8)


class VisualVocabulary:
    """Batch k-means from random starts, on a random sample of the photos' descriptors."""

    def __init__(self, photos: Sequence[Array], words: int = WORDS):
        regions = np.concatenate(photos)
        sample = regions[np.random.default_rng(0).permutation(len(regions))[:SAMPLE]]
        self.size = min(words, len(np.unique(sample, axis=0)))
        self._means = KMeans(self.size, init="random", n_init=1, max_iter=15, random_state=0)
        self._means.fit(sample.astype(np.float32))

    def counts(self, photos: Sequence[Array]) -> Floats:
        """How often each word occurs in each photo, shape (photos, words)."""
        counts = np.zeros((len(photos), self.size), np.float32)
        for row, regions in zip(counts, photos, strict=True):
            if len(regions):
                nearest = self._means.predict(regions.astype(np.float32))
                row[:] = np.bincount(nearest, minlength=self.size)
        return counts
