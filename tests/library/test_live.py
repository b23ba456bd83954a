"""With real workers, Redis and the model."""

import io
import json
import shutil
import subprocess
import zipfile

from PIL import Image
from rq import Worker

from tagahead.library.copies import own_tags
from tagahead.store.photos import count_pending
from tagahead_worker.queues import Queues
from tests.client import Client
from tests.library.making import Library, photo, sample
from tests.live import TAGAHEAD, Server, until

FLOWER, PALACE = sample("flower"), sample("china")


def found(library, *args):
    lines = library.run("search", "--json", *args).stdout.splitlines()
    return [json.loads(line)["path"].rpartition("/")[2] for line in lines]


def test_a_killed_import_is_finished_by_the_next_and_then_searched(library, encoder_ready):
    library.add("1.jpg", pixels=FLOWER, taken="2024-05-01 10:00:00")
    with zipfile.ZipFile(library.folder / "takeout-1.zip", "w") as archive:
        archive.writestr("2.jpg", photo("", pixels=PALACE))
    library.add("3.jpg", "Zanzibar Trip", "Cafés")
    library.add("4.jpg", "France", "Cafés")
    library.write("cut.jpg", photo("", pixels=PALACE)[:9000])
    with subprocess.Popen(
        [*TAGAHEAD, "import", library.folder], stderr=subprocess.DEVNULL
    ) as first:
        until(lambda: count_pending(library.database))
        first.kill()
    result = library.run("import", library.folder)
    assert result.stdout == "5 photos: 5 unchanged\n"
    assert "cut.jpg: the image is damaged or cut short" in result.stderr

    assert found(library, "flower")[0] == "1.jpg"
    assert found(library, "a pagoda beside a lake", "--limit", 1) == ["2.jpg"]
    assert found(library, "cafe", "on", "zanzibar", "trip")[0] == "3.jpg"
    assert set(found(library, "cafe")[:2]) == {"3.jpg", "4.jpg"}
    assert set(found(library, "cafe", "--untagged")) == {"1.jpg", "2.jpg"}
    assert found(library, "cafe", "--facet", "where", "--tag", "france") == ["4.jpg"]
    assert found(library, "cafe", "--facet", "when", "--tag", "france") == []
    assert found(library, "pagoda", "--until", "2024-05-01") == ["1.jpg"]
    assert found(library, "flower", "--user", "other") == []

    batch = library.write(
        "q.jsonl", '{"id": 1, "text": "flower"}\n{"id": 2}\n{"id": "c", "text": "pagoda"}'
    )
    result = library.run("search", "--batch", batch, status=1)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["id"], each["paths"][0][-5:]) for each in answers] == [
        (1, "1.jpg"),
        ("c", "2.jpg"),
    ]
    assert len(answers[0]["paths"]) == 4 and "q.jsonl, line 2" in result.stderr


def test_workers_that_redis_lists_but_are_dead_hold_up_no_import(
    library, redis_server, encoder_ready, monkeypatch
):
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    monkeypatch.setattr("tagahead_worker.library.TRUST_SECONDS", 0.1)
    queues = Queues(redis_server.url)
    Worker([queues.background], connection=queues.redis).register_birth()
    library.add("a.jpg")
    library.run("import", library.folder)
    assert library.photos()["a.jpg"].row.state == "done"


def test_workers_and_servers_need_none_of_the_importers_disk(postgres, encoder_ready, tmp_path):
    server = Server(tmp_path / "server", {"DATABASE_URL": postgres.new_database()})
    importer = server.settings.from_env(server.env | {"TAGAHEAD_HOME": str(tmp_path / "laptop")})
    library = Library(importer, tmp_path / "photos")
    library.add("flower.jpg", "Dahlia 7", "garden", pixels=FLOWER, taken="2024-05-01 10:00:00")
    library.add("palace.jpg", "Beijing", pixels=PALACE)
    library.add("noise.jpg")
    library.run("import", "--no-wait", library.folder)
    shutil.rmtree(library.folder)
    flower, palace, noise = library.ids("flower.jpg", "palace.jpg", "noise.jpg")

    with server, Client(server) as client, Client(server, server.token_for("other")) as stranger:

        def get(path, who=client, **query):
            return who.http.get(f"{server.url}/api/v1/library/{path}", params=query)

        until(lambda: get("queue").json()["analysed"] == 3)
        assert get("ids", text="a pagoda").json()[0] == palace
        assert get("ids", like=noise).json()[0] == noise
        assert get("ids", limit=1).json() == [flower]
        assert Image.open(io.BytesIO(get(f"photos/{palace}/image").content)).height == 300
        for path in (f"photos/{palace}", f"photos/{palace}/image", f"photos?like={palace}"):
            assert get(path, stranger).status_code == 404
        assert (
            stranger.post("library/export", json={"format": "jsonl", "photos": [flower]}).text == ""
        )

        group = {"photos": [flower, noise]}
        offered = client.post("library/group/suggest", json=group).json()["suggestions"]
        assert {each["tag"]: each["reasons"][0] for each in offered}[
            "Dahlia 7"
        ] == "on 1 of these 2"
        done = client.post("library/group", json=group | {"add": ["Zanzibar"], "typed": 3}).json()
        assert set(get("ids", text="zanzibar").json()[:2]) == {flower, noise}
        assert get("savings").json()["days"][-1]["keystrokes"] == 13
        client.post("library/tags", json={"do": "rename", "tag": "zanzibar", "to": "Unguja"})
        assert get("tags").json()[0].items() >= {"tag": "Unguja", "photos": 2}.items()
        assert client.post("library/undo", json=done).ok

        FLOWER.resize((240, 160)).save(small := io.BytesIO(), "JPEG", quality=70)
        FLOWER.crop((120, 60, 560, 400)).save(closer := io.BytesIO(), "JPEG")
        copy, other_shot = client.upload(small.getvalue()), client.upload(closer.getvalue())
        theirs = stranger.upload(small.getvalue())
        session = client.open(photo=copy)
        until(lambda: client.pushed("status", session, own_tags=["Dahlia 7", "garden", "Unguja"]))
        until(lambda: not count_pending(server.database))
        assert own_tags(server.database, library.user, other_shot) == []
        assert own_tags(server.database, "other", theirs) == []
    library.database.close()
