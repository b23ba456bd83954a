"""A short vector for each common tag, alike for tags that the same people use.

Pairs of tags are too rare to count in most corpora. These vectors fill the gaps: they tell that a
person who writes ``usa`` and ``utah`` will write ``arizona``, though nobody has used all three.
"""

from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, unit
from tagahead.facts import Floats

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

DIMENSIONS = 64
MOST_TAGS, MOST_OWNERS = 12_000, 100_000
DOUBT, RIDGE = 8, 1.0
"""With so many owners, who uses a tag counts as much as what it means."""


def fit(corpus: "Corpus") -> Arrays:
    """A truncated SVD of owners by tags. Ids run from the commonest tag, so the first are kept."""
    from sklearn.utils.extmath import randomized_svd

    used = corpus.by_owner[:, :MOST_TAGS]
    used = used[np.random.default_rng(0).permutation(used.shape[0])[:MOST_OWNERS]]
    if min(used.shape) <= 2 * DIMENSIONS:
        return {}
    evened = used.sqrt() * corpus.vocabulary.share[:MOST_TAGS] ** -0.25
    _, strengths, axes = randomized_svd(evened.tocsr(), DIMENSIONS, n_iter=4, random_state=0)
    vectors = unit(axes.T * np.sqrt(strengths)) * (used.sum(axis=0) > 0)[:, None]
    if corpus.word_vectors is not None:
        vectors = _filled(vectors, corpus.word_vectors, corpus.vocabulary.owners[:, None])
    return _stored(vectors)


def of_words(word_vectors: Floats | None) -> Arrays:
    """The same for what the tags mean: the main axes of their text vectors."""
    if word_vectors is None or word_vectors.any(axis=1).sum() <= DIMENSIONS:
        return {}
    centered, _ = _centered(word_vectors)
    variances, axes = np.linalg.eigh(centered.T @ centered)
    return _stored(unit(centered @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25))


def _centered(word_vectors: Floats) -> tuple[Floats, Array]:
    """Zeros stay zeros. The second array, of one column, says which rows are not."""
    known = np.reshape(word_vectors.any(axis=1), (-1, 1))
    return unit(word_vectors - word_vectors.sum(axis=0) / max(known.sum(), 1)) * known, known


def _filled(vectors: Floats, word_vectors: Floats, owners: Array) -> Floats:
    """A tag with few owners, or none, is placed by its meaning, through a ridge regression."""
    words, known = _centered(word_vectors)
    if known.sum() < len(words[0]):
        return vectors
    vectors = np.pad(vectors, ((0, len(words) - len(vectors)), (0, 0)))
    trust = (owners / (owners + DOUBT) * vectors.any(axis=1, keepdims=True)).astype(np.float32)
    words = np.c_[words, known]
    system = words.T @ (words * trust) + RIDGE * np.eye(len(words[0]), dtype=np.float32)
    guessed = unit(words @ np.linalg.solve(system, words.T @ (vectors * trust)))
    return unit(trust * vectors + (1 - trust) * guessed)


def _stored(vectors: Floats) -> Arrays:
    return {"vectors": np.round(vectors * 127).astype(np.int8)}


class Topics:
    def __init__(self, part: Arrays) -> None:
        self._vectors: Array = part.get("vectors", np.zeros((1, 1))).astype(np.float32) / 127

    def cosines(self, ids: Array | list[int], weights: Array | float = 1) -> Floats:
        """By id, for the tags that have a vector: the cosine with a mix of some tags."""
        ids = np.asarray(ids, np.intp)
        mix = (weights * (ids < len(self._vectors))) @ self._vectors.take(ids, axis=0, mode="clip")
        return self._vectors @ unit(mix)
