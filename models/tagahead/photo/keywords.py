"""One list of tags from the flat and hierarchical keyword fields that photo programs write."""

from collections.abc import Iterable, Sequence

from tagahead.tags import identity, spelling, unique

_BOOKKEEPING = ("darktable", "_Digikam_Internal_Tags_")  # Roots under which programs keep notes.


def gather(
    flat: Iterable[Sequence[str]], piped: Sequence[str] = (), slashed: Sequence[str] = ()
) -> tuple[list[str], list[list[str]]]:
    """The tags in order, and the paths of those that have parents, from the root to the tag.

    Args:
        flat: The items of each flat field.
        piped: Paths as Lightroom writes them, ``Places|France|Paris``.
        slashed: Paths as digiKam and Immich write them, ``Places/France/Paris``.
    """
    paths = [_levels(item, "|") for field in flat for item in _items(field)]
    paths += [_levels(item, "|") for item in _items(piped, commas=False)]
    leaves = {path[-1] for path in paths if path}
    spelled = {"/".join(path) for path in paths}
    for item in _items(slashed, commas=False):
        if spelling(item) not in spelled:
            paths.append(_slashed_levels(item, leaves))
    nested: dict[tuple[str, ...], list[str]] = {}
    for path in paths:
        if len(path) > 1:
            nested.setdefault(tuple(map(identity, path)), path)
    own = [path for path in nested.values() if path[0] not in _BOOKKEEPING]
    # darktable also lists each level of its bookkeeping paths as a flat keyword.
    hidden = {level for path in nested.values() if path[0] in _BOOKKEEPING for level in path}
    hidden -= {level for path in own for level in path}
    return unique(path[-1] for path in paths if path and path[-1] not in hidden), own


def _items(field: Sequence[str], commas: bool = True) -> list[str]:
    """Splits a list that was typed as one keyword. One comma, as in ``Paris, Texas``, is none."""
    items = [item for text in field for item in text.replace("；", ";").split(";")]
    if commas and len(items) == 1 and items[0].count(",") > 1:
        return items[0].split(",")
    return items


def _levels(text: str, separator: str) -> list[str]:
    return [level for level in map(spelling, text.split(separator)) if level]


def _slashed_levels(text: str, leaves: set[str]) -> list[str]:
    """In ``Bands/AC/DC``, a slash is part of the tag if another field spells the tag so."""
    levels = _levels(text, "/")
    for start in range(max(0, len(levels) - 8), len(levels) - 1):
        if (leaf := "/".join(levels[start:])) in leaves:
            return [*levels[:start], leaf]
    return levels
