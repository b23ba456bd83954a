"""How far each candidate that names a place lies from the other places in a query."""

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.ranking.candidates import Candidates
from tagahead.signals.base import Ask

SLACK_KM = 20
FEATURES = 6


def features(ask: Ask, candidates: Candidates, leaders: Array, chances: Floats) -> Floats:
    """Shape (``FEATURES``, pool). ``leaders`` are places in the pool, and have these chances.

    They are the least and greatest remoteness from the given places, how narrow the narrowest of
    those is, the mean remoteness from the leaders, the place's size, and whether the photo has a
    position.
    """
    found = np.zeros((FEATURES, len(candidates.pool)), np.float32)
    found[5] = ask.facts.lat is not None
    where = ask.pack.positions.take(candidates.pool.ids, axis=0, mode="clip")
    given = ask.pack.positions.take(np.array(ask.given, np.intp), axis=0, mode="clip")
    places, placed = np.flatnonzero(where[:, 3]), where[leaders, 3] > 0
    if len(given := given[given[:, 3] > 0]):
        apart = _remoteness(where[places], given)
        found[:2, places] = apart.min(axis=1), apart.max(axis=1)
        found[2] = 1 / np.log(given[:, 3].min() + 3)
    weights = chances[placed] / (chances[placed].sum() + 0.01)
    found[3, places] = _remoteness(where[places], where[leaders[placed]]) @ weights
    found[4] = np.log1p(where[:, 3])
    return found


def _remoteness(some: Floats, others: Floats) -> Floats:
    """Shape (some, others): the log of the distance, in units of the two radii."""
    km = np.linalg.norm(some[:, None, :3] - others[:, :3], axis=2)
    return np.log(km / (some[:, 3:] + others[:, 3] + SLACK_KM) + 0.3)
