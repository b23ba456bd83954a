"""Facts as plain JSON values, for jobs and the database."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from tagahead.facts import Facts


def to_json(facts: Facts) -> dict[str, Any]:
    """Leave the embedding out beforehand if it is stored apart: as a list it is long."""
    return msgspec.to_builtins(facts, enc_hook=lambda value: value.tolist())


def from_json(plain: Mapping[str, Any]) -> Facts:
    """Raises msgspec.ValidationError if a field has the wrong type."""
    facts = msgspec.convert({**plain, "embedding": None}, Facts)
    embedding = plain.get("embedding")
    return facts if embedding is None else replace(facts, embedding=np.array(embedding, "f4"))
