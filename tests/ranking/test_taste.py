import random
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tagahead.corpus import Corpus
from tagahead.facts import Facts
from tagahead.history import Entry, History, seconds
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.rows import Row
from tagahead.signals.base import Ask
from tagahead.signals.taste import Taste

PARKS = ["zorn", "quib", "vex", "plim", "drosk", "yarrel"]
STYLES = ["{}np", "{}nationalpark", "mount{}"]
START = datetime(2015, 1, 1)


@pytest.fixture(scope="module")
def corpus():
    """Each owner names every park in a style of their own."""
    draw = random.Random(0)
    rows = [
        Row(
            0,
            [STYLES[owner % 3].format(PARKS[park]), "walk"],
            owner=f"owner{owner}",
            uploaded=START + timedelta(days=owner + 30 * trip),
            lat=30.0 + 3 * park,
            lon=-110.0,
        )
        for owner in range(1200)
        for trip, park in enumerate(draw.sample(range(len(PARKS)), 3))
    ]
    return Corpus.of([rows])


@pytest.fixture(scope="module")
def pack(corpus):
    return Pack({"vocabulary": corpus.vocabulary.to_arrays(), "taste": Taste.fit(corpus)})


@pytest.mark.parametrize("style", STYLES)
def test_a_new_place_is_named_as_the_person_named_the_last(pack, style):
    history = History([Entry("1", [style.format("zorn"), "Rex"], seconds(START))])
    ask = Ask(Query(["walk"], Facts(lat=36.0, lon=-110.0)), history, pack)
    named = [ask.key_of(id) for id in Taste(pack).evidence(ask).nominees if id not in ask.given]
    assert named[0] == style.format("vex")


def test_it_says_nothing_without_a_position(pack):
    assert Taste(pack).evidence(Ask(Query(["walk"]), History(), pack)) is None


def test_a_public_or_small_corpus_gets_no_network(corpus):
    assert not Taste.fit(replace(corpus, public=True))
    assert not Taste.fit(corpus.subset(range(1000)))
