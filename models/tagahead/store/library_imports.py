"""Writes what an import has read, without undoing what was done in tagahead."""

import time
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from tagahead import limits
from tagahead.context import has_hour
from tagahead.formats.details import COLUMNS, Details, unix
from tagahead.store.database import Change
from tagahead.store.tables import photo_tags, photos
from tagahead.tags import identity, spelling

FILE = "file"
"""The source that is the photo's own file with its sidecars."""

Columns = dict[str, Any]
Tags = dict[str, Columns]

_NEW: Columns = dict.fromkeys(photos.c.keys()) | {
    **dict.fromkeys(("name", "title", "description", "error"), ""),
    "library": True,
    "missing": False,
    "state": "none",
}


@dataclass(slots=True)
class Update:
    """News of one photo, which is added if its id is unknown.

    Attributes:
        columns: Set as they are.
        details, source: What a source says, and the name under which that is remembered.
        modified: Stands in for the time of tagging if the source has no time at all.
    """

    photo: str
    columns: Columns = field(default_factory=dict)
    details: Details | None = None
    source: str = FILE
    modified: float | None = None


def apply(change: Change, updates: list[Update]) -> set[str]:
    """The ids of the photos that were added or changed."""
    db, ids = change.db, list({update.photo for update in updates})
    found = db.execute(photos.select().where(photos.c.id.in_(ids))).mappings()
    old = {row["id"]: dict(row) for row in found}
    old_tags: dict[str, Tags] = {photo: {} for photo in old}
    query = photo_tags.select().where(photo_tags.c.photo.in_(old)).order_by(photo_tags.c.position)
    for tag in db.execute(query).mappings():
        old_tags[tag["photo"]][tag["key"]] = dict(tag)

    rows, tags = {photo: dict(row) for photo, row in old.items()}, dict(old_tags)
    for update in updates:
        if update.photo not in rows:
            identifiers = {"id": update.photo, "user": change.user, "added": time.time()}
            rows[update.photo], tags[update.photo] = _NEW | identifiers, {}
        row = rows[update.photo]
        row |= update.columns
        if update.details:
            _take_facts(row, update.details, update.source)
            tags[update.photo] = _merge_tags(row, tags[update.photo], update.details, update)

    retagged = {photo for photo in rows if tags[photo] != old_tags.get(photo, {})}
    changed = {photo for photo in old if photo in retagged or rows[photo] != old[photo]}
    stamp = {"version": change.version}
    if added := [row | stamp for photo, row in rows.items() if photo not in old]:
        db.execute(photos.insert(), added)
    if changed:
        each = photos.update().where(photos.c.id == sql.bindparam("photo"))
        db.execute(each, [rows[photo] | stamp | {"photo": photo} for photo in changed])
        db.execute(photo_tags.delete().where(photo_tags.c.photo.in_(retagged & changed)))
    if fresh := [tag for photo in retagged for tag in tags[photo].values()]:
        db.execute(photo_tags.insert(), fresh)
    return changed | (rows.keys() - old.keys())


def _take_facts(row: Columns, details: Details, source: str) -> None:
    """A file that is the only source replaces all. Else a source replaces only what it has."""
    alone = source == FILE and not details.partial and set(row["imported"] or ()) <= {FILE}
    values = {name: getattr(details, name) for name in COLUMNS}
    values |= {name: spelling(values[name]) for name in ("title", "description")}
    taken, known = details.taken, row["taken"]
    if taken and known and not has_hour(taken) and taken.date() == known.date():
        values["taken"] = known
    row |= {name: value for name, value in values.items() if alone or value not in (None, "")}
    if details.instant and not row["taken"]:
        from tagahead.library.clocks import wall_clock

        row["taken"] = wall_clock(details.instant, row["lat"], row["lon"])


def _merge_tags(row: Columns, held: Tags, details: Details, update: Update) -> Tags:
    """Applies the difference between what the source gives now and what it gave last time.

    So a tag that was added in tagahead stays, and one that was taken off doesn't come back.
    """
    given = {identity(tag): tag for tag in details.tags}
    sources = dict(row["imported"] or {})
    before = set(sources.pop(update.source, ()))
    unread = before.difference(given) if details.partial else set()
    withdrawn = before.difference(given, unread, *sources.values()).union(details.removed)
    row["imported"] = sources | {update.source: sorted([*given, *unread])}
    when = min(details.tagged or unix(row["taken"]) or update.modified or row["added"], time.time())

    tags = {k: t for k, t in held.items() if k not in withdrawn or t["origin"] != "imported"}
    for key, tag in given.items():
        paths = [[*path[:-1], tag] for path in details.paths.get(key, [])] or None
        if key not in tags:
            if key not in before and len(tags) < limits.TAGS_PER_PHOTO:
                where = {"photo": row["id"], "key": key, "user": row["user"]}
                how = details.kept.get(key) or {"origin": "imported", "added": when, "saved": 0}
                tags[key] = {**where, "tag": tag, "paths": paths, **how}
        elif key in details.kept and key not in before:
            tags[key] = tags[key] | details.kept[key] | {"tag": tag, "paths": paths}
        elif tags[key]["origin"] == "imported" and not any(key in s for s in sources.values()):
            tags[key] = tags[key] | {"tag": tag, "paths": paths}
        elif paths and not tags[key]["paths"]:
            tags[key] = tags[key] | {"paths": paths}
    if tags:
        row["tagged"] = max(row["tagged"] or when, when if tags.keys() - held.keys() else 0)
    # The source's order holds if it is new or alone, and has all the tags that there are.
    ordered = tags.keys() <= given.keys() and not (sources and before)
    keys = [key for key in given if key in tags] if ordered else list(tags)
    if keys == list(held):
        return tags
    return {key: tags[key] | {"position": position} for position, key in enumerate(keys)}
