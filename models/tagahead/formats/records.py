"""Files of records: JSON Lines, a JSON array, or a table with a header, plain or compressed."""

import bz2
import csv
import gzip
import json
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagahead.errors import BadInput, TooLarge
from tagahead.formats import yfcc

Record = dict[str, Any]
Numbered = Iterator[tuple[int, Record]]
_Report = Callable[[int, str], None]

LINE_CHARACTERS = 16 * 1024 * 1024
_HEADER_WITHIN = 30
_NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_FORMULA = re.compile(r"'*[=+\-@]")
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
# Numbers stay as they are written, so that the tag 1.10 isn't read as 1.1.
_decode = json.JSONDecoder(parse_float=str, parse_constant=str).decode

_OTHER_NAMES = {
    "id": "photoid imageid",
    "tags": "keywords tag keyword usertags subject",
    "image": "file filename filepath path photo imagefile imagepath sourcefile",
    "owner": "user userid ownerid username",
    "taken": "date datetaken takenat takenon datetime datetimeoriginal capturedate capturetime",
    "uploaded": "dateuploaded dateupload uploadedat uploaddate uploadtime",
    "lat": "latitude gpslatitude",
    "lon": "lng long longitude gpslongitude",
    "title": "headline",
    "description": "caption",
    "prefix": "",
    "text": "query",
}
_FIELDS = {name: field for field, more in _OTHER_NAMES.items() for name in [field, *more.split()]}


def read_records(path: Path, needed: str, on_bad: Callable[[str], None]) -> Numbered:
    """Each record with its line number, under the fields' own names (``Keywords`` is ``tags``).

    A record that can't be read is passed to ``on_bad`` as a message, and reading goes on. A table
    without the column ``needed`` is an error.
    """

    def report(line: int, cause: str) -> None:
        on_bad(located(path, line, cause))

    rest = _lines(path)
    head = list(islice(rest, _HEADER_WITHIN))
    lines = chain(head, rest)
    first = next(filter(None, map(str.strip, head)), "")
    if not first:
        return iter(())
    if "\0" in first[:10]:
        raise BadInput(f"{path}: {_NOT_UTF8}")
    if re.match(r"\[\s*(\{|\]$|$)", first):
        text = "".join(lines)
        try:
            return _each(parse_json(text), _named, report)  # Items are numbered in place of lines.
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from error
    if first.startswith("{") or _JSON_SUFFIXES & set(map(str.lower, path.suffixes[-2:])):
        return _each(lines, lambda line: _named(parse_json(line)), report)
    if any(map(yfcc.is_line, head)):
        return _each(lines, yfcc.record, report)
    start, separator = _find_header(path, head, needed)
    return _table(path, islice(lines, start, None), start, separator, report)


def located(path: Path, line: int, cause: str) -> str:
    return f"{path}, line {line}: {cause}"


@lru_cache(maxsize=1024)
def _field(name: str) -> str:
    plain = re.sub(r"[\W_]", "", name).casefold()
    if re.fullmatch(r"(tag|keyword)s?\d+", plain):
        return "tags"
    return _FIELDS.get(plain, plain)


def _lines(path: Path) -> Iterator[str]:
    opener = _OPENERS.get(path.suffix.lower(), open)
    with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
        try:
            while line := file.readline(LINE_CHARACTERS):
                if len(line) == LINE_CHARACTERS:
                    raise TooLarge(f"{path} has a line of over {LINE_CHARACTERS:,} characters")
                yield line
        except (EOFError, OSError, zlib.error) as error:
            raise BadInput(f"{path} is damaged or cut short: {error}") from error


def _each(items: Iterable[Any], read: Callable[[Any], Record], report: _Report) -> Numbered:
    for number, item in enumerate(items, 1):
        if isinstance(item, str) and item.isspace():
            continue
        try:
            record = read(item)
        except BadInput as error:
            report(number, str(error))
        else:
            yield number, record


