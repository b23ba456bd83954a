"""From a word to the sense that it has on a photo, and from a sense to its facet and its kind."""

import math
import re
from functools import cache

from recipes.words import english, lists
from recipes.words.usage import Use
from recipes.words.wordnet import Sense, Synset, wordnet
from tagahead.tags import identity
from tagahead.words.facets import Facet

_SEEN = {"animal": 1.0, "plant": 1.0, "object": 0.9, "food": 0.8, "artifact": 0.7, "phenomenon": 0.5,
         "body": 0.5, "location": 0.3, "feeling": 0.3, "time": 0.2, "substance": 0.2, "verb": -1.0}  # fmt: skip
_BY_TOPIC = {
    Facet.GENERIC_OBJECT_CLASS: "top animal artifact body food object person phenomenon plant substance",
    Facet.GENERIC_ACTIVITY: "act verb process",
    Facet.GENERIC_EVENT: "event",
    Facet.GENERIC_TIME: "time",
    Facet.ABSTRACT_CONCEPT: "attribute feeling motive state cognition",
    Facet.ADJECTIVE: "adj shape",
}
_BY_KIND = {
    "generic location": Facet.GENERIC_LOCATION,
    "look": Facet.ADJECTIVE,
    "topic": Facet.TOPIC,
    "event": Facet.GENERIC_EVENT,
    "thing": Facet.GENERIC_OBJECT_CLASS,
}


@cache
def kinds(name: str, section: str) -> frozenset[Synset]:
    return frozenset(map(wordnet().named, lists.sections(name)[section]))


@cache
def everyday() -> dict[Synset, str]:
    """The senses that may be offered as broader tags, each with the key to offer."""
    entries = (entry.partition(" = ") for entry in lists.sections("kinds")["everyday"])
    return {
        wordnet().named(name): identity(word or name.split(".")[0]) for name, _, word in entries
    }


@cache
def _settled() -> dict[str, Synset]:
    listed = {
        identity(name.split(".")[0]): wordnet().named(name)
        for name in lists.sections("kinds")["senses"]
    }
    return {key: synset for synset, key in reversed(everyday().items())} | listed


@cache
def _signature(synset: Synset) -> frozenset[str]:
    """Words likely to be tagged beside a word in this sense."""
    near = [other for other, steps in synset.ancestors.items() if steps < 3 or other in everyday()]
    lemmas = (identity(lemma) for other in near for lemma in other.lemmas)
    return frozenset((*lemmas, *re.findall("[a-z]{3,}", synset.gloss)))


def sense_of(key: str, uses: dict[str, Use]) -> Sense | None:
    """The likeliest sense, by WordNet's order, by what can be seen, and by the tags beside it."""
    senses = english.common_senses(key)
    singular = wordnet().base(key, "n")
    if singular and key not in lists.keys("synonyms", "not plurals"):
        return sense_of(singular, uses) or (senses[0] if senses else None)
    if key in _settled():
        synset = _settled()[key]
        return next((s for s in senses if s.synset is synset), Sense(senses[0].lemma, synset, 0, 0))
    if len(senses) < 2:
        return next(iter(senses), None)
    use = uses.get(key, Use())
    company = {
        other: count / (len(use.samples) + 3) * math.log(30_000 / (uses[other].owners + 10))
        for other, count in use.company().items()
        if other != key and count > 1
    }
    verb = wordnet().base(key, "v") if key.endswith("ing") else None
    verb_uses = sum(sense.uses for sense in wordnet().get(verb or "") if sense.synset.pos == "v")

    def score(sense: Sense) -> float:
        topic = sense.synset.topic
        fit = sum(
            company.get(word, 0) for word in _signature(sense.synset) if not word.startswith(key)
        )
        return (
            _SEEN.get(topic, 0)
            + 0.35 * math.log1p(sense.uses)
            - 0.7 * math.log1p(sense.rank)
            + min(0.5 * fit, 2.5)
            + (1.0 if topic == "act" and verb_uses > 3 else 0)
            - (0.4 if sense.lemma[0].isupper() and sense.synset.pos == "n" else 0)
            - (0.8 if not sense.lemma.isalpha() and key in english.frequent("dictionary") else 0)
        )

    return max(senses, key=score, default=None)


def facet_of(key: str, sense: Sense) -> Facet:
    synset = sense.synset
    if key in lists.keys("kinds", "basic"):
        return Facet.GENERIC_OBJECT_INSTANCE
    if synset.pos == "v" and key.endswith("ed"):
        return Facet.ADJECTIVE
    is_named = sense.lemma.istitle()
    if synset.topic == "time" and is_named:
        is_holiday = wordnet().named("day.3") in synset.ancestors
        return Facet.SPECIFIC_EVENT_CLASS if is_holiday else Facet.SPECIFIC_TIME
    for section, facet in _BY_KIND.items():
        if not kinds("kinds", section).isdisjoint(synset.ancestors):
            return facet
    facet = next(
        (f for f, topics in _BY_TOPIC.items() if synset.topic in topics.split()),
        Facet.RELATED_CONCEPT,
    )
    return (
        Facet.SPECIFIC_OBJECT_CLASS if is_named and facet is Facet.GENERIC_OBJECT_CLASS else facet
    )


def kind_of(key: str, sense: Sense) -> str | None:
    """The key of the nearest everyday word above this sense."""
    above = [synset for synset in sense.synset.ancestors if everyday().get(synset, key) != key]
    # WordNet also reaches "animal" from a dog by a short cut, which must not win over "dog".
    lowest = (a for a in above if not any(a is not b and a in b.ancestors for b in above))
    return next((everyday()[synset] for synset in lowest), None)
