import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead import limits
from tagahead.errors import BadInput, TooLarge
from tagahead.tags import checked, identity, search_form, spelling, unique, words


@pytest.mark.parametrize(
    "spellings",
    [
        ["Golden Gate", "golden gate", "goldengate", "golden_gate", "#GoldenGate", " Golden-Gate "],
        ["Café", "café", unicodedata.normalize("NFD", "café"), "CAFÉ"],
        ["St. John's", "st johns", "St John’s"],
        ["Straße", "STRASSE"],
        ["ＵＫ", "UK", "U.K."],
    ],
)
def test_spellings_of_one_tag_share_an_identity(spellings):
    assert len(set(map(identity, spellings))) == 1
    assert unique(spellings) == [spelling(spellings[0])]


def test_different_tags_stay_apart():
    tags = ["año", "ano", "C", "C++", "C#", "007", "7", "1.8", "18", "猫", "🐈", "🐕", "?", "!"]
    tags += ["कल", "काल", "ばら", "はら"]
    assert unique(tags) == tags


def test_typing_ignores_accents_but_not_other_scripts_marks():
    assert search_form("Café") == "cafe"
    assert search_form("Tromsø") == "tromso"
    assert search_form("ばら") == "ばら"


def test_words_of_a_phrase():
    assert words("Golden Gate") == words("GoldenGate") == words("Golden-Gate") == ["Golden", "Gate"]


@given(st.text())
def test_a_tag_keeps_its_identity_when_stored(text):
    stored = spelling(text)
    assert spelling(stored) == stored
    assert identity(stored) == identity(text)
    assert bool(identity(stored)) == bool(stored)


def test_bad_tags_are_refused_with_the_cause():
    with pytest.raises(BadInput, match="empty"):
        checked(" \t\x00")
    with pytest.raises(TooLarge, match=str(limits.TAG_CHARACTERS)):
        checked("x" * (limits.TAG_CHARACTERS + 1))
