"""What the person has asked for: dismissals, aliases and blocks."""

from tagahead.facts import Floats
from tagahead.ranking.manners import WEAKEST
from tagahead.signals.base import Ask

DISMISSED_HERE = 0.02
"""A factor on the chance of a tag that was dismissed on this photo."""


def apply(ask: Ask, scores: Floats, unprompted: Floats) -> set[int]:
    """Changes both arrays of chances by id as the person has asked.

    The ids returned must not be listed. They keep their ``unprompted`` chances, or else
    ``sunsets`` would rise to take the place of a blocked ``sunset``.
    """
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
    dismissed = ask.known(ask.query.dismissed)
    blocked = [id for key in history.blocked if (id := ask.find(key)) is not None]
    scores[dismissed] *= DISMISSED_HERE
    scores[blocked + ask.given] = unprompted[ask.given] = 0
    return {*dismissed, *blocked}
