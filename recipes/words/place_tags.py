"""Which tags name a place, judged by the gazetteer and by how the tags are used."""

from collections import defaultdict
from dataclasses import replace

from recipes.words import english, lists
from recipes.words.places import COUNTRY_WEIGHT, Place, extent, places
from recipes.words.sites import sites
from recipes.words.usage import Use
from recipes.words.wordnet import wordnet
from tagahead.tags import identity, search_form
from tagahead.words.gazetteer import km_between

_USUAL_TAG = {"unitedstates": "usa", "unitedkingdom": "uk"}


class PlaceTags:
    """
    Attributes:
        named: The place that each key means.
        namesakes: Large places whose name is first of all an ordinary word, such as Nice.
        translated: For another name of a place, such as ``londres``, the key of its English name.
    """

    def __init__(self, uses: dict[str, Use]) -> None:
        self._uses = uses
        self._barred = lists.keys("landmarks", "not places")
        self.named: dict[str, Place] = {}
        self.namesakes: dict[str, Place] = {}
        self.translated: dict[str, str] = {}
        for key, candidates in places().items():
            self._choose(key, candidates)
        self._translate()
        self.named |= sites(uses, self.named)

    def _support(self, key: str, place: Place) -> float:
        """The share of a tag's photos that were taken at the place or tagged with one around it."""
        use = self._uses.get(key)
        if not use:
            return 0.0
        around = {outer.key for outer in (place, *place.outward())} - {key}
        around |= {tag for name, tag in _USUAL_TAG.items() if name in around}
        tagged = sum(not around.isdisjoint(sample) for sample in use.samples)
        at = place.position
        near = sum(km_between(at, point) < at[2] + 40 for point in use.positions) if at else 0
        return max(tagged / (len(use.samples) + 1), near / (len(use.positions) + 2))

    def _choose(self, key: str, candidates: list[Place]) -> None:
        place = max(candidates[:12], key=lambda p: p.weight * (self._support(key, p) + 0.05) ** 1.5)
        if place.key != key:
            place = replace(place, name=_without_accents(place.name), notable=False)
        if key in self._barred or not self._is_place(key, place):
            if place.weight > 40_000:
                self.namesakes[key] = place
        elif place.key == key:
            self.named[key] = self._located(key, place) if place.listed else place

    def _is_place(self, key: str, place: Place) -> bool:
        if place.listed or place.weight >= COUNTRY_WEIGHT:
            return True
        owners = self._uses.get(key, Use()).owners
        is_foreign = english.foreign_zipf(key) > max(3.4, english.zipf(key) + 0.6)
        if is_foreign and place.weight < 25_000:
            # Its country's tag says nothing: "chiesa" goes with Italy, yet means no village there.
            place = replace(place, within=None)
        support = self._support(key, place) if owners >= 3 else 0.0
        if english.common_senses(key):
            return _outweighs_word(key, place, support)
        is_first_name = key in english.names("first")
        if support >= 0.3 or place.weight > (200_000 if is_first_name else 60_000):
            return True
        is_foreign_word = is_foreign and (owners or english.foreign_zipf(key) > 4.2)
        is_used_elsewhere = owners >= 6 and place.position and place.weight < 20_000
        if is_first_name or is_foreign_word or is_used_elsewhere or english.zipf(key) > 4.2:
            return False
        is_used = owners > 0 and key not in english.names("last")
        return len(key) > 3 and (place.weight >= 10_000 or is_used)

    def _located(self, key: str, place: Place) -> Place:
        """A listed place, narrowed from its surroundings to where its photos were taken."""
        if (at := place.position) and key in self._uses:
            points = [p for p in self._uses[key].positions if km_between(at, p) < 1.5 * at[2]]
            if len(points) >= 3 and place.within and at == place.within.position:
                place.position = extent(points, 0.8)
        return place

    def _translate(self) -> None:
        """Every country's other names, and those of smaller places that the data bear out."""
        meanings: dict[str, list[tuple[Place, str]]] = defaultdict(list)
        for place in self.named.values():
            for name in filter(None, place.other_names):
                if not name.isupper() and (name[0].isupper() or not name.isascii()):
                    meanings[identity(name)].append((place, name))
                    if search_form(name) in self._uses:
                        meanings[search_form(name)].append((place, _without_accents(name)))
        for key, options in meanings.items():
            is_word = english.common_senses(key) or key in english.names("first") or len(key) < 2
            place, name = max(options, key=lambda option: option[0].weight)
            is_rough = key in self.named and _stands_for(self.named[key], place)
            if is_word or (key in self.named and not is_rough) or key in self._barred:
                continue
            is_used = self._uses.get(key, Use()).owners >= 2 and self._support(key, place) >= 0.3
            is_used |= is_rough
            if (is_used or place.weight >= COUNTRY_WEIGHT) and self.named.get(place.key) is place:
                self.named[key] = replace(place, name=name, notable=False, listed=False)
                self.translated[key] = place.key


def _stands_for(rough: Place, town: Place) -> bool:
    """Whether a name placed only by what holds it, as ``Firenze`` by Tuscany, fits this town."""
    if not rough.within or rough.position != rough.within.position or rough.listed:
        return False
    return rough.within in town.outward() and rough.key != town.key


def _outweighs_word(key: str, place: Place, support: float) -> bool:
    """Whether people mean the place although its name is in the dictionary, as ``Berlin`` is."""
    common = english.common_senses(key)
    uses = max(sense.uses for sense in common)
    first = next((sense.synset for sense in wordnet().get(key)), None)
    if first and first.is_instance and first.topic != "person" and place.notable and uses <= 1:
        return True
    is_always_proper = all(sense.lemma.istitle() and sense.synset.pos == "n" for sense in common)
    if is_always_proper and place.weight > (500_000 if key in english.names("first") else 100_000):
        return True
    return support >= 0.45 and uses <= 2


def _without_accents(name: str) -> str:
    plain = (search_form(letter) if letter.isalpha() else letter for letter in name)
    pairs = zip(name, plain, strict=True)
    return "".join(new.upper() if old.isupper() else new for old, new in pairs)
