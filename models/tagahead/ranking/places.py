"""A place name is offered before a key only with evidence, however likely it is."""

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.ranking import blend
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.tally import Tally
from tagahead.ranking.traits import FLAGS, STEM
from tagahead.signals.base import Ask
from tagahead.words.gazetteer import km_between
from tagahead.words.lexicon import Lexicon, Trait

# The chance from which a place counts as told: a landmark by its look; any place by a landmark
# in view or by ordinary tags; any place that the picture vouches for.
SURE_OF_A_LANDMARK, SURE, SURE_BY_SIGHT = 0.1, 0.25, 0.45
TOWN_KM, NAMESAKE_KM = 40, 600
"""A place within the first radius is a town. One beyond the second has only the same name."""

Position = tuple[float, float, float]
"""Latitude, longitude and radius in km."""


def guessed(
    ask: Ask, candidates: Candidates, given: Array, tally: Tally, chance: Floats, listed: Array
) -> Array:
    """Which candidates are place names without evidence. Only ``listed`` ones could be shown."""
    is_place, named = candidates.flagged(Trait.PLACE), tally.named

    def position(at: int) -> Position | None:
        return Lexicon.load().position(ask.key_of(int(candidates.pool.ids[at])))

    seen = is_place & (tally.pixels > 1)
    sights = seen & candidates.flagged(Trait.LANDMARK) & (chance > SURE_OF_A_LANDMARK)
    # With people in view, a place told from the picture may be a guess at their origin.
    if not ask.facts.faces:
        sights |= seen & (chance > (SURE if sights.any() else SURE_BY_SIGHT))
    shown: list[Position] = []  # A picture shows one place, and those around it.
    for at in sorted(np.flatnonzero(sights).tolist(), key=lambda at: -chance[at]):
        if place := position(at):
            sights[at] = all(_gap(place, other) < 0 for other in shown)
            shown += [place] * int(sights[at])
    # "hiking" says nothing of where; a place's name, or a word too rare to be known, may.
    sure = (blend.chance(tally.odds_unseen) > SURE) | (chance > SURE_BY_SIGHT)
    implied = tally.hinted & (sure | (given[FLAGS] & Trait.PLACE.value).any())
    implied |= tally.words & (given[FLAGS] & Trait.GENERAL.value == 0).any()
    stems = candidates.traits[STEM]
    right_here = np.isin(stems, stems[tally.place & tally.promised])  # "USA" as "United States"
    found = is_place & ~(named | implied | tally.place | right_here | sights)
    if ask.facts.lat is not None and ask.facts.lon is not None:
        usual_here = blend.chance(candidates.common[0] + tally.position) > SURE
        in_doubt = is_place & listed & ~(found | named | usual_here | right_here)
        for at in np.flatnonzero(in_doubt).tolist():
            found[at] = _is_another_town(position(at), (ask.facts.lat, ask.facts.lon, 0))
    return found


def _gap(a: Position, b: Position) -> float:
    """The kilometres between two places' edges, less a town's worth for their rough outlines."""
    return km_between(a, b) - a[2] - b[2] - TOWN_KM


def _is_another_town(place: Position | None, here: Position) -> bool:
    """Whether the photo's position rules the tag out, though it is common in the region."""
    return place is not None and place[2] < TOWN_KM and 0 < _gap(place, here) < NAMESAKE_KM
