"""Test rows for a corpus that comes without any."""

from collections import defaultdict
from random import Random

from tagahead.rows import Row

SHARE = 0.2
DESCRIPTION = (
    "a fifth is held out, of each owner's days the last ones and of other rows a random choice, "
    "and one photo of each held-out day is tested"
)


def split(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Training and test rows, each in the order given.

    One day's photos are often tagged in bulk, so they stay together and count once; and no
    history holds the future.
    """
    random = Random(0)
    days: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    loose = []
    for at, row in enumerate(rows):
        if row.owner and (time := row.uploaded or row.taken):
            days[row.owner][time.toordinal()].append(at)
        else:
            loose.append(at)
    held = [[at] for at in random.sample(loose, round(len(loose) * SHARE))]
    for own in days.values():
        count = int(len(own) * SHARE + random.random())
        held += [own[day] for day in sorted(own, reverse=True)[:count]]
    gone = {at for day in held for at in day}
    tested = sorted(random.choice(day) for day in held)
    return [row for at, row in enumerate(rows) if at not in gone], [rows[at] for at in tested]
