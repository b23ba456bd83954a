"""Names that no source lists, but whose photos all come from one place, as ``Cliff Palace``."""

import re

from recipes.words import english, meanings
from recipes.words.places import COUNTRY_WEIGHT, Place, extent
from recipes.words.usage import Use
from tagahead.tags import identity
from tagahead.words.facets import SITE_TITLES
from tagahead.words.noise import is_noise


def sites(uses: dict[str, Use], named: dict[str, Place]) -> dict[str, Place]:
    """``named`` holds the places already known, by key."""
    proper = frozenset(key for key in named if len(key) > 3)
    found = {}
    for key, use in uses.items():
        if use.owners < 3 or key in named or not _may_be_name(key):
            continue
        words = english.split(key, proper)
        if not _names_site(key, words, named):
            continue
        position = extent(use.positions, 0.75) if len(use.positions) >= 3 else None
        if not (position and position[2] < 150 and len(use.positions) >= 0.4 * use.owners):
            position = None
        around = _usual_company(use, named)
        inside = [named[word] for word in words if word in proper]
        is_accompanied = around and (words or english.foreign_zipf(key) < 3)
        if position or is_accompanied or any(place.notable for place in inside):
            holders = around if position else around + inside
            within = min(holders, key=_radius, default=None)
            found[key] = Place(_spelled(key, use, words, named), position, within, 0, False)
    return found


def _may_be_name(key: str) -> bool:
    is_word = english.common_senses(key) or key in english.names("first")
    return bool(re.fullmatch("[a-zà-ÿ]{3,}", key)) and not is_word and not is_noise(key, ())


def _names_site(key: str, words: list[str], named: dict[str, Place]) -> bool:
    """A species can be as local as a place, so the last word has its say."""
    if not words:
        endings = (english.common_senses(key[at:])[:1] for at in range(3, len(key) - 2))
        return not any(s.synset.topic in ("animal", "plant") for first in endings for s in first)
    nouns = [sense for sense in english.common_senses(words[-1]) if sense.synset.pos == "n"]
    is_site = any(meanings.is_under(sense.synset, "sites") for sense in nouns[:2])
    return is_site or words[0] in SITE_TITLES or words[-1] in named


def _usual_company(use: Use, named: dict[str, Place]) -> list[Place]:
    """Places smaller than a country that most owners tag as well."""
    least = max(3, 0.6 * len(use.samples))
    keys = sorted(key for key, count in use.company().items() if count >= least and key in named)
    return [named[key] for key in keys if named[key].weight < COUNTRY_WEIGHT]


def _radius(place: Place) -> float:
    return place.position[2] if place.position else float("inf")


def _spelled(key: str, use: Use, words: list[str], named: dict[str, Place]) -> str:
    """Splitting a name is guesswork, so a doubtful one stays run together."""
    if key in english.frequent("dictionary"):
        return key.title()

    def written(part: str) -> str:
        if part.isalpha() and identity(part) in named:
            return named[identity(part)].name
        return part if part in english.JOINERS else part.capitalize()

    is_sure = all(len(word) > 3 for word in words) and not key.endswith("shire")
    return " ".join(map(written, use.spaced().split() or (words if is_sure else []))) or key
