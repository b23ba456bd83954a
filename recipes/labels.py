"""The small labelled sets that the scene classifiers and the face counter learn from."""

import json
from pathlib import Path
from typing import Literal

Split = Literal["train", "test"]
Labelled = list[tuple[Path, str]]


def labelled(data: Path, name: str, split: Split) -> Labelled:
    """Photos and labels of day-night, indoor-outdoor, city-landscape or face-count."""
    if name == "indoor-outdoor":
        return [
            (path, "indoor" if "indoor" in concepts else "outdoor")
            for path, concepts in mirflickr_concepts(data, split)
        ]
    rows = map(json.loads, (data / name / f"{split}.jsonl").read_text().splitlines())
    return [(data / name / row["image"], str(row["label"])) for row in rows]


def mirflickr_concepts(data: Path, split: Split) -> list[tuple[Path, set[str]]]:
    """Ids divisible by four are for fitting, and the rest for reporting."""
    folder = data / "mirflickr"
    return [
        (folder / row["image"], set(row["labels"]))
        for row in map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
        if (int(row["id"]) % 4 == 0) == (split == "train")
    ]
