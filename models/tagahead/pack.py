"""A pack is what training makes: a manifest in JSON, and one file of arrays for each part."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from tagahead import arrays
from tagahead.arrays import Arrays
from tagahead.completion import Completer
from tagahead.errors import BadInput, Unreadable
from tagahead.facts import Floats
from tagahead.grams import Grams
from tagahead.topics import Topics
from tagahead.usage import Usage
from tagahead.vocabulary import Vocabulary
from tagahead.wordvectors import WordVectors

FORMAT = 2
MANIFEST = "pack.json"


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    """``parts`` has the SHA-256 of each part's file, by the part's name."""

    parts: dict[str, str]
    credits: list[str] = []


class Pack:
    """Parts are read from the folder when first asked for."""

    def __init__(self, parts: Mapping[str, Arrays], credits: list[str] | None = None) -> None:
        self._parts = dict(parts)
        self._folder: Path | None = None
        self._digests: dict[str, str] = {}
        self._format = FORMAT
        self.credits = credits or []

    @classmethod
    def load(cls, folder: Path) -> "Pack":
        path = folder / MANIFEST
        try:
            text = path.read_bytes()
            if (found := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
                raise Unreadable(
                    f"{folder} is a pack of format {found}, from a newer release; "
                    f"this one reads format {FORMAT}. Upgrade tagahead."
                )
            manifest = msgspec.json.decode(text, type=Manifest)
        except FileNotFoundError:
            raise Unreadable(f"{folder} is not a pack: it has no {MANIFEST}") from None
        except msgspec.DecodeError as error:
            raise Unreadable(f"{path} is damaged: {error}") from error
        pack = cls({}, manifest.credits)
        pack._folder, pack._digests, pack._format = folder, manifest.parts, found
        return pack

    @property
    def names(self) -> list[str]:
        """The parts that it has."""
        return sorted({*self._digests, *(name for name, part in self._parts.items() if part)})

    def part(self, name: str) -> Arrays:
        """The arrays of one part; empty if the pack has no such part."""
        if name not in self._parts and self._folder and name in self._digests:
            path = self._folder / f"{name}.npz"
            part = arrays.load(path)
            if _digest(path) != self._digests[name]:
                raise Unreadable(f"{path} is damaged, or has changed since the pack was opened")
            self._parts[name] = _widened(part) if (name, self._format) == ("blend", 1) else part
        return self._parts.get(name, {})

    def add(self, name: str, part: Arrays) -> None:
        self._parts[name] = part

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if not self.part("vocabulary"):
            raise Unreadable(f"{self._folder} is damaged: it has no vocabulary")
        return Vocabulary.from_arrays(self.part("vocabulary"))

    @cached_property
    def completer(self) -> Completer:
        return Completer.from_arrays(self.part("completion"))

    @cached_property
    def words(self) -> WordVectors | None:
        return WordVectors(self.part("words")) if self.part("words") else None

    @property
    def is_public(self) -> bool:
        """Made for others, as the starter pack is, and so without anyone's history."""
        return "owners" not in self.names

    @cached_property
    def grams(self) -> Grams:
        return Grams(self.part("grams"), self.vocabulary.index)

    @cached_property
    def positions(self) -> Floats:
        """By id: a place's point on the sphere and its radius, else zeros, as in a last row."""
        table = np.zeros((len(self.vocabulary) + 1, 4), np.float32)
        if part := self.part("positions"):
            table[part["ids"]] = part["circles"]
        return table

    @cached_property
    def meanings(self) -> Topics:
        return Topics(self.part("meanings"))

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.part("topics"))

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.part("usage"))

    @cached_property
    def fingerprint(self) -> str:
        """Differs between any two packs that differ."""
        digest = hashlib.sha256(msgspec.json.encode(self._digests, order="sorted"))
        if not self._digests:
            for name in self.names:
                for array in self.part(name).values():
                    digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    def save(self, folder: Path) -> None:
        """Replaces the pack in ``folder`` only once the new one is whole."""
        folder = folder.resolve()
        check_replaceable(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
            new = Path(scratch, "new")
            for name in self.names:
                arrays.save(new / f"{name}.npz", self.part(name))
            digests = {name: _digest(new / f"{name}.npz") for name in self.names}
            manifest = msgspec.json.encode(Manifest(FORMAT, digests, self.credits))
            (new / MANIFEST).write_bytes(msgspec.json.format(manifest) + b"\n")
            if folder.exists():
                shutil.move(folder, Path(scratch, "old"))
            new.rename(folder)


def check_replaceable(folder: Path) -> None:
    """Refuses a folder in which saving a pack would destroy anything but an older pack."""
    if not folder.exists():
        return
    own: set[str] = set()
    if (folder / MANIFEST).exists():
        own = {MANIFEST, *(f"{name}.npz" for name in Pack.load(folder).names)}
    if others := sorted({path.name for path in folder.iterdir()} - own):
        raise BadInput(f"{folder} holds {others[0]}, which is no part of a pack; name a new folder")


def _widened(blend: Arrays) -> Arrays:
    """Format 2 shows every network six more inputs, after the 13th. Format 1's ignore them."""
    fillers = {"mean": 0, "scale": 1, "weights0": 0}
    return blend | {
        key: np.insert(values, [13] * 6, fillers[kind], axis=-1)
        for key, values in blend.items()
        if (kind := key.rpartition(".")[2]) in fillers
    }


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
