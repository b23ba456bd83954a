"""What a photo's clock and shape say, as the first paper's context tags and as short notes."""

from datetime import datetime, time

from tagahead.facts import Facts

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SEASONS = ("winter", "spring", "summer", "autumn")
SEASONLESS_DEGREES = 15
PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")
PART_OF_HOUR = (3,) * 5 + (0,) * 7 + (1,) * 5 + (2,) * 4 + (3,) * 3
# As a tag, plain "night" is what the pixels say; the clock's has a name of its own.
_CLOCK_TAGS = ("morning", "afternoon", "evening", "nighttime")


def has_hour(taken: datetime) -> bool:
    """Midnight to the second is how files and exports write a date alone."""
    return taken.time() != time()


def is_south(facts: Facts) -> bool:
    return facts.lat is not None and facts.lat < 0


def season(facts: Facts, months_on: int = 0) -> str | None:
    """None without a date, and near the equator."""
    if not facts.taken or (facts.lat is not None and abs(facts.lat) < SEASONLESS_DEGREES):
        return None
    return SEASONS[(facts.taken.month + months_on + 6 * is_south(facts)) % 12 // 3]


def moment(taken: datetime) -> str:
    """Such as "Friday night", by the photo's own wall clock."""
    day = WEEKDAYS[taken.weekday()]
    return f"{day} {PARTS_OF_DAY[PART_OF_HOUR[taken.hour]]}" if has_hour(taken) else day


def shape(facts: Facts) -> str | None:
    if not facts.width or not facts.height:
        return None
    if facts.width == facts.height:
        return "square format"
    return "portrait format" if facts.height > facts.width else "landscape format"


def context_tags(facts: Facts) -> list[str]:
    """Time of day, weekday, season and shape, as far as they are known."""
    tags = []
    if taken := facts.taken:
        if has_hour(taken):
            tags.append(_CLOCK_TAGS[PART_OF_HOUR[taken.hour]])
        tags.append(WEEKDAYS[taken.weekday()].lower())
    return [tag for tag in (*tags, season(facts), shape(facts)) if tag]


def notes(facts: Facts) -> list[str]:
    """Such as "Friday night, winter", "Paris, France" and "3 faces, indoors"."""
    when, where, seen = [], [], []
    if facts.taken:
        when = [words for words in (moment(facts.taken), season(facts)) if words]
    if facts.lat is not None and facts.lon is not None:
        from tagahead.words.gazetteer import Gazetteer

        if place := Gazetteer.load().locate(facts.lat, facts.lon):
            where = [name for name in (place.town or place.region, place.country) if name]
    if facts.faces:
        seen = [
            {1: "1 face", 5: "5 or more faces"}.get(min(facts.faces, 5), f"{facts.faces} faces")
        ]
    seen += [f"{tag}s" for tag in ("indoor", "outdoor") if facts.auto_tags.get(tag, 0) >= 0.5]
    return [", ".join(dict.fromkeys(parts)) for parts in (when, where, seen) if parts]
