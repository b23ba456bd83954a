"""A pack of 250,000 tags: the starter pack, and made-up phrases of its words for the rest."""

from pathlib import Path

import numpy as np

from tagahead.completion import Completer, ways_in
from tagahead.pack import Pack
from tagahead.ranking.traits import STEM
from tagahead.settings import STARTER_PACK
from tagahead.tags import identity
from tagahead.vocabulary import Vocabulary

SIZE = 250_000


def large_pack(folder: Path) -> None:
    """Each new tag has the traits and the vector of its last word, and a low share."""
    starter, random = Pack.load(STARTER_PACK), np.random.default_rng(0)
    known = starter.vocabulary
    plain = [id for id, tag in enumerate(known.tags) if " " not in tag]
    phrases: dict[str, tuple[str, int]] = {}
    while len(known) + len(phrases) < SIZE:
        first, last = (plain[at] for at in random.integers(len(plain), size=2))
        if (key := identity(tag := f"{known.tags[first]} {known.tags[last]}")) not in known.index:
            phrases[key] = tag, last
    like = np.array([*range(len(known)), *(last for _, last in phrases.values())])
    tags = known.tags + [tag for tag, _ in phrases.values()]
    share = np.append(known.share, 2e-6 * (1 + random.pareto(2, len(phrases)))).astype(np.float32)
    vocabulary = Vocabulary(
        tags, known.keys + list(phrases), known.photos[like], known.owners[like], share
    )

    words = starter.part("words")
    words["codes"] = words["codes"][(np.cumsum(words["known"]) - 1)[like[words["known"][like]]]]
    table = starter.part("traits")["table"][like]
    table[len(known) :, STEM] = np.arange(len(phrases))
    by_tag = {
        "time": ["overall"],
        "scene": ["overall"],
        "alike": ["ids", "cosines"],
        "words": ["known", "usual", "spread"],
    }
    parts = {
        name: part | {array: part[array][like] for array in by_tag.get(name, [])}
        for name in starter.names
        for part in [starter.part(name)]
    }
    completer = Completer.of((*way, id) for id, tag in enumerate(tags) for way in ways_in(tag))
    parts |= {"vocabulary": vocabulary.to_arrays(), "completion": completer.to_arrays()}
    Pack(parts | {"traits": {"table": table}}).save(folder)
