import bz2
import csv
import gzip
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.errors import BadInput, TooLarge
from tagahead.formats import fields, records
from tagahead.formats.corpus import read_rows
from tagahead.formats.dates import Dates
from tagahead.tags import unique

TAKEN = datetime(2024, 1, 31, 18, 30)


@pytest.fixture
def read(tmp_path):
    def rows_and_faults(content, name="rows.csv"):
        path, faults = tmp_path / name, []
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, faults.append)), faults

    return rows_and_faults


@pytest.mark.parametrize(
    "content",
    [
        'id,tags,taken,lat,lon\n7,"New York,007",2024-01-31T18:30,-1.5,2\n',
        "\ufeffID;Keywords;Date Taken;Latitude;Longitude\r\n"
        "7;New York, 007;31.01.2024 18:30;-1,5;2",
        "Keywords\n\n# by me\nlon\tlat\ttaken\ttags\tid\n"
        "2\t−1.5\t1/31/2024 6:30 PM\tNew York; 007\t7\n",
        "sep=,\nid, tags, taken, lat, lon,\n\n"
        '7, "New York,007", 2024:01:31 18:30:00, -1.5, 2,\n,,,,,\n',
        "id,tag1,tag2,date,lat,lng\r7,New York,007,45322.7708333,1°30'S,2°E\r",
        "id,tags,taken,lat,lon\n7,\"['New York', '007']\",31 Jan 2024 18:30,-15e-1,2.0\n",
        "id,tags,taken,lat,lon\n7,New York|007,2024-01-31 18:30+09:00,-1.5,2\n",
        '{"id":7,"tags":["New York","007","new york"],'
        '"taken":"2024-01-31 18:30","lat":-1.5,"lon":2}',
        '[\n {"Id":"7","Keywords":"New York; 007",'
        '"date":"2024/01/31 18:30","lat":"-1.5","lon":2}\n]',
    ],
)
def test_every_spelling_of_a_file_gives_the_same_row(read, content):
    (row,), faults = read(content)
    assert (str(row.id), row.tags, row.taken) == ("7", ["New York", "007"], TAKEN)
    assert (row.lat, row.lon, faults) == (-1.5, 2, [])


@pytest.mark.parametrize(
    ("name", "pack"), [("y.tsv", bytes), ("y.gz", gzip.compress), ("y.bz2", bz2.compress)]
)
@pytest.mark.parametrize("lead", [["42"], ["0", "42", "hash"]])
def test_yfcc_tags_are_split_and_then_decoded(read, name, pack, lead):
    cells = [*lead, "7@N0", "nick", "2024-01-31 18:30:00.0", "1706745600", "", "A+day", ""]
    cells += ["new+york,washington%2C+d.c.,%E7%8C%AB", "", "2.5", "48.5", *[""] * 10, "0"]
    (row,), faults = read(pack(("\t".join(cells) + "\nshort\tline\n").encode()), name)
    assert (row.id, row.owner, row.title) == ("42", "7@N0", "A day")
    assert row.tags == ["new york", "washington, d.c.", "猫"]
    assert (row.taken, row.uploaded, row.lat, row.lon) == (TAKEN, datetime(2024, 2, 1), 48.5, 2.5)
    assert "line 2: 2 columns" in faults[0]


def test_bad_lines_are_reported_and_reading_goes_on(read):
    lines = [
        b'{"tags": [2019, 1.10]}',
        b"{oops",
        b"",
        b"[1]",
        b'{"tags": [["a"]]}',
        b'{"tags": ["\xff"]}',
    ]
    lines += [
        b'{"tags":' + b"[" * 100_000,
        b'{"tags": ["b"], "taken": "soon", "lat": 91, "lon": NaN}',
    ]
    rows, faults = read(b"\n".join(lines), "rows.jsonl")
    assert [(row.id, row.tags) for row in rows] == [(1, ["2019", "1.10"]), (8, ["b"])]
    assert [fault.split(", line ")[1][0] for fault in faults] == list("2456788")
    assert "UTF-8" in faults[3] and "'soon' is not a date" in faults[5] and "-90 to 90" in faults[6]


