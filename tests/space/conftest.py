from dataclasses import replace

import numpy as np
import pytest

from tagahead import prototypes, wordvectors
from tagahead.arrays import unit
from tagahead.corpus import Corpus
from tagahead.pack import Pack
from tagahead.rows import Row
from tagahead.space import search


class World:
    """A photo is the sum of what is in it, and noise. Only "formula" doesn't look as it reads."""

    THINGS = ("dog", "beach", "snow", "formula", "polar bear", "tree", "boat", "sky")

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.usual, self.equation, *looks = unit(self.random.normal(size=(14, 768)))
        names = (*self.THINGS, "okapi", "lighthouse", "left", "right")
        self.looks = dict(zip(names, looks, strict=True))
        self.embedded = []

    def photos(self, lists):
        sums = [sum(self.looks[thing] for thing in things) for things in lists]
        noise = self.random.normal(size=(len(lists), 768)) / 80
        return unit(self.usual + 0.3 * np.array(sums) + noise)

    def lists(self, count):
        return [self.random.choice(self.THINGS, 2, replace=False).tolist() for _ in range(count)]

    def words(self, texts):
        looks = self.looks | {"formula": self.equation}
        sums = [sum(look for name, look in looks.items() if name in text) for text in texts]
        return unit([0.3 * each + self.random.normal(size=768) / 60 for each in sums])

    def embed(self, texts):
        self.embedded.append(texts)
        return self.words(texts)

    def corpus(self, lists, photos=None, min_owners=1):
        corpus = Corpus.of([[Row(0, tags) for tags in lists]], min_owners)
        embeddings = self.photos(lists) if photos is None else photos
        return replace(corpus, embeddings=embeddings, word_vectors=self.words(corpus.tags))

    @staticmethod
    def pack(corpus):
        parts = {
            "vocabulary": corpus.vocabulary.to_arrays(),
            "words": wordvectors.encode(corpus.word_vectors),
            "picture": prototypes.fit(corpus),
            "search": search.fit(corpus),
        }
        return Pack(parts)


@pytest.fixture
def world():
    return World()
