"""A person's history as arrays, for sums over all their photos at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagahead.arrays import Array

DAY = 86400


@dataclass(frozen=True)
class Table:
    """A photo has a *slot*, and a tag has an *own id*.

    Attributes:
        slots, tags: One pair for each tag on each photo, in the order of the tags' ids.
        tagged, taken, lat, lon: By slot, in seconds and degrees; NaN where unknown.
    """

    slots: Array
    tags: Array
    tagged: Array
    taken: Array
    lat: Array
    lon: Array

    @cached_property
    def starts(self) -> Array:
        """Where each tag's pairs begin."""
        return np.flatnonzero(np.diff(self.tags, prepend=-1))

    @cached_property
    def used(self) -> Array:
        """Own ids of the tags in use. Results by tag are in this order."""
        return self.tags[self.starts]

    @cached_property
    def photos(self) -> Array:
        """The slots that have a tag."""
        return np.flatnonzero(np.bincount(self.slots))

    def only(self, keep: Array) -> "Table":
        """Without the photos whose slots are False in ``keep``."""
        if keep.all():
            return self
        pairs = keep[self.slots]
        return replace(self, slots=self.slots[pairs], tags=self.tags[pairs])

    def slots_of(self, own: int) -> Array:
        return self.slots[self.tags.searchsorted(own) : self.tags.searchsorted(own + 1)]

    def having(self, own: int) -> Array:
        """By slot: 1 where the photo has this tag."""
        return np.bincount(self.slots_of(own), minlength=len(self.tagged)).astype(float)

    def votes(self, apart: Array) -> tuple[Array, Array, Array]:
        """By slot: its vote, and how many days and photos with tags are less far ``apart``.

        A day's photos share one vote, so that a bulk upload counts once.
        """
        photos = self.photos[np.argsort(apart[self.photos], kind="stable")]
        _, first, day, on_day = np.unique(
            self.tagged[photos] // DAY, return_index=True, return_inverse=True, return_counts=True
        )
        vote, days_nearer, photos_nearer = np.zeros((3, len(apart)))
        vote[photos] = 1 / on_day[day]
        days_nearer[photos] = first.argsort().argsort()[day]
        photos_nearer[photos] = np.arange(len(photos))
        return vote, days_nearer, photos_nearer

    def total(self, by_slot: Array) -> Array:
        """By tag: the sum over its photos."""
        return np.add.reduceat(by_slot.take(self.slots), self.starts)

    def least(self, by_slot: Array) -> Array:
        """By tag: the least over its photos."""
        return np.minimum.reduceat(by_slot.take(self.slots), self.starts)
