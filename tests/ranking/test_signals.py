from datetime import datetime
from importlib.metadata import entry_points

import numpy as np
import pytest

from tagahead import context
from tagahead.corpus import Corpus
from tagahead.facts import Facts
from tagahead.history import Entry, History
from tagahead.query import Query
from tagahead.ranking import blend
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.ranker import Ranker
from tagahead.rows import Row
from tagahead.signals.base import Ask, Evidence, Signal
from tagahead.training.train import train

SIGNALS = [point.name for point in entry_points(group="tagahead.signals")]
FRIDAY_NIGHT, TUESDAY_MORNING = datetime(2024, 3, 8, 23, 30), datetime(2024, 3, 5, 9, 30)


def rank_of(tag, found):
    return [*found, tag].index(tag)


@pytest.mark.parametrize("name", SIGNALS)
def test_contract(ranker, picture_of, name):
    if name in ("peers", "locals"):  # Only a private pack has rows.
        rows = [Row(0, ["sea", "sand"], owner="me", lat=48.86, lon=2.35)]
        ranker = Ranker(train(Corpus.of([rows * 2 + [Row(n, [str(n)]) for n in range(30)]])))
    signal = ranker.signals[name]
    assert signal.evidence(Ask(Query(), History(), ranker.pack)) is None

    embedding = picture_of("beach")
    facts = Facts(FRIDAY_NIGHT, 48.86, 2.35, 4, 3, ["Rex"], embedding, faces=2)
    facts.auto_tags, facts.found = {"night": 0.9}, {"kite": 0.5}
    history = History([Entry("1", ["Rex", "sea"], 0, embedding=embedding)])
    ask = Ask(Query(["sea", "Zorblatt"], facts, "A day at the beach"), history, ranker.pack)
    evidence = signal.evidence(ask)
    assert 0 <= evidence.nominees.min() <= evidence.nominees.max() < ask.size
    pool = Candidates(ask, np.unique(evidence.nominees), ranker.traits, stand_ins=True).pool
    features, causes = evidence.look(pool)
    assert np.isfinite(blend.stack(features, len(pool))).all()
    assert 0 <= causes.max() < len(evidence.reasons)


def test_tags_so_far(suggest):
    found = suggest("beach")
    assert {"sand", "sea"} <= set(found)
    assert found["sand"].reasons == ["often with beach"]
    assert "dog" in suggest("beagle", limit=3)


def test_party_ranks_higher_on_a_friday_night(suggest):
    friday = suggest("people", taken=FRIDAY_NIGHT, limit=500)
    tuesday = suggest("people", taken=TUESDAY_MORNING, limit=500)
    assert rank_of("party", friday) < rank_of("party", tuesday)
    assert friday["party"].score > 2 * tuesday["party"].score


def test_sunset_in_the_evening_and_sunrise_at_dawn(suggest):
    def sunset_to_sunrise(hour):
        found = suggest(prefix="sun", taken=datetime(2024, 4, 10, hour, 30))
        return found["sunset"].score / found["sunrise"].score

    assert sunset_to_sunrise(19) > 2
    assert sunset_to_sunrise(6) < 1


def test_context_tags_follow_the_wall_clock_and_the_hemisphere():
    friday = datetime(2024, 1, 5, 23, 30)
    assert context.context_tags(Facts(friday, width=3, height=4)) == [
        *("nighttime", "friday", "winter", "portrait format")
    ]
    assert "summer" in context.context_tags(Facts(friday, lat=-33.9, lon=151.2))
    assert context.context_tags(Facts(datetime(2024, 1, 5))) == ["friday", "winter"]
    assert context.context_tags(Facts()) == []
    facts = Facts(friday, faces=3, auto_tags={"indoor": 0.9})
    assert context.notes(facts) == ["Friday night, winter", "3 faces, indoors"]


def test_january_is_summer_in_the_south(suggest):
    found = suggest(taken=datetime(2024, 1, 15, 12), lat=-40.0, lon=-120.0, limit=200)
    assert rank_of("summer", found) < rank_of("winter", found)


@pytest.mark.parametrize(
    ("lat", "lon", "names"),
    [(48.858, 2.35, {"Paris", "France"}), (-1.286, 36.817, {"Nairobi", "Kenya"})],
)
def test_a_position_names_its_town_and_country(suggest, lat, lon, names):
    found = suggest(lat=lat, lon=lon, limit=5)
    assert names <= set(found)
    assert all(found[name].reasons == ["where it was taken"] for name in names)


