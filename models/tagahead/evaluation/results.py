"""What an evaluation finds: the shape of ``report.json``."""

from msgspec import Struct


class Recommender(Struct):
    """One row of the first paper's Table 2; each list is indexed by the number of given tags.

    ``p`` is the two-sided paired t-test against the baseline, None where there is nothing to test.
    """

    name: str
    precision: list[float | None]
    p: list[float | None]


class Recommendation(Struct):
    photos: list[int]
    rows: list[Recommender]


class Classifier(Struct):
    """One row of the first paper's Table 1. ``photos`` counts those of each label."""

    labels: str
    feature: str
    kernel: str
    cost: float
    gamma: float | None
    photos: list[int]
    svm_accuracy: float | None
    default_accuracy: float | None


class Word(Struct):
    """One search query. ``predicted`` is its average precision as told by training photos alone."""

    tag: str
    facet: str
    training_photos: int
    predicted: float | None
    precision: float


class Sweep(Struct):
    """MAP on held-out training photos, and each query's mean and variance over the dimensions."""

    dimensions: list[int]
    map: list[float]
    chosen: int
    tags: list[str]
    means: list[float]
    variances: list[float]


class Retrieval(Struct):
    """One way to search untagged photos.

    Attributes:
        f1: Of the mean per-word precision and recall when each photo is given five tags.
        size_correlation, trust_correlation: Spearman's, of a query's average precision with its
            number of training photos, and with its predicted precision.
    """

    name: str
    map: float
    f1: float
    map_by_facet: dict[str, float]
    size_correlation: float | None
    trust_correlation: float | None
    words: list[Word]
    sweep: Sweep | None


class Report(Struct):
    """
    Attributes:
        split: Where the test rows come from.
        labels: The files of labelled photos; without any, tags serve as labels.
        skipped: What the corpus can't show, and why.
    """

    files: list[str]
    split: str
    training_rows: int
    test_rows: int
    tags: int
    recommendation: Recommendation
    labels: list[str]
    classifiers: list[Classifier]
    clouds: dict[str, dict[str, float]]
    facets: dict[str, int]
    retrieval: list[Retrieval]
    skipped: list[str]
