import pytest

from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.settings import STARTER_PACK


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

    def picture_of(*keys):
        words = pack.words.rows([pack.vocabulary.index[key] for key in keys]) - pack.words.center
        vector = pack.part("words")["photo"] + 0.5 * words.sum(axis=0) / len(keys) ** 0.5
        return vector / (vector @ vector) ** 0.5

    return picture_of
