import csv
import io
import json
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pytest

from tagahead.library.downloads import download
from tagahead.photo.metadata import read_sidecar
from tagahead.store.blobs import open_blobs
from tests.library.making import Library, xmp

AWKWARD = ["=1+1", "New York", "St. John's", "rock & roll", "007", "猫", "AC/DC", 'a "b" <c>']


def keywords(path):
    return read_sidecar(path.read_bytes()).keywords


def test_sidecars_are_merged_and_a_dry_run_writes_nothing(library):
    library.add("a.jpg", "inside")
    library.add("untagged.jpg")
    library.write("b.nef", "raw")
    rated = library.write("b.xmp", xmp("old", "kept", more="<xmp:Rating>4</xmp:Rating>"))
    library.take_in()
    library.act("add", library.ids("a.jpg", "b.nef"), AWKWARD)
    library.act("rename", "old", "new")
    rated.write_bytes(before := xmp("old", "kept", "since", more="<xmp:Rating>4</xmp:Rating>"))
    rated.chmod(0o640)

    shown = library.run("export", "--dry-run").stdout
    assert f"update {rated}: +new, +=1+1" in shown and ", -old\n" in shown
    assert rated.read_bytes() == before and not (library.folder / "a.jpg.xmp").exists()
    assert library.run("export").stdout == shown
    assert keywords(rated) == ["new", "kept", *AWKWARD, "since"]
    assert (
        b"<xmp:Rating>4</xmp:Rating>" in rated.read_bytes()
        and rated.stat().st_mode & 0o777 == 0o640
    )
    assert keywords(library.folder / "a.jpg.xmp") == ["inside", *AWKWARD]
    assert len(list(library.folder.iterdir())) == 5
    assert library.run("export").stdout == ""


def test_a_tag_taken_off_after_an_export_stays_off(library):
    library.add("a.jpg")
    library.take_in()
    library.act("add", library.ids("a.jpg"), ["kept", "regretted", "one; tag"])
    library.run("export")
    library.act("remove", library.ids("a.jpg"), ["regretted"])
    library.take_in()
    assert library.tags() == {"a.jpg": ["kept", "one; tag"]}
    library.run("export")
    assert "regretted" not in keywords(library.folder / "a.jpg.xmp")
    assert "kept" in keywords(library.folder / "a.jpg.xmp")


def test_a_sidecar_that_cannot_be_merged_is_left_as_it_was(library):
    for name in ("a.jpg", "b.jpg"):
        library.add(name, "sea")
    library.take_in()
    broken = library.write("a.jpg.xmp", "<half an edit")
    assert "a.jpg.xmp: the XMP is damaged" in library.run("export", status=1).stderr
    assert broken.read_text() == "<half an edit" and keywords(library.folder / "b.jpg.xmp") == [
        "sea"
    ]


def test_sidecars_can_go_to_another_folder_or_into_a_zip(library, tmp_path):
    for name in ("x/a.jpg", "y/a.jpg", "y2/a.jpg"):
        library.add(name, name)
    library.take_in()
    out = tmp_path / "out"
    library.run(
        "export", "--out", out, "--naming", "short", library.folder / "x", library.folder / "y"
    )
    assert {str(p.relative_to(out)): keywords(p) for p in out.rglob("*.xmp")} == {
        "x/a.xmp": ["x/a.jpg"],
        "y/a.xmp": ["y/a.jpg"],
    }
    data, *_ = download(library.database, library.user, "xmp", None)
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == [
        "x/a.jpg.xmp",
        "y/a.jpg.xmp",
        "y2/a.jpg.xmp",
    ]


@pytest.mark.parametrize(
    ("site", "caption", "most"), [("adobe", "Title", 49), ("shutterstock", "Description", 50)]
)
def test_stock_files_keep_the_order_and_hold_no_formula(library, site, caption, most):
    library.add("@a.jpg")
    library.take_in()
    tags = [*AWKWARD, "Paris, Texas", *(f"tag {number}" for number in range(60))]
    library.act("add", library.ids("@a.jpg"), tags)
    result = library.run("export", "--format", site)
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert row["Keywords"].split(",") == ["'=1+1", *AWKWARD[1:], "Paris Texas", *tags[9:most]]
    assert row["Filename"] == "'@a.jpg" and row[caption].startswith("'=1+1")
    assert f"only the first {most} of 69" in result.stderr

    other = Library(library.settings, library.folder, "other")
    other.take_in(library.write("back.csv", result.stdout))
    assert other.tags()["@a.jpg"][:8] == AWKWARD


