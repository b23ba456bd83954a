"""``python -m recipes.simulated_owners DATA``: the starter pack with pixels, history and both.

The owners are made up around mirflickr's test photos, which the pack has not seen. Each photo is
asked about with no tag given, and then joins its owner's history.
"""

import json
import logging
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.simulation import Simulation
from tagahead.corpus import Corpus
from tagahead.facts import Facts, Floats
from tagahead.history import History
from tagahead.pack import Pack
from tagahead.query import Query
from tagahead.ranking.ranker import Ranker
from tagahead.rows import Row
from tagahead.settings import STARTER_PACK, Settings
from tagahead.tags import identity
from tagahead.training.cases import projected
from tagahead.training.encoding import with_photos

OWNERS = 60
UNRELATED = 0.6
"""A photo is unrelated to a subject if its cosine with each of the three photos is below this."""


def _photos(folder: Path) -> Corpus:
    answers = map(json.loads, (folder / "answers.jsonl").read_text("utf-8").splitlines())
    tags = {
        each["id"].split("/")[0]: each["wanted"] for each in answers if each["task"] == "given0"
    }
    rows = [Row(id, wanted, folder / "test" / f"{id}.jpg") for id, wanted in tags.items()]
    return with_photos(Corpus.of([rows], 1), Settings.from_env(), logging.warning)


def report(data: Path) -> dict[str, tuple[float, int]]:
    """By measure, its mean and the number of queries."""
    corpus, ranker = _photos(data / "mirflickr"), Ranker(Pack.load(STARTER_PACK))
    simulation, results = Simulation(corpus, corpus.pictured, seed=1), defaultdict(list)

    def top(query: Query, history: History, count: int = 5) -> set[str]:
        return {identity(each.tag) for each in ranker.rank(query, history).top("", count)}

    for number in range(OWNERS):
        history = History()
        shown: dict[str, list[Floats | None]] = defaultdict(list)
        for shot in simulation.owner():
            query = Query([], projected(corpus.facts(shot.row), ranker.pack), now=shot.entry.tagged)
            wanted = set(map(identity, shot.entry.tags))
            both = top(query, history)
            results["precision at 5, pixels"].append(len(top(query, History()) & wanted) / 5)
            alone = top(replace(query, facts=Facts()), history)
            results["precision at 5, history"].append(len(alone & wanted) / 5)
            results["precision at 5, both"].append(len(both & wanted) / 5)
            history.put(shot.entry)
            if not shot.subject:
                continue
            name, photos = identity(shot.subject), shown[shot.subject]
            if len(photos) == 3:
                results["a private tag is in the top 5 on its fourth photo"].append(name in both)
            photos.append(shot.entry.embedding)
            if len(photos) == 3:
                assert corpus.embeddings is not None
                far = np.flatnonzero(
                    (corpus.embeddings @ np.array(photos).T).max(axis=1) < UNRELATED
                )
                for row in np.random.default_rng(number).choice(far, 5):
                    other = replace(query, facts=projected(corpus.facts(row), ranker.pack))
                    hit = name in top(other, history, 10)
                    results["it is in the top 10 on an unrelated photo tagged next"].append(hit)
    return {name: (float(np.mean(values)), len(values)) for name, values in results.items()}


if __name__ == "__main__":
    for measure, (mean, queries) in report(Path(sys.argv[1])).items():
        print(f"{measure}: {mean:.3f} of {queries}")
