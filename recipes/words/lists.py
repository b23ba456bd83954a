"""The model-labelled word lists in the ``lists`` folder.

A file has ``[sections]`` of entries, parted by commas or line ends. ``#`` starts a comment line.
"""

import re
from functools import cache
from pathlib import Path

from tagahead.tags import identity


@cache
def sections(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    entries: list[str] = []
    path = Path(__file__).with_name("lists") / f"{name}.txt"
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = found.setdefault(line.strip("[]"), [])
        elif not line.startswith("#"):
            entries += filter(None, map(str.strip, line.split(",")))
    return found


@cache
def keys(name: str, section: str) -> frozenset[str]:
    return frozenset(map(identity, sections(name)[section]))


def groups(section: str) -> list[list[str]]:
    """The entries ``name = other | other`` of a section of the synonyms, each as its names."""
    return [re.split(" [=|] ", entry) for entry in sections("synonyms")[section]]
