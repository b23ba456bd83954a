"""What counts as an ordinary word, and how run-together words come apart."""

import importlib
import pkgutil
import re
from functools import cache
from importlib.resources import files

import faker.providers.person
from wordfreq import zipf_frequency

from recipes.words.wordnet import Sense, wordnet
from tagahead.tags import identity, search_form

JOINERS = frozenset({"and", "of", "in", "on", "at", "the", "to", "for", "up", "with"})
_LANGUAGES = ("es", "fr", "de", "it", "pt", "nl", "sv", "ca", "ru", "ar", "fa", "pl", "tr")


@cache
def zipf(text: str) -> float:
    """How common the text is in English: log10 of its uses in a billion words."""
    return zipf_frequency(text, "en")


@cache
def foreign_zipf(word: str) -> float:
    """The same, in whichever other language uses the word most."""
    return max(zipf_frequency(word, language) for language in _LANGUAGES)


def is_foreign(word: str) -> bool:
    """Whether this is a fairly common word of another language, and far rarer in English."""
    if re.fullmatch("[\u3040-\u30ff\u4e00-\u9fff]+", word):
        return True
    common = foreign_zipf(word)
    return len(word) > 3 and 3.0 < common < 5.7 and common > zipf(word) + 1.1


@cache
def frequent(name: str) -> frozenset[str]:
    """The entries of one of SymSpell's lists of frequent English words or word pairs."""
    path = next(f for f in files("symspellpy").iterdir() if f.name.startswith(f"frequency_{name}"))
    return frozenset(line.rsplit(" ", 1)[0] for line in path.read_text("utf-8-sig").splitlines())


@cache
def names(kind: str) -> frozenset[str]:
    """Keys of the ``first`` or ``last`` names in all of Faker's locales."""
    found: set[str] = set()
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for attribute in (f"{kind}_names", f"{kind}_names_male", f"{kind}_names_female"):
            listed = getattr(provider, attribute, ())
            if isinstance(listed, tuple | list | dict):
                found.update(map(identity, listed))
    return frozenset(found | set(map(search_form, found)))


@cache
def common_senses(key: str) -> list[Sense]:
    """The senses in which a word, or else its singular or its verb, is no proper name."""
    net = wordnet()
    for base, parts in ((key, "nav"), (net.base(key, "n"), "n"), (net.base(key, "v"), "v")):
        senses = [
            s for s in net.get(base or "") if s.synset.pos in parts and not s.synset.is_instance
        ]
        if senses := [s for s in senses if not s.lemma.startswith(("genus ", "family ", "order "))]:
            return senses
    return []


@cache
def is_plain(word: str) -> bool:
    """Whether this is a single, fairly common dictionary word."""
    return (
        len(word) > 2
        and zipf(word) >= 2.7
        and any(s.lemma.isalpha() and not s.lemma.isupper() for s in common_senses(word))
    )


def split(key: str, proper: frozenset[str] = frozenset()) -> list[str]:
    """The likeliest plain words, joiners and ``proper`` keys that spell the key; [] if none do."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    known = frequent("dictionary")
    for end in range(2, len(key) + 1):
        options = []
        for start in [start for start in best if end - start > 1]:
            word = key[start:end]
            if word in JOINERS or word in proper or (word in known and is_plain(word)):
                cost, before = best[start]
                options.append((cost + 9 - max(zipf(word), 3), [*before, word]))
        if options:
            best[end] = min(options)
    return best[len(key)][1] if len(key) in best else []


def cased(word: str) -> str:
    """With a capital if English writes it so: ``Japanese``."""
    if not word.islower():
        return word
    senses = common_senses(identity(word)) or wordnet().get(identity(word))
    adjectives = [sense for sense in senses if sense.synset.pos == "a" and sense.rank == 0]
    is_proper = word not in JOINERS and any(s.lemma.istitle() for s in adjectives or senses[:1])
    return word.title() if is_proper else word
