"""How well a photo answers to a tag that has tagged examples, and how far that can be trusted.

A tag's *direction* is its ridge regression on the embedding plus its text vector. With few
examples the regression stays near zero, so the text vector decides. Where cross-validation shows
a gain, the best photos along the direction are *refined* by the pack's kernel regression.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numkong
import numpy as np

from tagahead import prototypes
from tagahead.arrays import Array, Arrays, best, from_strings, to_bytes, to_strings, unit
from tagahead.facts import Floats
from tagahead.space.precision import average_precision
from tagahead.tags import identity

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus

MOST_TAGS = 2500
FEWEST_PHOTOS = 20
RIDGE = 0.4
FOLDS = 3
MOST_VALIDATED = 7500
WORTH_REFINING = 0.01
"""The gain in MAP that pays for the kernel's time."""
RIVALS = 500
"""A refined score weighs a tag's zero-shot logit against those of the commonest tags."""
_LOGIT_SCALE, _ROOT_SHARE_WEIGHT, _COSINE_WEIGHT = 80, 0.35, 0.7


class Relevance:
    """A *row* is a tag's place in ``ids``. Scores are 0 for the average training photo."""

    def __init__(self, part: Arrays, picture: Arrays):
        self.ids, self.mean = part["ids"], part["mean"]
        self._part, self._picture = part, picture
        rare = to_strings(part["rare_keys"]) if "rare" in part else []
        self._rare = {key: at for at, key in enumerate(rare)}

    def directions(self, rows: Array) -> Floats:
        return self._part["directions"][rows].astype(np.float32)

    def corrected(self, key: str, vector: Floats) -> Floats:
        """A text vector, moved toward the examples that a tag outside ``ids`` may have."""
        return vector + self._part["rare"][self._rare[key]] if key in self._rare else vector

    def refined(self, photos: Floats, rows: Array) -> Floats:
        """Shape (photos, rows), on the scale of ``(photos - mean) @ directions(rows).T``."""
        picture = self._picture
        centred = unit(photos - picture["center"])
        codes, steps = to_bytes(centred)
        dots = numkong.dots_packed(codes, self._prototypes)
        similar = prototypes.kernel(
            np.asarray(dots).astype(np.float32) * steps[:, None] * picture["steps"]
        )
        at = picture["tags"].searchsorted(self.ids[rows])
        regression = similar @ (picture["weights"][at].T * picture["weight_steps"][at])

        words, between = self._part["words"][rows].T.astype(np.float32), photos - self.mean / 2
        own, rivals = (np.exp(_LOGIT_SCALE * (between @ each)) for each in (words, self._rivals))
        share = own / (rivals.sum(axis=1, keepdims=True) + own * (rows >= RIVALS))
        cosines = (photos - self.mean) @ words
        return regression + _ROOT_SHARE_WEIGHT * np.sqrt(share) + _COSINE_WEIGHT * cosines

    @cached_property
    def _prototypes(self) -> numkong.PackedMatrix:
        return numkong.dots_pack(self._picture["prototypes"], dtype="int8")

    @cached_property
    def _rivals(self) -> Floats:
        return self._part["words"][:RIVALS].T.astype(np.float32)


def fit(corpus: "Corpus") -> Arrays:
    """Empty with too few photos. It has ``words`` only if refining pays.

    ``precision`` is each tag's average precision on training photos that its model did not see,
    NaN if that can't be told. A public pack is never refined, since its prototypes are coarse.
    """
    if not (part := _regression(corpus)):
        return {}
    if not corpus.public:
        part |= _rare(corpus, part["ids"])
    linear, refined = _validated(corpus, part["ids"])
    if np.nansum(refined - linear) > WORTH_REFINING * np.isfinite(linear).sum():
        return part | {"precision": refined}
    del part["words"]
    return part | {"precision": linear}


