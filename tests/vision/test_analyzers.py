import json
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from importlib.metadata import entry_points

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from recipes.labels import labelled
from tagahead.analyzers import stored
from tagahead.analyzers.faces import FaceAnalyzer, detected
from tagahead.analyzers.heads import SCENES, Heads
from tagahead.analyzers.pipeline import Pipeline
from tagahead.analyzers.scene import SceneAnalyzer
from tagahead.errors import Unavailable, Unreadable
from tagahead.facts import Facts
from tagahead.pack import Pack
from tagahead.photo.pixels import decode
from tagahead.settings import STARTER_PACK
from tagahead_server.cli import main


@pytest.fixture(scope="module")
def pack():
    return Pack.load(STARTER_PACK)


@pytest.fixture
def with_yunet(settings, shared):
    return replace(settings, face_model=shared / "models" / "yunet.onnx")


@pytest.mark.parametrize("point", entry_points(group="tagahead.analyzers"), ids=lambda p: p.name)
def test_the_analyzer_contract(point, settings, pack, samples, image_tower):
    """Plain values in range, the same each time, for any size of photo, with inputs untouched."""
    analyzer = point.load()(settings, pack)
    photo = decode(samples / "china.jpg")
    for pixels in (photo, photo.resize((1, 1)), photo.resize((9000, 3))):
        known = Facts(embedding=image_tower.embed(pixels), keywords=["kept"])
        before = pixels.tobytes(), stored.to_json(known)
        found = analyzer.analyze(pixels, known)
        assert found != Facts()
        assert found == analyzer.analyze(pixels, known)
        assert found == stored.from_json(json.loads(json.dumps(stored.to_json(found))))
        assert all(0 <= score <= 1 for score in (found.auto_tags | found.found).values())
        assert (pixels.tobytes(), stored.to_json(known)) == before
    assert isinstance(point.load()(settings, None).analyze(photo, Facts()), Facts)


def test_facts_grow_stage_by_stage(settings, pack, samples):
    stages = list(Pipeline(settings, pack).stages(samples / "flower.jpg"))
    first, last = stages[0], stages[-1]
    assert (first.width, first.embedding, first.auto_tags) == (640, None, {})
    assert stages[1].embedding.shape == (768,)
    assert (last.faces, last.width) == (0, 640)
    assert {"day", "outdoor"} < set(last.auto_tags)
    assert {"flower", "flowers", "bloom", "blossom", "petals"} & set(list(last.nearest)[:10])


def test_a_plugin_adds_facts_and_a_failing_one_is_skipped(settings, samples):
    class Plugin:
        def __init__(self, work):
            self.analyze = work

    def spoil(pixels, known):
        pixels.paste("black", (0, 0, *pixels.size))
        known.keywords.append("spoilt")
        raise RuntimeError("broken")

    def look(pixels, known):
        return Facts(found={"bright": np.float32(np.mean(pixels) > 50)})

    analyzers = {
        "raises": Plugin(spoil),
        "forgets": Plugin(lambda *_: None),
        "nan": Plugin(lambda *_: Facts(found={"x": float("nan")})),
        "sound": Plugin(look),
        "scene": SceneAnalyzer(settings, None),
    }
    reports = []
    pipeline = Pipeline(settings, analyzers=analyzers, embed=False, report=reports.append)
    facts = pipeline.analyze(samples / "china.jpg")
    assert (facts.found, facts.keywords) == ({"bright": 1}, [])
    assert [report.split()[2] for report in reports] == ["raises", "forgets", "nan"]
    assert next(iter(pipeline.analyzers)) == "scene"