def test_json_lines_import_back_whole(library, tmp_path):
    library.add(
        "a.jpg",
        "Paris",
        "unwanted",
        paths=["Places|Paris"],
        taken="2024-01-05 23:30:00",
        place=(1.5, 2),
    )
    library.add("untagged.jpg")
    library.take_in(
        library.folder, library.write("t.csv", "id,tags,title\n1,imageless,From a list\n")
    )
    library.act("add", library.ids("a.jpg"), [*AWKWARD, "a|b", "c; d"])
    library.act("remove", library.ids("a.jpg"), ["unwanted"])
    library.act("alias", "nyc", "New York")
    library.act("block", "selfie", True)
    library.run("export", "--out", backup := tmp_path / "all.jsonl")

    def lines(text):
        return [json.loads(line) | {"id": None} for line in text.splitlines()]

    fresh = Library(replace(library.settings, home=tmp_path / "fresh"), library.folder)
    for each, counts in ((fresh, {"new": 3}), (fresh, {"unchanged": 3})):
        outcome = each.take_in(backup)
        assert (outcome.counts, outcome.problems) == (counts, [])
    library.take_in(backup)
    for each in (fresh, library):
        assert lines(each.run("export", "--format", "jsonl").stdout) == lines(backup.read_text())
    assert fresh.tags()["a.jpg"] == ["Paris", *AWKWARD, "a|b", "c; d"]


def test_forgetting_leaves_no_trace_of_one_user_and_all_of_another(library):
    other = Library(library.settings, library.folder.with_name("theirs"), "other")
    for each, tag in ((library, "zanzibar"), (other, "quito")):
        each.add("a.jpg", tag)
        each.take_in()
        each.act("rename", tag, f"{tag} city")
        open_blobs(each.database).put(each.user, "preview", tag.encode())
    library.run("forget", input="n\n", status=1)
    assert library.tags()
    library.run("forget", "--yes")
    stored = b"".join(
        path.read_bytes() for path in library.settings.home.rglob("*") if path.is_file()
    )
    assert b"zanzibar" not in stored and other.tags() == {"a.jpg": ["quito city"]}
    assert (library.folder / "a.jpg").exists()
    assert "nothing is stored" in library.run("forget", "--yes", status=1).stderr


def test_camera_files_agree_with_exiftool_which_reads_back_our_sidecars(library, shared):
    def exiftool(*args):
        command = [
            "exiftool",
            "-q",
            "-q",
            "-r",
            "-j",
            "-n",
            "-api",
            "StructFormat=JSONQ",
            *args,
            library.folder,
        ]
        return {
            row["SourceFile"]: row
            for row in json.loads(subprocess.run(command, capture_output=True).stdout)
        }

    def listed(value):
        return [str(item) for item in (value if isinstance(value, list) else [value]) if item]

    shutil.copytree(
        shared / "data/camera-files",
        library.folder,
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    for folder in (path for path in [library.folder, *library.folder.rglob("*")] if path.is_dir()):
        folder.chmod(0o700)
    assert not library.take_in().problems
    ours = {each.row.path: each for each in library.photos().values()}
    theirs = exiftool("-DateTimeOriginal", "-Composite:GPSL*", "-Subject", "-Keywords")
    assert ours.keys() == theirs.keys()
    for path, said in theirs.items():
        details = ours[path].details()
        if (original := said.get("DateTimeOriginal", "")).strip("0: "):
            assert f"{details.taken:%Y:%m:%d %H:%M:%S}" == original[:19], path
        place = [float(said.get(name) or 0) for name in ("GPSLatitude", "GPSLongitude")]
        assert [details.lat or 0, details.lon or 0] == pytest.approx(place), path
        assert set(details.tags) == {*listed(said.get("Subject")), *listed(said.get("Keywords"))}

    library.take_in(library.write("t.csv", "file,tags\nCanon_40D.jpg,Places|France|Paris\n"))
    library.act("add", [each.row.id for each in ours.values()], AWKWARD)
    library.run("export")
    written = exiftool("-ext", "xmp", "-Subject", "-HierarchicalSubject", "-TagsList", "-Warning")
    for each in library.photos().values():
        said = written[f"{each.row.path}.xmp"]
        assert said["Subject"] == each.details().tags and "Warning" not in said
    canon = written[f"{library.folder}/jpg/Canon_40D.jpg.xmp"]
    assert canon["HierarchicalSubject"] == ["Places|France|Paris", *AWKWARD]
    assert canon["TagsList"][0] == "Places/France/Paris"
