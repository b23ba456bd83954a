"""The gazetteer: GeoNames' towns, and Natural Earth's borders under GeoNames' region names.

``python -m recipes.gazetteer`` checks it on villages of 500 to 1,000 people, which it doesn't hold.
"""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import shapely

from recipes.words import geonames, natural_earth
from recipes.words.geonames import Town
from tagahead import arrays
from tagahead.words.gazetteer import BORDER_STEP, GAZETTEER, TOWN_STEP, Gazetteer

Area = tuple[str, str]


def build(data: Path) -> None:
    towns = sorted(geonames.towns(), key=lambda town: town.lat)
    outlines = _outlines(_areas(towns))
    areas = sorted({*outlines, *((town.country, town.region) for town in towns)})
    area_ids = {area: index for index, area in enumerate(areas)}
    # A zone is the part of an area that keeps one time. Each area's main zone comes first.
    town_zones = [(area_ids[town.country, town.region], town.timezone) for town in towns]
    zone_ids = {zone: index for index, (zone, _) in enumerate(Counter(town_zones).most_common())}
    town_ids = {id(town): index for index, town in enumerate(towns)}
    rings = [
        (area_ids[area], np.rint(np.array(ring.coords) / BORDER_STEP))
        for area, outline in outlines.items()
        for ring in shapely.get_rings(shapely.get_parts(outline))
    ]
    lat, lon = np.rint(np.array([(town.lat, town.lon) for town in towns]).T / TOWN_STEP)
    corners = np.concatenate([ring for _, ring in rings]).T
    names = "".join(town.name + "\n" for town in towns).encode()
    populations = np.array([max(town.population, 500) for town in towns])
    cities = [town_ids[id(town.city or town)] - index for index, town in enumerate(towns)]
    tables = {
        "countries": arrays.from_strings([country for country, _ in areas]),
        "regions": arrays.from_strings([region for _, region in areas]),
        "names": np.frombuffer(names, np.uint8),
        "lat_steps": np.diff(lat, prepend=0).astype(np.int16),
        "lon": lon.astype(np.int16),
        "zone": np.array([zone_ids[zone] for zone in town_zones], np.int16),
        "zone_area": np.array([area for area, _ in zone_ids], np.int16),
        "zone_names": arrays.from_strings([name for _, name in zone_ids]),
        "log_population": np.rint(np.log2(populations)).astype(np.uint8),
        "city_offset": np.array(cities, np.int16),
        "ring_area": np.array([area for area, _ in rings], np.int16),
        "ring_length": np.array([len(ring) for _, ring in rings], np.int32),
        "corner_steps": np.diff(corners.astype(np.int16), prepend=np.int16(0)),
    }
    arrays.save(GAZETTEER, tables)


def _areas(towns: list[Town]) -> dict[Area, shapely.Geometry]:
    """Natural Earth's provinces, merged under the region that nearly all their towns are in.

    A province whose towns disagree, as after a reform, is given only its country.
    """
    tree = shapely.STRtree(shapely.points([(town.lon, town.lat) for town in towns]))
    by_code = geonames.countries()
    parts: dict[Area, list[shapely.Geometry]] = defaultdict(list)
    for fields, shape in natural_earth.features("admin_1_states_provinces_lakes"):
        inside = [towns[index] for index in tree.query(shape, "contains")]
        country, region = by_code.get(fields["iso_a2"], ""), ""
        if inside:
            [(voted, votes)] = Counter(town.country for town in inside).most_common(1)
            country = voted if votes >= 3 or not country else country
            regions = Counter(town.region for town in inside if town.country == country)
            region = next((name for name, n in regions.items() if n >= 0.75 * len(inside)), "")
        if country:
            parts[country, region].append(shape)
    return {area: shapely.union_all(shapes) for area, shapes in parts.items()}


def _outlines(areas: dict[Area, shapely.Geometry]) -> dict[Area, shapely.Geometry]:
    """Borders kept to about 1 km; coasts pushed 10 km out to sea, where they can be coarse."""
    shapes = list(areas.values())
    tree = shapely.STRtree(shapes)
    outlines = {}
    for index, (area, shape) in enumerate(areas.items()):
        grown = shape.simplify(0.03).buffer(0.1, quad_segs=2).simplify(0.04)
        for neighbour in tree.query(grown, "intersects"):
            if neighbour != index:
                grown = grown.difference(shapes[neighbour])
        parts = [part for part in shapely.get_parts(grown) if part.intersects(shape)]
        outlines[area] = shapely.multipolygons([p for p in parts if p.area]).simplify(0.008)
    return outlines


def report() -> None:
    held = {(town.lat, town.lon) for town in geonames.places(1000)}
    villages = [town for town in geonames.places(500) if (town.lat, town.lon) not in held]
    gazetteer = Gazetteer.load()
    answers = [gazetteer.locate(town.lat, town.lon) for town in villages]
    for level in ("country", "region"):
        pairs = [
            (getattr(town, level), getattr(answer, level, None))
            for town, answer in zip(villages, answers, strict=True)
            if getattr(town, level)
        ]
        right, silent = np.mean([(said == true, not said) for true, said in pairs], axis=0)
        print(f"{level}: {right:.2%} right, {silent:.2%} not named, of {len(pairs):,} villages")


if __name__ == "__main__":
    report()
