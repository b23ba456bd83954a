"""Dates as files spell them. What could mean two days is refused, never guessed."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property

from tagahead.errors import BadInput

_YEARS = range(1826, 2200)  # Outside these, a camera's clock was never set.
_YEAR_FIRST = re.compile(r"^(\d{4})[:/.-](\d\d?)[:/.-](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_UNIX_SECONDS = re.compile(r"-?\d{9,10}(\.\d+)?")
_UNIX_MILLISECONDS = re.compile(r"\d{12,13}")
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Dates:
    """The dates of one file.

    Args:
        others: Gives all of the file's dates. It is called only if one reads like 01/02/2024,
            to see whether another, like 31/01/2024, settles which number is the day.
    """

    def __init__(self, others: Callable[[], Iterable[str]] = tuple) -> None:
        self._others = others

    def wall_clock(self, text: str) -> datetime | None:
        """The time as it is written, whatever its offset. A date alone gives midnight."""
        moment = self._read(text)
        return moment.replace(tzinfo=None) if moment and moment.tzinfo else moment

    def utc(self, text: str) -> datetime | None:
        moment = self._read(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment

    def _read(self, text: str) -> datetime | None:
        if not text.strip("0:/.-+TZ ") or text.startswith("0000"):
            return None
        try:
            moment = self._parse(text)
        except (ValueError, OverflowError) as error:
            raise BadInput(f"{text[:40]!r} is not a date; write it as 2024-01-31 18:30") from error
        return moment if moment.year in _YEARS else None

    def _parse(self, text: str) -> datetime:
        if _UNIX_SECONDS.fullmatch(text):
            return _UNIX_EPOCH + timedelta(seconds=float(text))
        if _UNIX_MILLISECONDS.fullmatch(text):
            return _UNIX_EPOCH + timedelta(milliseconds=int(text))
        if _SPREADSHEET_DAYS.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            return datetime(1899, 12, 30) + timedelta(seconds=seconds)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        from dateutil import parser

        numbers = _YEAR_LAST.search(text)
        day_first = self._is_day_first(numbers) if numbers else False
        text = _YEAR_FIRST.sub(r"\1-\2-\3", text)
        # The parser fills in what is missing, so two defaults show whether anything was.
        one, other = (
            parser.parse(text, dayfirst=day_first, default=default, tzinfos=_offset_only)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
        if one != other:
            raise ValueError("the year, month or day is missing")
        return one

    def _is_day_first(self, numbers: re.Match[str]) -> bool:
        own = _order(numbers)
        if own is not None or int(numbers[1]) == int(numbers[3]):
            return bool(own)
        if len(self._orders) != 1:
            raise BadInput(f"{numbers[0]!r} may be day or month first; write it as 2024-01-31")
        return True in self._orders

    @cached_property
    def _orders(self) -> set[bool | None]:
        return set(map(_order, filter(None, map(_YEAR_LAST.search, self._others())))) - {None}


def _order(numbers: re.Match[str]) -> bool | None:
    """Whether the day comes first, if the date itself shows it. Dotted dates always have it so."""
    if int(numbers[3]) > 12:
        return False
    return True if int(numbers[1]) > 12 or numbers[2] == "." else None


def _offset_only(name: str | None, offset: int | None) -> int | None:
    """A zone's name, such as CST, says different things in different countries."""
    return offset
