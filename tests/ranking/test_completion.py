import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.completion import Completer, ways_in
from tagahead.history import Entry, History

letters = st.text("abcd", min_size=1, max_size=6)


def completer_of(tags, first=0):
    return Completer.of((*way, id) for id, tag in enumerate(tags, first) for way in ways_in(tag))


def slips(typed):
    """Every text one slip away; the last letter can only be one too many."""
    for at in range(len(typed)):
        head, after = typed[:at], typed[at + 1 :]
        yield head + after
        if after:
            yield head + after[0] + typed[at] + after[1:]
            yield from (head + letter + rest for letter in "abcd" for rest in (after, typed[at:]))


@given(st.lists(letters, max_size=40), letters)
def test_it_finds_what_a_scan_finds(tags, typed):
    completer = completer_of(tags[::2]).joined(completer_of(tags[1::2], len(tags[::2])))
    tags = tags[::2] + tags[1::2]
    assert {tags[id] for id in completer.typed(typed)[0]} == {
        t for t in tags if t.startswith(typed)
    }
    near = {tag for tag in tags if tag.startswith(tuple(slips(typed)))}
    assert {tags[id] for id in completer.mistyped(typed)[0]} == near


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
