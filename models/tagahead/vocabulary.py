"""The tags that a pack knows, and what it knows of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagahead.arrays import Array, Arrays, from_strings, to_strings
from tagahead.facts import Floats

UNSEEN = 1e-5
"""The share of a tag that the corpus has too few owners for, or none."""


@dataclass(frozen=True)
class Vocabulary:
    """A tag's id is its place in each of these lists.

    Attributes:
        tags: Spellings.
        keys: Identities.
        photos, owners: How many of each have the tag.
        share: The chance that a photo has the tag, with every owner counted once.
    """

    tags: list[str]
    keys: list[str]
    photos: Array
    owners: Array
    share: Floats

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    def to_arrays(self) -> Arrays:
        return {
            "tags": from_strings(self.tags),
            "keys": from_strings(self.keys),
            "photos": self.photos.astype(np.int32),
            "owners": self.owners.astype(np.int32),
            "share": self.share,
        }

    @classmethod
    def from_arrays(cls, part: Arrays) -> "Vocabulary":
        tags, keys = to_strings(part["tags"]), to_strings(part["keys"])
        return cls(tags, keys, part["photos"], part["owners"], part["share"])
