import json
import random
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner
from sklearn.datasets import load_sample_images

from tagahead.corpus import Corpus
from tagahead.errors import Unreadable
from tagahead.facts import Facts
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.rows import Row
from tagahead.settings import Settings
from tagahead.training.encoding import encode
from tagahead.training.train import train
from tagahead_server.cli import main

TOPICS = [
    [f"{topic}{part}" for part in ("ling", "wort", "bane", "kin")]
    for topic in ("zor", "quib", "vex")
]


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def batch(pack, tmp_path, rows, *options):
    queries = write(tmp_path / "queries.jsonl", [{"id": n, **row} for n, row in enumerate(rows)])
    lines = run("suggest", "--batch", queries, "--pack", pack, *options).stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    assert [answer["id"] for answer in answers] == list(range(len(rows)))
    return [answer["tags"] for answer in answers]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    """Each owner keeps to one topic and its place, and signs every photo."""
    folder, draw = tmp_path_factory.mktemp("trained"), random.Random(0)
    rows = [
        {
            "owner": f"owner{owner}",
            "taken": f"2020-06-{day:02}T12:00:00",
            "lat": 10.0 * (owner % 3),
            "lon": -140.0,
            "tags": [*draw.sample(TOPICS[owner % 3], 3), f"Plot {owner}", "abigfave", "Nikon D90"],
        }
        for owner in range(450)
        for day in range(1, draw.randint(2, 5))
    ]
    run("train", write(folder / "corpus.jsonl", rows), "--out", folder / "pack")
    return folder / "pack"


def test_awards_gear_and_rare_tags_stay_out_of_the_vocabulary(pack):
    assert sorted(Pack.load(pack).vocabulary.tags) == sorted(
        tag for topic in TOPICS for tag in topic
    )


def test_it_learns_tags_places_and_owners(pack, tmp_path):
    rows = [
        {"tags": ["zorling"]},
        {"lat": 10.0, "lon": -140.0},
        {"owner": "owner5"},
        {"prefix": "vexk"},
    ]
    by_tag, by_place, by_owner, by_prefix = batch(pack, tmp_path, rows)
    assert set(by_tag[:3]) == set(TOPICS[0][1:])
    assert set(by_place[:4]) == set(TOPICS[1])
    assert "Plot 5" in by_owner[:2]
    assert by_prefix[0] == "vexkin"
    assert not [tag for tag in by_tag + by_place if tag.startswith("Plot")]


def test_ordinary_words_complete_after_the_packs_own(pack):
    ranker, history = Ranker(Pack.load(pack)), History()

    def complete(prefix, *tags):
        return [each.tag for each in ranker.rank(Query(list(tags)), history).top(prefix, 10)]

    assert complete("lighth")[0] == complete("lihgth")[0] == "lighthouse"
    assert set(complete("v")[:4]) == set(TOPICS[2])
    assert "sand" in complete("s", "beach")
    assert "lighthouse" not in complete("lighth", "Light House")
    history.block("lighthouse")
    assert "lighthouse" not in complete("lighth")


def test_a_short_file_without_owners_keeps_its_tags():
    rows = [Row(1, ["canal", "lock"]), Row(2, ["canal", "weir"])]
    assert Corpus.of([rows]).tags == ["canal", "lock", "weir"]


def test_a_small_teams_tag_counts_each_person_who_uses_it():
    rows = [Row(n, ["canal", "lock"], owner=name) for n, name in enumerate("abcab")]
    assert Corpus.of([[*rows, Row(9, ["weir"], owner="a")]]).tags == ["canal", "lock"]


def test_a_pack_of_a_few_tags_is_unsure_of_a_photo_that_shows_none(picture_of):
    rows = [Row(n, ["bread", f"loaf {n % 3}"], owner="me") for n in range(9)]
    ranker = Ranker(train(encode(Corpus.of([rows]), Settings.from_env(), print)))

    def bread(*shown):
        facts = Facts(embedding=picture_of(*shown) if shown else None)
        return ranker.rank(Query([], facts)).chances[ranker.pack.vocabulary.index["bread"]]

    assert bread("submarine") < bread() < bread("bread")


