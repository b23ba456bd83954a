import os
from datetime import datetime

import pytest

from tagahead.library import importing, reading
from tagahead.store import library_imports, photos
from tagahead.store.histories import load_history
from tests.library.making import photo, xmp


def states(library):
    return {name: each.row.state for name, each in library.photos().items()}


def analysed(library):
    with library.database.change(library.user) as change:
        for each in library.photos().values():
            photos.touch(change, each.row.id, state="done")


def test_tags_times_and_places_are_learned_before_any_pixel(library):
    library.add(
        "a.jpg",
        "Paris",
        "2019",
        paths=["Places|Paris"],
        taken="2024-01-05 23:30:00",
        place=(48.5, -2.25),
    )
    library.add("deep/b.WEBP", "AC/DC", kind="WEBP")
    library.add(".thumbnails/c.jpg", "hidden")
    before = {path: path.read_bytes() for path in library.folder.rglob("*") if path.is_file()}
    assert library.take_in().counts == {"new": 2}
    details = library.photos()["a.jpg"].details()
    assert (details.taken, details.lat, details.lon) == (datetime(2024, 1, 5, 23, 30), 48.5, -2.25)
    assert (details.tags, details.paths) == (["Paris", "2019"], {"paris": [["Places", "Paris"]]})
    assert set(states(library).values()) == {"pending"}
    assert load_history(library.database, library.user).spelling("acdc") == "AC/DC"
    assert before == {
        path: path.read_bytes() for path in library.folder.rglob("*") if path.is_file()
    }


def test_sidecars_of_both_namings_count_even_beside_a_raw_file(library):
    library.add("a.jpg", "inside")
    library.write("a.jpg.xmp", xmp("full"))
    library.write("a.XMP", xmp("short"))
    library.write("b.CR3", b"no decoder for this")
    sidecar = library.write("b.xmp", xmp("raw"))
    assert library.take_in(sidecar).counts == {"new": 1}
    assert not library.take_in().problems
    assert library.tags() == {"a.jpg": ["full", "short", "inside"], "b.CR3": ["raw"]}
    assert states(library)["b.CR3"] == "none"


def test_the_command_ends_with_what_it_could_not_read(library):
    library.add("good.jpg", "fine")
    library.write("good.jpg.xmp", "<broken")
    library.write("text.jpg", "no image")
    library.write("alone.xmp", xmp("lost"))
    library.write("bare.nef", "raw")
    library.write("layers.psd", "8BPS")
    library.write("list.csv", "file,tags\ngood.jpg,unasked\n")
    library.write("settings.json", "{not ours")
    (library.folder / "loop").symlink_to(library.folder)
    os.mkfifo(library.folder / "pipe.jpg")
    result = library.run("import", "--no-wait", library.folder)
    assert result.stdout == "1 photo: 1 new\n"
    for said in ("Couldn't read (5)", "good.jpg.xmp: the XMP is damaged", "text.jpg: not an image"):
        assert said in result.stderr
    for said in ("alone.xmp: there is no photo", "bare.nef: a RAW", "unless you name it"):
        assert said in result.stderr
    assert library.tags() == {"good.jpg": ["fine"]}
    assert (
        "nothing was found" in library.run("import", library.folder / "text.jpg", status=1).stderr
    )


def test_an_import_that_was_cut_short_goes_on_where_it_stopped(library, monkeypatch):
    for number in range(5):
        library.add(f"{number}.jpg", f"tag {number}")
    apply, calls = library_imports.apply, iter([True, False])

    def dying(change, updates):
        changed = apply(change, updates)
        if not next(calls):
            raise KeyboardInterrupt
        return changed

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importing, "PHOTOS_A_TRANSACTION", 2)
        patch.setattr(library_imports, "apply", dying)
        library.take_in()
    assert library.take_in().counts == {"unchanged": 2, "new": 3}
    assert library.tags() == {f"{number}.jpg": [f"tag {number}"] for number in range(5)}


