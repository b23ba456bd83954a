"""Which words are near-duplicates of one another."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from recipes.vocabulary import place_tags, words
from recipes.words import lists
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
    for entry in lists.sections("synonyms")[section]:
        name, others = entry.split(" = ")
        yield from ((identity(other), identity(name)) for other in others.split(" | "))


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

    return {key: max(group, key=preference) for group in groups.subsets() for key in sorted(group)}


def _singular(key: str) -> str | None:
    if key in lists.keys("synonyms", "not plurals"):
        return None
    return wordnet().base(key, "n") or (
        key[:-1] if re.search("...[^sui]s$", key) and not wordnet().get(key) else None
    )


def _pairs(data: Path) -> Iterator[tuple[str, str]]:
    found = words(data)
    yield from listed_pairs("aliases")
    yield from listed_pairs("near duplicates")
    yield from place_tags(data).translated.items()
    synonyms: dict[Synset, list[str]] = defaultdict(list)
    for key, word in found.items():
        plain = found.get(search_form(key))
        if plain and (
            word.place and plain.place or word.source == plain.source == "foreign" and len(key) > 4
        ):
            yield key, search_form(key)
        if word.place:
            continue
        if (singular := _singular(key)) in found and not found[singular].place:
            yield key, singular
        for british, american in _BRITISH:
            other = found.get(variant := re.sub(british, american, key))
            if other and (word.sense and word.sense.synset) is (other.sense and other.sense.synset):
                yield key, variant
        sense = word.sense
        if (
            sense
            and sense.rank == 0
            and sense.synset.topic in ("animal", "plant", "food", "artifact")
        ):
            synonyms[sense.synset].append(key)
    for first, *others in synonyms.values():
        yield from ((other, first) for other in others)
