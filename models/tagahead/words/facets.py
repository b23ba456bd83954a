"""The facet model of Hare, Lewis, Enser and Sandom, "Semantic Facets" (2007), Table 1."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from tagahead import arrays
from tagahead.arrays import Array, Arrays
from tagahead.tags import identity, words
from tagahead.words.lexicon import LEXICON, Lexicon, Trait

FACET_HEAD = LEXICON.with_name("facets.npz")
GROUPS = ("what", "where", "when", "activity", "mood", "look")


class Facet(StrEnum):
    """Shipped tables refer to these by position, so a new order needs a new lexicon."""

    ABSTRACT_CONCEPT = "Abstract Concept"
    GENERIC_ACTIVITY = "Generic Activity"
    GENERIC_EVENT = "Generic Event"
    GENERIC_LOCATION = "Generic Location"
    GENERIC_OBJECT_CLASS = "Generic Object Class Hierarchy"
    GENERIC_OBJECT_INSTANCE = "Generic Object Instance"
    GENERIC_TIME = "Generic Time"
    RELATED_CONCEPT = "Related Concept"
    SPECIFIC_EVENT_INSTANCE = "Specific Event Instance"
    SPECIFIC_LOCATION = "Specific Location Hierarchy"
    SPECIFIC_EVENT_CLASS = "Specific Named Event Class"
    SPECIFIC_OBJECT_CLASS = "Specific Named Object Class"
    SPECIFIC_OBJECT_INSTANCE = "Specific Named Object Instance"
    SPECIFIC_TIME = "Specific Time"
    TOPIC = "Topic"
    ADJECTIVE = "Adjectives"

    @property
    def group(self) -> str:
        """The plain word that the panel shows, one of ``GROUPS``."""
        return _GROUP_OF.get(self, "what")


FACETS = tuple(Facet)
_GROUP_OF = {
    Facet.GENERIC_LOCATION: "where",
    Facet.SPECIFIC_LOCATION: "where",
    Facet.GENERIC_TIME: "when",
    Facet.SPECIFIC_TIME: "when",
    Facet.GENERIC_ACTIVITY: "activity",
    Facet.GENERIC_EVENT: "activity",
    Facet.SPECIFIC_EVENT_CLASS: "activity",
    Facet.SPECIFIC_EVENT_INSTANCE: "activity",
    Facet.ABSTRACT_CONCEPT: "mood",
    Facet.ADJECTIVE: "look",
}
_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"{_YEAR}(?:s|\d{{2}}|\d{{4}})?|\d{{4}}{_YEAR}|\d0s|\d\d?(?:st|nd|rd|th)century|\d\d?[ap]m"
)
_DATED = re.compile(rf"(?:\d\d?)?(\D{{3,}}){_YEAR}|{_YEAR}(\D{{3,}})")

SITE_TITLES = {"cape", "fort", "glen", "isle", "lake", "loch", "mount", "mt", "port", "river"}
_SITE_KINDS = {"abbey", "bridge", "castle", "cathedral", "church", "museum", "palace", "temple"}


def classify(tags: Sequence[str], vectors: Array | None = None) -> list[Facet]:
    """The facet of each tag: from the lexicon, else its form, its vector or its last word.

    Args:
        vectors: Text vectors of the tags, shape (len(tags), 768); rows of zeros where unknown.
    """
    found = [_known(tag) for tag in tags]
    if vectors is not None and None in found:
        asked = [at for at, facet in enumerate(found) if facet is None and vectors[at].any()]
        for at, facet in zip(asked, _from_vectors(vectors[asked]), strict=True):
            found[at] = facet
    return [facet or _from_words(tag) for tag, facet in zip(tags, found, strict=True)]


def _from_vectors(vectors: Array) -> list[Facet]:
    head = _head()
    scores = arrays.unit(vectors) @ head["weights"] + head["bias"]
    return [FACETS[number] for number in head["facets"][scores.argmax(axis=1)]]


@cache
def _head() -> Arrays:
    return arrays.load(FACET_HEAD)


def _listed(key: str) -> Facet | None:
    number = Lexicon.load().facet_number(key)
    return None if number is None else FACETS[number]


def _known(tag: str) -> Facet | None:
    key = identity(tag)
    if _DATE.fullmatch(key):
        return Facet.SPECIFIC_TIME
    if facet := _listed(key):
        return facet
    if dated := _DATED.fullmatch(key):
        undated = _listed(dated[1] or dated[2])
        is_time = undated is not None and undated.group == "when"
        return Facet.SPECIFIC_TIME if is_time else Facet.SPECIFIC_EVENT_INSTANCE
    return Facet.SPECIFIC_LOCATION if tag[:1].isupper() and _names_site(words(tag)) else None


def _names_site(parts: list[str]) -> bool:
    """As ``River Dart`` and ``Norham Castle`` do, but not ``Red Barn``."""
    if len(parts) < 2 or not parts[-1][0].isupper():
        return False
    lexicon = Lexicon.load()
    *first, last = keys = [identity(part) for part in parts]
    if keys[0] in SITE_TITLES:
        return True
    is_site = _listed(last) is Facet.GENERIC_LOCATION or last in _SITE_KINDS
    return is_site and any(
        lexicon.traits(key) & (Trait.GENERAL | Trait.PLACE) != Trait.GENERAL for key in first
    )


def _from_words(tag: str) -> Facet:
    """A phrase is a kind of its last word, and with a place in it, a named one."""
    lexicon = Lexicon.load()
    parts = [identity(word) for word in words(tag)]
    if len(parts) == 1:
        parts = lexicon.parts(parts[0])
    facet = _listed(parts[-1]) if parts else None
    is_named_place = any(Trait.PLACE in lexicon.traits(part) for part in parts)
    if is_named_place and (facet is None or facet.group == "where" or tag.istitle()):
        return Facet.SPECIFIC_LOCATION
    if facet is Facet.GENERIC_OBJECT_INSTANCE:
        return Facet.GENERIC_OBJECT_CLASS
    return facet or Facet.RELATED_CONCEPT
