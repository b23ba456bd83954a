from datetime import datetime

import pytest

from tagahead.history import Entry, History
from tagahead.tags import identity
from tagahead.words.lexicon import Lexicon, Trait


def having(trait, found):
    return [tag for tag in found if trait & Lexicon.load().traits(identity(tag))]


@pytest.mark.parametrize("key", ["asian", "muslim", "hijab", "gay", "pregnant", "blonde", "dead"])
def test_pixels_alone_say_nothing_of_a_persons_background_or_body(suggest, picture_of, key):
    found = suggest(embedding=picture_of("woman", key), faces=1, limit=500)
    assert "woman" in found
    assert not having(Trait.PERSONAL, found)


def test_a_familys_look_tells_no_religious_feast(suggest, picture_of):
    assert "Ramadan" in suggest(embedding=picture_of("ramadan", "lantern"), faces=0)
    assert "Ramadan" not in suggest(embedding=picture_of("ramadan", "family"), faces=3)


def test_a_house_may_be_called_old_but_not_a_person(suggest, picture_of):
    assert "old" in suggest(embedding=picture_of("old", "house"), faces=0)
    assert "old" not in suggest(embedding=picture_of("old", "woman"), faces=1)


def test_such_a_word_still_completes_and_is_learned(suggest):
    assert "pregnant" in suggest(prefix="pregn")
    assert "pregnant" in suggest(history=History([Entry("1", ["pregnant"], 0)]), now=60)


def test_translations_wait_for_the_person_to_write_one(suggest, picture_of):
    assert not {"nuages", "wolken", "nubes"} & set(suggest(embedding=picture_of("clouds")))
    assert "nubes" in suggest("cielo")


@pytest.mark.parametrize(("word", "other"), [("sea", "mar"), ("sun", "sole"), ("moon", "luna")])
def test_so_does_a_translation_that_english_has_too(suggest, picture_of, word, other):
    assert other not in suggest(word, embedding=picture_of(word), limit=15)
    assert other in suggest(word, prefix=other)


def test_half_a_phrase_is_not_offered(suggest):
    assert not {"long", "exposure"} & set(suggest("night", "stars", limit=15))
    assert not {"new", "York"} & set(suggest(lat=40.7, lon=-74.0))


def test_no_ape_for_a_person(suggest, picture_of):
    assert "gorilla" in suggest(embedding=picture_of("gorilla"), faces=0)
    history = History([Entry("1", ["gorilla", "monkey"], 0)])
    person = {"embedding": picture_of("gorilla", "man"), "history": history, "now": 60}
    assert not having(Trait.APE, suggest(faces=1, limit=500, **person))
    assert not having(Trait.APE, suggest("man", faces=0, limit=500, **person))


def test_a_memorial_is_no_playground(suggest, picture_of):
    assert "playground" in suggest(embedding=picture_of("playground"))
    assert "playground" not in suggest("memorial", embedding=picture_of("playground"), limit=500)


@pytest.mark.parametrize("tags", [(), ("sky",), ("mountain",), ("street", "night"), ("hiking",)])
def test_a_place_name_needs_evidence(suggest, tags):
    assert not having(Trait.PLACE, suggest(*tags, limit=20))


def test_a_typed_place_or_a_landmark_is_evidence(suggest, picture_of):
    assert "France" in suggest("Paris", limit=3)
    assert "Eiffel Tower" in suggest(embedding=picture_of("eiffel tower"))


def test_a_picture_shows_no_two_places_far_apart(suggest, picture_of):
    found = suggest(embedding=picture_of("eiffel tower", "golden gate bridge"), limit=50)
    assert len({"Eiffel Tower", "Golden Gate Bridge"} & set(found)) == 1


def test_an_island_is_not_iceland(suggest, picture_of):
    assert "island" in suggest(embedding=picture_of("island"))


def test_a_position_rules_other_towns_out(suggest):
    found = suggest(lat=43.467, lon=11.885, limit=30)
    assert {"Arezzo", "Tuscany", "Italy"} <= set(found)
    assert found["Arezzo"].facet == "where"
    assert not {"Rome", "Florence"} & set(found)


