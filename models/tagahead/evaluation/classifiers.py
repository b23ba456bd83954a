"""The first paper's Table 1: its SVMs, and the default classifiers, on labelled photos."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from tagahead.analyzers.heads import Heads
from tagahead.corpus import Corpus
from tagahead.encoder.photos import embed_photos
from tagahead.errors import BadInput
from tagahead.evaluation.results import Classifier
from tagahead.formats import fields
from tagahead.formats.records import located, read_records
from tagahead.papers.cooccurrence import SCENES
from tagahead.papers.svms import SVMS, Classifiers
from tagahead.photo.pixels import decode
from tagahead.progress import progress
from tagahead.settings import Settings
from tagahead.tags import identity

Labelled = tuple[Path, str]


def read_labels(path: Path, on_bad: Callable[[str], None]) -> list[Labelled]:
    """Rows of an ``image`` and a ``label``, which is one of the six that the SVMs tell apart."""
    found, faults = [], []
    for line, record in read_records(path, "image", on_bad):
        image, label = (fields.text(record.get(name), name) for name in ("image", "label"))
        if image and label.casefold() in SCENES:
            found.append((path.absolute().parent / image, label.casefold()))
        else:
            faults.append(line)
    needs = f"an image and a label among {', '.join(SCENES)}"
    if not found:
        raise BadInput(f"{path} has no row with {needs}")
    for line in faults:
        on_bad(located(path, line, f"the row needs {needs}"))
    return found


def labelled_by_tags(corpus: Corpus) -> Iterator[Labelled]:
    """The photos whose tags name one label of a pair and not the other."""
    for row in corpus.pictured:
        keys = {identity(tag).removesuffix("s") for tag in corpus.tags_of(row)}
        for svm in SVMS:
            if len(named := keys.intersection(svm.labels)) == 1 and (image := corpus.images[row]):
                yield image, named.pop()


def accuracies(
    labelled: list[Labelled], settings: Settings, on_bad: Callable[[str], None]
) -> list[Classifier]:
    right: dict[str, list[tuple[bool, bool]]] = {label: [] for label in SCENES}
    if labelled:
        embeddings, svms = (
            embed_photos(settings, [path for path, _ in labelled], on_bad),
            Classifiers(),
        )
        seen = zip(labelled, embeddings, Heads().facts(embeddings), strict=True)
        for (path, label), embedding, facts in progress(
            seen, "classifying", "photos", len(labelled)
        ):
            if embedding.any():
                by_svms = svms.auto_tags(np.asarray(decode(path)))
                right[label].append((label in by_svms, label in facts.auto_tags))
    table = []
    for svm in SVMS:
        verdicts = [verdict for label in svm.labels for verdict in right[label]]
        by_svm, by_default = np.mean(verdicts, axis=0).tolist() if verdicts else (None, None)
        table.append(
            Classifier(
                labels="/".join(svm.labels),
                feature=svm.feature.__name__.replace("_", " ").replace("hsv", "HSV"),
                kernel="linear" if svm.gamma is None else "RBF",
                cost=svm.cost,
                gamma=svm.gamma,
                photos=[len(right[label]) for label in svm.labels],
                svm_accuracy=by_svm,
                default_accuracy=by_default,
            )
        )
    return table
