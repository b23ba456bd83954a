import json

import pytest

from tagahead.encoder.photos import embed_photos
from tagahead.history import Entry, History
from tagahead.settings import Settings

NOW = 1.8e9


@pytest.fixture(scope="module")
def photos_of(shared):
    folder = shared / "data/corel5k"
    rows = [json.loads(line) for line in (folder / "test.jsonl").read_text().splitlines()]

    def photos_of(word, count):
        paths = [folder / row["image"] for row in rows if word in row["tags"]][:count]
        return embed_photos(Settings.from_env(), paths)

    return photos_of


@pytest.mark.parametrize("subject", ["tiger", "foals", "locomotive"])
@pytest.mark.parametrize("age", [5, 30 * 86400])
def test_a_private_tag_follows_its_subject(suggest, photos_of, subject, age):
    *known, fourth = photos_of(subject, 4)
    history = History(
        Entry(str(n), ["Zorblatt"], NOW - age - n, embedding=photo) for n, photo in enumerate(known)
    )
    found = suggest(embedding=fourth, history=history, now=NOW, limit=3)
    assert "Zorblatt" in found
    for word in ("jet", "coral", "statue", "cars"):
        assert "Zorblatt" not in suggest(embedding=photos_of(word, 1)[0], history=history, now=NOW)


@pytest.mark.parametrize("word", ["jet", "coral", "statue", "petals"])
def test_a_new_word_is_offered_on_the_next_photo_whatever_it_shows(suggest, photos_of, word):
    history = History([Entry("1", ["Zorblatt"], NOW - 5, embedding=photos_of("tiger", 1)[0])])
    assert "Zorblatt" in suggest(embedding=photos_of(word, 1)[0], history=history, now=NOW)
