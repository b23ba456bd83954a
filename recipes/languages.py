"""Which of the starter pack's ordinary words are not English."""

import numpy as np
from wordfreq import zipf_frequency

from tagahead.arrays import Array
from tagahead.corpus import Corpus
from tagahead.tags import search_form

LANGUAGES = ("es", "fr", "de", "it", "pt", "nl", "ca", "sv", "nb", "pl", "fi", "tr")
AMONG_FOREIGN = 0.48
"""The share of a tag's rows that have a plainly foreign tag, from which it counts as one."""


def foreign(corpus: Corpus) -> Array:
    """By id. A word that English has too, as ``mar`` or ``sole``, is told by its company."""
    english = np.array([zipf_frequency(tag, "en") for tag in corpus.tags])
    elsewhere = [max(zipf_frequency(tag, other) for other in LANGUAGES) for tag in corpus.tags]
    lead = elsewhere - english
    is_ordinary = np.array([not tag[0].isupper() for tag in corpus.tags])
    is_latin = np.array([search_form(tag).isascii() for tag in corpus.tags])
    plainly = is_ordinary & (~is_latin | ((english < 3.4) & (lead > 1)))
    among = (corpus.votes * (corpus.matrix @ plainly > 0)) @ corpus.matrix / (corpus.tag_votes + 2)
    return plainly | (is_ordinary & (lead > 0.75) & (among > AMONG_FOREIGN))
