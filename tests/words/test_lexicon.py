from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.tags import identity
from tagahead.words.lexicon import LEXICON, Lexicon, Trait
from tagahead.words.noise import is_noise


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.load()


@pytest.fixture(scope="module")
def general(lexicon):
    return lexicon.having(Trait.GENERAL)


def keys(texts):
    return [identity(text) for text in texts.split(", ")]


def test_the_tables_are_small():
    assert sum(path.stat().st_size for path in LEXICON.parent.iterdir()) < 4_000_000


def test_the_starter_vocabulary_is_large_and_clean(lexicon, general):
    assert len(general) >= 25_000
    assert [key for key in general if is_noise(key)] == []
    assert set(general).isdisjoint(lexicon.having(Trait.OFFENSIVE))
    assert set(general).isdisjoint(keys("amanda, David, john, Giuseppe, Jennifer, khalid"))


def test_the_starter_vocabulary_spans_the_world(lexicon, general):
    assert set(keys("Lagos, Tashkent, Asunción, Kerala, Fiji, Angkor Wat")) <= set(general)
    assert set(general).isdisjoint(keys("Chanonry Point, Bumpass Hell, Carrbridge"))
    places = [lexicon.broader(key) for key in general if Trait.PLACE in lexicon.traits(key)]
    continents = Counter(chain[-1] for chain in places if chain)
    assert continents["North America"] < 0.3 * len(places)
    assert min(continents[name] for name in ("Africa", "Asia", "South America")) > 150


def test_every_spelling_keeps_its_key(lexicon):
    every = lexicon.having(~Trait.NONE)
    assert [key for key in every if identity(lexicon.spelling(key)) != key] == []


def test_tags_are_spelled_as_people_write_them(lexicon):
    tags = "long exposure, black and white, Golden Gate Bridge, New York, sunset, Japanese garden, "
    tags += (
        "Christmas, HDR, São Paulo, golden retriever, rainforest, NYC, blanco y negro, street art"
    )
    assert [lexicon.spelling(key) for key in keys(tags)] == tags.split(", ")
    assert lexicon.spelling("qwzrtx") is None


@pytest.mark.parametrize(
    ("trait", "having", "lacking"),
    [
        (
            Trait.OFFENSIVE,
            "nigger, faggots, retard, porn, fuckyeah, drunk slut, Chinaman",
            "blue tit, Scunthorpe, cockpit, Montenegro, sperm whale, Essex, Indian, assassin",
        ),
        (
            Trait.PERSONAL,
            "fat, gay, Muslim, Muslims, asian, sexy, disabled, fat woman, gay pride 2012, Nigerian",
            "black and white, white, Japanese garden, friends, fox, church, woman",
        ),
        (Trait.APE, "gorilla, gorillas, monkey, chimp, baby orangutan, affe", "grape, monk, human"),
        (Trait.VAGUE, "nature, outdoor, outdoors, photo, photos", "beach, nature reserve"),
        (
            Trait.PLACE,
            "Paris, paris2012, China, NYC, Londres, 東京, Cliff Palace, Aviemore, Paris France",
            "nice, reading, bath, orange, turkey, mobile, split, beach, sunset, chiesa, agua",
        ),
        (Trait.LANDMARK, "Eiffel Tower, Taj Mahal, Golden Gate Bridge", "Paris, tower"),
        (Trait.SOLEMN, "memorial, war memorial, cemetery, Auschwitz", "park, memory"),
        (Trait.PLAYFUL, "playground, jungle gym, fun", "stone, display"),
        (Trait.PERSON, "man, women, selfie, bride, little girl", "dog, boxer, statue, kite"),
    ],
)
def test_traits(lexicon, trait, having, lacking):
    assert [key for key in keys(having) if trait not in lexicon.traits(key)] == []
    assert [key for key in keys(lacking) if trait in lexicon.traits(key)] == []


@pytest.mark.parametrize(
    "tags",
    [
        "tree, trees",
        "leaf, leaves",
        "child, children, kids",
        "grey, gray",
        "colour, colors",
        "b&w, black and white, monochrome",
        "USA, United States",
        "London, Londres",
        "zorblat, zorblats",
    ],
)
def test_near_duplicates_share_a_stem(lexicon, tags):
    assert len({lexicon.stem(key) for key in keys(tags)}) == 1


@pytest.mark.parametrize(
    "tags", ["glass, glasses", "new, news", "año, ano", "frog, toad", "sunset, sunrise", "C++, C#"]
)
def test_different_words_keep_apart(lexicon, tags):
    assert len({lexicon.stem(key) for key in keys(tags)}) == 2


def test_aliases_lead_to_starter_tags(lexicon, general):
    assert lexicon.aliases["nyc"] == "newyorkcity"
    assert set(lexicon.aliases.values()) <= set(general)


def test_the_hierarchy(lexicon):
    assert lexicon.broader("beagles") == ["dog", "animal"]
    assert lexicon.broader("westminster") == ["London", "England", "United Kingdom", "Europe"]
    assert "beagle" in lexicon.narrower("dogs")
    assert "Paris" in lexicon.narrower(identity("Île-de-France"))
    assert lexicon.broader("qwzrtx") == lexicon.narrower("qwzrtx") == []


def test_no_person_is_filed_under_animals(lexicon):
    people = {*lexicon.having(Trait.PERSON), *keys("human, Arab, Homo sapiens, queen")}
    assert [key for key in people if "animal" in lexicon.broader(key)] == []


def test_broader_tags_are_starter_tags(lexicon, general):
    above = {identity(tag) for key in general for tag in lexicon.broader(key)}
    assert above <= set(general)


@given(st.text(min_size=1, max_size=60))
def test_any_key_is_answered(lexicon, text):
    key = identity(text)
    assert (Trait.GENERAL in lexicon.traits(key)) <= (key in lexicon)
    assert lexicon.stem(key) or not key
