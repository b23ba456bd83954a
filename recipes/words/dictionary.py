"""WordNet's words and their inflections, and which of them anyone would use as a tag."""

import re
from collections.abc import Container, Iterable, Iterator

from recipes.words import english, lists, meanings
from recipes.words.usage import Use
from recipes.words.word import Word
from recipes.words.wordnet import Sense, wordnet

# The least Zipf frequency at which a word that the data lack is still worth offering.
_LEAST_ZIPF = {
    "animal": 1.7, "plant": 1.7, "food": 1.7, "object": 2.1, "artifact": 2.1, "phenomenon": 2.9,
    "body": 3.4, "substance": 3.2, "location": 3.2, "feeling": 3.0, "shape": 3.0,
}  # fmt: skip
_CONCRETE = ("animal", "plant", "food", "object", "artifact")
_TAXON = re.compile("^[A-Z].*(?:idae|aceae|formes|opsida|phyta|ptera|ales|ata)$")
_ABBREVIATION = re.compile("[A-Z.]{2}")


def dictionary_words(uses: dict[str, Use], labels: Iterable[str]) -> Iterator[Word]:
    """``labels`` are keys that another source vouches for."""
    vouched = set(labels)
    for key in sorted({*wordnet().senses, *uses, *vouched}):
        sense = meanings.sense_of(key, uses) if key.isalpha() and len(key) > 1 else None
        use = uses.get(key, Use())
        # "Mare" and "neve" are in WordNet, but people mean the sea and snow.
        if not sense or (
            use.owners and not sense.uses and key not in vouched and english.is_foreign(key)
        ):
            continue
        spelling = _inflected(key, sense.lemma)
        is_word = len(key) > 2 and key not in english.JOINERS and not _ABBREVIATION.search(spelling)
        is_wanted = _is_wanted(key, spelling, sense, use) or (key in vouched and spelling.islower())
        general = is_word and is_wanted and not _is_first_name(key, sense, vouched)
        if general or use.owners or (spelling.isalpha() and english.zipf(key) >= 2.2):
            yield Word(spelling, "dictionary", general, meanings.facet_of(key, sense), sense)


def _is_wanted(key: str, spelling: str, sense: Sense, use: Use) -> bool:
    """The less concrete a word is, the more owners must have used it."""
    topic = sense.synset.topic
    if _TAXON.search(spelling):
        return use.is_shared(12)
    if topic == "verb":
        return use.is_shared(3 if key.endswith("ing") else 6)
    if use.is_shared(3) or (use.owners >= 3 and topic in _CONCRETE and spelling.islower()):
        return True
    if meanings.is_under(sense.synset, "unseen"):
        return False
    is_lemma = key in wordnet().senses
    if not spelling.isalpha():
        return is_lemma and topic in _CONCRETE and _is_known_phrase(spelling, sense, use)
    if not spelling.islower():
        return False
    if use.owners:
        least = _LEAST_ZIPF.get(topic, 3.0 if use.owners > 1 or topic == "person" else 9) - 0.5
        # The commonest abstract words, such as "prior", say nothing on their own.
        most = 9 if topic in _LEAST_ZIPF else 4.4
        return least <= english.zipf(key) < most and (
            is_lemma or use.owners > 1 or topic in _CONCRETE
        )
    is_common = english.zipf(key) >= _LEAST_ZIPF.get(topic, 9)
    return is_lemma and is_common and len(key) > 3 and key not in english.names("last")


def _is_known_phrase(spelling: str, sense: Sense, use: Use) -> bool:
    is_species = spelling == sense.synset.lemmas[0] and meanings.is_under(sense.synset, "watched")
    is_known = use.owners or is_species or spelling.lower() in english.frequent("bigram")
    return bool(is_known) and all(english.zipf(word) > 2 for word in spelling.split())


def _is_first_name(key: str, sense: Sense, vouched: Container[str]) -> bool:
    """Unless it is also a word that people use for what it means."""
    if key not in english.names("first") or key in lists.keys("phrases", "names too"):
        return False
    is_seen = sense.rank == 0 and sense.synset.topic in ("animal", "plant", "food", "object")
    return not (sense.lemma.islower() and (sense.uses > 0 or key in vouched or is_seen))


def _inflected(key: str, lemma: str) -> str:
    """The key with the capitals and word breaks of the lemma that it is a form of."""
    if lemma.islower() and english.zipf(key) > 2.7:
        return key
    end = matched = 0
    for at, letter in enumerate(lemma):
        if letter.isalnum():
            if key[matched : matched + 1] != letter.lower():
                break
            matched += 1
        end = at + 1
    return lemma[:end] + key[matched:]