def _regression(corpus: "Corpus") -> Arrays:
    rows = corpus.pictured
    if corpus.embeddings is None or corpus.word_vectors is None or len(rows) < FEWEST_PHOTOS:
        return {}
    tagged = corpus.matrix[rows]
    photos = tagged.sum(axis=0)
    ids = best(photos, MOST_TAGS + 1)
    fewest = prototypes.SMALLEST_PUBLIC_CLUSTER if corpus.public else 1
    if len(ids) > MOST_TAGS:  # Equals go together, so the kernel regression has every tag kept.
        fewest = max(fewest, photos[ids[-1]] + 1)
    ids = ids[(photos[ids] >= fewest) & corpus.word_vectors[ids].any(axis=1)]
    if not len(ids):
        return {}
    weights, mean, gram = _ridge(corpus.embeddings[rows], tagged[:, ids])
    directions = weights + (words := corpus.word_vectors[ids])
    spreads = np.sqrt(np.maximum((directions @ gram * directions).sum(axis=1) / len(rows), 1e-6))
    return {
        "ids": ids,
        "mean": mean,
        "photos": photos[ids].astype(np.int32),
        "spreads": spreads.astype(np.float32),
        "directions": directions.astype(np.float16),
        "words": words.astype(np.float16),
    }


def _ridge(photos: Floats, tagged: "csr_array") -> tuple[Array, Floats, Floats]:
    """Weights of shape (tags, 768), and the photos' mean and their scatter about it."""
    centred = photos - (mean := photos.mean(axis=0))
    gram = centred.T @ centred
    return np.linalg.solve(gram + RIDGE * np.eye(len(gram)), (tagged.T @ centred).T).T, mean, gram


def _rare(corpus: "Corpus", ids: Array) -> Arrays:
    """The regressions of tags that have too few owners to be suggested but can still be sought.

    The pack has no text vectors for these, so a search adds its own.
    """
    from scipy.sparse import csr_array

    assert corpus.embeddings is not None
    keys, key_of = np.unique(
        np.array([*map(identity, corpus.spellings)], object), return_inverse=True
    )
    merge = csr_array((np.ones(len(key_of), np.float32), (np.arange(len(key_of)), key_of)))
    tagged = (corpus.written[corpus.pictured] @ merge).minimum(1)
    learned = {corpus.keys[id] for id in ids}
    photos = tagged.sum(axis=0) * [key not in learned for key in keys]
    kept = best(photos, min(MOST_TAGS, int(np.count_nonzero(photos))))
    weights = _ridge(corpus.embeddings[corpus.pictured], tagged[:, kept])[0]
    return {"rare_keys": from_strings(keys[kept].tolist()), "rare": weights.astype(np.float16)}


def _validated(corpus: "Corpus", ids: Array) -> Floats:
    """Average precision without and with refining, shape (2, len(ids))."""
    assert corpus.embeddings is not None
    rows = np.random.default_rng(0).permutation(corpus.pictured)[:MOST_VALIDATED]
    precisions = np.full((2, FOLDS, len(corpus.tags)), np.nan, np.float32)
    for fold in range(FOLDS):
        held = rows[fold::FOLDS]
        rest = corpus.subset(np.setdiff1d(rows, held))
        if not (part := _regression(rest)):
            continue
        picture = {} if corpus.public else prototypes.fit(rest)
        model, every = Relevance(part, picture), np.arange(len(part["ids"]))
        photos, relevant = corpus.embeddings[held], corpus.matrix[held][:, model.ids].toarray()
        scores = photos @ model.directions(every).T
        precisions[:, fold, model.ids] = average_precision(scores, relevant)
        if picture:
            scores = model.refined(photos, every)
            precisions[1, fold, model.ids] = average_precision(scores, relevant)
    found = precisions[:, :, ids]
    with np.errstate(invalid="ignore"):
        return np.nansum(found, axis=1) / np.isfinite(found).sum(axis=1, dtype=np.float32)
