import io
import json
import shutil
import subprocess
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.TiffImagePlugin import IFDRational

from tagahead.errors import BadInput
from tagahead.photo.keywords import gather
from tagahead.photo.metadata import Metadata, read_metadata, read_sidecar
from tagahead.photo.xmp import NAMESPACES
from tagahead.tags import identity


def exiftool(*arguments):
    return subprocess.run(["exiftool", *arguments], capture_output=True, check=True).stdout


def photo(kind="JPEG", shot=None, gps=None, **options):
    exif = Image.Exif()
    exif.update({tag: ifd for tag, ifd in {0x8769: shot, 0x8825: gps}.items() if ifd is not None})
    file = io.BytesIO()
    Image.new("RGB", (32, 32)).save(file, kind, exif=exif.tobytes(), **options)
    return file.getvalue()


def packet(body="", attributes=""):
    spaces = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    description = f"<rdf:Description {attributes}>{body}</rdf:Description>"
    return f"<rdf:RDF {spaces}>{description}</rdf:RDF>".encode()


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{i}</rdf:li>' for i in items)}</rdf:Bag></{name}>"


def test_every_camera_file_agrees_with_exiftool(camera_files):
    dates = ["DateTimeOriginal", "DateCreated", "CreateDate"]
    names = [*dates, "Composite:GPSLatitude", "Composite:GPSLongitude", "Subject", "Keywords"]
    reports = json.loads(exiftool("-r", "-j", "-n", *(f"-{n}" for n in names), camera_files))
    assert len(reports) == sum(path.is_file() for path in camera_files.rglob("*"))
    for report in reports:
        found = read_metadata(camera_files / report["SourceFile"])
        date = next((f"{report[name]} 00:00:00"[:19] for name in dates if name in report), None)
        words = report.get("Subject") or report.get("Keywords") or []
        assert (found.taken and f"{found.taken:%Y:%m:%d %H:%M:%S}") == date, report
        assert found.lat == pytest.approx(report.get("GPSLatitude")), report
        assert found.lon == pytest.approx(report.get("GPSLongitude")), report
        assert found.keywords == (words if isinstance(words, list) else [words]), report
        assert not found.problems


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tif", "heic"])
def test_what_exiftool_writes_is_read_from_each_format(suffix, camera_files, tmp_path):
    path = tmp_path / f"photo.{suffix}"
    if suffix == "heic":
        shutil.copyfile(camera_files / "heic" / "samplefilehub.heif", path)
    else:
        Image.new("RGB", (32, 32)).save(path)
    older = ["-IPTC:Keywords=Zürich"] if suffix in ("jpg", "tif") else ["-XMP:Subject=Zürich"]
    exiftool(
        *("-EXIF:DateTimeOriginal=2024:01:05 23:30:00", "-OffsetTimeOriginal=+09:00"),
        *("-GPSLatitude*=-33.5", "-GPSLongitude*=-70.25", "-Title=Harbour"),
        *("-XMP:Subject=猫", "-XMP:Subject=007", *older, "-HierarchicalSubject=Places|Chile"),
        path,
    )
    found = read_metadata(path)
    assert (found.taken, found.lat, found.lon) == (datetime(2024, 1, 5, 23, 30), -33.5, -70.25)
    assert found.keywords == ["猫", "007", "Zürich", "Chile"]
    assert (found.paths, found.title) == ([["Places", "Chile"]], "Harbour")


def test_iptc_cut_to_its_length_and_windows_keywords_add_no_duplicates(shared, tmp_path):
    path, long = tmp_path / "photo.jpg", "a long keyword " * 5 + "ends"
    path.write_bytes(photo())
    exiftool(
        *(f"-XMP:Subject={long}", f"-IPTC:Keywords={long}", "-IPTC:Keywords=東京"),
        *("-IPTC:CodedCharacterSet=UTF8", "-XPKeywords=東京;Café"),
        *("-IPTC:DateCreated=2001:02:03", "-IPTC:TimeCreated=04:05:06+01:00", path),
    )
    found = read_metadata(path)
    assert found.keywords == [long, "東京", "Café"]
    assert found.taken == datetime(2001, 2, 3, 4, 5, 6)


@pytest.mark.parametrize("date", ["0000:00:00 00:00:00", "    :  :     :  :  ", "", "2020:13:45"])
def test_a_date_that_is_none_is_absent(date):
    assert read_metadata(photo(shot={0x9003: date})) == Metadata(width=32, height=32)


