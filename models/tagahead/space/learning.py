"""Fits the pack's part "search", which `relevance` reads, and cross-validates it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tagahead import prototypes
from tagahead.arrays import Array, Arrays, best, from_strings
from tagahead.facts import Floats
from tagahead.ranking import blend
from tagahead.space import refiner
from tagahead.space.precision import average_precision
from tagahead.space.refiner import Refiner
from tagahead.space.relevance import NETWORK, RARE, common_ground
from tagahead.tags import identity

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus

MOST_TAGS = 2500
FEWEST_PHOTOS = 20
RIDGE = 0.4
FOLDS = 3
MOST_VALIDATED = 7500
WORTH_REFINING = 0.005
"""The gain in MAP that pays for the refiner's time."""
FEWEST_TO_TEACH = 3000
"""With fewer uses of tags than this on held-out photos, the refiner gets no network."""
_BLOCK = 256


def fit(corpus: "Corpus") -> Arrays:
    """Empty with too few photos. It has ``words`` only if refining pays.

    A tag's *row* is its place in ``ids``. Those of ``rare_keys`` have too few owners to be
    suggested, but can still be sought; a search adds its own text vector to them.

    ``precision`` is each tag's average precision on training photos that its model did not see,
    NaN if that can't be told. A public pack is never refined, since its prototypes are coarse.
    """
    if len(corpus.pictured) < FEWEST_PHOTOS or not len(ids := _learnable(corpus)):
        return {}
    assert corpus.embeddings is not None
    assert corpus.word_vectors is not None
    photos, tagged = corpus.embeddings[corpus.pictured], corpus.matrix[corpus.pictured][:, ids]
    words = corpus.word_vectors[ids]
    directions = _directions(photos, tagged, words)
    spreads = np.sqrt(
        (directions @ np.cov(photos.T, bias=True) * directions).sum(axis=1).clip(1e-6)
    )
    order = np.random.default_rng(0).permutation(len(photos))[:MOST_VALIDATED]
    folds = [_Fold.of(photos[order], tagged[order], words, at) for at in range(FOLDS)]
    part = {
        "ids": ids,
        "mean": photos.mean(axis=0),
        "photos": tagged.sum(axis=0).astype(np.int32),
        "spreads": spreads.astype(np.float32),
        "directions": directions.astype(np.float16),
        "precision": _mean([fold.precision() for fold in folds]),
    }
    if corpus.public:
        return part
    keys, rare = _rare(corpus, ids)
    part |= {"rare_keys": from_strings(keys), "rare": _ridge(photos, rare).astype(np.float16)}
    network, refined = _refined(folds)
    if np.nansum(refined - part["precision"]) <= WORTH_REFINING * np.isfinite(refined).sum():
        return part
    if keys and len(photos) <= prototypes.MOST_PHOTOS:  # Clusters may differ from fit to fit.
        kernel = prototypes.regress(photos, rare)
        part |= {RARE + name: kernel[name] for name in kernel if name != "prototypes"}
    part |= blend.to_arrays({NETWORK: network}) if network else {}
    return part | {"precision": refined, "words": words.astype(np.float16)}


def _learnable(corpus: "Corpus") -> Array:
    """The ids of the commonest tags that have photos and a text vector, the commonest first."""
    if corpus.word_vectors is None:
        return np.zeros(0, np.intp)
    photos = corpus.matrix[corpus.pictured].sum(axis=0)
    ids = best(photos, MOST_TAGS + 1)
    fewest = prototypes.SMALLEST_PUBLIC_CLUSTER if corpus.public else 1
    if len(ids) > MOST_TAGS:  # Equals go together, so the kernel regression has every tag kept.
        fewest = max(fewest, photos[ids[-1]] + 1)
    return ids[(photos[ids] >= fewest) & corpus.word_vectors[ids].any(axis=1)]


