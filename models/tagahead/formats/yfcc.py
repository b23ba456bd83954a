"""A line of YFCC100M: 23 tab-separated columns, or 25 with a line number and a hash."""

from typing import Any
from urllib.parse import unquote_plus

from tagahead.errors import BadInput

_WIDTHS = (23, 25)


def is_line(line: str) -> bool:
    cells = line.split("\t")
    return len(cells) in _WIDTHS and cells[0].isdigit() and cells[-1].strip() in ("0", "1")


def record(line: str) -> dict[str, Any]:
    cells = line.split("\t")
    if len(cells) not in _WIDTHS:
        raise BadInput(f"{len(cells)} columns, where YFCC100M has 23 or 25")
    if len(cells) == 25:
        cells = [cells[1], *cells[3:]]
    return {
        "id": cells[0],
        "owner": cells[1],
        "taken": cells[3],
        "uploaded": cells[4],
        "title": unquote_plus(cells[6]),
        "description": unquote_plus(cells[7]),
        "tags": [unquote_plus(tag) for tag in cells[8].split(",")],
        "lon": cells[10],
        "lat": cells[11],
    }
