"""The whole analysis of a 12-megapixel JPEG that is not in the cache, on one thread.

That is its metadata, digest, decoding, embedding, cache entry and every installed analyzer under
the starter pack. The baseline decodes the photo in full with Pillow and embeds it in fp32, and does
nothing else. The photo is a scikit-learn sample, enlarged and given grain until its file is as
large as a phone's, 3.4 MB: decoding takes longer the larger the file. Times are medians of CPU
time. The figure with YuNet needs its file, from the hub or in ``TAGAHEAD_FACE_MODEL``.
"""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.encoder import race, sample_photos
from benchmarks.figures import Figure
from tagahead.analyzers import yunet
from tagahead.analyzers.faces import FaceAnalyzer
from tagahead.analyzers.pipeline import Pipeline
from tagahead.encoder.towers import ImageTower
from tagahead.pack import Pack
from tagahead.settings import Settings

ROUNDS = 21
NAME = "Whole analysis of a 12 MP JPEG"


def run() -> list[Figure]:
    settings = Settings.from_env()
    pack, fp32, photo = Pack.load(settings.pack), ImageTower(settings, int8=False), phone_jpeg()
    targets = {NAME: "≥ 3× faster"}
    if yunet.locate(settings):
        targets[f"{NAME}, with YuNet"] = "≥ 2.7× faster"
    ways: dict[str, Callable[[bytes], object]] = {
        "baseline": lambda data: fp32.embed(Image.open(io.BytesIO(data)))
    }
    with TemporaryDirectory() as homes, threadpool_limits(1):
        for name in targets:
            pipeline = Pipeline(replace(settings, home=Path(homes, name)), pack)
            pipeline.analyzers["faces"] = FaceAnalyzer(settings, pack, detect=name != NAME)
            ways[name] = pipeline.analyze
        times = race(ways, (photo + bytes(tail) for tail in range(ROUNDS)))[0]
    return [
        Figure(name, times[name], "ms", times["baseline"], aim) for name, aim in targets.items()
    ]


def phone_jpeg() -> bytes:
    smooth = np.asarray(sample_photos()[0].resize((4000, 3000), Image.Resampling.BICUBIC))
    grain = 4 * np.random.default_rng(0).standard_normal((3000, 4000, 1), np.float32)
    file = io.BytesIO()
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()