def test_a_cell_that_needed_quotes_is_not_misread(read):
    rows, faults = read('file,tags\na.jpg,beach,sunset\nb.jpg,"sea\nc.jpg,sky\n')
    assert [row.tags for row in rows] == [["sky"]]
    assert "line 2: more cells than columns" in faults[0] and "line 3: a quote" in faults[1]


def test_a_stray_quote_costs_only_its_own_row(read):
    lines = [f'{n},"tag{n}' if n in (3, 4, 9) else f"{n},tag{n}" for n in range(2, 13)]
    rows, faults = read("\n".join(["id,tags", *lines, '13,"two\nlines"', "15,last"]))
    assert [int(row.id) for row in rows] == [2, 5, 6, 7, 8, 10, 11, 12, 13, 15]
    assert [fault.split("line ")[1].split(":")[0] for fault in faults] == ["3", "4", "9"]


def test_a_row_without_the_field_of_tags_is_reported_where_tags_are_needed(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text('{"tags": []}\n{"tgas": ["sea"]}\n')
    faults = []
    assert len(list(read_rows(path, faults.append))) == 2 and not faults
    assert len(list(read_rows(path, faults.append, tagged=True))) == 1
    assert len(faults) == 1 and "line 2: it has no field named tags" in faults[0]


def test_rules_and_totals_are_no_rows(read):
    rows, faults = read("id,tags,lat\n---,---,-\n1,sea,\nTotal,,12\n```\n")
    assert [row.id for row in rows] == ["1"] and "line 4: a row of totals" in faults[0]


def test_another_date_in_the_file_settles_which_number_is_the_day(read):
    for other, month in (("31/01/2024", 2), ("01/31/2024", 1)):
        rows, faults = read(f"tags,taken\na,01/02/2024\nb,{other}\n")
        assert (rows[0].taken.month, faults) == (month, [])
    (row,), (fault,) = read("tags,taken\na,01/02/2024\n")
    assert row.taken is None and "day or month first" in fault


def test_unset_clocks_and_null_island_count_as_absent(read):
    rows, faults = read("tags,taken,lat,lon\na,0000-00-00T00:00:00,0,0\nb,4501-01-01,n/a,\n")
    assert [(row.taken, row.lat) for row in rows] == [(None, None)] * 2 and not faults


def test_an_upload_time_is_utc_and_a_part_of_a_date_is_none():
    assert Dates().utc("2024-01-31T18:30+09:00") == datetime(2024, 1, 31, 9, 30)
    for text in ("March 2024", "18:30", "Friday"):
        with pytest.raises(BadInput, match="not a date"):
            Dates().wall_clock(text)


def test_a_file_that_cannot_be_read_names_the_cause(read, monkeypatch):
    with pytest.raises(BadInput, match="column named tags or keywords"):
        read("file,labels\na.jpg,beach\n")
    with pytest.raises(BadInput, match="UTF-8"):
        read("file,tags\na.jpg,beach\n".encode("utf-16"))
    with pytest.raises(BadInput, match="cut short"):
        read(gzip.compress(b'{"tags": ["a"]}\n' * 100)[:-9], "rows.jsonl.gz")
    monkeypatch.setattr(records, "LINE_CHARACTERS", 100)
    with pytest.raises(TooLarge):
        read("tags\n" + "a" * 200)


def test_a_prefix_keeps_its_space_and_an_image_lies_beside_its_file(read, tmp_path):
    (row,), _ = read('{"id": "q", "prefix": "new ", "image": "test/1.jpg"}', "q.jsonl")
    assert (row.prefix, row.image) == ("new ", tmp_path / "test/1.jpg")


@given(
    st.lists(st.text(st.characters(exclude_characters=";；"), max_size=12), min_size=2, max_size=5)
)
def test_quotes_keep_any_tag_whole_in_a_cell(texts):
    tags = unique(["first", "second", *texts])
    csv.writer(cell := io.StringIO(), lineterminator="").writerow(tags)
    assert fields.tag_list(cell.getvalue()) == tags
