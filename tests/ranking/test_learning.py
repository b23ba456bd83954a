from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagahead.history import Entry, History
from tagahead.query import Query

NOW, DAY = 1.8e9, 86400


@pytest.mark.parametrize("tag", ["Zorblatt", "2019", "UK", "猫", "Nikon D90"])
def test_a_tag_on_one_photo_is_offered_on_the_next(suggest, tag):
    history = History([Entry("1", [tag], NOW - 600)])
    found = suggest(history=history, now=NOW, limit=5)
    assert found[tag].reasons[0] == "you used it 10 minutes ago"


def test_a_tag_is_shown_as_the_person_writes_it(suggest):
    history = History([Entry("1", ["LongExposure"], NOW)])
    found = suggest(prefix="long e", history=history, now=NOW)
    assert "LongExposure" in found
    assert "long exposure" not in found


def test_own_pairs_and_places_bring_old_tags_back(suggest):
    entries = [Entry(f"a{n}", ["allotment", "Plot 9"], NOW - 90 * DAY * (n + 1)) for n in range(3)]
    entries += [Entry(f"b{n}", ["Hut"], NOW - 400 * DAY - n, lat=61.0, lon=9.0) for n in range(2)]
    entries += [Entry(f"c{n}", [f"thing{n}"], NOW - DAY * n, lat=40.0, lon=-3.0) for n in range(40)]
    history = History(entries)
    usual = suggest(history=history, now=NOW, limit=10)
    assert "Hut" not in usual
    paired = suggest("allotment", history=history, now=NOW, limit=3)
    assert "you often use it with allotment" in paired["Plot 9"].reasons
    assert "Plot 9" not in list(usual)[:3]
    assert paired["Plot 9"].score > 0.1
    there = suggest(history=history, now=NOW, lat=61.0, lon=9.0, limit=3)
    assert "you used it near here" in there["Hut"].reasons


def test_a_photo_from_an_old_outing_gets_that_outings_tags(suggest):
    def entry(year):
        taken = datetime(year, 5, 1, 12)
        return Entry(str(year), [f"trip {'abcdefgh'[year - 2010]}"], taken.timestamp(), taken)

    history = History(map(entry, range(2010, 2018)))
    found = suggest(history=history, now=NOW, taken=datetime(2012, 5, 1, 13), limit=1)
    assert found["trip c"].reasons[0] == "you used it on this outing"


def test_a_dismissed_tag_sinks_and_a_blocked_one_goes(suggest):
    before = suggest("beach", limit=100)
    top = next(iter(before))
    assert top not in suggest("beach", limit=100, dismissed=[top])
    history = History()
    history.dismiss(top)
    assert list(suggest("beach", limit=100, history=history)).index(top) > 0
    history.block(top.upper())
    history.put(Entry("1", [top], NOW))
    assert top not in suggest("beach", limit=100, history=history, now=NOW)
    assert top not in suggest(prefix=top, history=history, now=NOW)
    history.unblock(top)
    assert top in suggest(prefix=top, history=history, now=NOW)


def test_an_alias_finds_its_tag_and_gives_way_to_it(suggest):
    history = History()
    history.alias("sea", "Das Meer")
    assert "Das Meer" in suggest(prefix="sea", history=history)
    found = suggest("beach", history=history)
    assert "Das Meer" in found
    assert "sea" not in found


def test_a_photo_teaches_itself_nothing(ranker):
    history = History([Entry("this", ["Zorblatt"], NOW)])
    assert not ranker.rank(Query(entry="this", now=NOW), history).top("zorbl", 5)


tag_lists = st.lists(st.sampled_from(["Rex", "rex", "SUNSET", "sea", "Plot 9", "猫"]), max_size=4)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.none() | tag_lists), max_size=12))
def test_removing_takes_back_all_that_was_taught(suggest, changes):
    history, final = History(), {}
    for id, tags in changes:
        final.pop(id, None)
        if tags is None:
            history.drop(id)
        else:
            history.put(final.setdefault(id, Entry(id, tags, NOW - ord(id) * 1000)))
    fresh = History(final.values())
    for prefix in ("", "r", "plo"):
        answers = [suggest(prefix=prefix, history=each, now=NOW) for each in (history, fresh)]
        lived, rebuilt = ({tag.lower(): s.score for tag, s in a.items()} for a in answers)
        assert lived == pytest.approx(rebuilt, abs=2e-4)