def parse_json(text: str) -> Any:
    try:
        text.encode()
        return _decode(text)
    except UnicodeError as error:
        raise BadInput(_NOT_UTF8) from error
    except json.JSONDecodeError as error:
        if not text.strip():
            raise BadInput("not valid JSON: it is empty") from error
        unclosed = error.msg.startswith("Unterminated") and "\n" not in text[error.pos :].strip()
        if unclosed or not text[error.pos :].strip():
            raise BadInput("not valid JSON: it is cut short") from error
        line = f"line {error.lineno}, " if "\n" in text.strip() else ""
        cause = error.msg.removesuffix(" at")
        raise BadInput(f"not valid JSON at {line}column {error.colno}: {cause}") from error
    except (RecursionError, ValueError) as error:
        raise TooLarge("the JSON is nested too deeply or holds too long a number") from error


def _named(value: Any) -> Record:
    if not isinstance(value, dict):
        raise BadInput('expected an object, like {"id": 1, "tags": ["beach"]}')
    if value.keys() <= _OTHER_NAMES.keys():
        return value
    # A field's own name wins over its other names.
    return {_field(name): item for name, item in value.items()} | value


def _find_header(path: Path, head: list[str], needed: str) -> tuple[int, str]:
    """The position and separator of the line that names the most known columns."""
    best, most = None, 0
    for at, line in enumerate(head):
        for separator in ",;\t|":
            names = {_field(name[:100]) for name in line.split(separator)} & _OTHER_NAMES.keys()
            if needed in names and len(names) > most:
                best, most = (at, separator), len(names)
    if best is None:
        wanted = f"{needed} or {_OTHER_NAMES[needed].split()[0]}"
        raise BadInput(f"{path} has no header with a column named {wanted}")
    at, separator = best
    if most == 1:  # One known column fits any separator, and alone it needs none.
        separator = max("\t;,|", key=head[at].count)
    return at, separator


class _Rereadable:
    """Lines that can be read again, after a stray quote has swallowed them.

    No line is given back twice, so that the time stays in proportion to the file's size.
    """

    def __init__(self, lines: Iterator[str], number: int) -> None:
        self._lines, self._number, self._given_back = lines, number, 0
        self._since_mark: list[str] = []
        self._again: deque[str] = deque()

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        self._since_mark.append(self._again.popleft() if self._again else next(self._lines))
        self._number += 1
        return self._since_mark[-1]

    def mark(self) -> int:
        """Begins a row, and gives its line's number."""
        self._since_mark.clear()
        return self._number + 1

    def back(self) -> int:
        """Gives back the row's lines after its first, and the number of the last that is lost."""
        reached = self._number
        while len(self._since_mark) > 1 and self._number > self._given_back:
            self._again.appendleft(self._since_mark.pop())
            self._number -= 1
        self._given_back = max(self._given_back, reached)
        return self._number


def _table(
    path: Path, lines: Iterator[str], start: int, separator: str, report: _Report
) -> Numbered:
    source = _Rereadable(lines, start)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        header = [name.strip() for name in next(reader)]
    except csv.Error as error:
        raise BadInput(located(path, start + 1, f"the header can't be read: {error}")) from error
    columns = _columns(header)
    while True:
        number = source.mark()
        try:
            cells = [cell.strip() for cell in next(reader)]
            "".join(cells).encode()
        except StopIteration:
            return
        except csv.Error as error:
            last = source.back()
            reach = f", so lines up to {last} are left out" if last > number else ""
            report(number, f"a quote is misplaced or a cell too long ({error}){reach}")
        except UnicodeError:
            report(number, _NOT_UTF8)
        else:
            if any(cells[len(header) :]):
                report(number, f"more cells than columns; quote any cell that holds {separator!r}")
            elif "".join(cells).strip("-`") and cells != header:
                record = _record(cells, columns)
                if cells[0].lower() in ("total", "totals") and not record.get("tags"):
                    report(number, "a row of totals is left out")
                else:
                    yield number, record


def _columns(header: list[str]) -> dict[str, list[int]]:
    """Positions by field: all of the columns of tags, else the one that is best named."""
    columns: dict[str, list[int]] = {}
    for at, name in enumerate(header):
        if (field := _field(name)) == "tags":
            columns.setdefault("tags", []).append(at)
        elif field not in columns or name.casefold() == field:
            columns[field] = [at]
    return columns


def _record(cells: list[str], columns: dict[str, list[int]]) -> Record:
    return {
        field: "\n".join(_unguarded(cells[at]) for at in positions if at < len(cells)).strip()
        for field, positions in columns.items()
    }


def guarded(cell: str) -> str:
    """A cell that a spreadsheet shows as text, even if it reads like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