def test_all_orientations_give_the_same_facts(with_yunet, shared, tmp_path):
    path = next(p for p, n in labelled(shared / "data", "face-count", "train") if n == "2")
    upright, pipeline, turns = decode(path), Pipeline(with_yunet), [0, 3, 1, 5, 2, 6, 4]
    results = []
    for orientation, turn in enumerate([None, *turns], 1):
        exif = Image.Exif()
        exif[0x0112] = orientation
        turned = upright if turn is None else upright.transpose(Image.Transpose(turn))
        turned.save(tmp_path / "turned.jpg", exif=exif, quality=90)
        facts = pipeline.analyze(tmp_path / "turned.jpg")
        results.append((facts.faces, list(facts.auto_tags), facts.width, facts.height))
    assert results == [(2, results[0][1], *upright.size)] * 8


@pytest.mark.parametrize("classes", SCENES, ids="-".join)
def test_scenes_of_unseen_photos(classes, shared, image_tower):
    """A sample; ``python -m recipes.heads`` scores them all."""
    photos = labelled(shared / "data", "-".join(classes), "test")
    photos = [photo for label in classes for photo in [p for p in photos if p[1] == label][:10]]
    heads = Heads()
    right = [label in heads.auto_tags(image_tower.embed(decode(path))) for path, label in photos]
    assert np.mean(right) >= 0.8


def test_faces_of_unseen_photos(with_yunet, shared, image_tower):
    both, head = FaceAnalyzer(with_yunet, None), FaceAnalyzer(with_yunet, None, detect=False)
    right = []
    for path, count in labelled(shared / "data", "face-count", "test")[::7]:
        pixels = decode(path)
        known = Facts(embedding=image_tower.embed(pixels))
        ways = [(both, known), (both, Facts()), (head, known)]
        right.append([way.analyze(pixels, facts).faces == int(count) for way, facts in ways])
    assert np.mean(right, axis=0).min() >= 0.6
    assert both.analyze(pixels.resize((9000, 3)), Facts()).faces == 0


def test_a_face_model_that_is_none_is_named(settings, tmp_path):
    settings = replace(settings, face_model=tmp_path / "yunet.onnx")
    with pytest.raises(Unavailable, match="TAGAHEAD_FACE_MODEL"):
        FaceAnalyzer(settings, None)
    settings.face_model.write_text("not found")
    with pytest.raises(Unreadable, match=r"yunet\.onnx is damaged"):
        FaceAnalyzer(settings, None)


@given(st.integers(0, 40), st.integers(0, 5))
def test_sure_detections_are_counted_up_to_five(sure, faint):
    assert detected(np.float32([0.93] * sure + [0.4] * faint)).argmax() == min(sure, 5)


def test_facts_survive_json():
    facts = Facts(datetime(2024, 1, 5, 23, 30), -1.5, 0.0, keywords=["007"], faces=0)
    facts.embedding = np.float32([0.1, 0.2])
    back = stored.from_json(json.loads(json.dumps(stored.to_json(deepcopy(facts)))))
    assert np.array_equal(back.embedding, facts.embedding)
    assert replace(back, embedding=None) == replace(facts, embedding=None)


def test_analyze_prints_a_line_a_photo_and_goes_on_after_a_bad_file(settings, samples, tmp_path):
    exif, dated = Image.Exif(), tmp_path / "dated.jpg"
    exif[0x8769] = {0x9003: "2024:01:05 23:30:00"}
    decode(samples / "china.jpg").save(dated, exif=exif)
    result = CliRunner().invoke(main, ["analyze", __file__, str(dated), "--json"])
    assert result.exit_code == 1
    assert f"{__file__}: not an image" in result.stderr
    report = json.loads(result.stdout)
    assert (report["path"], report["taken"]) == (str(dated), "2024-01-05T23:30:00")
    assert (report["lat"], report["keywords"], report["faces"]) == (None, [], 0)
    assert {"day", "outdoor", "friday"} < set(report["auto_tags"])
    assert all(len(set(pair) & set(report["auto_tags"])) == 1 for pair in SCENES)


def test_the_papers_classifiers_need_no_model(settings, samples, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = CliRunner().invoke(main, ["analyze", str(samples / "china.jpg"), "--method", "paper"])
    assert "auto_tags  day, " in result.stdout
    assert not (tmp_path / "hub").exists()
