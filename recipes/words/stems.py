"""Which words are near-duplicates of one another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from recipes.vocabulary import place_tags, words
from recipes.words import english, lists
from recipes.words.usage import Use, usage
from recipes.words.wordnet import Synset, wordnet
from tagahead.tags import identity, search_form

_BRITISH = (
    ("(?<=...)our", "or"),
    ("(?<=[tb])re(?=s?$)", "er"),
    ("is(?=e|ation|ing)", "iz"),
    ("grey", "gray"),
)


def listed_pairs(section: str) -> Iterator[tuple[str, str]]:
    """Keys of another name and of the name that it stands for."""
    for name, *others in lists.groups(section):
        yield from ((identity(other), identity(name)) for other in others)


def stems(data: Path) -> dict[str, str]:
    """For each key, the key that stands for its group: a singular, and the one most used."""
    found, uses = words(data), usage(data)
    groups = DisjointSet(found)
    for one, other in _pairs(data):
        if one in found and other in found:
            groups.merge(one, other)
    secondary = {key for key, _ in listed_pairs("aliases")} | set(place_tags(data).translated)

    def preference(key: str) -> tuple[bool, bool, bool, int, str]:
        is_singular = _singular(key) not in found
        return (
            key not in secondary,
            found[key].general,
            is_singular,
            uses.get(key, Use()).owners,
            key,
        )

    chosen = [(max(group, key=preference), group) for group in groups.subsets()]
    return {key: stem for stem, group in chosen for key in group}


def _singular(key: str) -> str | None:
    if key in lists.keys("synonyms", "not plurals"):
        return None
    looks_plural = re.search("...[^sui]s$", key) and not wordnet().get(key)
    return wordnet().base(key, "n") or (key[:-1] if looks_plural else None)


def _pairs(data: Path) -> Iterator[tuple[str, str]]:
    found = words(data)
    yield from listed_pairs("aliases")
    yield from listed_pairs("near duplicates")
    yield from place_tags(data).translated.items()
    synonyms: dict[Synset, list[str]] = defaultdict(list)
    for key, word in found.items():
        plain = found.get(search_form(key), word)
        are_foreign = word.source == plain.source == "foreign" and len(key) > 4
        if are_foreign or (word.place and plain.place):
            yield key, search_form(key)
        if word.place:
            continue
        if (singular := _singular(key)) in found and not found[singular].place:
            yield key, singular
        for british, american in _BRITISH:
            variant = re.sub(british, american, key)
            if variant != key and variant in found and _mean_the_same(key, variant):
                yield key, variant
        senses = wordnet().get(key)
        if len(senses) == 1 and senses[0].synset.topic in ("animal", "plant", "food", "artifact"):
            synonyms[senses[0].synset].append(key)
    for first, *others in synonyms.values():
        yield from ((other, first) for other in others)


def _mean_the_same(*keys: str) -> bool:
    """Phrases that the dictionary lacks are taken to."""
    one, other = ({sense.synset for sense in english.common_senses(key)} for key in keys)
    return bool(one & other) or not (one or other)
