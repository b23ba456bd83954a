"""Small linear classifiers on the embedding. ``recipes/heads.py`` fits them."""

import numpy as np

from tagahead import arrays
from tagahead.arrays import Array, Arrays
from tagahead.facts import Facts, Floats
from tagahead.settings import DATA

WEIGHTS = DATA / "heads" / "classifiers.npz"
MOST_FACES = 5
SCENES = (("day", "night"), ("indoor", "outdoor"), ("city", "landscape"))


class Heads:
    """Each head is a matrix of shape (769, classes), whose last row is the bias."""

    def __init__(self, weights: Arrays | None = None) -> None:
        self._weights = weights or arrays.load(WEIGHTS)

    def chances(self, head: str, embeddings: Floats) -> Array:
        """From shape (..., 768) to (..., classes). A head is "faces", or named like "day-night"."""
        weights = self._weights[head]
        odds = np.exp(embeddings @ weights[:-1] + weights[-1], dtype=np.float64)
        return odds / odds.sum(axis=-1, keepdims=True)

    def auto_tags(self, embedding: Floats) -> dict[str, float]:
        """One tag of each pair in SCENES, with a confidence of 0.5 to 1.

        A room shows little of the hour or the surroundings, so indoors those two near 0.5.
        """
        chances = {pair: self.chances("-".join(pair), embedding) for pair in SCENES}
        outdoors = chances["indoor", "outdoor"][1]
        tags = {}
        for pair, chance in chances.items():
            weight = 1 if "indoor" in pair else outdoors
            tags[pair[chance.argmax()]] = float(0.5 + (chance.max() - 0.5) * weight)
        return tags

    def facts(self, embeddings: Floats) -> list[Facts]:
        """The automatic tags and the count of faces for each row of shape (photos, 768)."""
        counts = self.chances("faces", embeddings).argmax(axis=1).tolist()
        return [
            Facts(auto_tags=self.auto_tags(embedding), faces=count)
            for embedding, count in zip(embeddings, counts, strict=True)
        ]
