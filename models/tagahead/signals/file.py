"""Tags that come with the photo: its own keywords, and what analyzer plugins found in it."""

from tagahead.signals.base import Ask, Evidence, Signal

KEYWORD = 0.9


class Keywords(Signal):
    def evidence(self, ask: Ask) -> Evidence | None:
        chance = KEYWORD, "a keyword in the file"
        return Evidence.stated(ask, dict.fromkeys(ask.facts.keywords, chance))


class Found(Signal):
    basis = "pixels"

    def evidence(self, ask: Ask) -> Evidence | None:
        found = ask.facts.found.items()
        return Evidence.stated(ask, {tag: (chance, "in the picture") for tag, chance in found})