@pytest.mark.parametrize(
    "gps",
    [
        {0: b"\2\2\0\0"},
        {1: "N", 2: (0.0, 0.0, 0.0), 3: "E", 4: (0.0, 0.0, 0.0)},
        {1: "N", 2: (IFDRational(0, 0),) * 3, 3: "E", 4: (IFDRational(0, 0),) * 3},
        {1: "N", 2: (48.0, 0.0, 0.0)},
        {1: "N", 2: (148.0, 0.0, 0.0), 3: "E", 4: (2.0, 0.0, 0.0)},
    ],
)
def test_gps_without_a_fix_is_absent(gps):
    assert read_metadata(photo(gps=gps)) == Metadata(width=32, height=32)


def test_the_prime_meridian_is_a_place():
    found = read_metadata(photo(gps={1: "N", 2: (51.0, 30.0, IFDRational(0, 0)), 4: (0.0,) * 3}))
    assert (found.lat, found.lon) == (51.5, 0)


def test_png_metadata_after_the_pixels_is_found():
    data = photo("PNG", shot={0x9003: "2020:01:02 03:04:05"})
    exif, pixels, end = (data.index(kind) - 4 for kind in (b"eXIf", b"IDAT", b"IEND"))
    moved = data[:exif] + data[pixels:end] + data[exif:pixels] + data[end:]
    assert read_metadata(moved).taken == datetime(2020, 1, 2, 3, 4, 5)


def test_damaged_xmp_is_reported_and_the_rest_is_kept():
    found = read_metadata(photo(shot={0x9003: "2020:01:02 03:04:05"}, xmp=packet()[:-9]))
    assert found.taken == datetime(2020, 1, 2, 3, 4, 5)
    assert "XMP is damaged" in found.problems[0]


def test_a_sidecar_lies_over_its_photo():
    inside = read_metadata(
        photo(shot={0x9003: "2020:01:02 03:04:05"}, xmp=packet(bag("dc:subject", "old")))
    )
    place = 'exif:GPSLatitude="33,51.6S" exif:GPSLongitude="151,12,36E"'
    found = read_sidecar(packet(bag("dc:subject", "rock &amp; roll"), place)).over(inside)
    assert (found.keywords, found.taken, found.width) == (["rock & roll"], inside.taken, 32)
    assert (found.lat, found.lon) == pytest.approx((-33.86, 151.21))


def test_an_offset_does_not_shift_the_wall_clock():
    found = read_sidecar(packet(attributes='exif:DateTimeOriginal="2024-01-05T23:30:00.5+09:00"'))
    assert found.taken == datetime(2024, 1, 5, 23, 30)


@pytest.mark.parametrize("data", [b"", b"<a/>", b'<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'])
def test_a_sidecar_that_is_no_xmp_is_refused(data):
    with pytest.raises(BadInput, match="XMP"):
        read_sidecar(data)


def test_keywords_past_the_limits_are_reported():
    found = read_sidecar(packet(bag("dc:subject", "x" * 300, *map(str, range(1001)))))
    assert len(found.keywords) == 1000
    assert found.problems[0].startswith("2 keywords are left out")


@pytest.mark.parametrize(
    ("fields", "keywords", "paths"),
    [
        (
            [[["New York", "St. John's", "2019", "UK"]]],
            ["New York", "St. John's", "2019", "UK"],
            [],
        ),
        ([[["beach; sunset; family"]]], ["beach", "sunset", "family"], []),
        ([[["beach, sunset, family"]]], ["beach", "sunset", "family"], []),
        ([[["Paris, Texas"]]], ["Paris, Texas"], []),
        ([[["Café", "cafe\u0301", "cafe"], ["CAFÉ"]]], ["Café", "cafe"], []),
        ([[["AC/DC"]], [], ["AC/DC"]], ["AC/DC"], []),
        ([[["AC/DC"]], [], ["Bands/AC/DC"]], ["AC/DC"], [["Bands", "AC/DC"]]),
        ([[], ["A/B|C"], ["A/B/C"]], ["C"], [["A/B", "C"]]),
        ([[["Places|France|Paris"]]], ["Paris"], [["Places", "France", "Paris"]]),
        ([[], [], ["Places/Paris"]], ["Paris"], [["Places", "Paris"]]),
        ([[["darktable", "format", "jpg", "cat"]], ["darktable|format|jpg"]], ["cat"], []),
    ],
)
def test_keyword_fields_become_tags_and_paths(fields, keywords, paths):
    assert gather(*fields) == (keywords, paths)


@given(*[st.lists(st.text("aB é|/;,", max_size=9), max_size=4)] * 3)
def test_each_tag_comes_once_and_each_path_ends_in_one(flat, piped, slashed):
    keywords, paths = gather([flat], piped, slashed)
    keys = list(map(identity, keywords))
    assert all(keys)
    assert len(set(keys)) == len(keys)
    assert all(identity(path[-1]) in keys for path in paths)
