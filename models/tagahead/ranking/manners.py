"""What is kept back or put lower whatever the odds say: the hurtful, the guessed, the vague."""

import numpy as np

from tagahead.arrays import Array
from tagahead.facts import Floats
from tagahead.ranking import blend, places
from tagahead.ranking.candidates import Candidates
from tagahead.ranking.tally import WORTH_SAYING, Tally
from tagahead.ranking.traits import FLAGS, FOREIGN, TERSE, YEAR
from tagahead.signals.base import Ask
from tagahead.words.lexicon import Trait

WEAKEST = 0.004
"""With nothing typed, a tag with a lower chance is left out."""
LIKELY = 0.12
OTHER_LANGUAGE = 0.05
"""A factor on the starter pack's translations, until the person writes one."""
QUICKER_TYPED = 0.3
"""A factor on the crowd's numbers and two-letter tags, which are quicker typed than picked."""
LAND_KM = 100
"""A place with a greater radius is a region, a country or a continent."""
FILLER = 0.25
"""A factor on the starter pack's favourites, mostly scenery, where nothing speaks for them."""
# Factors on a tag's chance.
VAGUE, OTHER_YEAR, UNFITTING = 0.8, 0.01, 0.02


def mentionable(traits: Array) -> Array:
    """False for slurs and the like, which only the person's own use brings up."""
    return traits[FLAGS] & Trait.OFFENSIVE.value == 0


def judge(ask: Ask, candidates: Candidates, given: Array, tally: Tally) -> tuple[Floats, Floats]:
    """Each candidate's chance when letters are typed, and when none are (0 to leave it out).

    ``given`` has the traits of the tags so far.
    """
    flagged, odds = candidates.flagged, tally.odds
    chance = blend.chance(odds)

    def is_about(trait: Trait) -> bool:
        return bool((given[FLAGS] & trait.value).any() or (chance[flagged(trait)] > LIKELY).any())

    unfitting = np.zeros(len(odds), bool)
    if ask.facts.faces or is_about(Trait.PERSON):
        unfitting |= flagged(Trait.APE)
    if is_about(Trait.SOLEMN):
        unfitting |= flagged(Trait.PLAYFUL) & ~tally.own
    if is_about(Trait.CHILD):
        unfitting |= flagged(Trait.SUGGESTIVE)
    not_by_sight = flagged(Trait.PERSONAL | Trait.OFFENSIVE) | unfitting
    if ask.facts.lat is not None:  # The position knows better; Arezzo looks like Florence.
        not_by_sight |= flagged(Trait.PLACE) & ~flagged(Trait.LANDMARK) & ~tally.own
    if ask.facts.faces:  # A country told from a face is a guess at the person's origin.
        radii = candidates.pool.pick(ask.pack.positions[:, 3])
        not_by_sight |= (radii > LAND_KM) & ~flagged(Trait.LANDMARK) & ~tally.own
        not_by_sight |= flagged(Trait.UNKIND)
    chance = blend.chance(np.where(not_by_sight, tally.odds_unseen, odds))
    chance[unfitting] *= UNFITTING
    chance *= mentionable(candidates.traits) | tally.own
    if ask.facts.taken:
        chance[candidates.other_year] *= OTHER_YEAR

    named = tally.named
    unprompted = chance * np.where(flagged(Trait.VAGUE) & ~tally.own, VAGUE, 1)
    np.minimum(
        unprompted, blend.chance(tally.odds_of_a_stranger), out=unprompted, where=tally.elsewhere
    )
    unprompted[(candidates.traits[FLAGS] & TERSE != 0) & ~named] *= QUICKER_TYPED
    if ask.tags and ask.pack.is_public:
        unprompted[(odds < candidates.common[0] + WORTH_SAYING) & ~named] *= FILLER
    if not (given[FLAGS] & FOREIGN).any():
        unprompted[(candidates.traits[FLAGS] & FOREIGN != 0) & ~named] *= OTHER_LANGUAGE
    guessed = places.guessed(ask, candidates, given, tally, chance, unprompted >= WEAKEST)
    guessed |= flagged(Trait.PERSONAL) & ~(named | tally.words)
    if not ask.facts.taken:
        guessed |= (candidates.traits[YEAR] > 0) & ~named
    unprompted[guessed | unfitting] = 0
    return chance, unprompted.astype(np.float32)
