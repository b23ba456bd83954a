"""A tag has an identity and a spelling; this module owns the rule for both."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tagahead import limits
from tagahead.errors import BadInput, TooLarge

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_WORD_BREAK = re.compile(r"[\s\-‐–—_/|,;:()·・]+|(?<=[a-z])(?=[A-Z])")
# Latin, Greek and Cyrillic accents. Marks of other scripts are letters in their own right.
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@lru_cache(maxsize=1 << 16)
def spelling(text: str) -> str:
    """The text as it is stored and shown: composed, trimmed, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).split())


@lru_cache(maxsize=1 << 16)
def identity(text: str) -> str:
    """The key that all spellings of one tag share.

    Case, spaces and punctuation are spelling, so ``Golden Gate`` is ``goldengate``. Accents,
    symbols and a ``#`` after a letter are meaning: ``año``, ``ano``, ``C++`` and ``C#`` are four
    tags. So is the point in a number, as in ``1.8``. A tag of punctuation alone is its own key.
    """
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    if folded.isalnum():
        return folded
    folded = spelling(folded)
    bare = folded.lstrip("# ")
    kept = "".join(c for i, c in enumerate(bare) if _has_meaning(c, bare, i))
    return unicodedata.normalize("NFKC", kept) or folded.replace(" ", "")


def _has_meaning(character: str, text: str, at: int) -> bool:
    if character == ".":
        return text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit()
    if character == "#":
        return text[at - 1 : at].isalpha()
    if character in "|`^~\ufe0f":
        return False
    return unicodedata.category(character)[0] in "LNMS"


def search_form(text: str) -> str:
    """The identity without accents, which is what typing is matched against."""
    key = identity(text)
    if key.isascii():
        return key
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", key)).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", plain) or key


def words(text: str) -> list[str]:
    """The words of a phrase, also where it is written ``CamelCase`` or ``with-dashes``."""
    return [word for word in _WORD_BREAK.split(text) if word]


def checked(text: str) -> str:
    """The spelling of a tag from outside, or an error that says why it can't be one."""
    tag = spelling(text)
    if not tag:
        raise BadInput("a tag can't be empty")
    if len(tag) > limits.TAG_CHARACTERS:
        raise TooLarge(f"a tag has {len(tag)} characters; the limit is {limits.TAG_CHARACTERS}")
    return tag


def unique(texts: Iterable[str]) -> list[str]:
    """Each tag once, in its first place and spelling, without blanks."""
    first: dict[str, str] = {}
    for tag in filter(None, map(spelling, texts)):
        first.setdefault(identity(tag), tag)
    return list(first.values())
