import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.tags import identity
from tagahead.words.gazetteer import Gazetteer


def locate(lat, lon):
    return Gazetteer.load().locate(lat, lon)


@pytest.mark.parametrize(
    ("lat", "lon", "names"),
    [
        (51.5007, -0.1246, ["Westminster", "London", "England", "United Kingdom"]),
        (48.8584, 2.2945, ["Paris", "Île-de-France", "France"]),
        (35.6595, 139.7005, ["Shibuya", "Tokyo", "Japan"]),
        (42.374, -71.117, ["Cambridge", "Massachusetts", "United States"]),
        (45.434, 12.338, ["Venice", "Veneto", "Italy"]),
        (-22.97, -43.185, ["Copacabana", "Rio de Janeiro", "Brazil"]),
    ],
)
def test_names_from_district_to_country(lat, lon, names):
    assert locate(lat, lon).names == names


@pytest.mark.parametrize(
    ("lat", "lon", "town", "country"),
    [
        (48.573, 7.815, "Kehl", "Germany"),
        (48.58, 7.77, "Strasbourg", "France"),
        (31.76, -106.487, "El Paso", "United States"),
        (31.73, -106.48, "Ciudad Juárez", "Mexico"),
        (42.33, -83.045, "Detroit", "United States"),
        (42.31, -83.03, "Windsor", "Canada"),
        (40.745, -74.03, "Hoboken", "United States"),
        (40.66, -73.97, "New York City", "United States"),
    ],
)
def test_each_side_of_a_border(lat, lon, town, country):
    found = locate(lat, lon)
    assert (found.town, found.country) == (town, country)


def test_the_wild_has_a_region_but_no_town():
    old_faithful = locate(44.46, -110.83)
    assert old_faithful.names == ["Wyoming", "United States"]
    assert old_faithful.km == math.inf
    assert old_faithful.timezone == "America/Denver"


@pytest.mark.parametrize(
    ("lat", "lon"), [(30, -40), (0, 0), (29.18, -102.96), (91, 0), (0, 400), (math.nan, 0)]
)
def test_nothing_is_said_at_sea_on_a_wild_border_or_off_the_map(lat, lon):
    assert locate(lat, lon) is None


def test_both_sides_of_the_date_line():
    assert locate(-16.8, 179.99).country == locate(-16.8, -179.99).country == "Fiji"


@pytest.mark.parametrize("name", ["Kyoto", "Portugal", "Tuscany", "Eiffel Tower", "Lisboa", "NYC"])
def test_a_name_leads_to_a_position_on_land(name):
    lat, lon, radius = Gazetteer.load().position(identity(name))
    countries = {"Kyoto": "Japan", "Tuscany": "Italy", "Eiffel Tower": "France"}
    countries["NYC"] = "United States"
    assert locate(lat, lon).country == countries.get(name, "Portugal")
    assert 0 < radius < 1500


@pytest.mark.parametrize(("own", "english"), [("firenze", "florence"), ("praha", "prague")])
def test_a_towns_own_name_leads_to_the_town_and_not_its_region(own, english):
    assert Gazetteer.load().position(own) == Gazetteer.load().position(english)


def test_an_ordinary_word_has_no_position():
    assert Gazetteer.load().position("sunset") is None


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_a_town_is_named_only_nearby(lat, lon):
    found = locate(lat, lon)
    assert found is None or (found.km < 110) == (found.town is not None)
