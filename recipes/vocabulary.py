"""The words of the lexicon, their spellings, and which of them the starter pack offers."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from recipes.words import english, lists, meanings, tate
from recipes.words.place_tags import PlaceTags
from recipes.words.places import Place
from recipes.words.traits import Traits
from recipes.words.usage import Use, usage
from recipes.words.wordnet import Sense, wordnet
from tagahead.tags import identity
from tagahead.words.facets import Facet
from tagahead.words.lexicon import Trait
from tagahead.words.noise import is_noise

# The least Zipf frequency at which a dictionary word that the data lack is still worth offering.
_LEAST_ZIPF = {
    "animal": 1.7, "plant": 1.8, "food": 1.8, "object": 2.1, "artifact": 2.2, "phenomenon": 2.9,
    "body": 3.2, "substance": 3.2, "location": 3.2, "feeling": 3.0, "person": 3.3, "shape": 3.0,
}  # fmt: skip
_CONCRETE = ("animal", "plant", "food", "object", "artifact")
_TAXON = re.compile("(?:idae|aceae|formes|opsida|phyta|ptera|ales|ata)$")


@dataclass
class Word:
    """``source`` names the rule that gave the spelling; ``head`` is the key of a phrase's noun."""

    spelling: str
    source: str
    general: bool
    facet: Facet | None = None
    sense: Sense | None = None
    place: Place | None = None
    head: str | None = None
    traits: Trait = Trait.NONE


def build(data: Path) -> dict[str, str]:
    """The starter vocabulary: the spelling of each key."""
    return {key: word.spelling for key, word in words(data).items() if word.general}


@cache
def place_tags(data: Path) -> PlaceTags:
    return PlaceTags(usage(data))


@cache
def words(data: Path) -> dict[str, Word]:
    """By key. The first source to name a key gives its spelling."""
    uses, places = usage(data), place_tags(data)
    labels = {identity(label): label for label in _labels(data)}
    found: dict[str, Word] = {}
    for source in (
        _listed(uses),
        _aliases(uses),
        _places(places, uses),
        _dictionary(uses, labels),
        (_phrase(entry.split(), "common") for entry in lists.sections("phrases")["phrases"]),
        _labelled(labels),
        _tagged(uses),
        _others(),
    ):
        for word in source:
            found.setdefault(identity(word.spelling), word)
    traits = Traits(uses)
    rejected = lists.keys("rejects", "junk")
    for key, word in found.items():
        word.traits = traits.of(key, word.spelling, word.sense, is_place=word.place is not None)
        is_unfit = Trait.OFFENSIVE in word.traits or key in rejected or is_noise(key, found)
        word.general &= not is_unfit
    return found


def _is_shared(use: Use | None, owners: int) -> bool:
    """Whether enough people use a tag, and not only at the few places that some sets cover."""
    return use is not None and use.owners >= owners and use.worldwide >= owners - 1


def _labels(data: Path) -> Iterator[str]:
    yield from (term.text for term in tate.terms(data) if term.text.islower())
    with (data / "words" / "open-images-classes.csv").open(encoding="utf-8", newline="") as file:
        yield from (label for _, label in csv.reader(file))


def _listed(uses: dict[str, Use]) -> Iterator[Word]:
    for facet, entries in lists.sections("terms").items():
        for entry in entries:
            sense = meanings.sense_of(identity(entry), uses)
            if sense and meanings.facet_of("", sense).group != Facet(facet).group:
                sense = None
            is_basic = identity(entry) in lists.keys("kinds", "basic")
            chosen = Facet.GENERIC_OBJECT_INSTANCE if is_basic else Facet(facet)
            yield Word(entry, "listed", True, chosen, sense)


def _places(places: PlaceTags, uses: dict[str, Use]) -> Iterator[Word]:
    for key, place in places.named.items():
        is_used = place.weight > 0 and _is_shared(uses.get(key), 3 if place.weight > 50_000 else 6)
        general = (place.notable or is_used) and not place.name.replace(".", "").isupper()
        yield Word(
            place.name,
            "place" if place.weight else "site",
            general,
            Facet.SPECIFIC_LOCATION,
            place=place,
        )


def _aliases(uses: dict[str, Use]) -> Iterator[Word]:
    for entry in lists.sections("synonyms")["aliases"]:
        for name in re.split(" [=|] ", entry)[1:]:
            yield Word(name, "alias", _is_shared(uses.get(identity(name)), 8))


def _dictionary(uses: dict[str, Use], labels: dict[str, str]) -> Iterator[Word]:
    net = wordnet()
    for key in (*net.senses, *(key for key in (*uses, *labels) if key not in net.senses)):
        if key.isalpha() and len(key) > 1 and (sense := meanings.sense_of(key, uses)):
            spelling = _inflected(key, sense.lemma)
            use = uses.get(key, Use())
            is_name = key in english.names("first") and not _is_thing(key, sense, labels)
            is_word = (
                len(key) > 2
                and key not in english.JOINERS
                and not re.search("[A-Z.]{2}|^[A-Z][a-z]$", spelling)
            )
            is_wanted = _is_wanted(key, spelling, sense, use) or (
                key in labels and spelling.islower()
            )
            general = is_wanted and is_word and not is_name
            if general or use.owners or (spelling.isalpha() and english.zipf(key) >= 2.2):
                yield Word(spelling, "dictionary", general, meanings.facet_of(key, sense), sense)


