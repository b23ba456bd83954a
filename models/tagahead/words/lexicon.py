"""What is known about a word, by its identity key."""

import re
from collections import defaultdict
from enum import IntFlag, auto
from functools import cache, cached_property

import numpy as np

from tagahead import arrays
from tagahead.arrays import Arrays
from tagahead.facts import Floats
from tagahead.settings import DATA
from tagahead.sphere import on_sphere
from tagahead.tags import search_form

LEXICON = DATA / "lexicon" / "lexicon.npz"
# Degrees in one unit of a stored position.
POSITION_STEP = 1 / 180


class Trait(IntFlag):
    NONE = 0
    OFFENSIVE = auto()
    """A slur, an insult or a pornographic term."""
    PERSONAL = auto()
    """Can tell a person's ethnicity, religion, sexuality, health or body."""
    APE = auto()
    """An ape or a monkey."""
    VAGUE = auto()
    """Fits almost any photo."""
    PLACE = auto()
    """The proper name of a place."""
    LANDMARK = auto()
    """A place that can be told from pixels."""
    SOLEMN = auto()
    PLAYFUL = auto()
    """Hurtful on a photo of something solemn."""
    GENERAL = auto()
    """Fit for the starter pack."""
    PERSON = auto()
    """Says that a person is in the photo."""
    CHILD = auto()
    """Says that a child or a teenager is."""
    SUGGESTIVE = auto()
    """Presents a person as an object of desire."""
    UNKIND = auto()
    """Ordinary of a thing, but rude or prying of a person."""


# What a phrase takes from any word in it.
INHERITED = Trait.OFFENSIVE | Trait.PERSONAL | Trait.APE | Trait.SOLEMN | Trait.PLAYFUL
INHERITED |= Trait.CHILD | Trait.SUGGESTIVE
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_LETTERS = re.compile(r"[^\W\d]+")
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 40


