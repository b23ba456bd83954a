"""What is kept back or put lower whatever the odds say: the hurtful, the guessed, the repeated."""

import numpy as np

from tagahead.arrays import Array, Arrays
from tagahead.facts import Floats
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.tally import Tally
from tagahead.ranking.traits import FLAGS, FOREIGN, STEM, TERSE, YEAR
from tagahead.signals.base import Ask
from tagahead.words.gazetteer import km_between
from tagahead.words.lexicon import Lexicon, Trait

WEAKEST = 0.004
"""With nothing typed, a tag with a lower chance is left out."""
SURE_OF_A_PLACE = 0.25
"""The chance from which a place counts as told by ordinary tags, or by a landmark in view."""
SURE_BY_SIGHT = 0.45
SURE_OF_A_LANDMARK = 0.1
TOWN_KM, NAMESAKE_KM = 40, 600
"""A place within the first radius is a town. One beyond the second has only the same name."""
LIKELY = 0.12
SYNONYM = 0.86
"""The cosine between two words from which they count as one."""
OTHER_LANGUAGE = 0.05
"""A factor on the starter pack's translations, until the person writes one."""
QUICKER_TYPED = 0.3
"""A factor on the crowd's numbers and two-letter tags, which are quicker typed than picked."""
# Factors on a tag's chance.
VAGUE, NEAR_DUPLICATE, OTHER_YEAR, DISMISSED_HERE, UNFITTING = 0.8, 0.3, 0.01, 0.02, 0.02


def mentionable(traits: Array) -> Array:
    """False for slurs and the like, which only the person's own use brings up."""
    return traits[FLAGS] & Trait.OFFENSIVE.value == 0


def _chance(odds: Array) -> Floats:
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


def judge(ask: Ask, candidates: Candidates, given: Array, tally: Tally) -> tuple[Floats, Floats]:
    """Each candidate's chance when letters are typed, and when none are (0 to leave it out).

    ``given`` has the traits of the tags so far.
    """
    flagged, odds = candidates.flagged, tally.odds
    chance = _chance(odds)

    def is_about(trait: Trait) -> bool:
        return bool((given[FLAGS] & trait.value).any() or (chance[flagged(trait)] > LIKELY).any())

    unfitting = np.zeros(len(odds), bool)
    if ask.facts.faces or is_about(Trait.PERSON):
        unfitting |= flagged(Trait.APE)
    if is_about(Trait.SOLEMN):
        unfitting |= flagged(Trait.PLAYFUL) & ~tally.own
    not_by_sight = flagged(Trait.PERSONAL | Trait.OFFENSIVE) | unfitting
    chance = _chance(odds - not_by_sight * np.maximum(tally.pixels, 0))
    chance[unfitting] *= UNFITTING
    chance *= mentionable(candidates.traits) | tally.own
    if ask.facts.taken:
        chance[candidates.other_year] *= OTHER_YEAR

    named, sure = tally.stated | tally.own, chance > SURE_OF_A_PLACE
    unprompted = chance * np.where(flagged(Trait.VAGUE) & ~tally.own, VAGUE, 1)
    np.minimum(unprompted, _chance(tally.odds_of_a_stranger), out=unprompted, where=tally.elsewhere)
    unprompted[(candidates.traits[FLAGS] & TERSE != 0) & ~named] *= QUICKER_TYPED
    if not (given[FLAGS] & FOREIGN).any():
        unprompted[(candidates.traits[FLAGS] & FOREIGN != 0) & ~named] *= OTHER_LANGUAGE
    # With people in view, a country told from the picture may be a guess at their origin.
    landmark = flagged(Trait.LANDMARK) & (chance > SURE_OF_A_LANDMARK)
    enough = SURE_OF_A_PLACE if (landmark & (tally.pixels > 1)).any() else SURE_BY_SIGHT
    recognized = (tally.pixels > 1) & (landmark | (chance > enough) & (not ask.facts.faces))
    # "hiking" says nothing of where; a place's name, or a word too rare to be known, may.
    kinds = given[FLAGS] & (Trait.PLACE | Trait.GENERAL).value
    implied = tally.words & (sure | (kinds != Trait.GENERAL.value).any())
    guessed = flagged(Trait.PLACE) & ~(named | implied | tally.place | recognized)
    guessed |= flagged(Trait.PERSONAL) & ~(named | tally.words)
    if not ask.facts.taken:
        guessed |= (candidates.traits[YEAR] > 0) & ~named
    unprompted[guessed | unfitting] = 0
    doubtful = flagged(Trait.PLACE) & (unprompted >= WEAKEST) & ~(named | sure | tally.promised)
    for at in np.flatnonzero(doubtful).tolist():
        unprompted[at] *= not _is_another_town(ask, int(candidates.pool.ids[at]))
    return chance, unprompted.astype(np.float32)


