"""The named places around a position, for the signal ``place``."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tagahead.arrays import Array, best
from tagahead.pack import Pack
from tagahead.sphere import km_from
from tagahead.words.gazetteer import Gazetteer, Whereabouts, looming
from tagahead.words.lexicon import Lexicon

NEARBY = 6
"""So many towns, and as many other places, are put forward by their distance alone."""
CLOSE_KM = 10


@dataclass(frozen=True)
class Surroundings:
    """
    Attributes:
        nearby: Names of towns, then of other places, the likeliest first.
        ids: The pack's tags that have a position.
        remoteness, size: For ``ids`` and then ``nearby`` backwards, the logs of the distance in
            radii and of the radius.
    """

    whereabouts: Whereabouts | None
    nearby: list[str]
    ids: Array
    remoteness: Array
    size: Array


class Atlas:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.at = lru_cache(maxsize=8)(self._survey)

    def _survey(self, lat: float, lon: float) -> Surroundings:
        lexicon, gazetteer = Lexicon.load(), Gazetteer.load()
        keys, points, radius = lexicon.places
        km = km_from(points, lat, lon)
        close = np.flatnonzero(km < radius + CLOSE_KM)
        close = close[best(looming(km[close], radius[close]), NEARBY)]
        nearby = gazetteer.towns_near(lat, lon, NEARBY)
        nearby += [(lexicon.spelling(keys[at]) or keys[at], km[at], radius[at]) for at in close]
        places, ids = self._tagged
        km = np.append(km[places], [each[1] for each in nearby[::-1]])
        radius = np.append(radius[places], [each[2] for each in nearby[::-1]])
        remoteness = np.log(km / (radius + 2) + 0.3).clip(max=4)
        names = [name for name, _, _ in nearby]
        return Surroundings(gazetteer.locate(lat, lon), names, ids, remoteness, np.log1p(radius))

    @cached_property
    def _tagged(self) -> tuple[Array, Array]:
        """Which of the lexicon's places are tags of the pack, and their ids."""
        index = self._pack.vocabulary.index
        ids = np.array([index.get(key, -1) for key in Lexicon.load().places[0]])
        return np.flatnonzero(ids >= 0), ids[ids >= 0]
