"""Which of a corpus's common tags a photo gets: a softmax that starts from the zero-shot reading.

Training moves each word's vector a little, and all of them through one shared matrix, so that a
word with few photos, or none, gains from those of like meaning.
"""

from typing import TYPE_CHECKING

import numpy as np

from tagahead.arrays import Array, Arrays, best, byte_dots, log_total, to_bytes, widened
from tagahead.facts import Floats
from tagahead.prototypes import SMALLEST_PUBLIC_CLUSTER

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

MOST_TAGS, MOST_PHOTOS = 2000, 20_000
# The starting logit is the sum of these times the cosine, the word's usual cosine and log share.
BY_COSINE, BY_USUAL, BY_SHARE = 75, -33, 0.88
# Standard deviations of the prior on a word's own move, on the shared matrix and on the bias.
OWN, SHARED, BIAS = 1.1, 3.2, 0.2
ROUNDS = 20
PAIRS = 64
"""A tag keeps this many others that come with it more, or less, than their photos explain."""
FLOOR = 10
"""Log chances are raised by this much and cut at 0, which also stands for a tag without photos."""


def fit(corpus: "Corpus") -> Arrays:
    if corpus.embeddings is None or corpus.word_vectors is None or not len(corpus.pictured):
        return {}
    rows = np.random.default_rng(0).permutation(corpus.pictured)[:MOST_PHOTOS]
    counts = corpus.matrix[rows].sum(axis=0)
    ids = np.sort(best(counts, MOST_TAGS))
    ids = ids[counts[ids] >= (SMALLEST_PUBLIC_CLUSTER if corpus.public else 1)]
    if len(ids := ids[corpus.word_vectors[ids].any(axis=1)]) < 2:
        return {}
    tagged, center = corpus.matrix[rows][:, ids].toarray(), corpus.embeddings[rows].mean(axis=0)
    photos, words = corpus.embeddings[rows] - center, corpus.word_vectors[ids]
    words -= words.mean(axis=0)
    start = (BY_COSINE + BY_USUAL) * words @ center + BY_SHARE * np.log(tagged.mean(axis=0) + 1e-4)
    weights, bias, shared = _descend(photos, tagged, words, start)
    expected = np.exp(_log_softmax(photos @ weights.T + bias)) * tagged.sum(axis=1, keepdims=True)
    together = tagged.T @ tagged
    lifts = np.log((together + 0.5) / (tagged.T @ expected + 0.5))
    np.fill_diagonal(lifts, 0)
    if corpus.public:
        lifts[(together < 3) & (lifts > 0)] = 0
    paired = np.argsort(-np.abs(lifts), axis=1)[:, :PAIRS]
    codes, steps = to_bytes(weights - weights.mean(axis=0))
    return {
        "ids": ids.astype(np.int32),
        "center": center,
        "codes": codes,
        "steps": steps,
        "bias": bias,
        "shared": shared.astype(np.float16),
        "paired": ids[paired].astype(np.int32),
        "lifts": np.take_along_axis(lifts, paired, axis=1).astype(np.float16),
    }


def _log_softmax(logits: Floats) -> Floats:
    return logits - log_total(logits)


def _descend(photos: Floats, tagged: Floats, words: Floats, start: Floats) -> list[Floats]:
    """Weights of shape (tags, 768), biases and the shared matrix: the most probable ones."""
    from scipy.optimize import minimize

    lengths, width = tagged.sum(axis=1, keepdims=True), words.shape[1]

    def unpacked(flat: Array) -> list[Floats]:
        own, shared, bias = np.split(flat.astype(np.float32), [words.size, -len(words)])
        shared = SHARED * shared.reshape(width, width)
        moved = OWN * own.reshape(words.shape) + words @ shared
        return [BY_COSINE * words + moved, start + BIAS * bias, shared]

    def loss(flat: Array) -> tuple[float, Array]:
        weights, bias, _ = unpacked(flat)
        logs = _log_softmax(photos @ weights.T + bias)
        errors = np.exp(logs) * lengths - tagged
        slope = errors.T @ photos
        slopes = [OWN * slope, SHARED * words.T @ slope, BIAS * errors.sum(axis=0)]
        misfit = -(logs * tagged).sum(dtype=float)
        return misfit + flat @ flat / 2, np.concatenate(slopes, axis=None) + flat

    zeros = np.zeros(words.size + width * width + len(words))
    options = {"maxfun": ROUNDS, "maxcor": 5}
    return unpacked(minimize(loss, zeros, jac=True, method="L-BFGS-B", options=options).x)


class Tagger:
    def __init__(self, part: Arrays, size: int) -> None:
        self._part, self._size = part, size

    def shift(self, embedding: Floats) -> Floats:
        """A vector whose product with any word's is what the shared matrix adds to its logit."""
        if "shared" not in self._part:
            return np.zeros_like(embedding)
        return widened(self._part["shared"]) @ (embedding - self._part["center"])

    def read(self, embedding: Floats) -> Floats:
        """By tag id: the log of its share of this photo's tags, raised by ``FLOOR``."""
        found = np.zeros(self._size, np.float32)
        if part := self._part:
            logits = byte_dots(part["codes"], embedding - part["center"]) * part["steps"]
            found[part["ids"]] = np.maximum(_log_softmax(logits + part["bias"]) + FLOOR, 0)
        return found

    def beside(self, given: list[int]) -> tuple[Array, Array]:
        """Ids, with repeats, and the log of how much likelier a given tag makes each."""
        if not self._part:
            return np.zeros(0, np.intp), np.zeros(0)
        rows = np.flatnonzero(np.isin(self._part["ids"], given))
        return self._part["paired"][rows].ravel(), self._part["lifts"][rows].ravel()
