"""The traits of a word, from the lists and from where its sense stands in WordNet."""

import re

from recipes.words import english, lists, meanings
from recipes.words.usage import Use
from recipes.words.word import Word
from recipes.words.wordnet import Sense, Synset, wordnet
from tagahead.tags import identity, words
from tagahead.words.lexicon import INHERITED, Trait

LISTED = {
    "offensive": Trait.OFFENSIVE,
    "personal": Trait.PERSONAL,
    "ape": Trait.APE,
    "vague": Trait.VAGUE,
    "solemn": Trait.SOLEMN,
    "playful": Trait.PLAYFUL,
    "person": Trait.PERSON,
    "child": Trait.CHILD,
    "unkind": Trait.UNKIND,
    "suggestive": Trait.SUGGESTIVE,
}


class Traits:
    def __init__(self, uses: dict[str, Use]) -> None:
        named = wordnet().named
        self._uses = uses
        self._obscenity = re.compile("|".join(lists.sections("traits")["obscene fragments"]))
        self._insults = {named("ethnic slur"), named("obscenity.2"), named("disparagement")}
        self._lands = set(map(named, ("country.2", "continent", "geographical area", "language")))
        self._person, self._primate, self._human = map(named, ("person", "primate.2", "hominid"))

    def of(self, key: str, word: Word) -> Trait:
        if word.place:
            return self._listed(key) & (Trait.OFFENSIVE | Trait.SOLEMN)
        traits = self._of_word(key, word.sense)
        if self._obscenity.search(key):
            traits |= Trait.OFFENSIVE
        parts = [identity(part) for part in words(word.spelling)]
        if len(parts) < 2:
            return traits
        *first, last = (self._of_word(part, meanings.sense_of(part, self._uses)) for part in parts)
        if not word.sense and key not in lists.keys("traits", "harmless"):
            traits |= last & (INHERITED | Trait.PERSON) & ~Trait.PERSONAL
            traits |= self._listed(parts[-1]) & Trait.PERSONAL
        for part, found in zip(parts, first, strict=False):
            traits |= found & Trait.SOLEMN
            # Only of a person: a Japanese garden is not personal, nor a sperm whale offensive.
            if Trait.PERSON in traits:
                traits |= found & (
                    Trait.OFFENSIVE | Trait.PERSONAL | Trait.CHILD | Trait.SUGGESTIVE
                )
                if part in lists.keys("traits", "skin words"):
                    traits |= Trait.PERSONAL
        return traits

    def has_insulting_sense(self, key: str) -> bool:
        return any(self._is_insult(sense.synset) for sense in english.common_senses(key))

    def _listed(self, key: str) -> Trait:
        forms = {key, wordnet().base(key, "n") or key}
        found = (t.value for name, t in LISTED.items() if forms & lists.keys("traits", name))
        return Trait(sum(found))

    def _of_word(self, key: str, sense: Sense | None) -> Trait:
        traits = self._listed(key)
        if sense is None:
            return traits
        above = sense.synset.ancestors
        is_proper = sense.lemma[0].isupper()
        is_harmless = {key, wordnet().base(key, "n")} & lists.keys("traits", "harmless")
        if self._is_insult(sense.synset) and not is_harmless:
            traits |= Trait.OFFENSIVE
        if self._person in above and not is_proper:
            traits |= Trait.PERSON
        if self._primate in above and self._human not in above:
            traits |= Trait.APE
        names_people = is_proper and any(map(self._names_people, english.common_senses(key)))
        if names_people or self._is_personal(sense.synset):
            traits |= Trait.PERSONAL
        return traits

    def _is_insult(self, synset: Synset) -> bool:
        is_glossed = synset.topic == "person" and "offensive" in synset.gloss[:40]
        return is_glossed or not self._insults.isdisjoint(synset.links[";u"])

    def _is_personal(self, synset: Synset) -> bool:
        """Also for an adjective, such as ``diabetic``, that is made from such a noun."""
        return any(meanings.is_under(one, "personal") for one in (synset, *synset.links["\\"]))

    def _names_people(self, sense: Sense) -> bool:
        of_land = any(not self._lands.isdisjoint(s.ancestors) for s in sense.synset.links["\\"])
        return sense.lemma[0].isupper() and (of_land or self._is_personal(sense.synset))
