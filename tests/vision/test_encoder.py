"""transformers.npz holds what transformers 5.27 on torch 2.13 gives for the inputs named in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tagahead import arrays
from tagahead.encoder import cache, model, towers
from tagahead.encoder.photos import embed_photos, photo_cache
from tagahead.encoder.towers import ImageTower, TextTower
from tagahead.encoder.words import embed_words
from tagahead.errors import Unavailable
from tagahead.photo.pixels import decode

REFERENCE = arrays.load(Path(__file__).with_name("transformers.npz"))


def cosines(tower, samples):
    if tower.name == "text":
        return np.sum(tower.embed(list(REFERENCE["texts"])) * REFERENCE["text_vectors"], axis=1)
    vectors = [tower.embed(decode(samples / name)) for name in REFERENCE["photos"]]
    return np.sum(vectors * REFERENCE["photo_vectors"], axis=1)


def test_the_fp32_image_tower_is_the_reference(settings, samples):
    tower = ImageTower(settings, int8=False)
    assert cosines(tower, samples).min() > 0.9999
    assert tower.probe() @ arrays.load(towers.PROBES)["image"] > 0.9999


def test_the_int8_towers_are_close_to_the_reference(settings, samples, image_tower):
    text_tower = TextTower(settings)
    assert cosines(image_tower, samples).mean() > 0.99
    assert cosines(text_tower, samples).min() > 0.998


@pytest.mark.parametrize("colour", ["black", "white", "teal"])
def test_a_blank_photo_whose_patches_all_look_alike(settings, image_tower, colour):
    blank = Image.new("RGB", (300, 200), colour)
    assert image_tower.embed(blank) @ ImageTower(settings, int8=False).embed(blank) > 0.97


def test_unsigned_weights_give_the_same_vector(settings, samples, monkeypatch):
    monkeypatch.setattr(towers, "overflows", lambda graph: True)
    assert cosines(ImageTower(settings, int8=True), samples).mean() > 0.99


def test_a_tower_that_fails_its_check_gives_way_to_fp32(settings, monkeypatch, caplog):
    monkeypatch.setattr(towers, "LEAST_COSINE", 0.9999)
    assert not ImageTower(settings).int8
    assert "image-int8.onnx is wrong" in caplog.text
    monkeypatch.setattr(towers, "LEAST_COSINE", 2)
    with pytest.raises(Unavailable, match="wrong results"):
        ImageTower(settings)


def test_words_find_their_photos_whatever_their_case_and_company(settings, samples):
    photos = embed_photos(settings, [samples / "china.jpg", samples / "flower.jpg"])
    words = embed_words(settings, ["pagoda", "Blume", "PAGODA", "", "{0} word " * 200])
    assert list((words[:2] @ photos.T).argmax(axis=1)) == [0, 1]
    assert np.array_equal(words[0], words[2])
    assert np.linalg.norm(words, axis=1) == pytest.approx(1)
    cache.clear(settings)
    assert embed_words(settings, ["Blume"])[0] @ words[1] > 0.9999


def test_a_photo_is_cached_by_its_content(settings, samples, tmp_path, monkeypatch):
    bad = []
    first = embed_photos(settings, [samples / "china.jpg", None, b"text"], bad.append)
    assert list(first.any(axis=1)) == [True, False, False]
    assert len(bad) == 1
    assert bad[0].startswith("photo 3: not an image")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no model"))
    copy = Path(shutil.copy(samples / "china.jpg", tmp_path / "copy.jpeg"))
    assert np.array_equal(embed_photos(settings, [copy, copy.read_bytes()]), first[[0, 0]])
    assert not model.is_ready(settings)


def test_a_damaged_cache_is_started_anew(settings):
    store = photo_cache(settings)
    store.put({b"key": b"value"})
    store.path.write_bytes(b"damage" * 999)
    assert store.get([b"key"]) == {}
    store.put({b"key": b"again"})
    assert store.get([b"key", b"other"]) == {b"key": b"again"}
    cache.clear(settings)
    assert store.get([b"key"]) == {}


def test_asking_whether_the_model_is_ready_imports_nothing_heavy():
    code = "import sys, tagahead.encoder.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "onnx", "onnxruntime", "huggingface_hub"} & set(loaded)


def test_a_damaged_tower_is_made_again(settings, samples, tmp_path, monkeypatch, caplog):
    sound, checkpoint = model.converted(settings, "image"), model.CHECKPOINT.fetch()
    tokenizer = model.TOKENIZER.fetch()
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    folder = model.assets() / sound.parent.name
    folder.mkdir(parents=True)
    for file in sound.parent.glob("*-int8.*"):
        (folder / file.name).symlink_to(file)
    for file in (checkpoint, tokenizer):
        (tmp_path / file.name).symlink_to(file)
    weights = folder / "image-int8.weights"
    damaged = bytearray(weights.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    weights.unlink()
    weights.write_bytes(damaged)
    monkeypatch.setenv("TAGAHEAD_MODEL", str(tmp_path))
    assert cosines(ImageTower(settings.from_env(os.environ)), samples).mean() > 0.99
    assert "damaged; making them again" in caplog.text
    assert weights.read_bytes() != damaged
