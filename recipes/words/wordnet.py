"""WordNet 3.0, read from the files of Debian's ``wordnet-base`` or from ``WNSEARCHDIR``."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from tagahead.errors import NotFound
from tagahead.tags import identity

_FILES = {"n": "noun", "a": "adj", "v": "verb"}
_NOUN_TOPICS = (
    "top act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
_TOPICS = dict(enumerate(_NOUN_TOPICS.split(), 3))
_ENDINGS = {
    "n": (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")),
    "v": (("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e")),
}


@dataclass(eq=False)
class Synset:
    """``links`` holds other synsets by WordNet's pointer symbols, such as ``@`` for hypernyms."""

    pos: str
    topic: str
    lemmas: list[str]
    gloss: str
    links: dict[str, list["Synset"]] = field(default_factory=lambda: defaultdict(list), repr=False)

    @property
    def is_instance(self) -> bool:
        return bool(self.links["@i"])

    @cached_property
    def ancestors(self) -> dict["Synset", int]:
        """Steps up to each more general synset, nearest first; itself at 0."""
        steps = {self: 0}
        queue = [self]
        for synset in queue:
            for parent in synset.links["@"] + synset.links["@i"]:
                if parent not in steps:
                    steps[parent] = steps[synset] + 1
                    queue.append(parent)
        return steps


@dataclass(frozen=True)
class Sense:
    """``rank`` is 0 for a lemma's first sense; ``uses`` counts it in WordNet's tagged texts."""

    lemma: str
    synset: Synset
    rank: int
    uses: int


class WordNet:
    def __init__(self, folder: Path) -> None:
        if not (folder / "data.noun").is_file():
            raise NotFound(f"WordNet isn't in {folder}: install wordnet-base or set WNSEARCHDIR")
        self._folder = folder
        synsets = self._read_synsets()
        uses = {}
        for sense_key, number, count in map(str.split, self._lines("cntlist.rev")):
            lemma, kind = sense_key.split("%")
            uses[lemma, "nvara"[int(kind[0]) - 1], int(number) - 1] = int(count)
        self.senses: dict[str, list[Sense]] = {}
        self._irregular: dict[tuple[str, str], str] = {}
        for pos, name in _FILES.items():
            for lemma, _, count, *rest in map(str.split, self._lines(f"index.{name}")):
                text = lemma.replace("_", " ")
                for rank, offset in enumerate(rest[-int(count) :]):
                    synset = synsets[pos, offset]
                    written = max(word for word in synset.lemmas if word.lower() == text)
                    sense = Sense(written, synset, rank, uses.get((lemma, pos, rank), 0))
                    self.senses.setdefault(identity(text), []).append(sense)
            for form, base, *_ in map(str.split, self._lines(f"{name}.exc")):
                self._irregular[pos, identity(form)] = identity(base)

    def named(self, name: str) -> Synset:
        """``bass.7`` is the seventh noun sense of ``bass``, and ``dog`` the first of ``dog``."""
        lemma, _, number = name.partition(".")
        return next(
            sense.synset
            for sense in self.senses[identity(lemma)]
            if (sense.lemma.lower(), sense.synset.pos) == (lemma.lower(), "n")
            and sense.rank == int(number or 1) - 1
        )

    def base(self, key: str, pos: str) -> str | None:
        """The singular of a plural (``n``), or the verb of a participle (``v``)."""
        regular = [key[: -len(end)] + stem for end, stem in _ENDINGS[pos] if key.endswith(end)]
        if key.endswith("ss") or (key.endswith("es") and not re.search("(?:[sxzo]|[cs]h)es$", key)):
            regular = [base for base in regular if base != key[:-2] and not key.endswith("ss")]
        bases = [
            base
            for base in (self._irregular.get((pos, key), ""), *regular)
            if len(base) > 2
            and base != key
            and any(s.synset.pos == pos and not s.synset.is_instance for s in self.get(base))
        ]
        if self._irregular.get((pos, key)) in bases:
            return self._irregular[pos, key]
        return max(bases, key=lambda base: sum(s.uses for s in self.get(base)), default=None)

    def get(self, key: str) -> list[Sense]:
        return self.senses.get(key, [])

    def _lines(self, name: str) -> Iterator[str]:
        text = (self._folder / name).read_text(encoding="latin-1")
        return (line for line in text.splitlines() if not line.startswith(" "))

    def _read_synsets(self) -> dict[tuple[str, str], Synset]:
        synsets = {}
        pointers: list[tuple[Synset, list[str]]] = []
        for pos, name in _FILES.items():
            for line in self._lines(f"data.{name}"):
                head, gloss = line.split("|", 1)
                offset, topic, _, count, *rest = head.split()
                end = 2 * int(count, 16)
                lemmas = [word.split("(")[0].replace("_", " ") for word in rest[:end:2]]
                synset = Synset(pos, _TOPICS.get(int(topic), name), lemmas, gloss.split('"')[0])
                synsets[pos, offset] = synset
                for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
                    pointers.append((synset, rest[at : at + 3]))
        for synset, (symbol, offset, pos) in pointers:
            if target := synsets.get((pos.replace("s", "a"), offset)):
                synset.links[symbol].append(target)
        return synsets


@cache
def wordnet() -> WordNet:
    return WordNet(Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")))
