import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import numpy as np
import pytest
import sqlalchemy as sql
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagahead import limits
from tagahead.errors import BadInput, NotFound, TooLarge
from tagahead.facts import Facts
from tagahead.store import (
    histories,
    library_actions,
    photos,
    retention,
    sessions,
    tables,
    tagging,
    tokens,
)
from tagahead.store.blobs import open_blobs
from tagahead.store.database import Database, new_id
from tests.live import TAGAHEAD
from tests.service.pictures import picture


def open_session(database, user="ada", photo=None, **fields):
    with sessions.edit(database, user, None, create=True) as edit:
        edit.describe(photo, **fields)
    return edit.state.id


def accept(database, session, tag, user="ada"):
    with sessions.edit(database, user, session) as edit:
        edit.accept(tag, 1)


def stored(database, photo, user="ada"):
    with database.read() as db:
        return photos.load(db, user, [photo]).get(photo)


def upload(database, user="ada", **options):
    return photos.add_upload(database, open_blobs(database), user, picture(**options))


def test_tags_keep_their_order_and_count_once(database):
    session = open_session(database)
    for tag in ("St. John's", "東京", "007", "st johns", "東京"):
        accept(database, session, tag)
    assert stored(database, session).tags == ["St. John's", "東京", "007"]


def test_tags_follow_a_photo_that_arrives_late_and_the_file_beats_the_page(database):
    session = open_session(database, taken=datetime(2001, 1, 1), lat=48.8, lon=2.3)
    accept(database, session, "early")
    photo = upload(database, taken="2020:05:01 23:30:00")
    with sessions.edit(database, "ada", session) as edit:
        edit.describe(photo)
    found = stored(database, photo)
    assert (found.tags, stored(database, session).tags) == (["early"], [])
    assert (found.facts.taken, found.facts.lat) == (datetime(2020, 5, 1, 23, 30), 48.8)
    with database.read() as db:
        assert db.scalar(sql.select(tables.photo_tags.c.saved)) == len("early") - 1


def test_removing_on_a_second_visit_takes_back_the_first(database):
    accept(database, open_session(database, photo=upload(database)), "oops")
    accept(database, open_session(database, "bob", upload(database, "bob")), "oops", "bob")
    with sessions.edit(database, "ada", open_session(database, photo=upload(database))) as edit:
        edit.remove("OOPS")
    assert histories.load_history(database, "ada").spelling("oops") is None
    assert histories.load_history(database, "bob").spelling("oops") == "oops"


def test_an_analysis_counts_once_and_leaves_nothing_of_a_forgotten_user(database):
    photo, vector = upload(database), np.full(768, 768**-0.5, np.float32)
    assert photos.finish(database, "ada", {photo: Facts(embedding=vector, faces=2)})
    assert not photos.finish(database, "ada", {photo: Facts(faces=3)})
    facts = stored(database, photo).facts
    assert facts.faces == 2
    assert facts.embedding @ vector == pytest.approx(1, abs=1e-3)

    assert not photos.finish(database, "gone", {photo: Facts()})
    tagging.describe_words(database, "gone", [("word", vector, "OBJECT")])
    assert list(histories.versions(database, ["ada", "gone"])) == ["ada"]


def test_a_tag_past_the_limit_is_refused_and_not_stored(database, monkeypatch):
    monkeypatch.setattr(limits, "TAGS_PER_PHOTO", 1)
    accept(database, session := open_session(database), "one")
    accept(database, session, "one")
    with pytest.raises(TooLarge):
        accept(database, session, "two")
    assert stored(database, session).tags == ["one"]


def test_processes_that_start_together_share_one_new_database(settings):
    command = [*TAGAHEAD, "token", "create"]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    printed = [process.communicate()[0].removesuffix("\n") for process in started]
    with closing(Database(settings)) as database, database.read() as db:
        assert [tokens.holder(database, token) for token in printed] == ["local"] * 4
        assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    assert (settings.home / "tagahead.db").stat().st_mode & 0o077 == 0


def test_changes_at_once_get_versions_of_their_own(database):
    def version(_):
        with database.change("new") as change:
            return change.version

    with ThreadPoolExecutor(8) as pool:
        versions = sorted(pool.map(version, range(40)))
    assert versions == list(range(versions[0], versions[0] + 40))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["accept", "accept", "remove", "dismiss", "block", "unblock"])
            | st.sampled_from(["alias", "alias", "forget", "undo"]),
            st.integers(0, 1),
            st.sampled_from(["Café", "café", "sea", "猫"]),
        ),
        max_size=10,
    )
)
def test_following_the_changes_gives_what_a_whole_reading_does(database, steps):
    user = new_id()
    opened = [open_session(database, user) for _ in range(2)]
    with database.read() as db:
        changes = histories.read_changes(db, user)
    replica = histories.Replica(changes)
    done = []
    for action, which, tag in steps:
        with sessions.edit(database, user, opened[which]) as edit:
            if action in ("alias", "forget"):
                targets = [["sea", "Ocean"][which]] * (action == "alias")
                getattr(act := library_actions.Action(edit.change), action)(tag, *targets)
                act.record()
                done.append(act.id)
            elif action == "undo":
                if done:
                    library_actions.undo(edit.change, done.pop())
            elif action.endswith("block"):
                tagging.set_word(edit.change, tag, blocked=action == "block")
            else:
                getattr(edit, action)(tag, *[0] * (action == "accept"))
        with database.read() as db:
            changes = histories.read_changes(db, user, changes.version)
        assert not changes.whole
        replica.apply(changes)
        replica.history.completer()

    def gist(history):
        pairs = sorted(history.keys[own] for own in history.table().tags)
        found = [
            {
                key
                for own in history.completer().typed(start)[0]
                if history.spelling(key := history.keys[own])
            }
            for start in ("c", "s", "o", "猫")
        ]
        wishes = history.blocked, dict(history.dismissals), history.aliases
        return pairs, found, wishes, history.last_tags()

    assert gist(replica.history) == gist(histories.load_history(database, user))


def test_each_user_has_a_share_of_the_backlog(database):
    flood = [upload(database, "flood") for _ in range(4)]
    mine = upload(database)
    assert {row.id for row in photos.pending(database, 2, 2)} == {*flood[:2], mine}


def test_the_sweep_takes_only_what_teaches_nothing(database, monkeypatch):
    blobs = open_blobs(database)
    tagged, untagged = upload(database), upload(database)
    kept = photos.add_upload(database, blobs, "ada", picture(), library=True)
    accept(database, session := open_session(database, photo=tagged), "keep")
    retention.sweep(database, blobs)
    assert blobs.get("ada", untagged)

    next_year = time.time() + 365 * retention.DAY
    monkeypatch.setattr(time, "time", lambda: next_year)
    retention.sweep(database, blobs)
    assert stored(database, tagged).tags == ["keep"]
    assert stored(database, untagged) is None
    assert [photo for photo in (tagged, untagged, kept) if blobs.get("ada", photo)] == [kept]
    with pytest.raises(NotFound):
        accept(database, session, "late")


def test_tokens_are_stored_hashed(database):
    token = tokens.create(database, "ada")
    with database.read() as db:
        assert token[-40:] not in str(db.execute(tables.tokens.select()).all())
    assert tokens.holder(database, token) == "ada"
    assert tokens.revoke(database, tokens.listed(database, "ada")[0].id) == "ada"
    assert tokens.holder(database, token) is None
    with pytest.raises(NotFound):
        tokens.revoke(database, token)
    with pytest.raises(BadInput):
        tokens.create(database, "a\nb")
