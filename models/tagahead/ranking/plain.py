"""A pack's tags as they stand when no signal speaks for them."""

import numpy as np

from tagahead.pack import Pack
from tagahead.ranking import manners
from tagahead.ranking.candidates import GROUP_OF_FACET, STAND_IN_SHARES
from tagahead.ranking.ranking import Description
from tagahead.ranking.traits import FACET
from tagahead.words.facets import GROUPS


class Plain:
    """
    Attributes:
        chances: By id, the tag's share, or 0 if it must not be mentioned.
        stand_in: By id, which of the stand-ins it is scored through.
    """

    def __init__(self, pack: Pack) -> None:
        traits, share = pack.part("traits")["table"].T, pack.vocabulary.share
        self.chances = share * manners.mentionable(traits)
        self.stand_in = STAND_IN_SHARES[:-1].searchsorted(share)
        self._tags = pack.vocabulary.tags
        self._groups: list[str] = np.array(GROUPS, object)[GROUP_OF_FACET[traits[FACET]]].tolist()

    def describe(self, id: int) -> Description:
        return self._tags[id], self._groups[id], []
