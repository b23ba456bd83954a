"""Flickr's export, Google Takeout, and tables."""

import json
import zipfile
from datetime import datetime

import pytest

from tests.library.making import photo


def flickr(id, *tags, **more):
    listed = [{"tag": tag, "user": "me", "date_create": "2020-01-01 00:00:00"} for tag in tags]
    record = {"id": id, "name": f"Photo {id}", "date_taken": "2019-07-04 21:15:00", "geo": []}
    return record | {"date_imported": "2020-01-01 00:00:00", "tags": listed, **more}


def takeout(title, lat=0.0, lon=0.0, **more):
    time = {"timestamp": "1704465000", "formatted": "Jan 5, 2024, 2:30:00 PM UTC"}
    return {
        "title": title,
        "photoTakenTime": time,
        "geoData": {"latitude": lat, "longitude": lon},
    } | more


def zipped(library, name, members):
    with zipfile.ZipFile(library.folder / name, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, json.dumps(content) if isinstance(content, dict) else content)
    return library.folder / name


@pytest.mark.parametrize("order", ["together", "records first", "images first"])
def test_flickr_records_find_their_images_in_other_zips(library, order):
    geo = {"latitude": "-33856800", "longitude": "151215300", "accuracy": "16"}
    records = {
        "photo_11111.json": flickr("11111", "New York", "2019", geo=[geo]),
        "photo_22222.json": flickr("22222", "sea", geo=geo),
        "photo_33333.json": flickr("33333", "imageless"),
        "account_profile.json": {"real_name": "A"},
    }
    images = {"dsc-22222_11111_o.jpg": photo("a"), "22222_ab12cd34ef_o.jpg": photo("b")}
    zips = [
        zipped(library, "721_9f_part1.zip", records),
        zipped(library, "data-download-1.zip", images),
    ]
    runs = {"together": [[library.folder]], "records first": [zips[:1], zips[1:]]}
    for paths in runs.get(order, [zips[1:], zips[:1]]):
        assert not library.take_in(*paths).problems
    assert library.tags() == {
        "data-download-1.zip/dsc-22222_11111_o.jpg": ["New York", "2019"],
        "data-download-1.zip/22222_ab12cd34ef_o.jpg": ["sea"],
        "Photo 33333": ["imageless"],
    }
    for name in images:
        row = library.photos()[f"data-download-1.zip/{name}"].row
        assert (row.taken, row.lat, row.lon) == (datetime(2019, 7, 4, 21, 15), -33.8568, 151.2153)
    assert library.take_in().counts == {"unchanged": 3}


def test_a_damaged_zip_or_record_is_listed(library):
    library.write("data-download-1.zip", "not a zip")
    library.write("photo_11111.json", "{")
    library.write("photo_22222.json", flickr("22222", geo="north"))
    zipped(library, "takeout-1.zip", {"../../outside.jpg": photo("a")})
    outcome = library.take_in()
    assert not outcome.photos
    for problem, cause in zip(
        outcome.problems, ("zip is damaged", "not valid JSON", "geo"), strict=True
    ):
        assert cause in problem


def test_takeout_names_are_matched_however_they_were_cut(library):
    long = "a_very_long_name_from_a_messenger_20240105.jpg"
    pairs = {
        "old.jpg": "old.jpg.json",
        "new.jpg": "new.jpg.supplemental-metadata.json",
        "new(1).jpg": "new.jpg.supplemental-metadata(1).json",
        "PXL_20240105_143000123.jpg": "PXL_20240105_143000123.jpg.supplemental-metada.json",
        f"and_{long}": f"and_{long}"[:46] + ".json",
    }
    folder = "Takeout/Google Photos/Photos from 2024"
    records = {
        f"{folder}/{record}": takeout(image.replace("(1)", ""), people=[{"name": f"in {image}"}])
        for image, record in pairs.items()
    }
    others = {
        f"{folder}/metadata.json": {"title": "Album"},
        f"{folder}/v.mp4.json": takeout("v.mp4"),
    }
    zipped(library, "takeout-001.zip", records | others)
    zipped(
        library, "takeout-002.zip", {f"{folder}/{n}": photo(n) for n in [*pairs, "old-edited.jpg"]}
    )
    assert not library.take_in().problems
    found = {path.rpartition("/")[2]: tags for path, tags in library.tags().items()}
    assert found == {image: [f"in {image}"] for image in pairs} | {"old-edited.jpg": ["in old.jpg"]}


