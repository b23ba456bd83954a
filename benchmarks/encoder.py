"""The int8 image tower against the same graph in fp32, on one thread.

The two take turns on 40 seeded crops of scikit-learn's sample photos. Times are medians of CPU
time, and include shrinking the crop to 224 pixels.

``python -m benchmarks.encoder SET [PACK]`` takes some minutes. It compares the two on the photos
of an evaluation set, by cosine and by precision at 5 with no tags given.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.figures import Figure
from tagahead.encoder.towers import ImageTower
from tagahead.settings import Settings

CROPS = 40


def run() -> list[Figure]:
    towers = _towers()
    times, vectors = race({name: tower.embed for name, tower in towers.items()}, _crops())
    cosines = np.sum(np.multiply(vectors["int8"], vectors["fp32"]), axis=1)
    return [
        Figure(
            "Image encoder, int8 against fp32", times["int8"], "ms", times["fp32"], "≥ 2.5× faster"
        ),
        Figure("Its mean cosine to fp32", float(cosines.mean()), "", target="≥ 0.99"),
    ]


def race(
    ways: Mapping[str, Callable[[Any], Any]], inputs: Iterable[Any]
) -> tuple[dict[str, float], dict[str, list[Any]]]:
    """Each way's median milliseconds of CPU time, and its results. They take turns."""
    times: dict[str, list[float]] = {name: [] for name in ways}
    results: dict[str, list[Any]] = {name: [] for name in ways}
    for item in inputs:
        for name, work in ways.items():
            start = time.process_time()
            results[name].append(work(item))
            times[name].append(time.process_time() - start)
    return {name: float(np.median(taken)) * 1000 for name, taken in times.items()}, results


def sample_photos() -> list[Image.Image]:
    from sklearn.datasets import load_sample_images

    return [Image.fromarray(pixels) for pixels in load_sample_images().images]


def _towers() -> dict[str, ImageTower]:
    tower = partial(ImageTower, Settings.from_env())
    return {"int8": tower(int8=True), "fp32": tower(int8=False)}


def _crops() -> list[Image.Image]:
    margins = np.random.default_rng(0).integers(0, 120, (CROPS, 4)) * [1, 1, -1, -1]
    photos = sample_photos() * (CROPS // 2)
    return [
        photo.crop(tuple(np.add([0, 0, *photo.size], margin)))
        for photo, margin in zip(photos, margins, strict=True)
    ]


def precision(folder: Path, pack: Path) -> list[Figure]:
    from tagahead.analyzers.heads import Heads
    from tagahead.formats.corpus import read_rows
    from tagahead.history import History
    from tagahead.pack import Pack
    from tagahead.photo.pixels import decode
    from tagahead.progress import progress
    from tagahead.query import Query
    from tagahead.ranking.ranker import Ranker
    from tagahead.tags import identity

    answers = map(json.loads, (folder / "answers.jsonl").read_text().splitlines())
    wanted = {row["id"]: set(row["wanted"]) for row in answers if row["task"] == "given0"}
    rows = [row for row in read_rows(folder / "queries.jsonl", sys.exit) if row.id in wanted]
    photos = (decode(row.image) for row in progress(rows, "embedding", "photos") if row.image)
    vectors = race({name: tower.embed for name, tower in _towers().items()}, photos)[1]
    ranker, hits = Ranker(Pack.load(pack)), {name: list[float]() for name in vectors}
    for name, embeddings in vectors.items():
        seen = Heads().facts(np.array(embeddings))
        for row, facts, embedding in zip(rows, seen, embeddings, strict=True):
            facts.embedding = embedding
            top = ranker.rank(Query(facts=facts), History()).top("", 5)
            hits[name].append(len({identity(one.tag) for one in top} & wanted[row.id]) / 5)
    cosines = np.sum(np.multiply(vectors["int8"], vectors["fp32"]), axis=1)
    error = stdev(np.subtract(hits["int8"], hits["fp32"]).tolist()) / len(rows) ** 0.5
    ours, exact = fmean(hits["int8"]), fmean(hits["fp32"])
    return [
        Figure("Precision at 5, int8 against fp32", ours, "", exact, "within 1%"),
        Figure("The standard error of their difference", error, ""),
        Figure(f"Mean cosine, {len(rows)} photos", float(cosines.mean()), "", target="≥ 0.99"),
        Figure("Least cosine", float(cosines.min()), ""),
    ]


if __name__ == "__main__":
    chosen = Path(sys.argv[2]) if sys.argv[2:] else Settings.from_env().pack
    print(*precision(Path(sys.argv[1]), chosen), sep="\n")