def test_what_instagram_added_is_dropped_but_a_real_square_stays():
    rows = [Row(1, ["square", "Valencia", "instagramapp", "dog"]), Row(2, ["square", "Valencia"])]
    corpus = Corpus.of([rows], min_owners=1)
    assert [corpus.tags_of(row) for row in (0, 1)] == [["dog"], ["square", "Valencia"]]


def test_a_tag_that_has_gone_out_of_use_sinks():
    """Each tag has as many owners as any other, and is in use for a third of the time."""
    draw, days = random.Random(0), 1500
    rows = [
        Row(
            day,
            [f"fad{draw.randrange(day // 50, day // 50 + 10)}x" for _ in range(4)],
            owner=f"owner{day}",
            uploaded=datetime(2015, 1, 1) + timedelta(days=day),
        )
        for day in range(days)
    ]
    found = Ranker(train(Corpus.of([rows]))).rank(Query()).top("fad", 5)
    assert min(int(each.tag[3:-1]) for each in found) >= 25


def test_a_batch_learns_nothing_from_its_queries(pack, tmp_path):
    asked = {"owner": "owner5", "tags": []}
    before, _, after = batch(pack, tmp_path, [asked, asked | {"tags": ["novel"]}, asked])
    assert before == after


def test_the_papers_method(pack, tmp_path):
    (found,) = batch(pack, tmp_path, [{"tags": ["zorling"]}], "--method", "paper")
    assert set(found[:3]) == set(TOPICS[0][1:])


def test_one_persons_corpus_with_bad_rows(tmp_path, caplog):
    corpus = write(tmp_path / "mine.jsonl", [{"owner": "me", "tags": ["Rex", "UK", "2019"]}])
    corpus.write_text(
        corpus.read_text() + '{"tags": [\n{"owner": "me", "tags": ["Rex", "Plot 9"]}\n'
    )
    run("train", corpus, "--out", tmp_path / "pack")
    assert "line 2" in caplog.text
    (found,) = batch(tmp_path / "pack", tmp_path, [{"owner": "me"}])
    assert set(found) == {"Rex", "UK", "2019", "Plot 9"}
    refusal = run("train", corpus, "--out", tmp_path / "pack", "--min-owners", 150, status=1)
    assert "no tag has 150 owners" in refusal.stderr


def test_photos_teach_new_words_and_a_bad_one_stops_nothing(tmp_path, caplog):
    pagoda, flower = load_sample_images().filenames
    (tmp_path / "broken.jpg").write_text("no image")
    rows = [{"image": pagoda, "tags": ["zorling"]}, {"image": flower, "tags": ["vexkin"]}]
    rows += [{"image": "broken.jpg", "tags": ["zorling"]}]
    corpus = write(tmp_path / "photos.jsonl", [row | {"owner": "me"} for row in rows * 3])
    run("train", corpus, "--out", tmp_path / "pack")
    assert "broken.jpg" in caplog.text
    found = batch(
        tmp_path / "pack", tmp_path, [{"image": photo, "owner": "me"} for photo in (pagoda, flower)]
    )
    assert [tags[0] for tags in found] == ["zorling", "vexkin"]

    result = run("suggest", tmp_path / "broken.jpg", flower, "--json", "--tags", "macro", status=1)
    (answer,) = map(json.loads, result.stdout.splitlines())
    by_tag = {each["tag"]: each for each in answer["suggestions"]}
    assert "in the picture" in by_tag["dahlia"]["reasons"]
    assert "flower" in by_tag
    assert "macro" not in by_tag


def test_training_never_overwrites_other_files(pack, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = run("train", pack.parent / "corpus.jsonl", "--out", tmp_path, status=1)
    assert "notes.txt" in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_damaged_or_newer_pack_is_refused(pack, tmp_path):
    Pack.load(pack).save(copy := tmp_path / "pack")
    (copy / "together.npz").write_bytes((copy / "place.npz").read_bytes())
    assert "together.npz is damaged" in run("suggest", "--pack", copy, status=1).stderr
    (copy / "pack.json").write_text('{"format": 99, "parts": ["anything"]}')
    with pytest.raises(Unreadable, match="newer release"):
        Pack.load(copy)