def _is_wanted(key: str, spelling: str, sense: Sense, use: Use) -> bool:
    """Whether a dictionary word would be used as a tag: the less concrete, the more proof."""
    topic = sense.synset.topic
    if spelling[0].isupper() and _TAXON.search(key):
        return _is_shared(use, 12)
    if topic == "verb":
        return _is_shared(use, 3 if key.endswith("ing") else 6)
    if _is_shared(use, 3) or (use.owners >= 3 and topic in _CONCRETE and spelling.islower()):
        return True
    is_lemma = key in wordnet().senses
    if not spelling.isalpha():
        is_main = is_lemma and spelling == sense.synset.lemmas[0]
        is_known = use.owners > 0 or spelling.lower() in english.frequent("bigram")
        is_creature = not meanings.kinds("kinds", "watched").isdisjoint(sense.synset.ancestors)
        is_english = all(english.zipf(word) > 2 for word in spelling.split())
        return (
            topic in _CONCRETE
            and is_english
            and ((is_known and is_lemma) or (is_main and is_creature))
        )
    if not spelling.islower() or (key in english.names("last") and not use.owners):
        return False
    if use.owners:
        least = _LEAST_ZIPF.get(topic, 3.0 if use.owners > 1 else 9) - 0.5
        return english.zipf(key) >= least and (is_lemma or use.owners > 1)
    return is_lemma and english.zipf(key) >= _LEAST_ZIPF.get(topic, 9) and len(key) > 3


def _is_thing(key: str, sense: Sense, labels: dict[str, str]) -> bool:
    """Whether a first name is also a word that people would use for what it means."""
    is_seen = sense.synset.topic in ("animal", "plant", "food", "object")
    return (
        key in lists.keys("phrases", "names too")
        or sense.lemma.islower()
        and (sense.uses > 0 or key in labels or (is_seen and sense.rank == 0))
    )


def _inflected(key: str, lemma: str) -> str:
    """The key with the capitals and word breaks of the lemma that it is a form of."""
    if key in english.frequent("dictionary") and not lemma.isalpha() and english.zipf(key) > 2.8:
        return key
    end = matched = 0
    for at, letter in enumerate(lemma):
        if letter.isalnum():
            if key[matched : matched + 1] != letter.lower():
                break
            matched += 1
        end = at + 1
    return lemma[:end] + key[matched:]


def _labelled(labels: dict[str, str]) -> Iterator[Word]:
    """Open Images' and Tate's terms, less car models, Latin names and names of classes."""
    for label in labels.values():
        parts = label.split()
        is_loanword = label.isalpha() and len(label) > 3 and english.zipf(label) >= 2
        is_plain = len(parts) < 4 and all(map(english.is_plain, parts))
        if (
            (is_plain or is_loanword)
            and _is_about_photos(parts)
            and label not in english.names("first")
        ):
            yield _phrase(parts, "label")


def _tagged(uses: dict[str, Use]) -> Iterator[Word]:
    """Phrases that many people use, and words of other languages."""
    for key, use in uses.items():
        if (
            not _is_shared(use, 3)
            or not key.isalpha()
            or key in english.names("first")
            or wordnet().get(key)
        ):
            continue
        parts = use.spaced().split() or english.split(key)
        if _is_foreign(key):
            yield Word(key, "foreign", _is_shared(use, 4))
        elif 1 < len(parts) < 4 and all(map(english.is_plain, parts)) and _is_about_photos(parts):
            is_attested = use.spaced() or " ".join(parts) in english.frequent("bigram")
            if is_attested and key not in english.frequent("dictionary"):
                yield _phrase(parts, "phrase")


def _is_about_photos(parts: list[str]) -> bool:
    return lists.keys("rejects", "in phrases").isdisjoint(parts) and (
        parts[0]
        not in lists.keys("terms", "Specific Named Object Class") | lists.keys("rejects", "makers")
    )


def _is_foreign(key: str) -> bool:
    if re.fullmatch("[\u3040-\u30ff\u4e00-\u9fff]+", key):
        return True
    common = english.foreign_zipf(key)
    return len(key) > 3 and 3.0 < common < 5.7 and common > english.zipf(key) + 1.1


def _phrase(parts: list[str], source: str) -> Word:
    before_joiner = next((at for at, part in enumerate(parts) if part in english.JOINERS), 0)
    head = parts[before_joiner - 1] if len(parts) > 1 else None
    return Word(" ".join(map(english.cased, parts)), source, True, head=head)


def _others() -> Iterator[Word]:
    """Words that only the lists of traits and synonyms name."""
    for name in ("offensive", "personal", "ape", "vague", "solemn", "playful", "person"):
        yield from (Word(entry, "trait", False) for entry in lists.sections("traits")[name])
    for name in ("aliases", "near duplicates"):
        for entry in lists.sections("synonyms")[name]:
            yield from (
                Word(text, "synonym", name == "aliases") for text in re.split(" [=|] ", entry)
            )
