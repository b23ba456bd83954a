"""The routes that read the library's photos: the grid, search, one photo, outings and export."""

import zlib
from collections.abc import Iterable

import sqlalchemy as sql

from tagahead.errors import Unavailable
from tagahead.library import outings
from tagahead.library.search import Finder, checked_text, facets_named
from tagahead.store import library, photos
from tagahead.tags import spelling
from tagahead_server.library_messages import (
    RESULTS,
    Browse,
    Detail,
    Export,
    Failed,
    ImageSize,
    Outings,
    Page,
    QueueState,
    Tile,
    wall_clock,
)
from tagahead_server.messages import Id
from tagahead_server.routes import Call, File, Routes
from tagahead_server.threads import offload

routes = Routes()

IMAGE_CACHE_SECONDS = 30 * 86_400
_TILE_COLUMNS = ("name", "title", "taken", "width", "height", "state", "path", "digest")


@routes.get("/library/photos")
def list_photos(call: Call, query: Browse) -> Page:
    """A page of the library, or of a search in it."""

    def read() -> Page:
        ids, page = _find(call, query)
        with call.services.database.read() as db:
            page.photos = _tiles(db, call.user, ids)
        return page

    return offload(read)


@routes.get("/library/ids")
def list_photo_ids(call: Call, query: Browse) -> list[str]:
    """As the list of photos, but only their ids, for selecting many."""
    return offload(_find, call, query)[0]


@routes.post("/library/prepare")
def prepare_search(call: Call) -> int:
    """Loads what a search needs, so that the first doesn't wait. Counts the searchable photos."""

    def load() -> int:
        with call.services.library.of(call.user) as (_, catalogue):
            return len(catalogue.rows)

    return offload(load)


@routes.get("/library/photos/<id>")
def get_photo(call: Call, id: Id) -> Detail:
    def read() -> Detail:
        with call.services.database.read() as db:
            row = photos.find(db, call.user, id)
            return Detail(_tiles(db, call.user, [id])[0], row.path, row.description, row.error)

    return offload(read)


@routes.get("/library/photos/<id>/image")
def get_image(call: Call, id: Id, query: ImageSize) -> File:
    """An upright JPEG without metadata."""
    from tagahead.library.previews import preview

    database, blobs = call.services.database, call.services.blobs
    jpeg = offload(preview, database, blobs, call.user, id, query.size == "large")
    return File(jpeg, "image/jpeg", cache_seconds=IMAGE_CACHE_SECONDS)


@routes.get("/library/outings")
def list_outings(call: Call, query: Outings) -> list[outings.Outing]:
    """Runs of photos taken close together in time and place, newest first."""

    def read() -> list[outings.Outing]:
        with call.services.database.read() as db:
            return outings.outings(db, call.user, wall_clock(query.before), query.limit)

    return offload(read)


@routes.get("/library/queue")
def get_queue(call: Call) -> QueueState:
    """How far the analysis of the library has come."""

    def read() -> QueueState:
        with call.services.database.read() as db:
            states = library.states(db, call.user)
            failed = library.failures(db, call.user, 100) if states["failed"] else []
        waiting = states["pending"] + states["copying"]
        counts = (states["done"], waiting, states["failed"], states["none"], states["missing"])
        return QueueState(*counts, [Failed(row.id, row.name, row.error) for row in failed])

    return offload(read)


@routes.post("/library/export")
def export_library(call: Call, body: Export) -> File:
    """The tags as a file to download. Nothing is written on the server."""
    from tagahead.library.downloads import download

    return File(*offload(download, call.services.database, call.user, body.format, body.photos))


def _find(call: Call, query: Browse) -> tuple[list[str], Page]:
    """The ids on the page, and the page without its photos."""
    services, where = call.services, query.filter()
    if not query.like and not spelling(query.text):
        with services.database.read() as db:
            ids = library.ids(db, call.user, where, query.offset, query.limit)
            return ids, Page([], library.count(db, call.user, where))
    page, search = Page([], 0), None
    if not query.like:
        try:
            search = services.searcher.parse(checked_text(query.text), services.embed_words)
            page.note, page.trust = search.note, search.trust
        except Unavailable as error:
            page.note = f"Only tags were searched: {error}."
    with services.library.of(call.user) as (db, catalogue):
        finder = Finder(db, catalogue, where, facets_named(query.facet) if query.facet else None)
        hits = (
            finder.like(query.like, RESULTS)
            if query.like
            else finder.find(query.text, search, RESULTS)
        )
    page.total = len(hits)
    return [hit.id for hit in hits[query.offset : query.offset + query.limit]], page


def _tiles(db: sql.Connection, user: str, ids: Iterable[str]) -> list[Tile]:
    rows = library.rows(db, user, ids, *_TILE_COLUMNS)
    tags = library.tags_of(db, [row.id for row in rows])
    tiles = []
    for row in rows:
        visible = (row.state == "done" and row.digest) or (row.state == "pending" and row.path)
        image = f"{zlib.crc32(row.digest.encode()):x}" if visible and row.digest else None
        shown = (row.name, row.title, row.taken, row.width, row.height, row.state, image)
        tiles.append(Tile(row.id, *shown, [tag.tag for tag in tags[row.id]]))
    return tiles
