from datetime import datetime, timedelta

import numpy as np
import pytest
from scipy.stats import t

from tagahead.corpus import Corpus
from tagahead.evaluation.clouds import clouds
from tagahead.evaluation.recommendation import compare, paired_p
from tagahead.evaluation.report import stars
from tagahead.evaluation.retrieval import correlation, f1
from tagahead.evaluation.split import split
from tagahead.rows import Row

NOON = datetime(2012, 7, 6, 12)


def test_f1_is_of_the_means_over_words():
    relevant = np.array([[1, 0, 1], [1, 1, 0], [0, 0, 0]], bool)
    suggested = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 0]], bool)
    precision, recall = (1 + 1 / 3 + 0) / 3, (1 / 2 + 1 + 0) / 3
    assert f1(suggested, relevant) == pytest.approx(2 / (1 / precision + 1 / recall))
    assert f1(~relevant, relevant) == 0


def test_the_t_test_is_paired_and_two_sided():
    # The differences are 0.2, 0.2, 0.2 and 0.6: a mean of 0.3 with a standard error of 0.1.
    assert paired_p([0.2, 1, 0.4, 0.6], [0, 0.8, 0.2, 0]) == pytest.approx(2 * t.sf(3, df=3))
    assert paired_p([0.2, 0.4], [0.2, 0.4]) is None
    assert list(map(stars, (None, 0.05, 0.04, 0.009, 0.0009))) == ["", "", "*", "**", "***"]


def test_a_correlation_leaves_out_unknown_figures():
    assert correlation([1, None, 5, 90], [0.1, 0.9, 0.2, 0.3]) == pytest.approx(1)
    assert correlation([1, 1, 1], [0.1, 0.2, 0.3]) is None


def test_given_tags_earn_nothing_and_a_photo_counts_while_it_has_a_tag_left():
    test = Corpus.of([[Row(0, ["sea", "sand", "sun"]), Row(1, ["sea"])]], min_owners=1)
    methods = {"echo": lambda row, given: given, "all": lambda row, given: ["sea", "sand", "sun"]}
    table = compare(methods, test, most=10)
    assert table.photos == [2, 1, 1, 0, 0]
    assert table.rows[0].precision == [0, 0, 0, None, None]
    assert table.rows[1].precision[:3] == pytest.approx([(3 + 1) / 10, 2 / 5, 1 / 5])


def test_held_out_days_are_whole_and_come_after_the_history():
    rows = [
        Row(f"{owner}{day}{n}", ["tag"], owner=owner, taken=NOON + timedelta(days=day, minutes=n))
        for owner in "ab"
        for day in range(10)
        for n in range(3)
    ]
    training, test = split(rows)
    assert [row.id[:2] for row in test] == ["a8", "a9", "b8", "b9"]
    assert training == [row for row in rows if row.id[1] < "8"]


def test_rows_without_an_owner_are_parted_at_random():
    training, test = split([Row(id, ["tag"]) for id in range(1000)])
    assert len(test) == 200
    assert sorted(row.id for row in training + test) == list(range(1000))


def test_a_cloud_has_what_many_owners_tag_at_that_time_and_not_at_others():
    rows = [
        Row(0, [tag, "city"], owner=f"owner {n}", taken=NOON.replace(hour=hour))
        for n in range(12)
        for tag, hour in (("party", 23), ("sunrise", 6), ("sunset", 19), ("lunch", 13))
    ]
    rows += [Row(0, ["lunch", "city"], owner="owner 0", taken=NOON.replace(hour=6))] * 500
    rows += [Row(0, ["scan"], owner=f"owner {n}", taken=NOON.replace(hour=0)) for n in range(12)]
    expected = {"night": {"party": 1}, "morning": {"sunrise": 1}, "evening": {"sunset": 1}}
    found = clouds(Corpus.of([rows]))
    assert {
        part: {k: v for k, v in cloud.items() if v > 0.01} for part, cloud in found.items()
    } == expected
