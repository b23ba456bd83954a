"""Search of 100,000 photos under the starter pack, against a float32 NumPy scan.

The vectors are synthetic, with the mean and main axes of real photos, in outings of twenty
look-alikes. The queries are tags that the pack has learned, alone and in pairs. The baseline is
one matrix-vector product and a partial sort, on as many threads as BLAS takes; the index uses one.
Recall is against the full score of every photo. Times are medians.
"""

from functools import partial
from statistics import median

import numpy as np

from benchmarks.figures import Figure, milliseconds
from tagahead.arrays import best, unit
from tagahead.encoder.words import embed_words
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.settings import STARTER_PACK, Settings
from tagahead.space.index import PhotoIndex
from tagahead.space.search import Searcher

PHOTOS = 100_000
OUTING = 20
QUERIES = 40
SHOWN = 20


def photos(pack: Pack, count: int) -> Floats:
    mean, axes = pack.part("usual")["photo"], pack.part("usual")["axes"]
    random = np.random.default_rng(0)

    def offsets(rows: int) -> Floats:
        main = random.standard_normal((rows, axes.shape[1]), np.float32) @ axes.T
        return main + 0.015 * random.standard_normal((rows, len(mean)), np.float32)

    return unit(mean + 0.8 * offsets(count // OUTING).repeat(OUTING, axis=0) + 0.6 * offsets(count))


def run() -> list[Figure]:
    pack = Pack.load(STARTER_PACK)
    vectors = photos(pack, PHOTOS)
    index, plain = PhotoIndex(vectors.astype(np.float16)), PhotoIndex(vectors)
    index.compress()
    searcher, embed = Searcher(pack), partial(embed_words, Settings.from_env())
    tags = [pack.vocabulary.tags[id] for id in pack.part("search")["ids"][: 10 * QUERIES : 10]]
    pairs = [f"{one}, {other}" for one, other in zip(tags[::2], tags[1::2], strict=True)]

    def search(text: str) -> set[int]:
        return set(searcher.parse(text, embed).rank(index, SHOWN)[0].tolist())

    def scan(direction: Floats) -> None:
        best(vectors @ direction, SHOWN)

    def recall(text: str) -> float:
        exact = searcher.parse(text, embed).rank(plain, PHOTOS)[0][:SHOWN]
        return len(search(text).intersection(exact.tolist())) / SHOWN

    baseline = median(milliseconds(partial(scan, direction)) for direction in vectors[:QUERIES])
    figures = []
    for name, texts in (("one word", tags), ("two words", pairs)):
        time = median(milliseconds(partial(search, text)) for text in texts)
        found = float(np.mean([recall(text) for text in texts]))
        figures += [
            Figure(f"Search of 100,000 photos, {name}", time, "ms", baseline, "≥ 2× faster"),
            Figure(f"Its recall at 20, {name}", found, "", target="≥ 0.98"),
        ]
    return figures
