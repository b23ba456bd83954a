"""Which tags name a place, judged by the gazetteer and by how the tags are used."""

import re
from collections import defaultdict
from dataclasses import replace

from recipes.words import english, lists
from recipes.words.places import Place, extent, km_between, places
from recipes.words.usage import Use
from recipes.words.wordnet import wordnet
from tagahead.tags import identity, search_form
from tagahead.words.noise import is_noise

_SITES = (
    "location",
    "geological formation",
    "body of water",
    "land.4",
    "structure",
    "way.6",
    "facility",
)
_TITLES = {"mount", "lake", "loch", "river", "cape", "fort", "isle", "port"}


class PlaceTags:
    """
    Attributes:
        named: The place that each key means.
        namesakes: Large places whose name is first of all an ordinary word, such as Nice.
        translated: For another name of a place, such as ``londres``, the key of its English name.
    """

    def __init__(self, uses: dict[str, Use]) -> None:
        self._uses = uses
        self._sites = set(map(wordnet().named, _SITES))
        self.named: dict[str, Place] = {}
        self.namesakes: dict[str, Place] = {}
        self.translated: dict[str, str] = {}
        known = places()
        for key, candidates in known.items():
            self._choose(key, candidates)
        self._translate([place for place in self.named.values() if place.other_names])
        self._discover()

    def _support(self, key: str, place: Place) -> float:
        """The share of a tag's photos that were taken at the place or tagged with one around it."""
        use = self._uses.get(key)
        if not use:
            return 0.0
        around = {outer.key for outer in (place, *place.outward())} - {key}
        around |= (
            {"usa"} if "unitedstates" in around else {"uk"} if "unitedkingdom" in around else set()
        )
        share = sum(not around.isdisjoint(sample) for sample in use.samples) / (
            len(use.samples) + 1
        )
        if at := place.position:
            near = sum(km_between(at, point) < at[2] + 40 for point in use.positions)
            share = max(share, near / (len(use.positions) + 2))
        return share

    def _choose(self, key: str, candidates: list[Place]) -> None:
        support = {place: self._support(key, place) for place in candidates[:12]}
        place = max(support, key=lambda place: place.weight * (support[place] + 0.05) ** 1.5)
        if place.key != key:
            place = replace(place, name=_without_accents(place.name), notable=False)
        if key in lists.keys("landmarks", "not places") or not self._is_place(key, place):
            if place.weight > 40_000:
                self.namesakes[key] = place
        elif place.key == key:
            self.named[key] = self._located(key, place) if place.listed else place

    def _is_place(self, key: str, place: Place) -> bool:
        use = self._uses.get(key, Use())
        if place.listed or place.weight >= 1e8:
            return True
        # Tags of a country say nothing here: "chiesa" goes with Italy, but is no village there.
        is_foreign = english.foreign_zipf(key) > max(3.4, english.zipf(key) + 0.6)
        if is_foreign and place.weight < 25_000 and place.within:
            place = replace(place, within=None)
        supported = use.owners >= 3 and self._support(key, place) >= 0.3
        senses = wordnet().get(key)
        if common := english.common_senses(key):
            first = senses[0].synset if senses else None
            is_mainly_name = first and first.is_instance and first.topic != "person"
            if is_mainly_name and place.notable and not any(sense.uses > 1 for sense in common):
                return True
            is_rare = not any(sense.uses > 2 for sense in common)
            return supported and is_rare and self._support(key, place) >= 0.45
        is_first_name = key in english.names("first")
        if supported or place.weight > (200_000 if is_first_name else 60_000):
            return True
        is_other_word = english.zipf(key) > 4.2 or (
            is_foreign and (use.owners or english.foreign_zipf(key) > 4.2)
        )
        if len(key) < 4 or is_other_word or is_first_name:
            return False
        if use.owners >= 6 and place.position and place.weight < 20_000:
            return False
        return place.weight >= 10_000 or (use.owners > 0 and key not in english.names("last"))

    def _located(self, key: str, place: Place) -> Place:
        """A listed place, narrowed from its surroundings to where its photos were taken."""
        if (at := place.position) and key in self._uses:
            points = [p for p in self._uses[key].positions if km_between(at, p) < 1.5 * at[2]]
            if len(points) >= 3 and place.within and at == place.within.position:
                place.position = extent(points, 0.8)
        return place

    def _translate(self, found: list[Place]) -> None:
        meanings: dict[str, list[tuple[Place, str]]] = defaultdict(list)
        for place in found:
            for name in filter(None, place.other_names):
                if not name.isupper() and (name[0].isupper() or not name.isascii()):
                    meanings[identity(name)].append((place, name))
                    if search_form(name) in self._uses:
                        meanings[search_form(name)].append((place, _without_accents(name)))
        for key, options in meanings.items():
            if (
                key in self.named
                or len(key) < 2
                or english.common_senses(key)
                or key in english.names("first")
            ):
                continue
            place, name = max(options, key=lambda option: option[0].weight)
            owners = self._uses.get(key, Use()).owners
            is_used = owners >= 2 and self._support(key, place) >= 0.3
            is_main = self.named.get(place.key) is place
            if (
                (is_used or place.weight >= 1e8)
                and is_main
                and key not in lists.keys("landmarks", "not places")
            ):
                self.named[key] = replace(place, name=name, notable=False, listed=False)
                self.translated[key] = place.key

    def _discover(self) -> None:
        """Names that no source lists, but whose photos all come from one place."""
        proper = frozenset(key for key in self.named if len(key) > 3)
        found = {}
        for key, use in self._uses.items():
            if (
                use.owners < 3
                or key in self.named
                or not re.fullmatch("[a-zà-ÿ]{3,}", key)
                or english.common_senses(key)
            ):
                continue
            words = english.split(key, proper)
            if is_noise(key) or key in english.names("first") or not self._names_site(key, words):
                continue
            position = extent(use.positions, 0.75) if len(use.positions) >= 3 else None
            is_local = position and position[2] < 150 and len(use.positions) >= 0.4 * use.owners
            company = use.company()
            around = [
                self.named[self.translated.get(other, other)]
                for other in company
                if other in self.named
                and self.named[other].weight < 1e8
                and company[other] >= max(3, 0.6 * len(use.samples))
            ]
            has_name = any(word in proper and self.named[word].notable for word in words)
            if is_local or has_name or (around and (words or english.foreign_zipf(key) < 3)):
                around += [self.named[word] for word in words if word in proper and not is_local]
                within = min(
                    around, key=lambda place: (place.position or (0, 0, 1e5))[2], default=None
                )
                name = self._spelled(key, use, words)
                at = position if is_local else within and within.position
                found[key] = Place(name, at, within, 0, False)
        self.named |= found

    def _names_site(self, key: str, words: list[str]) -> bool:
        if not words:
            endings = (english.common_senses(key[at:])[:1] for at in range(3, len(key) - 2))
            return not any(
                s.synset.topic in ("animal", "plant") for first in endings for s in first
            )
        senses = [sense for sense in english.common_senses(words[-1]) if sense.synset.pos == "n"]
        is_site = any(not self._sites.isdisjoint(sense.synset.ancestors) for sense in senses[:2])
        return is_site or words[0] in _TITLES or words[-1] in self.named

    def _spelled(self, key: str, use: Use, words: list[str]) -> str:
        """Splitting a name is guesswork, so a doubtful one stays run together."""
        if key in english.frequent("dictionary"):
            return key.title()
        is_sure = all(len(word) > 3 for word in words) and not key.endswith("shire")
        parts = use.spaced().split() or (words if is_sure else [])
        titled = (part if part in english.JOINERS else part.title() for part in parts)
        return (
            " ".join(
                self.named[identity(p)].name if identity(p) in self.named and p.isalpha() else p
                for p in titled
            )
            or key
        )


def _without_accents(name: str) -> str:
    letters = (search_form(letter) if letter.isalpha() else letter for letter in name)
    return "".join(
        new.upper() if old.isupper() else new for old, new in zip(name, letters, strict=True)
    )
