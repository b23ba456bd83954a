"""Search over made-up embeddings, as the library changes under it."""

import numpy as np

from tagahead.arrays import unit
from tagahead.facts import Facts
from tagahead.library import catalogue
from tagahead.library.catalogue import Catalogues
from tagahead.library.forgetting import forget
from tagahead.library.search import Finder, facets_named
from tagahead.space.search import Search
from tagahead.store import photos
from tagahead.store.library import Filter

AXES = np.eye(768, dtype=np.float32)
ALONG = Search(50 * AXES[:1], np.ones(1, np.float32), 0 * AXES[0], None, [], None, "")


def analyse(library, name, along, **facts):
    (id,) = library.ids(name)
    embedding = unit(along * AXES[0] + AXES[1])
    assert photos.finish(library.database, library.user, {id: Facts(embedding=embedding, **facts)})


def search(library, catalogues, text, facet=None, by_pixels=True):
    names = {each.row.id: name[0] for name, each in library.photos().items()}
    with catalogues.of(library.user) as (db, held):
        finder = Finder(db, held, Filter(), facet and facets_named(facet))
        hits = finder.find(text, ALONG if by_pixels else None, 10)
    return "".join(names[hit.id] for hit in hits)


def test_search_follows_every_change_to_the_library(library, monkeypatch):
    monkeypatch.setattr(catalogue, "UNCOMPRESSED_AT_MOST", 1)
    catalogues = Catalogues(library.database)
    library.add("a.jpg")
    gone = library.add("b.jpg")
    library.take_in()
    analyse(library, "a.jpg", 0.1)
    analyse(library, "b.jpg", 0.3)
    assert search(library, catalogues, "dog") == "ba"
    library.add("c.jpg")
    library.add("d.jpg", "Dogs")
    library.take_in()
    analyse(library, "c.jpg", 0.2)
    assert search(library, catalogues, "dog") == "dbca"
    library.act("add", library.ids("a.jpg"), ["dog"])
    library.act("forget", "dogs")
    gone.unlink()
    library.take_in()
    assert search(library, catalogues, "dog") == "ac"
    assert search(library, catalogues, "dog", by_pixels=False) == "a"
    forget(library.settings, library.database, library.user)
    assert search(library, catalogues, "dog") == ""


def test_a_part_of_the_text_in_a_tag_helps_but_does_not_beat_the_pixels(library):
    for name, tags in {"a": [], "b": ["beach"], "c": [], "d": ["beach", "dog"], "e": []}.items():
        library.add(f"{name}.jpg", *tags)
    library.take_in()
    for name, along in {"a": 0.3, "b": 0, "c": 0.01, "d": -0.1}.items():
        analyse(library, f"{name}.jpg", along, nearest={"France" if name == "c" else "dog": 0.5})
    catalogues = Catalogues(library.database)
    assert search(library, catalogues, "a dog on the beach") == "dabc"
    assert search(library, catalogues, "dog", "Specific Location Hierarchy") == "c"
