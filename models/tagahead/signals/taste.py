"""How this person would tag a photo from here, by a network that has read the corpus's days.

Counts tell what people tag at a place, and habits what this person tagged elsewhere. Only the two
together tell that someone who wrote ``zionnp`` and ``ut`` will write ``yosemitenp`` and ``ca``.
The network has one hidden layer, from the tags so far, the person's last few days, the place and
the era to each common tag. It could give a person's rows away, so only a private pack has it.
"""

from typing import TYPE_CHECKING

import numpy as np

from tagahead import adam
from tagahead.arrays import Array, Arrays, best
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.ranking import blend
from tagahead.signals.base import NO_OPINION, NO_REASON, Ask, Evidence, Look, Pool, Signal

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus

MOST_TAGS, HIDDEN = 2000, 128
CELL_DEGREES = np.array([0.05, 0.3, 2, 10])
CELLS, ERAS = 4093, 10
"""Patches of ground are hashed into this many inputs, and the corpus's time is cut into so many."""
FADING = 0.4 * 0.6 ** np.arange(8)
"""The weight of each of the person's last days."""
FEWEST_DAYS, MOST_STEPS, DAYS_A_STEP, BATCH = 3000, 1200, 16, 384
RATE, DECAY, DROPOUT = 0.01, 0.5, 0.4
GIVEN = 0, 1, 2, 2, 4


def _settings(lat: Array, lon: Array, era: Array) -> Array:
    """Shape (photos, 5): the inputs that stand for each one's place, at four scales, and era."""
    north, east = (degrees[:, None] // CELL_DEGREES for degrees in (lat + 90, lon + 180))
    keys = (north * 7919 + east) * len(CELL_DEGREES) + np.arange(len(CELL_DEGREES))
    return np.column_stack([keys % CELLS, CELLS + era]).astype(np.intp)


def _layers(
    part: Arrays, given: Array, past: Array, settings: Array, kept: Array | float = 1
) -> tuple[list[Array], Floats, Floats]:
    """The scaled tags, the hidden layer and the log-odds. Tags come as a row a photo, or sparse."""
    given = given * (given.sum(axis=1)[:, None] + 1) ** -0.25
    past = (past / (past.sum(axis=1)[:, None] + 0.5)) ** 0.5
    hidden = given @ part["given"] + past @ part["past"] + part["settings"][settings].sum(axis=1)
    hidden = np.maximum(hidden, 0) * kept
    return [given, past], hidden, hidden @ part["out"] + part["bias"] + past**0.5 * part["again"]


class Taste(Signal):
    learned = True
    basis = "place"
    order = 66

    def __init__(self, pack: Pack) -> None:
        super().__init__(pack)
        self._part = pack.part("taste")

    @classmethod
    def fit(cls, corpus: "Corpus") -> Arrays:
        days = corpus.days
        rows = np.flatnonzero((days.of_row >= 0) & np.isfinite(corpus.lat))
        if corpus.public or (count := len(np.unique(days.of_row[rows]))) < FEWEST_DAYS:
            return {}
        return _fit(corpus, rows, min(count // DAYS_A_STEP, MOST_STEPS))

    def evidence(self, ask: Ask) -> Evidence | None:
        part, table, lat, lon = self._part, ask.table, ask.facts.lat, ask.facts.lon
        if not part or lat is None or lon is None:
            return None
        given, past = np.zeros((2, 1, ask.size), np.float32)
        given[0, ask.given] = 1
        if len(table.slots):
            vote, days_nearer, _ = table.votes(np.abs(ask.now - table.tagged))
            fading = np.append(FADING, 0).take(days_nearer.astype(np.intp), mode="clip")
            past[0, ask.own_ids[table.used]] = table.total(vote * fading)
        size, era = len(part["bias"]), part["eras"].searchsorted([ask.now])
        settings = _settings(np.array([lat]), np.array([lon]), era)
        odds = _layers(part, given[:, :size], past[:, :size], settings)[2][0]

        def look(pool: Pool) -> Look:
            mine = pool.pick(odds)
            causes = np.where(past.any() & (blend.chance(mine) > 3 * pool.prior), 0, NO_REASON)
            causes[pool.ids >= size] = NO_OPINION
            return [mine, np.sqrt(pool.pick(past[0])), bool(past.any())], causes

        return Evidence(best(odds, 200), look, ["used here by people who tag as you do"])


def _fit(corpus: "Corpus", rows: Array, steps: int) -> Arrays:
    from scipy import sparse

    random, days, tagged = np.random.default_rng(0), corpus.days, corpus.matrix[:, :MOST_TAGS]
    size, used = tagged.shape[1], days.means @ tagged
    earlier = _earlier(days.owner)
    eras = np.quantile(corpus.tagged[rows], np.arange(1, ERAS) / ERAS)
    day = days.of_row[rows]
    weights = np.bincount(days.owner)[days.owner[day]] ** -0.5 / np.bincount(day)[day]
    batches = iter(random.choice(rows, (steps, BATCH), p=weights / weights.sum()))

    def small(*shape: int) -> Floats:
        return 0.02 * random.standard_normal(shape, np.float32)

    part = {
        "given": small(size, HIDDEN),
        "past": small(size, HIDDEN),
        "settings": small(CELLS + ERAS, HIDDEN),
        "out": small(HIDDEN, size),
        "bias": np.log(corpus.vocabulary.share[:size]),
        "again": np.full(1, 4, np.float32),
    }

    def gradients() -> list[Array]:
        batch = next(batches)
        wanted, past = tagged[batch], earlier[days.of_row[batch]] @ used
        given = _some(wanted, random)
        era = eras.searchsorted(corpus.tagged[batch])
        settings = _settings(corpus.lat[batch], corpus.lon[batch], era)
        kept = (random.random((BATCH, HIDDEN)) > DROPOUT) / np.float32(1 - DROPOUT)
        (given, past), hidden, odds = _layers(part, given, past, settings, kept)
        error = blend.chance(odds)
        error[wanted.nonzero()] -= 1
        error[given.nonzero()] = 0
        inner = error @ part["out"].T * kept * (hidden > 0)
        starts = np.arange(0, settings.size + 1, settings.shape[1])
        ones = np.ones(settings.size, np.float32)
        placed = sparse.csr_array((ones, settings.ravel(), starts), (BATCH, CELLS + ERAS))
        to_inputs = [inputs.T @ inner for inputs in (given, past, placed)]
        return [*to_inputs, hidden.T @ error, error.sum(axis=0), (past**0.5 * error).sum()]

    adam.descend(list(part.values()), gradients, steps, RATE, DECAY)
    return part | {"eras": eras}


def _earlier(owner: Array) -> "csr_array":
    """Days × days: the weight of each of the same owner's days before."""
    from scipy import sparse

    back = np.arange(1, len(FADING) + 1)
    bands = [weight * (owner[n:] == owner[:-n]) for n, weight in zip(back, FADING, strict=True)]
    return sparse.diags_array(bands, offsets=-back, format="csr", dtype=np.float32)


def _some(tagged: "csr_array", random: np.random.Generator) -> "csr_array":
    """About as many of each row's tags as one of ``GIVEN``, and seldom all."""
    lengths, some = np.diff(tagged.indptr), tagged.copy()
    shares = np.minimum(random.choice(GIVEN, len(lengths)), lengths - 1) / np.maximum(lengths, 1)
    some.data *= random.random(some.nnz) < shares.repeat(lengths)
    some.eliminate_zeros()
    return some
