from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.completion import MISSED, SWAPPED, WRONG, Completer, ways_in
from tagahead.history import Entry, History

ALPHABET = "abcѡѣ"  # The last two are of another block, and have the low bytes of a and c.
letters = st.text(ALPHABET, min_size=1, max_size=6)


def completer_of(tags, first=0):
    return Completer.of((*way, id) for id, tag in enumerate(tags, first) for way in ways_in(tag))


def slips(typed):
    """Every text one slip away, with its likelihood; the last letter can only be one too many."""
    for at, letter in enumerate(typed):
        head, after = typed[:at], typed[at + 1 :]
        yield head + after, WRONG
        if after:
            yield head + after[0] + letter + after[1:], SWAPPED
            for other in (each for each in ALPHABET if ord(each) // 128 == ord(letter) // 128):
                yield head + other + letter + after, MISSED
                if other != letter:
                    yield head + other + after, WRONG


def scan(tags, texts):
    return sorted((tag, weight) for text, weight in texts for tag in tags if tag.startswith(text))


@given(st.lists(letters, max_size=40), letters, st.sampled_from(["", "ab", "abcab", "abcabcabc"]))
def test_it_finds_what_a_scan_finds(tails, tail, stem):
    tags, typed = [stem + each for each in tails], stem + tail
    tags += [text + tail for text, _ in islice(slips(typed), 0, None, 5)]
    half = len(tags) // 2
    completer = completer_of(tags[:half]).joined(completer_of(tags[half:], half))
    begun = sorted(tags[id] for id in completer.typed(typed)[0])
    assert begun == [tag for tag, _ in scan(tags, [(typed, 1)])]
    ids, weights = completer.mistyped(typed)
    near = sorted((tags[id], round(float(w), 6)) for id, w in zip(ids, weights, strict=True))
    assert near == scan(tags, slips(typed))


@pytest.mark.parametrize(
    ("typed", "tag"),
    [
        ("suns", "sunset"),
        ("SUNS", "sunset"),
        ("longexp", "long exposure"),
        ("long exp", "long exposure"),
        ("#LongExp", "long exposure"),
        ("gate", "Golden Gate"),
        ("snuse", "sunset"),
        ("sumset", "sunset"),
        ("arhitec", "architecture"),
        ("moountai", "mountain"),
        ("nyc", "New York"),
    ],
)
def test_the_starter_pack_completes(suggest, typed, tag):
    assert any(found.startswith(tag) for found in suggest(prefix=typed, limit=6))


@pytest.mark.parametrize(
    ("typed", "tag"),
    [
        ("cafe", "Café Tortoni"),
        ("東", "東京タワー"),
        ("タワ", "東京タワー"),
        ("00", "007"),
        ("c+", "C++"),
    ],
)
def test_own_tags_complete_in_any_script(suggest, typed, tag):
    assert tag in suggest(prefix=typed, history=History([Entry("1", [tag], 0)]))


def test_the_context_orders_completions(suggest):
    assert next(iter(suggest("beach", "ocean", prefix="s"))) in {"sand", "sea", "sunset"}
    assert next(iter(suggest("winter", "cold", prefix="s"))) == "snow"


def test_both_forms_complete_once_letters_are_typed(suggest):
    assert {"tree", "trees"} <= set(suggest(prefix="tre"))


def test_nonsense_completes_to_nothing(suggest):
    assert not suggest(prefix="qqxzzjw")


@given(st.text(max_size=30), st.integers(1, 30))
def test_any_prefix_gets_a_well_formed_answer(suggest, prefix, limit):
    found = suggest("sky", prefix=prefix, limit=limit)
    scores = [each.score for each in found.values()]
    assert len(found) <= limit
    assert "sky" not in found
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
