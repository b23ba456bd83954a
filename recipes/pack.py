"""The starter pack: counts over the public sets, and a blend that has met every signal."""

import io
import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from recipes import crowd, languages, phrases
from recipes.simulation import Simulation
from tagahead.arrays import Array, Arrays
from tagahead.corpus import Corpus
from tagahead.encoder.photos import embed_photos
from tagahead.encoder.words import embed_words
from tagahead.facts import Floats
from tagahead.formats.corpus import read_rows
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.ranking.traits import FLAGS, FOREIGN
from tagahead.settings import STARTER_PACK, Settings
from tagahead.signals.place import Place
from tagahead.signals.time import Time
from tagahead.tags import identity
from tagahead.training import train, words
from tagahead.training.cases import GIVEN, Case, Held, folds, projected
from tagahead.training.encoding import with_photos
from tagahead.training.fitting import Cases
from tagahead.words.lexicon import Lexicon, Trait

SETS = {
    "mirflickr/train.jsonl": "MIRFLICKR-25000, by Huiskes and Lew, Leiden University",
    "explore/train.jsonl.gz": "Flickr's users, collected in dantsai/iolab-flickrInterestingness",
    "dated/train.jsonl.gz": "Flickr's users, from MediaEval Div400, Placing and SED 2013, "
    "YFCC100M and four smaller public collections",
    "as-typed/train.jsonl.gz": "Flickr's users, collected in creativecommons/quantifying (CC0)",
    "parks/train.jsonl.gz": "Flickr's users, collected in tdody/NationalParks",
}
OTHER_CREDITS = [
    "Word vectors from google/siglip2-base-patch16-224 (Apache-2.0)",
    "Words from Tate (CC0), Open Images (Google, CC BY 4.0), WordNet and GeoNames (CC BY 4.0)",
]
SHARP_SETS = ("face-count", "day-night")
DATED, PARKS = 2, 4
"""Places in ``SETS``."""
PARK_SCALES, SOUGHT_SCALES = 2, 1
"""Rows from the parks, and those that were searched for, count at so many scales of place."""
FOLDS = 4
QUERIES_A_FOLD = 9000
OWNERS_A_FOLD = 60
UNPICTURED = 0.35
"""The share of tags whose photos a fold hides, so that the blend learns to judge a tag by its
word alone, as it must for most of the vocabulary."""
ALWAYS_PICTURED = 150
"""The commonest tags are never hidden, since no tag without photos is so common."""
HIDDEN_KEPT = 0.6
"""Hidden tags are ones that the photos' owners did use often, unlike those that they stand for.
So only this share of their uses counts. It was chosen on Corel5k's training photos."""

log = logging.getLogger(__name__)


def read(data: Path) -> Corpus:
    settings, lexicon = Settings.from_env(), Lexicon.load()
    vocabulary = {key: lexicon.spelling(key) or key for key in lexicon.having(Trait.GENERAL)}
    sets = [list(filter(crowd.is_decent, read_rows(data / name, log.warning))) for name in SETS]
    cut = phrases.cut_apart(Corpus.of(sets, None, vocabulary))
    corpus = Corpus.of((phrases.mended(rows, cut) for rows in sets), None, vocabulary)
    corpus = with_photos(replace(corpus, owner=crowd.photographers(corpus)), settings, log.warning)
    return replace(corpus, word_vectors=embed_words(settings, corpus.tags), public=True)


def sharpness(data: Path) -> Floats:
    """The two directions, shape (2, 768), in which shrinking a photo moves its embedding most."""
    paths = [path for name in SHARP_SETS for path in sorted((data / name / "train").glob("*.jpg"))]

    def thumbnail(path: Path) -> bytes:
        ImageOps.fit(Image.open(path).convert("RGB"), (128, 128)).save(
            file := io.BytesIO(), "JPEG", quality=82
        )
        return file.getvalue()

    settings = Settings.from_env()
    moves = embed_photos(settings, paths) - embed_photos(settings, map(thumbnail, paths))
    return np.linalg.svd(moves, full_matrices=False)[2][:2]


def without_parks(corpus: Corpus) -> Corpus:
    return corpus.subset(np.flatnonzero(corpus.source != PARKS))


