"""The head that tells a new word's facet from its text vector.

``python -m recipes.facets DATA`` reports the agreement with Tate's facets on the held-out half.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from recipes.words import tate
from tagahead.arrays import Arrays
from tagahead.encoder.words import embed_words
from tagahead.settings import Settings
from tagahead.tags import identity
from tagahead.words.facets import FACETS, GROUPS, Facet, classify


def fit(data: Path, examples: dict[str, Facet]) -> Arrays:
    """Learn from spellings with known facets, less Tate's held-out terms, and from its others."""
    terms = tate.terms(data)
    held_out = {identity(term.text) for term in terms if term.held_out}
    examples = {text: facet for text, facet in examples.items() if identity(text) not in held_out}
    examples |= {term.text: term.facet for term in terms if term.facet and not term.held_out}
    vectors = embed_words(Settings.from_env(), list(examples))
    mean, spread = vectors.mean(axis=0), vectors.std()
    model = LogisticRegression(C=0.02, max_iter=300)
    model.fit((vectors - mean) / spread, [FACETS.index(facet) for facet in examples.values()])
    weights = model.coef_.T / spread
    return {
        "weights": weights.astype(np.float32),
        "bias": (model.intercept_ - mean @ weights).astype(np.float32),
        "facets": model.classes_,
    }


def agreement(terms: list[tate.Term], with_vectors: bool) -> dict[str, tuple[int, int]]:
    """For each group and for ``all``: how many terms agree, and how many there are."""
    pairs = sorted({(term.text, term.facet) for term in terms if term.facet})
    texts = [text for text, _ in pairs]
    vectors = embed_words(Settings.from_env(), texts) if with_vectors else None
    agreed: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for (_, wanted), given in zip(pairs, classify(texts, vectors), strict=True):
        is_name = wanted in (Facet.SPECIFIC_LOCATION, Facet.SPECIFIC_OBJECT_INSTANCE)
        for name in (wanted.group, "all", "proper names" if is_name else "common words"):
            agreed[name] += given.group == wanted.group
            total[name] += 1
    names = (*GROUPS, "proper names", "common words", "all")
    return {name: (agreed[name], total[name]) for name in names if total[name]}


def report(data: Path) -> None:
    held_out = [term for term in tate.terms(data) if term.held_out]
    plain = agreement(held_out, with_vectors=False)
    print(f"{'':14}{'terms':>6}{'agree':>8}{'without vectors':>17}")
    for name, (agreed, total) in agreement(held_out, with_vectors=True).items():
        print(f"{name:14}{total:6}{agreed / total:8.1%}{plain[name][0] / total:17.1%}")


if __name__ == "__main__":
    report(Path(sys.argv[1]))
