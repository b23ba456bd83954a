"""The words of the lexicon, their spellings, and which of them the starter pack offers."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from recipes.words import lists, meanings, phrases, tate
from recipes.words.dictionary import dictionary_words
from recipes.words.place_tags import PlaceTags
from recipes.words.traits import LISTED, Traits
from recipes.words.usage import Use, usage
from recipes.words.word import Word
from tagahead.tags import identity
from tagahead.words.facets import Facet
from tagahead.words.lexicon import Trait
from tagahead.words.noise import is_noise


def build(data: Path) -> dict[str, str]:
    """The starter vocabulary: the spelling of each key."""
    return {key: word.spelling for key, word in words(data).items() if word.general}


@cache
def place_tags(data: Path) -> PlaceTags:
    return PlaceTags(usage(data))


@cache
def words(data: Path) -> dict[str, Word]:
    """By key. The first source to name a key gives its spelling."""
    uses = usage(data)
    labels = {identity(label): label for label in _labels(data)}
    found: dict[str, Word] = {}
    for source in (
        _terms(uses),
        phrases.listed_phrases(uses),
        _aliases(uses),
        _places(place_tags(data), uses),
        dictionary_words(uses, labels),
        phrases.labelled_phrases(labels.values()),
        phrases.tagged_phrases(uses),
        _others(),
    ):
        for word in source:
            found.setdefault(identity(word.spelling), word)
    traits = Traits(uses)
    for key, word in found.items():
        word.traits = traits.of(key, word)
        is_filler = word.source == "dictionary" and not uses.get(key, Use()).is_shared(3)
        is_risky = Trait.PERSONAL in word.traits or traits.has_insulting_sense(key)
        is_junk = key in lists.keys("rejects", "junk") or is_noise(key, found)
        if Trait.OFFENSIVE in word.traits or is_junk or (is_filler and is_risky):
            word.general = False
    return found


def _labels(data: Path) -> Iterator[str]:
    yield from (term.text for term in tate.terms(data) if term.text.islower())
    with (data / "words" / "open-images-classes.csv").open(encoding="utf-8", newline="") as file:
        yield from (label for _, label in csv.reader(file))


def _terms(uses: dict[str, Use]) -> Iterator[Word]:
    for name, entries in lists.sections("terms").items():
        for entry in entries:
            key = identity(entry)
            is_basic = key in lists.keys("kinds", "basic")
            facet = Facet.GENERIC_OBJECT_INSTANCE if is_basic else Facet(name)
            sense = meanings.sense_of(key, uses)
            if sense and entry[0].isupper() != sense.lemma[0].isupper():
                sense = None
            agrees = sense and meanings.facet_of(key, sense).group == facet.group
            yield Word(entry, "listed", True, facet, sense if agrees else None)


def _aliases(uses: dict[str, Use]) -> Iterator[Word]:
    for _, *others in lists.groups("aliases"):
        for name in others:
            yield Word(name, "alias", uses.get(identity(name), Use()).is_shared(8))


def _places(places: PlaceTags, uses: dict[str, Use]) -> Iterator[Word]:
    for key, place in places.named.items():
        owners = 3 if place.weight > 50_000 else 6
        is_used = place.weight > 0 and uses.get(key, Use()).is_shared(owners)
        general = (place.notable or is_used) and not re.fullmatch("[A-Z.]+", place.name)
        yield Word(place.name, "place", general, Facet.SPECIFIC_LOCATION, place=place)


def _others() -> Iterator[Word]:
    """Words that only the lists of traits and synonyms name."""
    for section in LISTED:
        yield from (Word(entry, "trait", False) for entry in lists.sections("traits")[section])
    yield from (Word(name, "alias", True) for name, *_ in lists.groups("aliases"))
    for group in lists.groups("near duplicates"):
        yield from (Word(name, "synonym", False) for name in group)
