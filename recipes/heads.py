"""Fits the classifiers on the embedding. ``python -m recipes.heads DATA`` scores the shipped ones.

Each is a logistic regression on the embedding and on its cosines with a few phrases. The cosines
are scaled up, so that they are penalized less: a few hundred photos then refine what the text tower
already knows. Being linear in the embedding, they fold into its weights. Everyday Flickr photos
join each set at a lower weight, so that a head holds beyond the set's own kind of photo.

The settings were chosen by cross-validation on the training photos.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.labels import Labelled, labelled, mirflickr_concepts
from tagahead import arrays
from tagahead.analyzers import heads
from tagahead.analyzers.faces import FaceAnalyzer
from tagahead.analyzers.heads import MOST_FACES, SCENES, Heads
from tagahead.analyzers.yunet import Detector
from tagahead.arrays import Array
from tagahead.encoder.photos import embed_photos
from tagahead.encoder.towers import PROBES, ImageTower, TextTower
from tagahead.encoder.words import embed_words
from tagahead.facts import Facts
from tagahead.formats.corpus import read_rows
from tagahead.photo.pixels import decode
from tagahead.progress import progress
from tagahead.settings import Settings

Weighted = list[tuple[Labelled, float]]

PHRASES = {
    "day-night": ["at night", "after dark", "in daylight", "on a sunny day", "during the day"],
    "indoor-outdoor": [
        *("indoors", "inside a room", "at home", "in a studio"),
        *("outdoors", "outside", "in nature", "in the street"),
    ],
    "city-landscape": ["in a city", "in the street", "in nature", "in the countryside"],
}
COUNT_PHRASES = ("a photo of {} people.", "{} friends", "a selfie of {} people", "{} faces")
NUMBERS = ("one", "two", "three", "four", "five", "six")
CITY_TAGS = {"city", "urban", "street", "architecture", "building", "downtown", "skyline"}
LANDSCAPE_TAGS = {"landscape", "nature", "mountain", "mountains", "forest", "countryside"}
NIGHT_TAGS = {
    *("night", "nightshot", "nightphotography"),
    *("noche", "nocturna", "nuit", "nacht", "notte", "noite"),
}
DAY_TAGS = {
    *("sunny", "bluesky", "sunshine", "daylight", "summer"),
    *("landscape", "nature", "garden", "beach", "park", "street", "architecture"),
}
DIM_TAGS = {"sunset", "sunrise", "dusk", "evening", "dark", "light", "lights", "longexposure"}
SCENE_GAINS = {"day-night": 4, "indoor-outdoor": 8, "city-landscape": 8}
SCENE_PENALTIES = {"day-night": 1 / 4, "indoor-outdoor": 1 / 15, "city-landscape": 1 / 15}
FACE_GAIN, FACE_PENALTY = 20, 1 / 15


def build(data: Path) -> None:
    settings = _with_detector(data)
    weights = {}
    for classes in SCENES:
        name = "-".join(classes)
        phrases = embed_words(settings, PHRASES[name], "this is a photo taken {}.")
        phrases = SCENE_GAINS[name] * phrases
        weights[name] = _fit(settings, _scenes(data, name), classes, phrases, SCENE_PENALTIES[name])
    phrases = np.mean([embed_words(settings, NUMBERS, phrase) for phrase in COUNT_PHRASES], axis=0)
    counts = [str(count) for count in range(MOST_FACES + 1)]
    phrases = FACE_GAIN * (phrases - phrases.mean(axis=0))
    weights["faces"] = _fit(settings, _faces(data, settings), counts, phrases, FACE_PENALTY)
    arrays.save(heads.WEIGHTS, weights)
    towers = (ImageTower, TextTower)
    arrays.save(PROBES, {tower.name: tower(settings, int8=False).probe() for tower in towers})


def scores(data: Path) -> dict[str, tuple[float, int]]:
    """The share that is right, and of how many photos, on photos that fitting has not seen."""
    settings, shipped, found = _with_detector(data), Heads(), {}

    def score(name: str, photos: Labelled, answers: Iterable[object]) -> None:
        right = [label == str(answer) for (_, label), answer in zip(photos, answers, strict=True)]
        found[name] = float(np.mean(right)), len(right)

    for classes in SCENES:
        photos = labelled(data, name := "-".join(classes), "test")
        chances = shipped.chances(name, embed_photos(settings, (path for path, _ in photos)))
        score(name, photos, np.array(classes)[chances.argmax(axis=1)])
    counted = labelled(data, "face-count", "test")
    analyzer = FaceAnalyzer(settings, None)
    for name, photos in {
        "2 to 5 faces": [photo for photo in counted if photo[1] != "1"],
        "1 face": [photo for photo in counted if photo[1] == "1"],
        "nobody": [(p, "0") for p, has in mirflickr_concepts(data, "test") if "people" not in has],
    }.items():
        embeddings = embed_photos(settings, (path for path, _ in photos))
        score(f"{name}, head alone", photos, (facts.faces for facts in shipped.facts(embeddings)))
        both = (
            analyzer.analyze(decode(path), Facts(embedding=embedding)).faces
            for (path, _), embedding in zip(photos, embeddings, strict=True)
        )
        score(f"{name}, with YuNet", photos, both)
    return found


def _with_detector(data: Path) -> Settings:
    settings = Settings.from_env()
    return replace(settings, face_model=settings.face_model or data.parent / "models/yunet.onnx")


def _fit(
    settings: Settings, sets: Weighted, classes: Sequence[str], phrases: Array, penalty: float
) -> Array:
    """A head, shape (769, classes). ``phrases`` has shape (phrases, 768)."""
    from sklearn.linear_model import LogisticRegression

    rows = [(path, classes.index(label), w) for photos, w in sets for path, label in photos]
    paths, labels, weights = zip(*rows, strict=True)
    features = np.vstack([np.eye(phrases.shape[1]), phrases]).T
    model = LogisticRegression(C=1 / penalty, max_iter=1000)
    model.fit(embed_photos(settings, paths) @ features, labels, sample_weight=weights)
    head = np.vstack([features @ model.coef_.T, model.intercept_])
    return (np.hstack([-head, head]) / 2 if len(classes) == 2 else head).astype(np.float32)


def _scenes(data: Path, name: str) -> Weighted:
    sets = [(labelled(data, name, "train"), 1.0)]
    if name == "day-night":
        concepts = mirflickr_concepts(data, "train")
        nights = [(p, "night") for p, has in concepts if "night" in has and "indoor" not in has]
        days = [(p, "day") for p, has in concepts if not has & {"night", "sunset"}]
        # The set's own nights count twice, against all the everyday photos, which are days.
        own_nights = [photo for photo in sets[0][0] if photo[1] == "night"]
        sets += [(own_nights, 1.0), (nights, 0.5), (days, 0.1)]
        flickr, dim = _flickr(data), NIGHT_TAGS | DIM_TAGS
        sets.append(([(p, "night") for p, tags in flickr if tags & NIGHT_TAGS], 0.25))
        sets.append(
            ([(p, "day") for p, tags in flickr if tags & DAY_TAGS and not tags & dim], 0.08)
        )
    elif name == "city-landscape":
        tagged = [
            (path, "city" if tags & CITY_TAGS else "landscape")
            for path, tags in _flickr(data)
            if bool(tags & CITY_TAGS) != bool(tags & LANDSCAPE_TAGS)
        ]
        sets.append((tagged, 0.1))
    return sets


def _faces(data: Path, settings: Settings) -> Weighted:
    """The counted photos, photos of nobody, and everyday photos where YuNet is in no doubt."""
    assert settings.face_model
    detector = Detector(settings.face_model)
    concepts = mirflickr_concepts(data, "train")
    nobody = [(path, "0") for path, has in concepts if "people" not in has]
    people = [(path, "1") for path, has in concepts if "people" in has]
    word = embed_words(settings, ["people"])
    anyone = _fit(settings, [(nobody + people, 1)], "01", word, FACE_PENALTY)
    crops = [path for path, _ in _flickr(data)]
    chances = Heads({"anyone": anyone}).chances("anyone", embed_photos(settings, crops))[:, 1]
    likely = [path for path, chance in zip(crops, chances, strict=True) if chance > 0.5]
    whole, counted, faceless = dict(people), [], []
    for path in progress([*whole, *likely], "finding faces", "photos"):
        pixels = decode(path)
        found = detector.scores(pixels if path in whole else pixels.resize((256, 256)))
        if (found > 0.8).any() and not ((found > 0.5) & (found < 0.7)).any():
            counted.append((path, str(min((found >= 0.7).sum(), MOST_FACES))))
        elif path in whole and not len(found):
            faceless.append((path, "0"))
    sets = [(labelled(data, "face-count", "train"), 1.0), (nobody, 0.5)]
    return [*sets, (counted, 0.3), (faceless, 0.3)]


def _flickr(data: Path) -> list[tuple[Path, set[str]]]:
    rows = read_rows(data / "mirflickr" / "train.jsonl", sys.exit)
    return [(row.image, set(row.tags)) for row in rows if row.image]


if __name__ == "__main__":
    for name, (share, photos) in scores(Path(sys.argv[1])).items():
        print(f"{name}: {share:.3f} of {photos}")