def _is_another_town(ask: Ask, id: int) -> bool:
    """Whether the photo's position rules the tag out, though it is common in the region."""
    lat, lon = ask.facts.lat, ask.facts.lon
    if lat is None or lon is None or not (place := Lexicon.load().position(ask.key_of(id))):
        return False
    radius = place[2]
    return radius < TOWN_KM and radius + TOWN_KM < km_between((lat, lon), place) < NAMESAKE_KM


def apply_wishes(ask: Ask, scores: Floats, unprompted: Floats) -> None:
    """Changes both arrays of chances by id as the person has asked."""
    history = ask.history
    for key, times in history.dismissals.items():
        if (id := ask.find(key)) is not None:
            kept = 1 + history.uses(key)
            scores[id] *= (factor := kept / (kept + 2 * times))
            unprompted[id] *= factor
    for key, tag in history.aliases.items():
        if (id := ask.find(key)) is not None and id != (target := ask.id_of(tag)):
            for chances in (scores, unprompted):
                chances[target], chances[id] = max(chances[target], chances[id]), 0
    for tag in history.aliases.values():
        scores[ask.id_of(tag)] = max(scores[ask.id_of(tag)], WEAKEST)
    for id in ask.known(ask.query.dismissed):
        scores[id] *= DISMISSED_HERE
        unprompted[id] = 0
    unwanted = [*ask.given, *(id for key in history.blocked if (id := ask.find(key)) is not None)]
    scores[unwanted] = unprompted[unwanted] = 0


def shortlist(
    ask: Ask, candidates: Candidates, given: Array, chance: Floats, tally: Tally, alike: Arrays
) -> tuple[Array, Floats]:
    """Positions and chances of what to offer before a key, with near-duplicates put lower.

    A near-duplicate has the stem of a better or given tag. Where only the picture speaks for a
    tag, it is enough that the encoder can hardly tell the two words apart.
    """
    order = np.flatnonzero(chance >= WEAKEST)
    order = order[np.argsort(-chance[order], kind="stable")]
    stems = np.concatenate([given[STEM], candidates.traits[STEM, order]])
    repeats = np.ones(len(stems), bool)
    repeats[np.unique(stems, return_index=True)[1]] = False
    repeats = repeats[given.shape[1] :]
    if alike and ask.facts.embedding is not None:
        ids = candidates.pool.ids[order]
        place = np.full(ask.size, len(ids))
        place[ids], place[ask.given] = np.arange(len(ids)), -1
        backed = tally.own | tally.stated | tally.place
        seen = np.flatnonzero(
            ~backed[order] & (tally.pixels[order] > 1) & (ids < len(alike["ids"]))
        )
        is_better = place[alike["ids"][ids[seen]]] < seen[:, None]
        repeats[seen] |= (is_better & (alike["cosines"][ids[seen]] >= SYNONYM * 255)).any(axis=1)
    chance = chance[order] * np.where(repeats, NEAR_DUPLICATE, 1)
    again = np.argsort(-chance, kind="stable")
    return order[again], chance[again]