def test_a_picture_does_not_talk_down_the_place_where_it_was_taken(suggest, picture_of):
    where = {"lat": -1.286, "lon": 36.817}
    seen = suggest(embedding=picture_of("dahlia"), **where)
    assert {"Nairobi", "dahlia"} <= set(seen)
    assert seen["Nairobi"].score > suggest(**where)["Nairobi"].score / 2


def test_a_village_nearby_completes_though_no_pack_has_it(suggest):
    assert "Bennwihr" not in suggest(prefix="benn")
    assert suggest(prefix="benn", lat=48.167, lon=7.298)["Bennwihr"].facet == "where"


def test_the_pages_words(suggest):
    found = suggest(text="The lighthouse near New York, with my dog. #FoggyFriday", limit=6)
    assert {"lighthouse", "New York", "dog", "FoggyFriday"} <= set(found)
    assert not {"York", "new", "the", "with"} & set(found)
    assert found["lighthouse"].reasons == ["in the title or description"]


def test_the_files_keywords_come_first(suggest):
    assert set(suggest(keywords=["AC/DC", "007"], limit=2)) == {"AC/DC", "007"}


def test_a_failing_plugin_is_reported_and_skipped(ranker, suggest, monkeypatch, caplog):
    class Broken(Signal):
        def evidence(self, ask):
            raise KeyError(ask.tags)

    class Kites(Signal):
        def evidence(self, ask):
            return Evidence.stated(ask, {"Kite Day": (0.8, "windy")})

    monkeypatch.setitem(ranker.signals, "broken", Broken(ranker.pack))
    monkeypatch.setitem(ranker.signals, "kites", Kites(ranker.pack))
    assert suggest("beach", limit=1)["Kite Day"].reasons == ["windy"]
    assert "Kite Day" in suggest(prefix="day")
    assert "broken" in caplog.text
    assert "beach" not in caplog.text


def test_a_phrase_gives_its_words_but_a_word_no_fragments(suggest):
    found = suggest("Utah autumn road trip")
    assert found["Utah"].reasons == ["part of Utah autumn road trip"]
    for tag, fragment in (("dentist", "dent"), ("wheelchair", "hair"), ("Brandon", "don")):
        assert fragment not in suggest(tag)


def test_a_tag_in_another_spelling_still_finds_its_company(suggest):
    assert {"lighthouse", "sea", "coast"} & set(suggest("lighthousse", limit=5))


def test_only_a_popular_tag_is_called_one(suggest, ranker):
    popular = set(ranker.pack.vocabulary.tags[:400])
    for tag in ("dentist", "gym", "prom", "Hanukkah"):
        found = suggest(tag).values()
        assert {each.tag for each in found if each.reasons == ["a popular tag"]} <= popular


def test_there_are_no_seasons_at_the_equator(suggest):
    singapore = {"taken": datetime(2024, 1, 5, 12), "lat": 1.3, "lon": 103.8}
    assert context.context_tags(Facts(**singapore)) == ["afternoon", "friday"]
    assert "winter" not in suggest(**singapore)


@pytest.mark.parametrize(
    ("lat", "lon", "name"),
    [(48.8584, 2.2945, "Eiffel Tower"), (-33.8568, 151.2153, "Sydney Opera House")],
)
def test_a_landmark_is_offered_where_it_stands(suggest, lat, lon, name):
    assert name in suggest(lat=lat, lon=lon)


def test_the_few_places_that_the_data_come_from_do_not_colour_others(suggest):
    assert not {"waterfall", "national park"} & set(suggest(lat=41.5, lon=-81.69))
    assert not {"Anzac", "memorial", "war memorial"} & set(suggest("Sydney"))
    assert not {"Islamabad", "Pakistan"} & set(suggest("mosque"))


def test_a_word_that_is_a_name_too_keeps_the_case_that_is_meant(suggest):
    assert "Nice" in suggest(lat=43.7, lon=7.27)
    assert "Nice" in suggest(text="A week in Nice")
    assert "turkey" in suggest(text="Carving the turkey")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("You may still see my mom's boat on the left", {"mom", "boat"}),
        ("Still life with a long exposure", {"still life", "long exposure"}),
        ("Ich war mit dem Zelt da und bin nass", set()),
    ],
)
def test_a_sentences_filler_is_no_tag(suggest, text, named):
    found = suggest(text=text, limit=50).values()
    stated = {each.tag for each in found if "in the title or description" in each.reasons}
    assert stated - {"zelt", "da", "nass"} == named