def _rare(corpus: "Corpus", ids: Array) -> tuple[list[str], "csr_array"]:
    """The commonest of the other tags, and which photos have them."""
    from scipy.sparse import csr_array

    keys, key_of = np.unique(
        np.array([*map(identity, corpus.spellings)], object), return_inverse=True
    )
    merge = csr_array((np.ones(len(key_of), np.float32), (np.arange(len(key_of)), key_of)))
    tagged = (corpus.written[corpus.pictured] @ merge).minimum(1)
    learned = {corpus.keys[id] for id in ids}
    photos = tagged.sum(axis=0) * [key not in learned for key in keys]
    kept = best(photos, min(MOST_TAGS, int(np.count_nonzero(photos))))
    return keys[kept].tolist(), tagged[:, kept]


def _ridge(photos: Floats, tagged: "csr_array") -> Floats:
    """Weights of shape (tags, 768)."""
    centred = photos - photos.mean(axis=0)
    system = centred.T @ centred + RIDGE * np.eye(photos.shape[1])
    return np.linalg.solve(system, (tagged.T @ centred).T).T.astype(np.float32)


def _directions(photos: Floats, tagged: "csr_array", words: Floats) -> Floats:
    return _ridge(photos, tagged) + words - common_ground(words.mean(axis=0), len(words))


@dataclass
class _Fold:
    """Photos to learn from, held-out photos, and the ``rows`` of the tags that both have."""

    photos: Floats
    tagged: "csr_array"
    held: Floats
    relevant: "csr_array"
    rows: Array
    words: Floats
    directions: Floats

    @classmethod
    def of(cls, photos: Floats, tagged: "csr_array", words: Floats, number: int) -> "_Fold":
        held = np.arange(len(photos)) % FOLDS == number
        known, relevant = tagged[~held], tagged[held]
        rows = np.flatnonzero(known.sum(axis=0) * relevant.sum(axis=0))
        directions = _directions(photos[~held], known, words)
        return cls(photos[~held], known, photos[held], relevant, rows, words, directions)

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """Some rows at a time, and which held-out photos have their tags."""
        for at in range(0, len(self.rows), _BLOCK):
            rows = self.rows[at : at + _BLOCK]
            yield rows, self.relevant[:, rows].toarray() > 0

    def precision(self, model: Refiner | None = None) -> Floats:
        """By row, along the directions or as ``model`` refines them."""
        found = np.full(len(self.words), np.nan, np.float32)
        for rows, relevant in self.blocks():
            scores = (
                model.scores(*self.asked(rows)) if model else self.held @ self.directions[rows].T
            )
            found[rows] = average_precision(scores, relevant)
        return found

    def asked(self, rows: Array) -> tuple[Floats, Array, Floats, Floats]:
        return self.held, rows, self.words[rows], self.directions[rows]


def _refined(folds: list[_Fold]) -> tuple[blend.Network | None, Floats]:
    """The refiner's network, taught on held-out photos, and each tag's precision with it.

    The network has a few hundred weights for all tags, too few to remember those photos.
    """
    models = [Refiner(prototypes.regress(fold.photos, fold.tagged), fold.words) for fold in folds]
    network = None
    if sum(fold.relevant[:, fold.rows].nnz for fold in folds) >= FEWEST_TO_TEACH:
        random = np.random.default_rng(0)
        lessons = [
            refiner.lessons(model.evidence(*fold.asked(rows)), relevant, random)
            for fold, model in zip(folds, models, strict=True)
            for rows, relevant in fold.blocks()
        ]
        network = refiner.taught(np.vstack(lessons))
    for model in models:
        model.network = network
    return network, _mean(
        [fold.precision(model) for fold, model in zip(folds, models, strict=True)]
    )


def _mean(precisions: list[Floats]) -> Floats:
    """Over the folds that have a figure."""
    with np.errstate(invalid="ignore"):
        return np.nansum(precisions, axis=0) / np.isfinite(precisions).sum(axis=0, dtype=np.float32)
