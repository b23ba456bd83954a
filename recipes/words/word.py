"""One entry of the lexicon while it is being built."""

from dataclasses import dataclass

from recipes.words.places import Place
from recipes.words.wordnet import Sense
from tagahead.words.facets import Facet
from tagahead.words.lexicon import Trait


@dataclass
class Word:
    """
    Attributes:
        source: The rule that gave the spelling.
        general: Whether the starter pack offers it.
        head: For a phrase, the key of its noun.
    """

    spelling: str
    source: str
    general: bool
    facet: Facet | None = None
    sense: Sense | None = None
    place: Place | None = None
    head: str | None = None
    traits: Trait = Trait.NONE
