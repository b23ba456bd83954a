"""From a position to the names of its town, region and country, and back, with no network."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from tagahead import arrays
from tagahead.arrays import Array, Arrays
from tagahead.sphere import EARTH_KM
from tagahead.words.lexicon import LEXICON, Lexicon

GAZETTEER = LEXICON.with_name("gazetteer.npz")
# Degrees in one unit of the stored positions.
TOWN_STEP = BORDER_STEP = 1 / 180

_KM_PER_DEGREE = math.radians(EARTH_KM)
_PEOPLE_PER_KM2 = 3000
_SEARCH_KM = 40.0
_OUTSKIRTS_KM = 4.0
_DISTRICT_KM = 0.8
_BORDER_ERROR_KM = 2.0


def km_between(a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """Between two (latitude, longitude) pairs, on a flat map: rough across a continent."""
    east = ((a[1] - b[1] + 180) % 360 - 180) * math.cos(math.radians((a[0] + b[0]) / 2))
    return _KM_PER_DEGREE * math.hypot(a[0] - b[0], east)


def town_radius(population: ArrayLike) -> Array:
    """How far, in km, the built-up area of a town of this size reaches."""
    return np.sqrt(np.asarray(population) / (math.pi * _PEOPLE_PER_KM2))


def looming(km: Array, radius: Array) -> Array:
    """Higher for the places that someone at this distance is likelier to name."""
    return np.sqrt(radius) / (km + 1)


@dataclass(frozen=True)
class Whereabouts:
    """Names that aren't known are None: out in the wild there is a region but no town.

    Attributes:
        km: To the town's centre; infinite without a town.
        district: The part of a city, such as ``Westminster``.
        timezone: The IANA name, such as ``Europe/London``.
    """

    town: str | None
    region: str | None
    country: str
    km: float
    district: str | None = None
    timezone: str | None = None

    @property
    def names(self) -> list[str]:
        """Narrowest first, each once."""
        levels = (self.district, self.town, self.region, self.country)
        return list(dict.fromkeys(name for name in levels if name))


class Gazetteer:
    """Borders say which region a position is in; the towns of that region give the rest."""

    def __init__(self, tables: Arrays) -> None:
        self._countries = arrays.to_strings(tables["countries"])
        self._regions = arrays.to_strings(tables["regions"])
        self._names = tables["names"].tobytes()
        self._name_starts = np.r_[0, np.flatnonzero(tables["names"] == ord("\n")) + 1]
        self._lat = np.cumsum(tables["lat_steps"]) * TOWN_STEP
        self._lon = tables["lon"]
        self._zone = tables["zone"]
        self._zone_area = tables["zone_area"]
        self._zone_names = arrays.to_strings(tables["zone_names"])
        self._area = self._zone_area[self._zone]
        self._log_population = tables["log_population"]
        self._city_offset = tables["city_offset"]
        self._ring_area = tables["ring_area"]
        self._ring_starts = np.r_[0, np.cumsum(tables["ring_length"])]
        # The steps wrap around in 16 bits, and so must their sums.
        self._corners = np.cumsum(tables["corner_steps"], axis=1, dtype=np.int16)
        self._low = np.minimum.reduceat(self._corners, self._ring_starts[:-1], axis=1)
        self._high = np.maximum.reduceat(self._corners, self._ring_starts[:-1], axis=1)

    @staticmethod
    @cache
    def load() -> "Gazetteer":
        return Gazetteer(arrays.load(GAZETTEER))

    def locate(self, lat: float, lon: float) -> Whereabouts | None:
        """None on the open sea, and for what isn't a position on Earth."""
        if not (abs(lat) <= 90 and abs(lon) <= 180):
            return None
        places, km = self._near(lat, lon)
        radius = town_radius(2.0 ** self._log_population[places])
        areas = self._areas_at(lat, lon)
        # A place across the border must be nearer by more than the border can be wrong.
        abroad = (self._area[places, None] != np.array(list(areas))).all(axis=1)
        order = km + _BORDER_ERROR_KM / 2 * abroad - np.minimum(0.3 * radius, km / 2)
        credible = km < radius + _OUTSKIRTS_KM
        if any(self._regions[area] for area in areas):
            credible &= ~abroad | (km < _BORDER_ERROR_KM)
        if not credible.any():
            return self._countryside(lat, lon, areas)
        place = places[credible][np.argmin(order[credible])]
        town = place + self._city_offset[place]
        districts = (places + self._city_offset[places] == town) & (places != town)
        districts &= km < _DISTRICT_KM
        area = self._area[place]
        return Whereabouts(
            town=self._name(town),
            region=self._regions[area] or None,
            country=self._countries[area],
            km=float(self._km(np.array([town]), lat, lon)[0]),
            district=self._name(places[districts][0]) if districts.any() else None,
            timezone=self._zone_names[self._zone[place]],
        )

    def towns_near(self, lat: float, lon: float, most: int) -> list[tuple[str, float, float]]:
        """Name, km to the centre and radius in km of the towns that loom largest from here."""
        places, km = self._near(lat, lon)
        radius = town_radius(2.0 ** self._log_population[places])
        top = arrays.best(looming(km, radius), most)
        return [(self._name(places[at]), float(km[at]), float(radius[at])) for at in top]

    def position(self, key: str) -> tuple[float, float, float] | None:
        """Latitude, longitude and radius in km of the best-known place with this name."""
        return Lexicon.load().position(key)

    def _countryside(self, lat: float, lon: float, areas: set[int]) -> Whereabouts | None:
        """Only what also holds a kilometre away in each direction."""
        step = 1 / _KM_PER_DEGREE
        for north, east in ((step, step), (step, -step), (-step, step), (-step, -step)):
            areas = areas | self._areas_at(lat + north, lon + east)
        countries = {self._countries[area] for area in areas}
        if len(countries) != 1:
            return None
        region = self._regions[min(areas)] if len(areas) == 1 else ""
        zones = np.flatnonzero(self._zone_area == min(areas))
        timezone = self._zone_names[zones[0]] if len(zones) else None
        return Whereabouts(None, region or None, countries.pop(), math.inf, timezone=timezone)

    def _near(self, lat: float, lon: float) -> tuple[Array, Array]:
        """Places within reach, nearest first, and the km to each."""
        reach = _SEARCH_KM / _KM_PER_DEGREE
        first, last = np.searchsorted(self._lat, (lat - reach, lat + reach))
        east = np.abs(self._lon[first:last] * TOWN_STEP - lon)
        width = reach / max(math.cos(math.radians(lat)), 0.01)
        places = first + np.flatnonzero((east < width) | (east > 360 - width))
        km = self._km(places, lat, lon)
        nearest = np.flatnonzero(km < _SEARCH_KM)
        nearest = nearest[np.argsort(km[nearest])]
        return places[nearest], km[nearest]

    def _km(self, places: Array, lat: float, lon: float) -> Array:
        east = (self._lon[places] * TOWN_STEP - lon + 180) % 360 - 180
        north = self._lat[places] - lat
        return _KM_PER_DEGREE * np.hypot(east * math.cos(math.radians(lat)), north)

    def _areas_at(self, lat: float, lon: float) -> set[int]:
        """Areas whose outline holds the position. Outlines overlap only off the coast."""
        x, y = lon / BORDER_STEP, lat / BORDER_STEP
        point = np.array([[round(x)], [round(y)]], np.int16)
        boxed = ((self._low <= point) & (point <= self._high)).all(axis=0)
        areas: set[int] = set()
        for ring in np.flatnonzero(boxed):
            xs, ys = self._corners[:, self._ring_starts[ring] : self._ring_starts[ring + 1]] * 1.0
            edges = np.flatnonzero((ys[:-1] > y) != (ys[1:] > y))
            slope = (xs[edges + 1] - xs[edges]) / (ys[edges + 1] - ys[edges])
            if np.count_nonzero(xs[edges] + slope * (y - ys[edges]) > x) % 2:
                areas ^= {int(self._ring_area[ring])}
        return areas

    def _name(self, place: int) -> str:
        return self._names[self._name_starts[place] : self._name_starts[place + 1] - 1].decode()