def test_several_processes_read_what_one_would(library, monkeypatch):
    monkeypatch.setattr(reading, "PHOTOS_WORTH_A_PROCESS", 1)
    library.add("a.jpg", "inside")
    library.write("a.xmp", xmp("beside"))
    library.write("b.jpg", "no image")
    (problem,) = library.take_in().problems
    assert "b.jpg: not an image" in problem and library.tags() == {"a.jpg": ["beside", "inside"]}


def test_a_moved_photo_keeps_its_own_tags_and_its_analysis(library):
    path = library.add("a.jpg", "sea")
    sidecar = library.write("a.xmp", xmp("left behind"))
    library.take_in()
    library.act("add", library.ids("a.jpg"), ["mine"])
    analysed(library)
    library.write("copy.jpg", path.read_bytes())
    assert library.take_in().counts == {"unchanged": 1, "new": 1}
    path.rename(library.folder / "renamed.jpg")
    sidecar.unlink()
    assert library.take_in().counts == {"unchanged": 1, "moved": 1}
    assert library.tags() == {"copy.jpg": ["sea"], "renamed.jpg": ["left behind", "sea", "mine"]}
    assert states(library)["renamed.jpg"] == "done"


@pytest.mark.parametrize("renames", ["at ba tb", "bc ab", "ac ba"])
def test_tags_follow_the_pixels_when_files_take_each_others_names(library, renames):
    holds = {"a": "a", "b": "b"}
    for name in holds:
        os.utime(library.add(f"{name}.jpg"), (0, ord(name)))
    library.take_in()
    for name in holds:
        library.act("add", library.ids(f"{name}.jpg"), [f"was {name}"])
    for old, new in renames.split():
        (library.folder / f"{old}.jpg").rename(library.folder / f"{new}.jpg")
        holds[new] = holds.pop(old)
    assert library.take_in().counts == {"moved": 2}
    assert library.tags() == {f"{name}.jpg": [f"was {was}"] for name, was in holds.items()}


def test_a_changed_file_changes_only_the_tags_that_came_from_it(library):
    taken = "2024-05-01 10:00:00"
    path = library.add("a.jpg", "kept", "withdrawn", "unwanted", taken=taken)
    library.take_in()
    library.act("add", library.ids("a.jpg"), ["mine"])
    library.act("remove", library.ids("a.jpg"), ["unwanted"])
    analysed(library)
    path.write_bytes(photo("retouched", "Kept", "unwanted", "fresh", taken=taken))
    assert library.take_in().counts == {"changed": 1}
    assert library.tags() == {"a.jpg": ["Kept", "mine", "fresh"]}
    assert states(library) == {"a.jpg": "pending"}
    path.unlink()
    library.write("filed/a.jpg", photo("again", "Kept", "unwanted", "fresh", "filed", taken=taken))
    assert library.take_in().counts == {"moved": 1}
    assert library.tags() == {"filed/a.jpg": ["Kept", "mine", "fresh", "filed"]}


def test_a_changed_sidecar_costs_no_analysis_and_a_damaged_one_no_tag(library):
    library.add("a.jpg")
    library.write("a.xmp", xmp("one"))
    library.take_in()
    analysed(library)
    library.write("a.xmp", xmp("two", "one"))
    library.take_in()
    library.write("a.xmp", "<cut")
    assert len(library.take_in().problems) == len(library.take_in().problems) == 1
    assert (library.tags(), states(library)) == ({"a.jpg": ["two", "one"]}, {"a.jpg": "done"})


def test_a_photo_that_has_gone_keeps_its_tags_until_it_is_back(library, tmp_path):
    path = library.add("a.jpg", "sea")
    library.take_in()
    away = path.rename(tmp_path / "a.jpg")
    assert library.take_in().counts == {"missing": 1}
    assert library.photos()["a.jpg"].row.missing and library.tags() == {"a.jpg": ["sea"]}
    away.rename(path)
    library.take_in()
    assert not library.photos()["a.jpg"].row.missing
