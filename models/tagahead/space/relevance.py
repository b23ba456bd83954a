"""How well a photo answers to a tag that has tagged examples, and how far that can be trusted.

A tag's *direction* is its ridge regression on the embedding plus its text vector. With few
examples the regression stays near zero, so the text vector decides. Where cross-validation shows
a gain, the best photos along the direction are *refined*.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagahead.arrays import Arrays, to_strings
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.ranking import blend
from tagahead.space.refiner import Refiner

TEXT_SPREAD = 0.018
"""The usual standard deviation, over photos, of the cosine with a text."""
RARE, NETWORK = "rare.", "refiner"


def common_ground(mean_word: Floats, words: int) -> Floats:
    """What to take from a text vector, since some photos are near every word.

    The mean of only a few words is mostly their own meaning, so less of it is taken.
    """
    return mean_word * (0.7 * words / (words + 20))


def fit_of(deviations: Floats) -> Floats:
    """Standard deviations above the usual photo, bent so as to stay above zero."""
    return np.logaddexp(0, deviations)


class Sought(NamedTuple):
    """``direction`` is divided by ``spread``. The rest is for refining, where that pays."""

    direction: Floats
    spread: float
    refiner: Refiner | None = None
    column: int = 0
    word: Floats | None = None


class Relevance:
    """Works under any pack. ``rows`` has the learned tags, by identity."""

    def __init__(self, pack: Pack):
        self._pack, self._part = pack, pack.part("search")
        keys, part = pack.vocabulary.keys, self._part
        self.rows = {keys[id]: row for row, id in enumerate(part["ids"].tolist() if part else [])}
        rare = to_strings(part["rare_keys"]) if "rare" in part else []
        self._rare = {key: at for at, key in enumerate(rare)}

    def learned(self, row: int) -> Sought:
        part = self._part
        spread = float(part["spreads"][row])
        direction = part["directions"][row].astype(np.float32) / spread
        if "words" not in part:
            return Sought(direction, spread)
        word = part["words"][row].astype(np.float32)
        return Sought(direction, spread, self._refiner, int(part["ids"][row]), word)

    def unlearned(self, key: str, word: Floats) -> Sought:
        """A text vector, moved toward the examples that a rare tag may have."""
        direction = word - self._common_ground
        if (at := self._rare.get(key)) is None:
            return Sought(direction / TEXT_SPREAD, TEXT_SPREAD)
        direction = direction + self._part["rare"][at]
        return Sought(direction / TEXT_SPREAD, TEXT_SPREAD, self._rare_refiner, at, word)

    @cached_property
    def _common_ground(self) -> Floats | float:
        words = self._pack.words
        return common_ground(words.center, int(words.known.sum())) if words else 0.0

    @cached_property
    def _refiner(self) -> Refiner:
        return self._refiner_on(self._pack.part("picture"))

    @cached_property
    def _rare_refiner(self) -> Refiner | None:
        """The rare tags have a regression of their own, on the same prototypes."""
        part = self._part
        own = {name.removeprefix(RARE): part[name] for name in part if name.startswith(RARE)}
        return self._refiner_on(self._pack.part("picture") | own) if own else None

    def _refiner_on(self, kernel: Arrays) -> Refiner:
        return Refiner(kernel, self._part["words"], blend.from_arrays(self._part).get(NETWORK))


def refined(sought: Sequence[Sought], photos: Floats, fits: Floats) -> Floats:
    """``fits``, shape (photos, sought), with better ones wherever there is a refiner."""
    fits = fits.copy()
    for refiner in {each.refiner for each in sought if each.refiner}:
        which = [at for at, each in enumerate(sought) if each.refiner is refiner]
        directions, spreads, _, columns, words = map(
            np.array, zip(*(sought[at] for at in which), strict=True)
        )
        scores = refiner.scores(photos, columns, words, directions)
        # The root of how many times likelier than usual is about as large as the deviations.
        fits[:, which] = np.exp(scores / 2) if refiner.network else fit_of(scores / spreads)
    return fits