def test_takeout_times_become_the_wall_clock_at_the_place(library):
    library.add("tokyo.jpg")
    library.add("nowhere.jpg")
    library.add("camera.jpg", taken="2024-01-05 09:30:00")
    library.write("tokyo.jpg.json", takeout("tokyo.jpg", 35.68, 139.76))
    for name in ("nowhere.jpg", "camera.jpg", "absent.jpg"):
        library.write(f"{name}.json", takeout(name))
    (problem,) = library.take_in().problems
    assert "absent.jpg.json: its photo isn't here" in problem
    assert {
        name: (f"{each.row.taken:%d %H:%M}", each.row.lat)
        for name, each in library.photos().items()
    } == {
        "tokyo.jpg": ("05 23:30", 35.68),
        "nowhere.jpg": ("05 00:00", None),
        "camera.jpg": ("05 09:30", None),
    }


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "it is empty"),
        (lambda text: text[:20], "it is cut short"),
        (lambda text: text[:-1], "it is cut short"),
        (lambda text: text.replace(",", "", 1), "line 3, column 3: Expecting ','"),
        (lambda text: text.replace("1704465000", "soon"), "'soon' is not Unix time"),
    ],
)
def test_a_broken_takeout_record_gets_one_message_with_the_cause(library, spoil, cause, is_named):
    image = library.add("a.jpg")
    record = library.write("a.jpg.json", spoil(json.dumps(takeout("a.jpg"), indent=2)))
    (problem,) = library.take_in(*([image, record] if is_named else [])).problems
    assert cause in problem


@pytest.mark.parametrize(
    "content",
    [
        'Filename,Title,Keywords,Category,Releases\na.jpg,Dusk,"\'=1+1,Places|Paris,007",11,\n',
        "Filename;Description;Keywords;Categories\r\na.jpg;Dusk;=1+1, Places|Paris, 007;Nature\r\n",
        "file,tag\na.jpg,=1+1\na.jpg,Places|Paris\na.jpg,007\n",
    ],
)
def test_a_table_adds_to_the_photo_beside_it(library, content):
    library.add("a.jpg", "inside", taken="2024-05-01 10:00:00")
    table = library.write("stock.csv", content)
    assert library.take_in(table).counts == {"new": 1}
    assert library.take_in(table).counts == {"unchanged": 1}
    details = library.photos()["a.jpg"].details()
    assert details.tags == ["inside", "=1+1", "Paris", "007"]
    assert (details.paths, details.taken.hour) == ({"paris": [["Places", "Paris"]]}, 10)


def test_a_table_finds_photos_by_name_and_never_guesses_between_namesakes(library):
    for name in ("2023/twin.jpg", "2024/twin.jpg", "2024/only.jpg"):
        library.add(name)
    library.take_in()
    table = library.write("lists/t.csv", "file,tags\nONLY.JPG,one\ntwin.jpg,two\nlater.jpg,three\n")
    ambiguous, absent = library.take_in(table).problems
    assert "line 3: 2 photos are named twin.jpg" in ambiguous and "line 4: later.jpg" in absent
    library.add("2025/later.jpg")
    library.take_in()
    assert library.tags() == {
        "2023/twin.jpg": [],
        "2024/twin.jpg": [],
        "2024/only.jpg": ["one"],
        "2025/later.jpg": ["three"],
    }
