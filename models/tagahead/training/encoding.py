"""Gives a corpus what needs the encoder: its photos' vectors and facts, and its tags' vectors."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from tagahead.corpus import Corpus
from tagahead.facts import Facts, Floats
from tagahead.history import seconds
from tagahead.pack import Pack
from tagahead.settings import STARTER_PACK, Settings
from tagahead.words.lexicon import Lexicon

MOST_NEW_WORDS = 20_000
DIMENSIONS = 768


def encode(corpus: Corpus, settings: Settings, on_bad: Callable[[str], None]) -> Corpus:
    """A corpus of tags alone needs no model: it borrows the starter pack's word vectors."""
    corpus = with_photos(corpus, settings, on_bad)
    vectors = _borrowed(corpus.keys)
    if len(corpus.pictured):
        from tagahead.encoder.words import embed_words

        new = np.flatnonzero(~vectors.any(axis=1))[:MOST_NEW_WORDS]
        vectors[new] = embed_words(
            settings, [spaced(corpus.tags[id], corpus.keys[id]) for id in new]
        )
    return replace(corpus, word_vectors=vectors)


def spaced(tag: str, key: str) -> str:
    """The tag with the spaces that a site took out of it, where the lexicon knows them."""
    return tag if " " in tag else Lexicon.load().spelling(key) or tag


def with_photos(corpus: Corpus, settings: Settings, on_bad: Callable[[str], None]) -> Corpus:
    if not any(corpus.images):
        return corpus
    from tagahead.analyzers.heads import Heads
    from tagahead.encoder.photos import embed_photos
    from tagahead.photo.metadata import read_metadata

    embeddings = embed_photos(settings, corpus.images, on_bad)
    rows = np.flatnonzero(embeddings.any(axis=1))
    if not len(rows):
        return corpus
    seen: list[Facts | None] = [None] * len(corpus)
    taken, lat, lon = corpus.taken.copy(), corpus.lat.copy(), corpus.lon.copy()
    for row, facts in zip(rows, Heads().facts(embeddings[rows]), strict=True):
        file = read_metadata(cast(Path, corpus.images[row]))
        seen[row] = replace(facts, embedding=embeddings[row], width=file.width, height=file.height)
        if np.isnan(taken[row]):
            taken[row] = seconds(file.taken)
        if np.isnan(lat[row]) and file.lat is not None:
            lat[row], lon[row] = file.lat, file.lon
    return replace(corpus, embeddings=embeddings, seen=seen, taken=taken, lat=lat, lon=lon)


def _borrowed(keys: list[str]) -> Floats:
    vectors = np.zeros((len(keys), DIMENSIONS), np.float32)
    starter = Pack.load(STARTER_PACK)
    shared = [at for at, key in enumerate(keys) if key in starter.vocabulary.index]
    if starter.words:
        vectors[shared] = starter.words.rows([starter.vocabulary.index[keys[at]] for at in shared])
    return vectors
