"""The lexicon's tables: each word's spelling, traits, facet, stem, broader word and position."""

from pathlib import Path

import numpy as np

from recipes import facets
from recipes.vocabulary import place_tags, words
from recipes.words import lists, meanings
from recipes.words.places import Place
from recipes.words.stems import listed_pairs, stems
from recipes.words.usage import Use, usage
from recipes.words.word import Word
from tagahead import arrays
from tagahead.encoder.words import embed_words
from tagahead.settings import Settings
from tagahead.words.facets import FACET_HEAD, FACETS, Facet
from tagahead.words.gazetteer import km_between
from tagahead.words.lexicon import LEXICON, POSITION_STEP, Trait


def build(data: Path) -> None:
    found = words(data)
    _inherit(found)
    _translate(found, usage(data))
    known = {word.spelling: word.facet for word in found.values() if word.general and word.facet}
    arrays.save(FACET_HEAD, facets.fit(data, known))
    arrays.save(LEXICON, tables(data))


def _inherit(found: dict[str, Word]) -> None:
    """Another name is what it stands for, and a phrase is a kind of its noun."""
    for alias, key in listed_pairs("aliases"):
        word, main = found[alias], found[key]
        word.facet, word.place, word.sense = main.facet, main.place, main.sense
    for word in found.values():
        head = found.get(word.head or "")
        if not word.facet and head and not head.place:
            is_basic = head.facet is Facet.GENERIC_OBJECT_INSTANCE
            word.facet = Facet.GENERIC_OBJECT_CLASS if is_basic else head.facet


def _translate(found: dict[str, Word], uses: dict[str, Use]) -> None:
    """A word that no source explains, such as ``perro``, is like the nearest common English one."""
    unknown = [word for word in found.values() if not word.facet]
    english = [w for key, w in found.items() if w.sense and uses.get(key, Use()).is_shared(15)]
    sides = []
    for side in (unknown, english):
        vectors = embed_words(Settings.from_env(), [word.spelling for word in side])
        sides.append(arrays.unit(vectors - vectors.mean(axis=0)))
    for word, nearest in zip(unknown, (sides[0] @ sides[1].T).argmax(axis=1), strict=True):
        word.facet = english[nearest].facet
        if word.source == "foreign":
            word.traits |= english[nearest].traits & (Trait.PERSONAL | Trait.APE | Trait.SOLEMN)


def tables(data: Path) -> arrays.Arrays:
    found, uses, stem_of = words(data), usage(data), stems(data)
    keys = sorted(found)
    rows = {key: row for row, key in enumerate(keys)}
    listed = [found[key] for key in keys]
    parents = _parents(found, stem_of, uses)
    namesakes = place_tags(data).namesakes
    places = [found[key].place or namesakes.get(key) for key in keys]
    positions = np.array([(place and place.position) or (0, 0, 0) for place in places]).T
    owners = np.array([uses.get(key, Use()).worldwide for key in keys])
    own = np.arange(len(keys), dtype=np.int32)
    return {
        "keys": arrays.from_strings(keys),
        "spellings": arrays.from_strings([_short(key, found[key].spelling) for key in keys]),
        "traits": np.array([_traits(key, found[key]) for key in keys], np.uint16),
        "facets": np.array(
            [FACETS.index(word.facet or Facet.RELATED_CONCEPT) for word in listed], np.uint8
        ),
        "use": np.rint(2 * np.log2(1 + owners)).astype(np.uint8),
        "stem_offset": np.array([rows[stem_of[key]] for key in keys], np.int32) - own,
        "parent": np.array([rows.get(parents.get(key, ""), -1) for key in keys], np.int32),
        "positions": np.rint(positions[:2] / POSITION_STEP).astype(np.int16),
        "radius_km": np.ceil(positions[2]).astype(np.uint16),
        "aliases": np.array([(rows[a], rows[b]) for a, b in listed_pairs("aliases")], np.int32),
        "obscene_fragments": arrays.from_strings(lists.sections("traits")["obscene fragments"]),
    }


def _short(key: str, spelling: str) -> str:
    return "" if spelling == key else spelling


def _traits(key: str, word: Word) -> Trait:
    traits = word.traits | (Trait.GENERAL if word.general else Trait.NONE)
    is_place = word.place or (word.source == "listed" and word.facet is Facet.SPECIFIC_LOCATION)
    if is_place and key not in lists.keys("landmarks", "ordinary too"):
        traits |= Trait.PLACE
    if word.place and word.place.landmark:
        traits |= Trait.LANDMARK
    return traits


def _parents(
    found: dict[str, Word], stem_of: dict[str, str], uses: dict[str, Use]
) -> dict[str, str]:
    """The next broader word of each word that has one."""
    parents: dict[str, str] = {}
    everyday = set(meanings.everyday().values())
    for key, word in found.items():
        if word.place:
            # A namesake elsewhere may own the name of a region, as the country does Georgia's.
            options = [outer.key for outer in word.place.outward() if _means(found, outer)]
        elif {key, stem_of[key]} & lists.keys("kinds", "no broader"):
            options = []
        elif word.sense:
            options = [meanings.sure_kind(word.sense, uses) or ""]
        else:
            head = stem_of.get(word.head or "", "")
            options = [head] if head in everyday and word.source != "compound" else []
        for option in options:
            if option in found and found[option].general and stem_of[option] != stem_of[key]:
                above = option
                while above != key and above in parents:
                    above = parents[above]
                if above != key:
                    parents[key] = option
                    break
    return parents


def _means(found: dict[str, Word], place: Place) -> bool:
    named = found[place.key].place if place.key in found else None
    if not (named and named.position and place.position):
        return False
    countries = [[outer.key for outer in (one, *one.outward())][-2:] for one in (named, place)]
    apart = km_between(named.position, place.position)
    return countries[0] == countries[1] and apart <= max(named.position[2], place.position[2])
