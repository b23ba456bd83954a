"""The first paper's recommender: s = (Ĉq) · idf, with automatic tags among the inputs q.

C counts the photos that two tags share. Ĉ is C with a zero diagonal and each column divided by
its largest entry. There is a column for every input, typed or automatic, and a row for every
typed tag, because automatic tags are never recommended.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from tagahead import arrays
from tagahead.arrays import Array, Arrays
from tagahead.context import context_tags
from tagahead.facts import Facts, Floats
from tagahead.query import Query
from tagahead.tags import identity

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from tagahead.corpus import Corpus
    from tagahead.pack import Pack

SCENES = ("day", "night", "indoor", "outdoor", "city", "landscape")
ENTRIES = 3_000_000
SHORTEST_CUT = 30
_BLOCK = 2000


def automatic_tags(facts: Facts, content: bool = True, context: bool = True) -> list[str]:
    """Each tag after its group's name: the clock's night and the pixels' night are two inputs."""
    seen = [tag for tag in SCENES if facts.auto_tags.get(tag, 0) >= 0.5]
    if facts.faces is not None:
        seen.append(f"{facts.faces} faces")
    tags = [f"content:{tag}" for tag in seen] if content else []
    return tags + ([f"context:{tag}" for tag in context_tags(facts)] if context else [])


def idf(photos: Array, total: int) -> Array:
    """log(m / m(x)), and zero for a tag that no photo has."""
    return np.log(total / np.where(photos > 0, photos, total)) if total else np.zeros(len(photos))


def fit(corpus: "Corpus") -> Arrays:
    """The pack's part "paper"."""
    automatic = (automatic_tags(corpus.facts(row)) for row in range(len(corpus)))
    return count(corpus.matrix, automatic, owners=corpus.owner if corpus.public else None)


def count(
    tagged: "csr_array",
    automatic: Iterable[list[str]],
    owners: Array | None = None,
    entries: int = ENTRIES,
) -> Arrays:
    """The columns of C, from G, shape (photos, tags), and each photo's automatic tags.

    So that size stays bounded, a typed tag's column keeps its ``entries / tags`` best scores,
    which is all of them for a vocabulary of up to 1,700 tags. Given each photo's ``owners``, a
    pair is kept only if both an even and an odd one have it, so that none is a single person's.
    """
    from scipy.sparse import csr_array, diags_array, hstack

    total, size = tagged.shape
    names: dict[str, int] = {}
    ids: list[int] = []
    starts = [0]
    for tags in automatic:
        ids += [names.setdefault(tag, len(names)) for tag in tags]
        starts.append(len(ids))
    extra = csr_array((np.ones(len(ids), np.int32), ids, starts), shape=(total, len(names)))
    tagged = csr_array(tagged, dtype=np.int32)
    inputs = hstack([tagged, extra], format="csr").T.tocsr()
    photos = np.diff(inputs.indptr)
    rarity = idf(photos, total)
    cut = max(entries // max(size, 1), SHORTEST_CUT)

    halves = (
        []
        if owners is None
        else [diags_array(owners % 2 == at, dtype=np.int32) @ tagged for at in (0, 1)]
    )

    rows, counts, peaks = [np.zeros(0, int)], [np.zeros(0, int)], []
    for start in range(0, len(photos), _BLOCK):
        block = inputs[start : start + _BLOCK] @ tagged
        for half in halves:
            block = block.multiply(inputs[start : start + _BLOCK] @ half > 0)
        block.sort_indices()
        for column, (low, high) in enumerate(pairwise(block.indptr), start):
            off_diagonal = block.indices[low:high] != column
            others, shared = (
                block.indices[low:high][off_diagonal],
                block.data[low:high][off_diagonal],
            )
            peaks.append(shared.max(initial=1))
            if column < size and len(others) > cut:
                kept = np.sort(arrays.best(shared * rarity[others], cut))
                others, shared = others[kept], shared[kept]
            rows.append(np.diff(others, prepend=0))
            counts.append(shared)
    return {
        "total": np.array(total),
        "automatic": arrays.from_strings(list(names)),
        "photos": photos.astype(np.int32),
        "peaks": np.array(peaks, np.int32),
        "starts": np.cumsum([len(column) for column in counts]),
        "gaps": np.concatenate(rows, dtype=np.int32),  # Between row numbers: they compress well.
        "counts": np.concatenate(counts, dtype=np.int32),
    }


class PaperMethod:
    """With no automatic tag among the inputs, this is the paper's baseline."""

    def __init__(self, pack: "Pack", content: bool = True, context: bool = True):
        self._part = pack.part("paper")
        self._index = pack.vocabulary.index
        self._size = len(pack.vocabulary)
        self._groups = content, context
        names = arrays.to_strings(self._part["automatic"])
        self._automatic = {name: column for column, name in enumerate(names, self._size)}
        self._idf = idf(self._part["photos"], int(self._part["total"]))
        self._popularity = self._part["photos"][: self._size] / max(int(self._part["total"]), 1)

    def column(self, column: int) -> tuple[Array, Array]:
        """The rows and values of one column of Ĉ, zeros left out."""
        span = slice(*self._part["starts"][column : column + 2])
        values = self._part["counts"][span] / self._part["peaks"][column]
        return self._part["gaps"][span].cumsum(), values

    def scores(self, query: Query) -> Floats:
        """Shape (tags,). Popularity orders the tags that no input speaks for."""
        keys = map(identity, query.tags)
        typed = {self._index[key] for key in keys if key in self._index}
        tags = automatic_tags(query.facts, *self._groups)
        automatic = {self._automatic[tag] for tag in tags if tag in self._automatic}
        scores = np.zeros(self._size)
        for column in typed | automatic:
            rows, values = self.column(column)
            scores[rows] += values * (self._idf[column] ** 2 if automatic else 1)
        return (scores * self._idf[: self._size] + 1e-6 * self._popularity).astype(np.float32)