class Lexicon:
    """A table of words, and rules that carry it over to their plurals and compounds.

    Attributes:
        aliases: From another name to the key that it stands for: ``nyc``, ``newyorkcity``.
    """

    def __init__(self, tables: Arrays) -> None:
        self._tables = tables
        self._keys = arrays.to_strings(tables["keys"])
        self._rows = dict(zip(self._keys, range(len(self._keys)), strict=True))
        self._traits: list[int] = tables["traits"].tolist()
        self.aliases = {self._keys[alias]: self._keys[row] for alias, row in tables["aliases"]}

    @staticmethod
    @cache
    def load() -> "Lexicon":
        return Lexicon(arrays.load(LEXICON))

    def __contains__(self, key: object) -> bool:
        return key in self._rows

    def spelling(self, key: str) -> str | None:
        """How people write the tag. The spelling has the same key."""
        row = self._rows.get(key)
        return None if row is None else self._spelled(row)

    def traits(self, key: str) -> Trait:
        if (row := self._rows.get(key)) is not None:
            return Trait(self._traits[row])
        parts = self._parts(key)
        found = Trait.OFFENSIVE.value if self._obscenity.search(key) else 0
        if len(parts) == 1 and key.isalpha():
            return Trait(found | self._traits[parts[0]] & ~Trait.GENERAL.value)
        for part in parts:
            # A short word turns up by chance among rare ones, as "cock" does in "hancock".
            is_long = len(self._keys[part]) > 4 or len(parts) == 1
            others = (self._traits[other] for other in parts if other != part)
            if is_long or all(traits & Trait.GENERAL.value for traits in others):
                found |= self._traits[part] & INHERITED.value
            if is_long:
                found |= self._traits[part] & Trait.PLACE.value
        if parts:
            found |= self._traits[parts[-1]] & Trait.PERSON.value
        return Trait(found)

    def stem(self, key: str) -> str:
        """What near-duplicates share: ``tree`` and ``trees``, ``grey`` and ``gray``."""
        row = self._row(key)
        if row is not None:
            return self._keys[row + self._tables["stem_offset"][row]]
        is_plural = len(key) > 4 and key.endswith("s") and not key.endswith(("ss", "us", "is"))
        return key[:-1] if is_plural else key

    def facet_number(self, key: str) -> int | None:
        """The position in ``Facet`` of a listed word or of its plural."""
        row = self._row(key)
        return None if row is None else int(self._tables["facets"][row])

    def parts(self, key: str) -> list[str]:
        """The known words that a key is run together from; empty if it isn't."""
        return [self._keys[row] for row in self._parts(key)]

    def broader(self, key: str) -> list[str]:
        """Nearest first: ``dog``, ``animal`` for ``beagle``."""
        chain = []
        row = self._row(key)
        while row is not None and (row := int(self._tables["parent"][row])) >= 0:
            chain.append(self._spelled(row))
        return chain

    def narrower(self, key: str) -> list[str]:
        """The starter tags one level down, commonest first."""
        return [self._spelled(row) for row in self._children.get(self.stem(key), [])]

    def position(self, key: str) -> tuple[float, float, float] | None:
        """Latitude, longitude and radius in km of the best-known place with this name."""
        row = self._row(key)
        if row is None or not (radius := self._tables["radius_km"][row]):
            return None
        lat, lon = self._tables["positions"][:, row] * POSITION_STEP
        return float(lat), float(lon), float(radius)

    @cached_property
    def places(self) -> tuple[list[str], Floats, Floats]:
        """The keys that have a position, their points on the sphere, and their radii in km."""
        rows = np.flatnonzero(self._tables["radius_km"])
        points = on_sphere(*self._tables["positions"][:, rows] * POSITION_STEP)
        radii = self._tables["radius_km"][rows].astype(np.float32)
        return [self._keys[row] for row in rows.tolist()], points, radii

    def having(self, trait: Trait) -> list[str]:
        """The keys of the listed words with this trait."""
        return [self._keys[row] for row in np.flatnonzero(self._tables["traits"] & trait.value)]

    @cached_property
    def _spellings(self) -> list[str]:
        return arrays.to_strings(self._tables["spellings"])

    @cached_property
    def _obscenity(self) -> re.Pattern[str]:
        return re.compile("|".join(arrays.to_strings(self._tables["obscene_fragments"])))

    @cached_property
    def _children(self) -> dict[str, list[int]]:
        parents, stems = self._tables["parent"], self._tables["stem_offset"]
        general = self._tables["traits"] & Trait.GENERAL.value
        rows = np.flatnonzero((parents >= 0) & (stems == 0) & (general != 0))
        children = defaultdict(list)
        for row in rows[np.argsort(-self._tables["use"][rows], kind="stable")].tolist():
            children[self.stem(self._keys[parents[row]])].append(row)
        return children

    def _spelled(self, row: int) -> str:
        return self._spellings[row] or self._keys[row]

    def _row(self, key: str) -> int | None:
        if (row := self._rows.get(key)) is not None:
            return row
        if not key.isascii() and (plain := search_form(key)).isascii():
            return self._row(plain) if len(plain) > 4 else None
        if len(key) > 4 and key[-1] == "s":
            for ending, singular in _PLURALS:
                row = self._rows.get(key.removesuffix(ending) + singular)
                if row is not None and key.endswith(ending):
                    return row
        return None

    def _parts(self, key: str) -> list[int]:
        if len(key) > _LONGEST_COMPOUND:
            return []
        return [row for run in _LETTERS.findall(key) for row in self._split(run, 3)]

    def _split(self, letters: str, most: int) -> list[int]:
        """Rows of the fewest words, up to ``most``, that make up the letters."""
        if (row := self._row(letters)) is not None:
            return [row]
        fewest: list[int] = []
        for cut in range(len(letters) - _SHORTEST_PART, _SHORTEST_PART - 1, -1) if most > 1 else ():
            first = self._rows.get(letters[:cut])
            if first is not None and (rest := self._split(letters[cut:], most - 1)):
                if len(rest) == 1:
                    return [first, *rest]
                fewest = fewest or [first, *rest]
        return fewest