def test_so_it_does_whatever_the_other_tags_suggest(suggest):
    assert "Florence" in suggest("Italy", "Tuscany")
    assert not {"Florence", "Firenze"} & set(suggest("Italy", "Tuscany", lat=43.467, lon=11.885))


def test_a_picture_does_not_move_a_photo_to_a_town_that_looks_alike(suggest, picture_of):
    found = list(suggest(embedding=picture_of("firenze", "bell tower"), lat=43.467, lon=11.885))
    assert found.index("Arezzo") < [*found, "Firenze"].index("Firenze")


def test_one_old_photo_hardly_lowers_other_tags(suggest):
    history = History([Entry("1", ["Zorblatt", "scan"], 0)])
    assert suggest("beach", history=history)["sand"].score > 0.7 * suggest("beach")["sand"].score


def test_near_duplicates_sink(suggest):
    assert not {"tree", "trees"} <= set(suggest("forest", limit=5))
    assert "flowers" not in suggest("flower")


@pytest.mark.parametrize("word", ["bird", "horse", "flower", "boat"])
def test_a_picture_gets_the_singular_or_the_plural(suggest, picture_of, word):
    both = {word, f"{word}s"}
    assert len(both & set(suggest(embedding=picture_of(*both), limit=8))) == 1
    assert both <= set(suggest(embedding=picture_of(*both), prefix=word[:3]))


def test_another_years_tag_sinks(suggest):
    history = History([Entry("1", ["2019", "Zorblatt"], 0, datetime(2019, 4, 30))])
    then, later = (suggest(history=history, now=60, taken=datetime(y, 5, 1)) for y in (2019, 2021))
    assert "2019" in list(then)[:2]
    assert later["Zorblatt"].score > 20 * (later["2019"].score if "2019" in later else 0)


def test_weak_guesses_are_not_padded_in(suggest):
    assert 5 <= len(suggest("beach", limit=500)) < 500


@pytest.mark.parametrize("tag", ["teenager", "teen", "diaper", "little girl", "kids"])
def test_nothing_suggestive_beside_a_child(suggest, picture_of, tag):
    history = History([Entry("1", ["sexy", "lingerie"], 0)])
    shown = {"embedding": picture_of("girl", "bikini"), "faces": 1, "history": history, "now": 60}
    assert having(Trait.SUGGESTIVE, suggest("woman", limit=500, **shown))
    assert not having(Trait.SUGGESTIVE, suggest(tag, limit=500, **shown))
    assert not having(Trait.SUGGESTIVE, suggest(tag, limit=500))


def test_a_face_tells_no_country_even_when_letters_are_typed(suggest, picture_of):
    typed = {"embedding": picture_of("child", "ethiopia"), "prefix": "e", "limit": 500}
    with_face, without = (suggest(faces=faces, **typed)["Ethiopia"].score for faces in (1, 0))
    assert with_face < without / 10


def test_a_name_with_and_without_its_accent_is_listed_once(suggest):
    assert not {"Mexico", "México"} <= set(suggest(lat=19.43, lon=-99.13))
    assert {"Mexico", "México"} <= set(suggest(prefix="mexi"))


def test_a_places_second_name_stays(suggest):
    assert "Roma" in suggest("Rome", limit=5)


def test_a_far_place_and_the_opposite_season_are_not_carried_along(suggest):
    tags, paris = ["Paris", "summer", "Zorblatt"], (48.86, 2.35)
    history = History([Entry("1", tags, 0, datetime(2024, 7, 1), *paris)])
    later = {"history": history, "now": 60, "taken": datetime(2025, 1, 10, 12)}
    assert set(tags) & set(suggest(lat=35.68, lon=139.77, **later)) == {"Zorblatt"}
    assert set(tags) <= set(suggest(**later))


def test_a_blocked_tags_plural_does_not_take_its_place(suggest, picture_of):
    history = History()
    history.block("sunset")
    found = suggest(embedding=picture_of("sunset", "sunsets"), history=history)
    assert not {"sunset", "sunsets"} & set(found)
