import json
import re
from datetime import datetime, timedelta
from random import Random

import pytest
from click.testing import CliRunner
from PIL import Image
from sklearn.datasets import load_sample_image

from tagahead_server.cli import main

MARKUP = "<b>$x_$</b>"


def written(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def evaluate(folder, *arguments):
    result = CliRunner().invoke(main, ["evaluate", *arguments, "--out", str(folder / "out")])
    assert result.exit_code == 0, result.exception
    page, figures = folder / "out/report.html", folder / "out/report.json"
    assert result.stdout.splitlines()[:2] == [str(page), str(figures)]
    return page.read_text(), json.loads(figures.read_text())


def test_a_corpus_of_times_shows_what_context_adds_and_names_what_it_skips(settings, tmp_path):
    random, rows = Random(0), []
    scenes = {
        23: ["party", "beer", MARKUP],
        7: ["sunrise", "mist", "dew"],
        19: ["sunset", "dusk", "gold"],
    }
    for owner in range(120):
        hour = random.choice(list(scenes))
        taken = datetime(2012, 1, 1, hour) + timedelta(weeks=random.randrange(8))
        rows.append({"owner": str(owner), "taken": taken.isoformat(), "tags": scenes[hour]})
    page, report = evaluate(tmp_path, written(tmp_path / "rows.jsonl", rows))

    table = {row["name"]: row for row in report["recommendation"]["rows"]}
    assert list(table) == ["baseline", "+ context", "tagahead"]
    assert table["+ context"]["precision"][0] == pytest.approx(3 / 5)
    assert table["baseline"]["precision"][0] < 0.5
    assert table["+ context"]["p"][0] < 0.01
    assert set(report["clouds"]["night"]) == set(scenes[23])
    assert len(report["facets"]) == 16
    assert sum(report["facets"].values()) == report["tags"] == 9
    assert [reason.split(":")[0] for reason in report["skipped"]] == [
        "content tags",
        "the classifiers' accuracies",
        "search",
    ]
    assert "Skipped search" in page
    assert "&lt;b&gt;$x_$" in page and MARKUP not in page


def test_a_corpus_of_photos_gets_every_table_and_plot(settings, tmp_path):
    random, rows = Random(0), []
    for number in range(44):
        name, tags = [("china.jpg", ["pagoda", "lake"]), ("flower.jpg", ["flower", "petal"])][
            number % 2
        ]
        left, top = 100 + random.randrange(60), random.randrange(60)
        crop = load_sample_image(name)[top : top + 360, left : left + 360]
        Image.fromarray(crop).reduce(3).save(tmp_path / f"{number}.jpg")
        rows.append({"image": f"{number}.jpg", "tags": [*tags, MARKUP][: 2 + (number % 3 == 0)]})
    labels = [{"image": "0.jpg", "label": "day"}, {"image": "0.jpg", "label": "night"}]
    page, report = evaluate(
        tmp_path,
        written(tmp_path / "train.jsonl", [*rows[:36], {"image": "gone.jpg", "tags": ["lake"]}]),
        *("--test", written(tmp_path / "test.jsonl", rows[36:])),
        *("--labels", written(tmp_path / "labels.jsonl", labels)),
        *("--min-owners", "1", "--plots"),
    )

    names = [row["name"] for row in report["recommendation"]["rows"]]
    assert {"baseline", "+ content", "+ content from the SVMs", "tagahead"} <= set(names)
    day_night = report["classifiers"][0]
    assert day_night["photos"] == [1, 1]
    assert day_night["svm_accuracy"] == day_night["default_accuracy"] == 0.5
    assert len(report["retrieval"]) == 3
    for method in report["retrieval"]:
        words = {word["tag"]: word for word in method["words"]}
        assert words["pagoda"]["precision"] == words["petal"]["precision"] == 1
        assert words["pagoda"]["predicted"] > 0.95
        assert words["lake"]["training_photos"] == 18
        assert 0.8 < method["map"] <= 1
    assert [source[:18] for source in re.findall(r'(?:src|href)="(.*?)"', page)] == [
        "data:image/svg+xml"
    ] * 5
    assert len(list((tmp_path / "out").glob("*.svg"))) == 5


@pytest.mark.parametrize(
    ("option", "cause"),
    [(None, "too few tagged rows"), ("--test", "no row with a tag"), ("--labels", "a label among")],
)
def test_unusable_input_is_refused_with_the_cause(settings, tmp_path, option, cause):
    arguments = [written(tmp_path / "rows.jsonl", [{"tags": ["sea"]}]), "--out", str(tmp_path)]
    arguments += [option, written(tmp_path / "other.jsonl", [{"id": 1}])] if option else []
    result = CliRunner().invoke(main, ["evaluate", *arguments])
    assert result.exit_code == 1
    assert cause in result.stderr
