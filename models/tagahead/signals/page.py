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
# No data set has titles beside tags, so these chances are set by judgement, not fitted.
HASHTAG, NAME_OR_PHRASE, WORD = 0.7, 0.45, 0.25


class Page(Signal):
    def evidence(self, ask: Ask) -> Evidence | None:
        words = _WORD.findall(
            _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", ask.query.text)
        )
        chances: dict[str, float] = {}
        at = 0
        while at < len(words):
            length, id = self._longest_tag(ask, words[at : at + _LONGEST_PHRASE])
            if words[at].startswith("#") and len(words[at]) > 1:
                chances[words[at][1:]] = HASHTAG
            elif id is not None:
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
            if (id := ask.find(identity("".join(phrase)))) is not None:
                return length, id
        return 1, None
