"""Tags that the page's title or description names."""

import re

from tagahead.signals.base import Ask, Evidence, Signal
from tagahead.tags import identity

_WORD = re.compile(r"#?\w(?:[\w'’&+.-]*[\w+#])?\+*|[^\w\s&]")
_UNSPACED_RUN = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+")
_LONGEST_PHRASE = 6
_GRAMMAR = frozenset(
    """a about after again all also an and any are as at be been before but by can could did do
    does down dsc during each for from had has have he her here him his how i if image img in into
    is it its jpeg jpg just last like me more most my near next no not of off on one only or other
    our out over photo picture she so some taken than that the their them then there these they
    this those to too under untitled up us very was we were what when where which while who will
    with would you your""".split()  # noqa: SIM905
)
_WEAK_ALONE = frozenset(
    """always am another around away back came come coming ever far few first get gets getting go
    goes going gone good got left let long look looking looks lot made make making many may might
    much must never now put said saw say see seen should still take taking thing too two use way
    well went why yes yet""".split()  # noqa: SIM905
)
"""Tags of some kind, or parts of one (``still life``), but in a sentence mostly filler."""
_OTHER_GRAMMAR = frozenset(
    """auf aus avec che dans das dem der des een ein eine einem est het ich im ist mit nel nicht
    por que sur una und une uno vom wir zum""".split()  # noqa: SIM905
)
_FALSE_FRIENDS = frozenset(
    """bin con den die fast gift hat hell man met mist pain pour rat sale sin son tag ton van
    war""".split()  # noqa: SIM905
)
"""Beside the grammar of another language, these are words of that language."""
# No data set has titles beside tags, so these chances are set by judgement, not fitted.
HASHTAG, NAME_OR_PHRASE, WORD = 0.7, 0.45, 0.25


class Page(Signal):
    def evidence(self, ask: Ask) -> Evidence | None:
        words = _WORD.findall(
            _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", ask.query.text)
        )
        chances: dict[str, float] = {}
        skipped = _WEAK_ALONE | _OTHER_GRAMMAR
        if not _OTHER_GRAMMAR.isdisjoint(words):
            skipped |= _FALSE_FRIENDS
        at = 0
        while at < len(words):
            length, id = self._longest_tag(ask, words[at : at + _LONGEST_PHRASE])
            if words[at].startswith("#") and len(words[at]) > 1:
                chances[words[at][1:]] = HASHTAG
            elif id is not None and (length > 1 or words[at].casefold() not in skipped):
                if length == 1 and identity(word := words[at]) == ask.key_of(id):
                    begins = at == 0 or words[at - 1] in ".!?:"
                    if word.islower() or not (begins or ask.query.text.istitle()):
                        ask.as_written(word)
                tag = ask.spelling_of(id)
                chances.setdefault(tag, NAME_OR_PHRASE if length > 1 or tag[0].isupper() else WORD)
            at += length
        # The longer the text, the less each of its words is the subject.
        thinning = min(1.0, (8 / max(len(chances), 1)) ** 0.5)
        why = "in the title or description"
        return Evidence.stated(ask, {tag: (p * thinning, why) for tag, p in chances.items()})

    @staticmethod
    def _longest_tag(ask: Ask, words: list[str]) -> tuple[int, int | None]:
        """How many of the first words spell a known tag, and its id."""
        for length in range(len(words), 0, -1):
            phrase = words[:length]
            ends = (phrase[0].casefold(), phrase[-1].casefold())
            if any(end in _GRAMMAR for end in ends) or not all(
                w[-1].isalnum() or len(w) > 1 for w in phrase
            ):
                continue
            id = ask.find(identity("".join(phrase)))
            is_possessive = length == 1 and phrase[0][-2:].lower() in ("'s", "’s")
            if is_possessive and (id is None or ask.spelling_of(id).isalnum()):
                id = ask.find(identity(phrase[0][:-2]))
            if id is not None:
                return length, id
        return 1, None
