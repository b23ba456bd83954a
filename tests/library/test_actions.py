from datetime import datetime

import pytest

from tagahead.errors import NotFound
from tagahead.library.outings import outings
from tagahead.store import library_actions, tagging
from tagahead.store.histories import load_history
from tagahead.store.library import keystrokes_saved, uses
from tests.library.making import Library

START = {"a.jpg": ["nyc", "sea"], "b.jpg": ["New York", "nyc"], "c.jpg": []}


@pytest.fixture
def filled(library):
    library.add("a.jpg", "nyc", "sea", paths=["Places|nyc"])
    library.add("b.jpg", "New York", "nyc")
    library.add("c.jpg")
    library.take_in()
    return library


def undo(library, action):
    with library.database.change(library.user) as change:
        return library_actions.undo(change, action)


def history(library):
    return load_history(library.database, library.user)


def test_undo_takes_back_only_what_the_action_added(filled):
    action = filled.act("add", filled.ids(*START), ["SEA", "trip"], 2)
    assert filled.tags()["a.jpg"] == ["nyc", "sea", "trip"] and filled.tags()["c.jpg"] == [
        "SEA",
        "trip",
    ]
    with filled.database.read() as db:
        assert sum(saved for _, saved in keystrokes_saved(db, filled.user)) == 3 * 4 + 2 * 3 - 2
    (photo,) = filled.ids("c.jpg")
    with filled.database.change(filled.user) as change:
        tagging.add_tag(change, photo, "by hand", "accepted")
    assert undo(filled, action) == 3
    assert filled.tags() == START | {"c.jpg": ["by hand"]}
    assert history(filled).spelling("trip") is None
    with pytest.raises(NotFound, match="undone already"):
        undo(filled, action)


def test_tagging_a_group_does_not_make_its_old_tags_recent(filled):
    before = filled.photos()
    filled.act("add", filled.ids(*START), ["trip"])
    assert filled.photos()["a.jpg"].row.tagged == before["a.jpg"].row.tagged
    assert history(filled).last_tags() == ["trip"]


def test_a_merge_keeps_places_and_paths_and_leaves_an_alias(filled):
    action = filled.act("rename", "NYC", "New York")
    assert filled.tags() == {"a.jpg": ["New York", "sea"], "b.jpg": ["New York"], "c.jpg": []}
    assert filled.photos()["a.jpg"].details().paths == {"newyork": [["Places", "New York"]]}
    assert history(filled).aliases == {"nyc": "New York"}
    undo(filled, action)
    assert filled.tags() == START and not history(filled).aliases


def test_aliases_follow_a_renamed_tag_and_never_form_a_circle(filled):
    filled.act("alias", "ocean", "sea")
    filled.act("rename", "sea", "Sea")
    assert filled.tags()["a.jpg"] == ["nyc", "Sea"] and history(filled).aliases == {"ocean": "Sea"}
    filled.act("alias", "Sea", "ocean")
    assert history(filled).aliases == {"sea": "ocean"}


def test_a_forgotten_tag_is_gone_until_that_is_undone(filled):
    filled.act("block", "nyc", True)
    action = filled.act("forget", "nyc")
    filled.take_in()
    with filled.database.read() as db:
        assert {key: use.photos for key, use in uses(db, filled.user).items()} == {
            "sea": 1,
            "newyork": 1,
        }
    undo(filled, action)
    assert filled.tags() == START and history(filled).blocked == {"nyc"}


def test_no_action_reaches_another_users_photos(filled):
    other = Library(filled.settings, filled.folder, "other")
    mine = filled.act("add", filled.ids("c.jpg"), ["mine"])
    other.act("add", filled.ids(*START), ["theirs"])
    other.act("remove", filled.ids(*START), ["sea"])
    other.act("forget", "nyc")
    with pytest.raises(NotFound):
        undo(other, mine)
    assert filled.tags() == START | {"c.jpg": ["mine"]}


def test_outings_end_at_a_long_pause_or_a_long_way(library):
    paris, lyon = (48.86, 2.35), (45.76, 4.84)
    for hour, place in {
        7: paris,
        8: None,
        9: paris,
        11: lyon,
        12: lyon,
        13: lyon,
        20: lyon,
    }.items():
        library.add(
            f"{hour}.jpg",
            *["tagged"] * (hour == 7),
            taken=f"2024-05-01 {hour:02}:00:00",
            place=place,
        )
    library.add("undated.jpg")
    library.take_in()
    with library.database.read() as db:
        found = outings(db, library.user, None, 10)
        assert outings(db, library.user, datetime(2024, 5, 1, 11), 10) == found[1:]
    assert [(each.place, each.since.hour, each.until.hour, each.untagged) for each in found] == [
        ("Lyon", 11, 13, 3),
        ("Paris", 7, 9, 2),
    ]
