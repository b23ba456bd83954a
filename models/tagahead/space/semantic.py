"""The second paper's semantic space: O ≈ TD, over tags and visual terms together.

O has a column for each photo and a row for each term. T holds its leading left singular
vectors, so the first k columns of T are the space of k dimensions, and one factorization
serves a whole sweep.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tagahead.arrays import Array, Arrays, best, unit
from tagahead.facts import Floats
from tagahead.space.precision import average_precision, held_out

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus

DIMENSIONS = (10, 25, 50, 100, 150, 200, 300, 400)
MOST_TAGS = 1500
FEWEST_PHOTOS = 3
ENOUGH_PHOTOS = 8
VISUAL_WEIGHT = 16.0


class SemanticSpace:
    """``ids`` are the vocabulary's tags that have a place in the space; it may have none."""

    def __init__(self, part: Arrays, dimensions: int | None = None):
        self.ids = part["ids"]
        self._mean = part["mean"]
        self._visual = part["visual"][:, :dimensions].astype(np.float32)
        self._tags = unit(part["tags"][:, :dimensions])

    def fold_in(self, visual: Array) -> Floats:
        """D = TᵀO with no tags in O, as unit rows: (photos, visual terms) to (photos, k)."""
        return unit((unit(visual) - self._mean) @ self._visual)

    def cosines(self, visual: Array) -> Floats:
        """Between untagged photos and the space's tags, shape (photos, len(ids))."""
        return self.fold_in(visual) @ self._tags.T

    def nearest(self, embedding: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
        """Vocabulary ids of the tags nearest to one photo, nearest first, and their cosines."""
        cosines = self.cosines(embedding)
        top = best(cosines, count)
        return self.ids[top], cosines[top]


def factorize(visual: Array, tagged: "csr_array", dimensions: int) -> Arrays:
    """T, in at most ``dimensions``, from shapes (photos, visual terms) and (photos, tags).

    A photo's visual terms, be they counts or an embedding, are scaled to one length and
    centred. They are then weighted above the tags: an untagged photo has nothing else, so
    dimensions that tags alone span are wasted on it.
    """
    from scipy.linalg import eigh

    photos = np.bincount(tagged.indices, minlength=tagged.shape[1])
    ids = best(photos, MOST_TAGS)
    ids = np.sort(ids[photos[ids] >= FEWEST_PHOTOS])
    tags = tagged[:, ids].astype(np.float32)
    terms = unit(visual)
    mean = terms.mean(axis=0)
    terms -= mean
    terms *= VISUAL_WEIGHT
    across = tags.T @ terms
    gram = np.block([[(tags.T @ tags).toarray(), across], [across.T, terms.T @ terms]])
    rank = min(dimensions, len(gram), len(terms))
    basis = eigh(gram, driver="evd", overwrite_a=True)[1][:, ::-1][:, :rank]
    return {"ids": ids, "mean": mean, "tags": basis[: len(ids)], "visual": basis[len(ids) :]}


def sweep(
    visual: Array, tagged: "csr_array", choices: tuple[int, ...] = DIMENSIONS
) -> tuple[Array, dict[int, Array]]:
    """Tag ids, and their average precisions on held-out photos at each number of dimensions."""
    fitting, held = held_out(len(visual))
    part = factorize(visual[fitting], tagged[fitting], max(choices))
    relevant = tagged[held][:, part["ids"]].toarray()
    asked = relevant.any(axis=0)
    precisions = {}
    for dimensions in sorted({min(choice, part["tags"].shape[1]) for choice in choices}):
        cosines = SemanticSpace(part, dimensions).cosines(visual[held])
        precisions[dimensions] = average_precision(cosines[:, asked], relevant[:, asked])
    return part["ids"][asked], precisions


def chosen(precisions: dict[int, Array]) -> int:
    """The number of dimensions with the best mean average precision; of equals, the fewest."""
    return max(precisions, key=lambda dimensions: precisions[dimensions].sum())


def fit(corpus: "Corpus") -> Arrays:
    """The pack's part "space", on the embedding. Empty if too few photos share a tag."""
    if corpus.embeddings is None or len(rows := corpus.pictured) < ENOUGH_PHOTOS:
        return {}
    visual, tagged = corpus.embeddings[rows], corpus.matrix[rows]
    part = factorize(visual, tagged, chosen(sweep(visual, tagged)[1]))
    if not len(part["ids"]):
        return {}
    return part | {name: part[name].astype(np.float16) for name in ("tags", "visual")}
