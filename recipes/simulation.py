"""Made-up owners for real photos, since no data set has both pixels and histories.

An owner photographs a few themes, in outings. Beside each photo's real tags they use private ones:
a name for each of a few subjects, a name for some outings, perhaps a signature, and words of their
own for some common tags. They also have their own way of writing a tag.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tagahead.arrays import Array, best, unit
from tagahead.corpus import Corpus
from tagahead.history import Entry
from tagahead.table import DAY

START = 1.5e9


@dataclass
class Shot:
    """``subject`` is the private name of what the photo shows, if it has one."""

    row: int
    entry: Entry
    subject: str | None


class Simulation:
    """``rows`` are the corpus's photos to draw from."""

    def __init__(self, corpus: Corpus, rows: Array, seed: int) -> None:
        assert corpus.embeddings is not None
        self._corpus, self._rows = corpus, rows
        self._embeddings = corpus.embeddings[rows]
        centered = unit(self._embeddings - self._embeddings.mean(axis=0))
        self._cosines = centered @ centered.T
        # A subject is a tight knot of photos, as those of one's own dog would be.
        self._knots = best(np.sort(self._cosines, axis=1)[:, -6], max(len(rows) // 2, 1))
        self._random = np.random.default_rng(seed)

    def owner(self) -> Iterator[Shot]:
        """One owner's photos, in the order of tagging."""
        random = self._random
        subjects = {
            int(photo): name
            for name in self._words(int(random.integers(1, 4)))
            for photo in self._near(random.choice(self._knots), int(random.integers(4, 9)))
        }
        seeds = random.choice(len(self._rows), random.integers(1, 4))
        themed = np.concatenate([random.choice(self._near(seed, 80), 10) for seed in seeds])
        others = random.permutation([*themed, *random.choice(len(self._rows), 14)]).tolist()
        runs = [[photo] for photo in dict.fromkeys(others) if photo not in subjects]
        for name in dict.fromkeys(subjects.values()):
            photos = [photo for photo in subjects if subjects[photo] == name]
            burst = random.integers(len(photos)) + 1
            runs.insert(int(random.random() ** 3 * len(runs)), photos[:burst])
            for photo in photos[burst:]:
                runs.insert(random.integers(len(runs) + 1), [photo])
        signature = self._words(int(random.random() < 0.25))
        own_words = dict(zip(random.choice(self._corpus.keys[:60], 8), self._words(8), strict=True))
        spell = (str, str.title, str.upper)[random.integers(3)]
        pace, now, outing = random.choice([1, 20, 120]), START, self._words(0)
        for number, run in enumerate(runs):
            if not number or random.random() < 0.2:
                now += DAY * random.lognormal(1, 1.5) * (random.random() < 0.8)
                outing = self._words(int(random.random() < 0.4))
            for photo in run:
                now += pace * random.lognormal()
                row, subject = int(self._rows[photo]), subjects.get(photo)
                tags = [own_words.get(tag, tag) for tag in self._corpus.tags_of(row)]
                tags = tags if random.random() < 0.85 else []
                tags += [*outing, *signature, *([subject] if subject else [])]
                if tags:
                    entry = Entry(
                        str(row), [*map(spell, tags)], now, embedding=self._embeddings[photo]
                    )
                    yield Shot(row, entry, subject and spell(subject))

    def _near(self, photo: int, count: int) -> Array:
        return best(self._cosines[photo], count)

    def _words(self, count: int) -> list[str]:
        return ["".join(self._random.choice(list("bdgkqvxzaeiou"), 9)) for _ in range(count)]
