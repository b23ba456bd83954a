"""Tags from the person's own photos that look like this one, and against those that don't."""

import numpy as np

from tagahead.arrays import best
from tagahead.signals.base import NO_REASON, Ask, Evidence, Look, Pool, Signal

SHARPNESS = (12, 40)
"""A photo's weight is exp(sharpness × cosine)."""
ALIKE = 0.75


class Lookalike(Signal):
    learned = True
    basis = "pixels"
    order = 70

    def evidence(self, ask: Ask) -> Evidence | None:
        if (embedding := ask.facts.embedding) is None or not len(ask.table.slots):
            return None
        likeness = ask.history.likeness(embedding)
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
        kinship = ask.history.kinship(table)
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

        return Evidence(ids[best(shares[0], len(ids))], look, ["on a photo of yours like this one"])
