"""The question put to the ranker, and its answer."""

from dataclasses import dataclass, field

import msgspec

from tagahead.facts import Facts


@dataclass
class Query:
    """All that stays the same from key to key.

    Attributes:
        tags: The photo's tags so far.
        text: The page's title and description.
        now: Unix time of the tagging; the present if left out.
        entry: The id of this photo's own entry in the history, which teaches it nothing.
        dismissed: Tags waved away on this photo.
    """

    tags: list[str] = field(default_factory=list)
    facts: Facts = field(default_factory=Facts)
    text: str = ""
    now: float | None = None
    entry: str | None = None
    dismissed: list[str] = field(default_factory=list)


class Suggestion(msgspec.Struct):
    """
    Attributes:
        score: The chance that the person wants this tag, given all that is known and typed.
        facet: what, where, when, activity, mood or look.
    """

    tag: str
    score: float
    facet: str
    reasons: list[str]
