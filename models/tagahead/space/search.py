"""Search of untagged photos by a word, several words or a phrase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.pack import Pack
from tagahead.space.index import PhotoIndex, Rows

if TYPE_CHECKING:
    from tagahead.corpus import Corpus

Embed = Callable[[list[str]], Floats]


def fit(corpus: "Corpus") -> Arrays:
    return {}


@dataclass
class Search:
    direction: Floats
    tags: list[str]
    trust: float | None = None
    note: str = "Matched by meaning alone: no tagged examples say how well this works."

    def rank(
        self, index: PhotoIndex, count: int, among: Array | None = None
    ) -> tuple[Rows, Floats]:
        return index.nearest(self.direction, count, among)


class Searcher:
    def __init__(self, pack: Pack):
        self._pack = pack

    def parse(self, text: str, embed: Embed) -> Search:
        return self.parse_all([text], embed)[0]

    def parse_all(self, texts: Sequence[str], embed: Embed) -> list[Search]:
        return [Search(vector, []) for vector in embed(list(texts))]
