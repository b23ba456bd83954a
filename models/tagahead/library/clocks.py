"""The wall clock at a place, for sources that give the time taken in UTC."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from tagahead.words.gazetteer import Gazetteer


def wall_clock(utc: datetime, lat: float | None, lon: float | None) -> datetime:
    """At sea, the sun's time zone. Without a place only the day is kept, as the hour is unknown."""
    if lat is None or lon is None:
        return datetime.combine(utc.date(), time())
    place = Gazetteer.load().locate(lat, lon)
    if place and place.timezone:
        with suppress(ZoneInfoNotFoundError):
            local = utc.replace(tzinfo=UTC).astimezone(ZoneInfo(place.timezone))
            return local.replace(tzinfo=None)
    return utc + timedelta(hours=round(lon / 15))
