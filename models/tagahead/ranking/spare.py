"""Ordinary words, for completing what a small pack has never met: the starter pack's."""

from functools import cached_property

from msgspec.structs import replace

from tagahead.pack import Pack
from tagahead.query import Suggestion
from tagahead.ranking.plain import Plain
from tagahead.ranking.ranking import Ranking
from tagahead.settings import STARTER_PACK
from tagahead.signals.base import Ask
from tagahead.tags import identity


class Spare:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def top(self, ask: Ask, prefix: str, limit: int, share: float) -> list[Suggestion]:
        """Words that the query doesn't know, with ``share`` of the chance between them."""
        if not self.ranking:
            return []
        unwanted = {*ask.history.blocked, *ask.history.aliases, *map(identity, ask.query.dismissed)}
        return [
            replace(each, score=round(each.score * share, 4))
            for each in self.ranking.top(prefix, limit)
            if ask.find(key := identity(each.tag)) is None and key not in unwanted
        ]

    @cached_property
    def ranking(self) -> Ranking | None:
        """By popularity. A pack with as many tags as the starter pack needs none."""
        starter = Pack.load(STARTER_PACK)
        if starter.fingerprint == self._pack.fingerprint:
            return None
        if len(self._pack.vocabulary) >= len(starter.vocabulary):
            return None
        plain = Plain(starter)
        return Ranking(plain.chances, [], [(starter.completer, None)], plain.describe, [])
