import numpy as np
import pytest

from tagahead.arrays import unit
from tagahead.encoder.words import embed_words
from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.settings import STARTER_PACK, Settings


@pytest.fixture(scope="session")
def ranker():
    return Ranker(Pack.load(STARTER_PACK))


@pytest.fixture(scope="session")
def suggest(ranker):
    """The starter pack's suggestions by tag, best first. Other keywords are the photo's facts."""

    def suggest(*tags, prefix="", limit=10, history=None, text="", now=None, dismissed=(), **facts):
        query = Query(list(tags), Facts(**facts), text, now, dismissed=list(dismissed))
        return {each.tag: each for each in ranker.rank(query, history).top(prefix, limit)}

    return suggest


@pytest.fixture(scope="session")
def picture_of(ranker):
    """An embedding that the encoder reads as these words: a usual photo, moved toward them."""
    pack = ranker.pack

    def picture_of(*texts):
        words = embed_words(Settings.from_env(), texts) - pack.words.center
        vector = pack.part("usual")["photo"] + np.linalg.pinv(words) @ np.full(len(words), 0.11)
        detail = unit(np.random.default_rng(0).normal(size=len(vector)))
        return unit(vector + detail * max(1 - vector @ vector, 0) ** 0.5)

    return picture_of
