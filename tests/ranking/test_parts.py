"""The parts of a pack that several signals read."""

import random
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagahead import grams, tagger, topics, usage
from tagahead.arrays import unit
from tagahead.corpus import Corpus
from tagahead.ranking import review
from tagahead.rows import Row


@given(st.lists(st.text("ab", min_size=1, max_size=7), unique=True, max_size=25))
def test_pieces_are_the_tags_spelled_in_one_another(keys):
    part = review.fit(keys)

    def related(name, id):
        return {keys[at] for at in part[name][slice(*part[f"{name}_starts"][id : id + 2])]}

    def is_piece(piece, whole):
        is_there = whole.startswith(piece) if len(piece) == 3 else piece in whole
        return piece != whole and len(piece) >= 3 and is_there

    for id, key in enumerate(keys):
        assert related("inside", id) == {other for other in keys if is_piece(other, key)}
        assert related("around", id) == {other for other in keys if is_piece(key, other)}


def test_topics_join_tags_that_never_meet():
    draw = random.Random(0)
    lists = [[f"w{n % 70}n{draw.randrange(3)}", f"w{n % 70}hub"] for n in range(3000)]
    rows = [Row(n, tags, owner=str(n)) for n, tags in enumerate(lists)]
    corpus = Corpus.of([rows])
    index = corpus.vocabulary.index
    cosines = topics.Topics(topics.fit(corpus)).cosines([index["w5n0"], len(index) + 7])
    assert {corpus.keys[id][:3] for id in np.argsort(-cosines)[:4]} == {"w5n", "w5h"}


def test_usage_tells_a_signature_from_a_town_and_a_subject():
    draw, rows = random.Random(0), []
    for owner in range(60):
        for day, town in enumerate(draw.sample(range(8), 4)):
            tags = [f"town{town}", f"subject{draw.randrange(8)}", f"club{owner % 6}"]
            taken = datetime(2020, 1, 1) + timedelta(days=day)
            rows.append(Row(0, tags, owner=str(owner), taken=taken, lat=0.0, lon=town * 30.0))
    corpus = Corpus.of([rows])
    ids = [corpus.vocabulary.index[key] for key in ("town1", "subject1", "club1")]
    town, subject, club, unknown = usage.Usage(usage.fit(corpus)).of(np.array([*ids, 999]), 0).T
    assert town[usage.FOCUS] > max(subject[usage.FOCUS], club[usage.FOCUS]) + 3
    assert club[usage.KEPT_AWAY] > 0 > town[usage.KEPT_AWAY]
    assert club[usage.DEVOTION] > 0 > subject[usage.DEVOTION]
    assert not unknown.any()


def test_the_tagger_reads_a_word_by_its_meaning_and_a_name_by_its_photos():
    draw = np.random.default_rng(0)
    dog, cat, rex, misleading = unit(draw.normal(size=(4, 768)))
    kinds = [(dog, ["dog"]), (cat, ["cat"]), (dog + rex, ["dog", "rex"])] * 100
    corpus = Corpus.of([[Row(0, tags, owner="me") for _, tags in kinds]])
    words = {"dog": dog, "cat": cat, "rex": misleading}
    corpus = replace(
        corpus,
        embeddings=unit([look + 0.1 * draw.normal(size=768) for look, _ in kinds]),
        word_vectors=unit([0.1 * words[key] + 768**-0.5 for key in corpus.keys]),
    )
    read = tagger.Tagger(tagger.fit(corpus), 4).read
    of_dog, of_cat, of_rex = (read(look / np.float32(3)) for look, _ in kinds[:3])
    index = corpus.vocabulary.index
    assert (of_dog.argmax(), of_cat.argmax()) == (index["dog"], index["cat"])
    assert of_rex[index["rex"]] > of_dog[index["rex"]] + 1
    assert of_dog[3] == 0


@given(st.lists(st.text("abc", min_size=1, max_size=8), unique=True, min_size=1, max_size=20))
def test_likeness_of_spelling_is_a_cosine_of_shared_runs(keys):
    index = grams.Grams(grams.fit(keys), {key: id for id, key in enumerate(keys)})
    ids, cosines, source = index.all_like(keys)
    table = np.zeros((len(keys), len(keys)))
    table[source, ids] = cosines
    assert np.allclose(table, table.T, atol=1e-5) and table.max() < 1.001
    assert not table.diagonal().any()
    for one, other in zip(source, ids, strict=True):
        padded = f" {keys[one]} "
        assert any(padded[at : at + 4] in f" {keys[other]} " for at in range(len(padded) - 3))
