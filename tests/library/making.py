"""Photos and sidecars made on the spot, and a library to import them into."""

# mypy: allow-untyped-defs

import io
import json
import zlib
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from click.testing import CliRunner
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from tagahead.library.importing import import_tags
from tagahead.photo.xmp import NAMESPACES
from tagahead.store.database import LOCAL_USER, Database
from tagahead.store.library_actions import Action
from tagahead.store.library_backups import stored_photos
from tagahead_server.cli import main


def xmp(*flat, paths=(), more=""):
    def bag(name, items):
        listed = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in items)
        return f"<{name}><rdf:Bag>{listed}</rdf:Bag></{name}>" if items else ""

    prefixes = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    body = bag("dc:subject", flat) + bag("lr:hierarchicalSubject", paths) + more
    return (
        f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF {prefixes}>'
        f'<rdf:Description rdf:about="">{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def photo(seed, *tags, paths=(), taken=None, place=None, pixels=None, kind="JPEG"):
    """The bytes of a file. Each seed gives other pixels."""
    noise = np.random.default_rng(zlib.crc32(seed.encode())).integers(0, 256, (6, 8, 3), np.uint8)
    exif = Image.Exif()
    if taken:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken.replace("-", ":")
    if place:
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitude: (abs(place[0]), 0, 0),
                GPS.GPSLatitudeRef: "NS"[place[0] < 0],
                GPS.GPSLongitude: (abs(place[1]), 0, 0),
                GPS.GPSLongitudeRef: "EW"[place[1] < 0],
            }
        )
    image = pixels or Image.fromarray(noise).resize((64, 48))
    image.save(file := io.BytesIO(), kind, exif=exif.tobytes(), xmp=xmp(*tags, paths=paths))
    return file.getvalue()


def sample(name):
    """One of scikit-learn's two photos, ``china`` and ``flower``, found without importing it."""
    from importlib.util import find_spec

    folder = Path(find_spec("sklearn").origin).parent / "datasets" / "images"
    with Image.open(folder / f"{name}.jpg") as image:
        return image.convert("RGB")


class Library:
    def __init__(self, settings, folder, user=LOCAL_USER):
        self.settings, self.folder, self.user = settings, folder.resolve(), user
        self.database = Database(settings)
        folder.mkdir(exist_ok=True)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, name, *tags, **more):
        return self.write(name, photo(name, *tags, **more))

    def take_in(self, *paths):
        return import_tags(self.settings, self.database, self.user, paths or [self.folder])

    def photos(self):
        """By path within the folder, or else by name or title."""
        return {
            (each.row.path or each.row.name or each.row.title).removeprefix(f"{self.folder}/"): each
            for each in stored_photos(self.database, self.user)
        }

    def tags(self):
        return {name: each.details().tags for name, each in self.photos().items()}

    def ids(self, *names):
        return [self.photos()[name].row.id for name in names]

    def act(self, method, *args):
        with self.database.change(self.user) as change:
            getattr(action := Action(change), method)(*args)
            action.record()
        return action.id

    def run(self, *args, status=0, **options):
        """A command, in this process."""
        env = {"TAGAHEAD_HOME": str(self.settings.home), "DATABASE_URL": self.settings.database_url}
        result = CliRunner(env=env).invoke(
            main, list(map(str, args)), catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        return result
