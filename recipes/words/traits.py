"""The traits of a word, from the lists and from where its sense stands in WordNet."""

from recipes.words import english, lists, meanings
from recipes.words.usage import Use
from recipes.words.wordnet import Sense, Synset, wordnet
from tagahead.tags import identity, words
from tagahead.words.lexicon import Trait

_LISTED = (
    Trait.OFFENSIVE, Trait.PERSONAL, Trait.APE, Trait.VAGUE, Trait.SOLEMN, Trait.PLAYFUL, Trait.PERSON
)  # fmt: skip


class Traits:
    def __init__(self, uses: dict[str, Use]) -> None:
        net = wordnet()
        self._uses = uses
        self._lists = [(t.value, lists.keys("traits", str(t.name).lower())) for t in _LISTED]
        self._insults = {net.named(n) for n in ("ethnic slur", "obscenity.2", "disparagement")}
        self._person, self._primate = net.named("person"), net.named("primate.2")
        self._human = net.named("hominid")
        self._lands = {
            net.named(n) for n in ("country.2", "continent", "geographical area", "language")
        }

    def of(self, key: str, spelling: str, sense: Sense | None, is_place: bool) -> Trait:
        if is_place:
            return self._listed(key) & (Trait.OFFENSIVE | Trait.SOLEMN)
        traits = self._of_word(key, sense)
        parts = [identity(word) for word in words(spelling)]
        if len(parts) > 1:
            *first, last = (
                self._of_word(part, meanings.sense_of(part, self._uses)) for part in parts
            )
            if not sense:
                traits |= last & ~Trait.VAGUE
            for part, found in zip(parts, first, strict=False):
                traits |= found & Trait.SOLEMN
                # A Japanese garden and a blue tit are neither personal nor offensive.
                if Trait.PERSON in traits or not sense:
                    traits |= found & Trait.OFFENSIVE
                is_personal = Trait.PERSONAL in found or part in lists.keys("traits", "skin words")
                if Trait.PERSON in traits and is_personal:
                    traits |= Trait.PERSONAL
        return traits

    def _listed(self, key: str) -> Trait:
        forms = {key, wordnet().base(key, "n") or key}
        if key in lists.keys("traits", "harmless"):
            forms = {key}
        return Trait(sum(trait for trait, keys in self._lists if not keys.isdisjoint(forms)))

    def _of_word(self, key: str, sense: Sense | None) -> Trait:
        traits = self._listed(key)
        if sense is None:
            return traits
        above = sense.synset.ancestors
        is_harmless = (wordnet().base(key, "n") or key) in lists.keys("traits", "harmless")
        if self._is_insult(sense.synset) and not is_harmless:
            traits |= Trait.OFFENSIVE
        if self._person in above and not sense.lemma[0].isupper():
            traits |= Trait.PERSON
        if self._primate in above and self._human not in above:
            traits |= Trait.APE
        if self._is_personal(sense.synset) or any(
            map(self._names_a_people, english.common_senses(key))
        ):
            traits |= Trait.PERSONAL
        return traits

    def _is_insult(self, synset: Synset) -> bool:
        return (
            not self._insults.isdisjoint(synset.links[";u"])
            or "offensive" in synset.gloss[:40]
            and synset.topic == "person"
        )

    def _is_personal(self, synset: Synset) -> bool:
        """Also for an adjective, such as ``diabetic``, that is made from such a noun."""
        related = (synset, *synset.links["\\"])
        return any(
            not meanings.kinds("traits", "personal kinds").isdisjoint(s.ancestors) for s in related
        )

    def _names_a_people(self, sense: Sense) -> bool:
        is_of_land = any(not self._lands.isdisjoint(s.ancestors) for s in sense.synset.links["\\"])
        return sense.lemma[0].isupper() and (is_of_land or self._is_personal(sense.synset))
