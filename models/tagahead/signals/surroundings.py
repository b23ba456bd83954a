"""The named places around a position, for the signal ``place``."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from tagahead.arrays import Array, best
from tagahead.pack import Pack
from tagahead.sphere import km_from
from tagahead.tags import identity
from tagahead.words.gazetteer import Gazetteer, Whereabouts, looming
from tagahead.words.lexicon import Lexicon, Trait

NEARBY = 6
"""So many towns, and as many other places, are put forward by their distance alone."""
CLOSE_KM = 10
OUTLINED_KM = 25
"""A larger place's circle is too rough to say that it is nearby."""


@dataclass(frozen=True)
class Surroundings:
    """
    Attributes:
        nearby: Names of towns, then of other places, the likeliest first.
        in_sight: So many of the last of those are landmarks that stand right here.
        ids: The pack's tags that have a position.
        remoteness, size: For ``ids`` and then ``nearby`` backwards, the logs of the distance in
            radii and of the radius.
    """

    whereabouts: Whereabouts | None
    nearby: list[str]
    in_sight: int
    ids: Array
    remoteness: Array
    size: Array


def _is_sure(key: str) -> bool:
    """Not for a name known only run together, or placed only by the town that holds it."""
    lexicon = Lexicon.load()
    around = [lexicon.position(identity(name)) for name in lexicon.broader(key)[:1]]
    return lexicon.spelling(key) != key and lexicon.position(key) not in around


class Atlas:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.at = lru_cache(maxsize=8)(self._survey)

    def _survey(self, lat: float, lon: float) -> Surroundings:
        lexicon, gazetteer = Lexicon.load(), Gazetteer.load()
        keys, points, radius = lexicon.places
        km = km_from(points, lat, lon)
        close = np.flatnonzero(km < radius + CLOSE_KM)
        ranked = close[best(looming(km[close], radius[close]), len(close))].tolist()
        here = [at for at in ranked if km[at] < radius[at] < OUTLINED_KM]
        sights = [at for at in here if Trait.LANDMARK in lexicon.traits(keys[at])][:NEARBY]
        shown = islice((at for at in ranked if at not in sights and _is_sure(keys[at])), NEARBY)
        nearby = gazetteer.towns_near(lat, lon, NEARBY)
        nearby += [
            (lexicon.spelling(keys[at]) or keys[at], km[at], radius[at]) for at in (*shown, *sights)
        ]
        places, ids = self._tagged
        km = np.append(km[places], [each[1] for each in nearby[::-1]])
        radius = np.append(radius[places], [each[2] for each in nearby[::-1]])
        remoteness = np.log(km / (radius + 2) + 0.3).clip(max=4)
        names = [name for name, _, _ in nearby]
        place = gazetteer.locate(lat, lon)
        return Surroundings(place, names, len(sights), ids, remoteness, np.log1p(radius))

    @cached_property
    def _tagged(self) -> tuple[Array, Array]:
        """Which of the lexicon's places are tags of the pack, and their ids."""
        index = self._pack.vocabulary.index
        ids = np.array([index.get(key, -1) for key in Lexicon.load().places[0]])
        return np.flatnonzero(ids >= 0), ids[ids >= 0]
