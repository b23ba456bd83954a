"""All of the library's routes."""

from tagahead_server import library_photos, library_tags

routes = [*library_photos.routes, *library_tags.routes]
