"""Tags that the dictionary lacks: phrases, loanwords and words of other languages."""

from collections.abc import Iterable, Iterator

from recipes.words import english, lists, meanings
from recipes.words.usage import Use
from recipes.words.word import Word
from recipes.words.wordnet import wordnet
from tagahead.tags import identity


def listed_phrases(uses: dict[str, Use]) -> Iterator[Word]:
    for entry in lists.sections("phrases")["phrases"]:
        key = identity(entry)
        sense = None if english.is_foreign(key) else meanings.sense_of(key, uses)
        if sense and sense.lemma.lower().startswith(entry.lower()[:-2]):
            yield Word(entry, "listed", True, meanings.facet_of(key, sense), sense)
        else:
            yield Word(entry, "listed", True, head=_head(entry.split()))


def labelled_phrases(labels: Iterable[str]) -> Iterator[Word]:
    """Open Images' and Tate's terms, less car models, Latin names and names of classes."""
    for label in labels:
        parts = label.split()
        is_loanword = label.isalpha() and len(label) > 3 and english.zipf(label) >= 2
        if label not in english.names("first") and (is_loanword or _is_plain(parts)):
            yield _phrase(parts, "label")


def tagged_phrases(uses: dict[str, Use]) -> Iterator[Word]:
    """What several owners use, if it is a foreign word or was once typed or printed with spaces."""
    for key, use in uses.items():
        if not use.is_shared(3) or not key.isalpha() or key in english.names("first"):
            continue
        parts = use.spaced().split() or english.split(key)
        if english.is_foreign(key):
            if use.is_shared(4) and not any(s.synset.is_instance for s in wordnet().get(key)):
                yield Word(key, "foreign", True)
        elif len(parts) > 1 and _is_plain(parts) and key not in english.frequent("dictionary"):
            is_attested = use.spaced() or " ".join(parts) in english.frequent("bigram")
            if is_attested:
                yield _phrase(parts, "phrase")


def _is_plain(parts: list[str]) -> bool:
    makers = lists.keys("terms", "Specific Named Object Class"), lists.keys("rejects", "makers")
    return (
        len(parts) < 4
        and all(map(english.is_plain, parts))
        and lists.keys("rejects", "in phrases").isdisjoint(parts)
        and not any(parts[0] in keys for keys in makers)
    )


def _phrase(parts: list[str], source: str) -> Word:
    return Word(" ".join(map(english.cased, parts)), source, True, head=_head(parts))


def _head(parts: list[str]) -> str | None:
    """The noun of an English phrase: its last word, or the one before ``of`` or ``in``."""
    keys = [identity(part) for part in parts]
    joiner = next((at for at, key in enumerate(keys) if key in english.JOINERS), 0)
    head = keys[joiner - 1]
    return head if len(keys) > 1 and not english.is_foreign(head) else None