def general(corpus: Corpus) -> Corpus:
    """Without the national parks and the sights that a set was gathered around."""
    return corpus.subset(np.flatnonzero(np.isinf(scales(corpus))))


def scales(corpus: Corpus) -> Array:
    """By row: at how many scales of place it counts, which is all of them for an ordinary row."""
    is_park = corpus.source == PARKS
    is_sought = crowd.sought(corpus, corpus.source == DATED, ~is_park & (corpus.source != DATED))
    return np.select([is_park, is_sought], [PARK_SCALES, SOUGHT_SCALES], np.inf)


def count(corpus: Corpus, described: dict[str, Arrays]) -> Pack:
    pack = train.count(general(corpus), described)
    pack.add("place", Place.fit(corpus, scales(corpus)))
    pack.add("time", Time.fit(without_parks(corpus)))
    return pack


def hide_photos(corpus: Corpus) -> Corpus:
    hidden = np.random.default_rng(len(corpus)).random(len(corpus.tags)) < UNPICTURED
    hidden[:ALWAYS_PICTURED] = False
    listed = corpus.listed.copy()
    rows = np.repeat(np.arange(len(corpus)), np.diff(listed.indptr))
    listed.data[hidden[listed.indices] & np.isin(rows, corpus.pictured)] = 0
    listed.eliminate_zeros()
    return replace(corpus, listed=listed)


def discounted(case: Case, random: np.random.Generator) -> Case:
    """With fewer of the hidden tags wanted; see ``HIDDEN_KEPT``."""
    pack, wanted = case.ranker.pack, []
    for tag in case.wanted:
        id = pack.vocabulary.index.get(key := identity(tag))
        is_hidden = id is not None and id not in pack.part("picture")["tags"]
        if not is_hidden or case.history.uses(key) or random.random() < HIDDEN_KEPT:
            wanted.append(tag)
    return replace(case, wanted=wanted)


def simulate(
    corpus: Corpus, ranker: Ranker, rows: Array, random: np.random.Generator
) -> Iterator[Case]:
    simulation = Simulation(corpus, np.intersect1d(rows, corpus.pictured), len(rows))
    judged = train.judged_in(corpus, corpus.source[corpus.pictured[0]], ranker)
    for number in range(OWNERS_A_FOLD * 3):
        history = History()
        # Most owners stop early, since the first few photos are where a history is hardest to read.
        for shot in islice(simulation.owner(), 6 if number % 3 else None):
            tags = random.permutation(shot.entry.tags).tolist()
            given = random.choice([0, 0, *(count for count in GIVEN if count < len(tags))])
            if history.keys:
                facts = projected(corpus.facts(shot.row), ranker.pack)
                query = Query(tags[:given], facts, now=shot.entry.tagged)
                yield Case(ranker, query, history, tags[given:], judged)
            history.put(shot.entry)


def gather(corpus: Corpus, described: dict[str, Arrays]) -> Cases:
    # Sought rows would teach that any photo with a date has more tags than the counts expect.
    is_fair = scales(corpus) != SOUGHT_SCALES
    splits = ((rest, rows[is_fair[rows]]) for rest, rows in islice(folds(corpus), FOLDS))
    rankers = list(train.held_out(corpus, splits, lambda rest: count(hide_photos(rest), described)))

    def cases(random: np.random.Generator) -> Iterator[Case]:
        held = Held(corpus, random)
        for ranker, rows in rankers:
            real = train.practise(held, ranker, rows, QUERIES_A_FOLD)
            for case in chain(real, simulate(corpus, ranker, rows, random)):
                yield case if case.query.facts.embedding is None else discounted(case, random)

    return cases


def build(data: Path) -> None:
    corpus = read(data)
    described = words.fit(corpus, {"sharpness": sharpness(data)})
    described["traits"]["table"][languages.foreign(without_parks(corpus)), FLAGS] |= FOREIGN
    pack = train.finish(count(corpus, described), general(corpus), gather(corpus, described), {})
    pack.credits = [*SETS.values(), *OTHER_CREDITS]
    pack.save(STARTER_PACK)
