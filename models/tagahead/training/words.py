"""The parts of a pack that describe its tags, whichever rows they are counted on."""

import numpy as np

from tagahead import grams, topics, wordvectors
from tagahead.arrays import Array, Arrays, unit
from tagahead.completion import ALIAS, Completer, ways_in
from tagahead.corpus import Corpus
from tagahead.facts import Floats
from tagahead.ranking import review
from tagahead.ranking.traits import FLAGS, describe
from tagahead.signals.picture import LOGIT_SCALE
from tagahead.sphere import on_sphere
from tagahead.tags import search_form
from tagahead.training.encoding import spaced
from tagahead.words.lexicon import Lexicon, Trait

ALIKE = 10
ENOUGH_PHOTOS = 500
"""From here on, a corpus's own photos say what a usual photo looks like."""
_AXES = 64
_BLOCK = 1024


def fit(corpus: Corpus, usual: Arrays) -> dict[str, Arrays]:
    """``usual`` describes photos at large, as the starter pack's part "usual" does."""
    texts = list(map(spaced, corpus.tags, corpus.keys))
    usual = _usual(corpus, usual)
    traits = describe(texts, corpus.word_vectors)
    return {
        "traits": {"table": traits},
        "positions": _positions(corpus.keys, traits),
        "meanings": topics.of_words(corpus.word_vectors),
        "completion": _completion(corpus, texts),
        "pieces": review.fit(corpus.keys),
        "grams": grams.fit(corpus.keys),
        "usual": usual,
        "words": _words(corpus.word_vectors, usual),
        "alike": {} if corpus.word_vectors is None else _alike(corpus.word_vectors),
    }


def _positions(keys: list[str], traits: Array) -> Arrays:
    places = np.flatnonzero(traits[:, FLAGS] & Trait.PLACE.value).tolist()
    found = {id: at for id in places if (at := Lexicon.load().position(keys[id]))}
    lat, lon, radius = np.array(list(found.values()), np.float32).reshape(-1, 3).T
    return {"ids": np.array(list(found), np.int32), "circles": np.c_[on_sphere(lat, lon).T, radius]}


def _completion(corpus: Corpus, texts: list[str]) -> Arrays:
    entries = [(*way, id) for id, text in enumerate(texts) for way in ways_in(text)]
    entries += [(*next(ways_in(tag)), id) for id, tag in enumerate(corpus.tags)]
    index = corpus.vocabulary.index
    aliases = Lexicon.load().aliases.items()
    entries += [(search_form(alias), ALIAS, index[key]) for alias, key in aliases if key in index]
    return Completer.of(entries).to_arrays()


def _usual(corpus: Corpus, usual: Arrays) -> Arrays:
    """The mean embedding and its main axes, from the corpus if it has enough photos."""
    if corpus.embeddings is None or len(corpus.pictured) < ENOUGH_PHOTOS:
        return usual
    photos = corpus.embeddings[corpus.pictured]
    variances, directions = np.linalg.eigh(np.cov(photos.T))
    axes = directions[:, -_AXES:] * np.sqrt(variances[-_AXES:].clip(0))
    return usual | {"photo": photos.mean(axis=0), "axes": axes.astype(np.float32)}


def _words(vectors: Floats | None, usual: Arrays) -> Arrays:
    """The vectors, and the mean and spread of each tag's zero-shot logit over usual photos."""
    if vectors is None or not vectors.any():
        return {}
    return wordvectors.encode(vectors) | {
        "usual": vectors @ usual["photo"] * LOGIT_SCALE,
        "spread": np.linalg.norm(vectors @ usual["axes"], axis=1).clip(1e-3) * LOGIT_SCALE,
    }


def _alike(vectors: Floats) -> Arrays:
    """For each tag, those nearest in meaning, with the cosine in 255ths."""
    known = np.flatnonzero(vectors.any(axis=1))
    if len(known) <= 2 * ALIKE:
        return {}
    centered = unit(vectors[known] - vectors[known].mean(axis=0))
    ids = np.zeros((len(vectors), ALIKE), np.int32)
    cosines = np.zeros((len(vectors), ALIKE), np.uint8)
    for at in range(0, len(known), _BLOCK):
        block = centered[at : at + _BLOCK] @ centered.T
        block[np.arange(len(block)), at + np.arange(len(block))] = 0
        top = block.argpartition(-ALIKE, axis=1)[:, -ALIKE:]
        rows = known[at : at + _BLOCK]
        ids[rows], cosines[rows] = known[top], np.take_along_axis(block, top, 1).clip(0, 1) * 255
    return {"ids": ids, "cosines": cosines}
