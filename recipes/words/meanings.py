"""From a word to the sense that it has on a photo, and from a sense to its facet and its kind."""

import math
import re
from functools import cache

from recipes.words import english, lists
from recipes.words.usage import Use
from recipes.words.wordnet import Sense, Synset, wordnet
from tagahead.tags import identity
from tagahead.words.facets import Facet

# How much likelier a sense is on a photo than in a text, by WordNet's topic.
_SEEN = {
    "animal": 1.0, "plant": 1.0, "object": 0.9, "food": 0.8, "artifact": 0.7, "phenomenon": 0.5,
    "body": 0.5, "location": 0.3, "feeling": 0.3, "time": 0.2, "substance": 0.2, "verb": -1.0,
}  # fmt: skip
_THINGS = "top animal artifact body food object person phenomenon plant substance"
_BY_TOPIC = {
    Facet.GENERIC_OBJECT_CLASS: _THINGS,
    Facet.GENERIC_ACTIVITY: "act verb process",
    Facet.GENERIC_EVENT: "event",
    Facet.GENERIC_TIME: "time",
    Facet.ABSTRACT_CONCEPT: "attribute feeling motive state",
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
def _kinds(section: str) -> frozenset[Synset]:
    return frozenset(map(wordnet().named, lists.sections("kinds")[section]))


def is_under(synset: Synset, section: str) -> bool:
    """Whether a sense is, or is a kind of, one in that section of the list of kinds."""
    return not _kinds(section).isdisjoint(synset.ancestors)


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
        nouns = [sense for sense in english.common_senses(singular) if sense.synset.pos == "n"]
        return _likeliest(singular, nouns, uses) or next(iter(senses), None)
    return _likeliest(key, senses, uses)


def _likeliest(key: str, senses: list[Sense], uses: dict[str, Use]) -> Sense | None:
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
    verb_uses = _verb_uses(key)

    def score(sense: Sense) -> float:
        topic = sense.synset.topic
        fit = sum(
            company.get(word, 0) for word in _signature(sense.synset) if not word.startswith(key)
        )
        return (
            _SEEN.get(topic, 0)
            + 0.45 * math.log1p(sense.uses)
            - 0.7 * math.log1p(sense.rank)
            + min(0.5 * fit, 2.5)
            + (1.0 if topic == "act" and verb_uses > 3 else 0)
            - (1.3 if sense.lemma[0].isupper() and sense.synset.pos == "n" else 0)
            - (0.8 if not sense.lemma.isalpha() and key in english.frequent("dictionary") else 0)
        )

    return max(senses, key=score, default=None)


def _verb_uses(key: str) -> int:
    """How often WordNet's texts use the verb that a word in ``-ing`` comes from."""
    verb = wordnet().base(key, "v") if key.endswith("ing") else None
    return sum(sense.uses for sense in wordnet().get(verb or "") if sense.synset.pos == "v")


def facet_of(key: str, sense: Sense) -> Facet:
    synset = sense.synset
    if key in lists.keys("kinds", "basic"):
        return Facet.GENERIC_OBJECT_INSTANCE
    if synset.pos == "v" and key.endswith("ed"):
        return Facet.ADJECTIVE
    is_mostly_verb = _verb_uses(key) > 5 * (sense.uses + 1)
    if is_mostly_verb and synset.topic in ("adj", "communication", "attribute"):
        return Facet.GENERIC_ACTIVITY
    is_named = sense.lemma.istitle()
    if synset.topic == "time" and is_named:
        is_holiday = wordnet().named("day.3") in synset.ancestors
        return Facet.SPECIFIC_EVENT_CLASS if is_holiday else Facet.SPECIFIC_TIME
    for section, facet in _BY_KIND.items():
        if is_under(synset, section):
            return facet
    facet = next(
        (f for f, topics in _BY_TOPIC.items() if synset.topic in topics.split()),
        Facet.RELATED_CONCEPT,
    )
    return (
        Facet.SPECIFIC_OBJECT_CLASS if is_named and facet is Facet.GENERIC_OBJECT_CLASS else facet
    )


def sure_kind(sense: Sense, uses: dict[str, Use]) -> str | None:
    """The everyday word above a word, unless it rests on a doubtful choice of sense."""
    key = identity(sense.lemma)
    kind = _kind(key, sense)
    is_human = wordnet().named("hominid") in sense.synset.ancestors
    if not kind or is_human or (sense.synset.topic == "person" and sense.lemma[0].isupper()):
        return None
    senses = english.common_senses(key)
    agreeing = [other for other in senses if _kind(key, other) == kind]
    weights = [sum(s.uses + 1 / (1 + s.rank) for s in group) for group in (agreeing, senses)]
    use = uses.get(key, Use())
    above = {everyday().get(synset, key) for synset in sense.synset.ancestors} - {key}
    beside = sum(not above.isdisjoint(sample) for sample in use.samples)
    is_borne_out = beside >= max(2, 0.12 * len(use.samples))
    return kind if key in _settled() or is_borne_out or weights[0] > 0.55 * weights[1] else None


def _kind(key: str, sense: Sense) -> str | None:
    above = [synset for synset in sense.synset.ancestors if everyday().get(synset, key) != key]
    # WordNet also reaches "animal" from a dog by a short cut, which must not win over "dog".
    lowest = (a for a in above if not any(a is not b and a in b.ancestors for b in above))
    return next((everyday()[synset] for synset in lowest), None)
