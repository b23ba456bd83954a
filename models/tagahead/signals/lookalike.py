"""Tags from the person's own photos that look like this one, and against those that don't."""

from functools import cached_property

import numpy as np

from tagahead.arrays import best
from tagahead.facts import Floats
from tagahead.history import seconds
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal
from tagahead.signals.picture import promised_by_twins

SHARPNESS = (6, 20)
"""A photo's weight is exp(sharpness × cosine)."""
ALIKE = 0.25
ONE_SUBJECT, UNLIKE = 0.12, 0.7
"""Three photos or more with this kinship show one subject. This photo doesn't show it if it is
like the nearest of them by less than this share of their kinship, and is no look-alike."""
SAME_SUBJECT = 0.3
SHOWN = 0.3
"""The least chance of a tag whose subject this photo is about as like as its own photos are."""
OUTING = 6 * 3600


class Lookalike(Signal):
    learned = personal = True
    basis = "pixels"
    order = 70

    @cached_property
    def _shared(self) -> Floats:
        """The directions of a usual photo and of sharpness, which say nothing of the subject."""
        part = self.pack.part("usual")
        return np.linalg.qr(np.vstack([part["photo"], part["sharpness"]]).T)[0].T

    def evidence(self, ask: Ask) -> Evidence | None:
        embedding = ask.facts.embedding
        if embedding is None or not len(ask.table.slots):
            return None
        likeness = ask.history.album.likeness(embedding, self._shared, len(ask.table.tagged))
        table = ask.table.only(np.isfinite(likeness))
        if not len(table.slots):
            return None
        likeness = np.nan_to_num(likeness)
        present = np.bincount(table.photos, minlength=len(likeness))
        count = table.total(present)
        closest = -table.least(-likeness)
        mean = table.total(likeness) / count
        weights = [
            present * np.exp(sharpness * (likeness - closest.max())) for sharpness in SHARPNESS
        ]
        shares = [table.total(weight) / weight.sum() for weight in weights]
        kinship = ask.history.album.kinship(table, self._shared)
        several = count > 1
        by_tag = [
            closest,
            closest - closest.max(),
            mean,
            *np.sqrt(shares),
            np.sqrt(count / len(table.photos)),
            np.log(count),
            several,
            several * kinship,
            several * (mean - kinship),
        ]
        ids = ask.own_ids[table.used]

        def look(pool: Pool) -> Look:
            features = [pool.spread(ids, 1), *(pool.spread(ids, values) for values in by_tag)]
            overall = [closest.max(), np.log(len(table.photos))]
            return [*features, *overall], pool.spread(ids[closest > ALIKE], 0, NO_REASON)

        gaps = np.nan_to_num(np.abs(table.taken - seconds(ask.facts.taken)), nan=np.inf)
        is_subject = (count >= 3) & (kinship > ONE_SUBJECT)
        unlike = is_subject & (closest < kinship * UNLIKE)
        elsewhere = ids[unlike & (closest < SAME_SUBJECT) & (table.least(gaps) > OUTING)]
        least = SHOWN * (is_subject & (mean > np.maximum(kinship * UNLIKE, ALIKE)))
        promised = promised_by_twins(ids, shares[1], closest.max(), least)
        reasons = ["on a photo of yours like this one"]
        return Evidence(ids[best(shares[0], len(ids))], look, reasons, promised, elsewhere)
