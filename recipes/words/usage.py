"""How Flickr's users use each tag, counted on the training rows that the starter pack may use."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tagahead.formats.corpus import read_rows
from tagahead.tags import identity

# Sets gathered around a few places say little about what people at large use.
WORLDWIDE = ("explore/train.jsonl.gz", "mirflickr/train.jsonl", "as-typed/train.jsonl.gz")
LOCAL = ("parks/train.jsonl.gz", "dated/train.jsonl.gz")
_SAMPLE = 40


@dataclass
class Use:
    """
    Attributes:
        owners: In all sets; ``worldwide`` counts those in the sets not tied to places.
        samples: The other tags on one photo of each of the first owners.
        positions: Latitude and longitude of one photo of each owner.
        spellings: As typed, where a set keeps case and spaces.
    """

    owners: int = 0
    worldwide: int = 0
    samples: list[frozenset[str]] = field(default_factory=list)
    positions: list[tuple[float, float]] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)

    def is_shared(self, owners: int) -> bool:
        """Whether this many use it, and not only at the few places that some sets cover."""
        return self.owners >= owners and self.worldwide >= owners - 1

    def spaced(self) -> str:
        """The commonest way that it was typed with spaces, in lower case; empty if it never was."""
        return next((text.lower() for text, _ in self.spellings.most_common() if " " in text), "")

    def company(self) -> Counter[str]:
        return Counter(key for sample in self.samples for key in sample)


@cache
def usage(data: Path) -> dict[str, Use]:
    """By key. Where a set names no owners, tag lists that are much alike count as one owner."""
    uses: dict[str, Use] = defaultdict(Use)
    for name in (*WORLDWIDE, *LOCAL):
        rows = [(row, frozenset(map(identity, row.tags))) for row in read_rows(data / name, print)]
        counts = Counter(key for keys in {keys for _, keys in rows} for key in keys)
        seen: set[tuple[object, str]] = set()
        for row, keys in rows:
            rare = {key for key in keys if counts[key] < 60}
            for tag in row.tags:
                key = identity(tag)
                if (row.owner or keys, key) in seen:
                    continue
                seen.add((row.owner or keys, key))
                use = uses[key]
                if len(use.samples) < _SAMPLE:
                    if not row.owner and any(_alike(keys, rare, s, key) for s in use.samples):
                        continue
                    use.samples.append(keys)
                use.owners += 1
                use.worldwide += name in WORLDWIDE
                use.spellings[tag] += tag != key
                if row.lat is not None and row.lon is not None:
                    use.positions.append((row.lat, row.lon))
    return dict(uses)


def _alike(keys: frozenset[str], rare: set[str], other: frozenset[str], key: str) -> bool:
    shared = (keys & other) - {key}
    return len(shared & rare) >= 2 or len(shared) > 0.4 * min(len(keys), len(other))
