import json
from datetime import datetime
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from tagahead.arrays import best
from tagahead.corpus import Corpus
from tagahead.facts import Facts
from tagahead.formats.corpus import read_rows
from tagahead.pack import Pack
from tagahead.papers import cooccurrence
from tagahead.papers.cooccurrence import PaperMethod
from tagahead.query import Query
from tagahead.rows import Row
from tagahead.tags import identity

FRIDAY_NIGHT, TUESDAY_MORNING = datetime(2012, 7, 6, 23), datetime(2012, 7, 3, 9)
# Six photos, all in summer. people is on 4, party and office on 2 each, cake on 1, sun on 2.
PHOTOS = [
    (["people", "party", "cake"], FRIDAY_NIGHT, "indoor"),
    (["people", "party"], FRIDAY_NIGHT, "indoor"),
    (["people", "office"], TUESDAY_MORNING, "indoor"),
    (["people", "sun"], TUESDAY_MORNING, "outdoor"),
    (["office"], TUESDAY_MORNING, "indoor"),
    (["sun"], TUESDAY_MORNING, "outdoor"),
]
IDF_1, IDF_2, IDF_4 = log(6 / 1), log(6 / 2), log(6 / 4)


def pack_of(corpus):
    return Pack({"vocabulary": corpus.vocabulary.to_arrays(), "paper": cooccurrence.fit(corpus)})


def scores(tags, facts=None, **groups):
    corpus = Corpus.of([[Row(0, tags, taken=taken) for tags, taken, _ in PHOTOS]], min_owners=1)
    corpus.seen = [Facts(auto_tags={scene: 0.9}) for *_, scene in PHOTOS]
    found = PaperMethod(pack_of(corpus), **groups).scores(Query(tags, facts or Facts()))
    return dict(zip(corpus.tags, found.tolist(), strict=True))


def about(**expected):
    others = dict.fromkeys(("people", "party", "office", "cake", "sun"), 0)
    return pytest.approx(others | expected, abs=1e-5)


def test_a_column_has_no_diagonal_and_a_maximum_of_one():
    # people shares 2 photos with party, and 1 with each of cake, office and sun.
    assert scores(["People"]) == about(party=IDF_2, cake=IDF_1 / 2, office=IDF_2 / 2, sun=IDF_2 / 2)


def test_the_baseline_adds_columns_without_weights():
    # party's column is people 2, cake 1; cake's is people 1, party 1.
    expected = about(people=(1 + 1) * IDF_4, cake=IDF_1 / 2, party=IDF_2)
    assert scores(["party", "cake", "unheard of"]) == expected


def test_with_no_input_the_most_popular_tag_leads():
    found = scores([])
    assert found["people"] > found["party"] > found["cake"] > 0


def test_context_tags_are_inputs_and_every_input_is_weighted_by_idf_squared():
    # Night and Friday each have people 2, party 2, cake 1. Summer is on all photos: its idf is 0.
    typed, clock = IDF_4**2, 2 * IDF_2**2
    assert scores(["people"], Facts(FRIDAY_NIGHT)) == about(
        people=clock * IDF_4,
        party=(typed + clock) * IDF_2,
        cake=(typed + clock) / 2 * IDF_1,
        office=typed / 2 * IDF_2,
        sun=typed / 2 * IDF_2,
    )


def test_content_tags_are_inputs():
    # Outdoor is on 2 photos: sun 2, people 1.
    expected = about(sun=IDF_2**2 * IDF_2, people=IDF_2**2 / 2 * IDF_4)
    assert scores([], Facts(auto_tags={"outdoor": 0.8})) == expected


def test_each_group_can_be_switched_off():
    both, tags = Facts(FRIDAY_NIGHT, auto_tags={"outdoor": 0.8}), ["people"]
    assert scores(tags, both, content=False) == scores(tags, Facts(FRIDAY_NIGHT))
    assert scores(tags, both, context=False) == scores(tags, Facts(auto_tags={"outdoor": 0.8}))
    assert scores(tags, both, content=False, context=False) == scores(tags) != scores(tags, both)


@given(st.lists(st.sets(st.sampled_from("pqrstu"), min_size=1), min_size=1, max_size=12), st.data())
def test_the_sparse_form_agrees_with_the_formula(lists, data):
    corpus = Corpus.of([[Row(0, sorted(tags)) for tags in lists]], min_owners=1)
    typed = data.draw(st.lists(st.sampled_from(corpus.tags), unique=True))
    tagged = corpus.matrix.toarray()
    matrix = tagged.T @ tagged
    np.fill_diagonal(matrix, 0)
    matrix /= np.maximum(matrix.max(axis=0), 1)
    expected = matrix @ np.isin(corpus.tags, typed) * np.log(len(lists) / tagged.sum(axis=0))
    assert PaperMethod(pack_of(corpus)).scores(Query(typed)) == pytest.approx(expected, abs=1e-5)


def test_a_cut_column_keeps_its_best_scores_unchanged():
    tagged = csr_array(np.random.default_rng(0).random((300, 80)) < 0.2)
    corpus = Corpus.of([[Row(0, [f"word {'x' * n}" for n in range(80)])]], min_owners=1)
    whole, cut = (cooccurrence.count(tagged, [[]] * 300, entries=n) for n in (10_000, 1))
    assert len(cut["counts"]) == 80 * cooccurrence.SHORTEST_CUT < len(whole["counts"])
    packs = [Pack({"vocabulary": corpus.vocabulary.to_arrays(), "paper": p}) for p in (whole, cut)]
    exact, kept = (np.sort(PaperMethod(pack).scores(Query(corpus.tags[:1]))) for pack in packs)
    assert kept[-30:] == pytest.approx(exact[-30:], abs=1e-5)


def test_a_public_pack_has_no_pair_that_is_one_owners():
    rows = [Row(0, ["beach", "sand"], owner=f"owner {n}") for n in range(12)]
    rows += [Row(0, ["beach", "divorce"], owner="owner 0")] * 20
    corpus = Corpus.of([rows], min_owners=1)
    corpus.public = True
    rows, _ = PaperMethod(pack_of(corpus)).column(corpus.tags.index("beach"))
    assert [corpus.tags[row] for row in rows] == ["sand"]


def test_the_baseline_gives_the_reference_figures(shared):
    reference = {0: 0.040, 1: 0.122, 2: 0.147, 4: 0.150}
    path = shared / "data/mirflickr/train.jsonl"
    rows = list(read_rows(path, print))
    for row in rows:  # The answers leave out short tags and those with a digit.
        row.tags = [tag for tag in row.tags if len(tag) > 2 and not any(map(str.isdigit, tag))]
    corpus = Corpus.of([rows], min_owners=5)
    method = PaperMethod(pack_of(corpus))
    answers = list(map(json.loads, path.with_name("answers.jsonl").read_text().splitlines()))
    found = {}
    for count in reference:
        hits = []
        for answer in (answer for answer in answers if answer["task"] == f"given{count}"):
            top = [corpus.keys[id] for id in best(method.scores(Query(answer["given"])), 9)]
            top = [key for key in top if key not in map(identity, answer["given"])][:5]
            hits.append(len(set(top) & set(map(identity, answer["wanted"]))))
        found[count] = np.mean(hits) / 5
    assert found == pytest.approx(reference, abs=0.008)
