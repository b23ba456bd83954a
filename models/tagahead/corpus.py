"""Tagged photos in columns, ready for counting."""

import logging
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from tagahead.arrays import Array
from tagahead.errors import BadInput
from tagahead.facts import Facts, Floats
from tagahead.formats.corpus import read_rows
from tagahead.history import EPOCH, seconds
from tagahead.progress import progress
from tagahead.rows import Row
from tagahead.settings import Settings
from tagahead.tags import identity
from tagahead.vocabulary import UNSEEN, Vocabulary
from tagahead.words.noise import is_noise, without_app_tags

MIN_OWNERS = 3
CROWD = 10
"""With fewer named owners than this, each distinct list of a person's counts as one owner."""
log = logging.getLogger(__name__)


@dataclass
class Corpus:
    """One row a photo.

    Attributes:
        tags, keys: Spellings and identities of the vocabulary.
        spellings: Every tag as it was written, rare ones too.
        written: Rows × spellings, each row's in the order written.
        listed: Rows × vocabulary, 0 or 1.
        owner: Who counts as one in all counts. ``named`` is the place in ``names``, or -1.
        source: Which file the row is from.
        tagged, taken: In seconds, NaN where unknown, as are ``lat`` and ``lon``.
        embeddings: Shape (rows, 768), zero where a row has no photo; None if none has.
        seen: By row, what the analyzers say of its photo.
        word_vectors: Shape (vocabulary, 768), zero where a tag has none.
        public: The pack is for others, so nothing of a single owner or photo may be kept.
    """

    tags: list[str]
    keys: list[str]
    spellings: list[str]
    names: list[str]
    min_owners: int
    written: sparse.csr_array
    listed: sparse.csr_array
    owner: Array
    named: Array
    source: Array
    tagged: Array
    taken: Array
    lat: Array
    lon: Array
    images: list[Path | None]
    embeddings: Floats | None = None
    seen: list[Facts | None] | None = None
    word_vectors: Floats | None = None
    public: bool = False

    @classmethod
    def read(
        cls,
        paths: Sequence[Path],
        settings: Settings,
        min_owners: int | None = None,
        on_bad: Callable[[str], None] = log.warning,
    ) -> "Corpus":
        """Reads the files, and runs the encoder on their photos and, if there are any, tags."""
        from tagahead.training.encoding import encode

        sources = (
            progress(read_rows(path, on_bad, tagged=True), f"reading {path.name}", "rows")
            for path in paths
        )
        return encode(cls.of(sources, min_owners), settings, on_bad)

    @classmethod
    def of(
        cls,
        sources: Iterable[Iterable[Row]],
        min_owners: int | None = None,
        vocabulary: Mapping[str, str] | None = None,
    ) -> "Corpus":
        """Awards and gear are dropped.

        Args:
            min_owners: Tags with fewer stay in their owners' histories only. The default is
                three, or one in a corpus of one or two named people, or in one without names
                that would else keep no tag.
            vocabulary: Spellings by identity, in place of the corpus's own tags.
        """
        spellings, names, written, numbers, images = _columns(sources)
        named, source = numbers[:2].astype(np.int32)
        key_ids: dict[str, int] = {}
        key_of = np.array([key_ids.setdefault(identity(tag), len(key_ids)) for tag in spellings])
        # One spare column, which stays empty, stands for every tag that the rows lack.
        shape = (len(images), len(key_ids) + 1)
        keyed = sparse.csr_array(
            (written.data, key_of[written.indices], written.indptr), shape, copy=True
        )
        keyed.sum_duplicates()
        keyed.data[:] = 1
        owner = _owners(named, keyed, len(names) >= CROWD)
        owners = _owners_by_column(owner, keyed)
        is_personal = len(names) < MIN_OWNERS if names else owners.max() < MIN_OWNERS
        min_owners = min_owners or (1 if is_personal else MIN_OWNERS)
        if vocabulary is None:
            by_use = np.argsort(-_owners_by_column(owner, written), kind="stable")
            commonest = {key_of[at]: spellings[at] for at in by_use[::-1]}
            vocabulary = {
                key: commonest[id] for key, id in key_ids.items() if owners[id] >= min_owners
            }
        if not vocabulary:
            raise BadInput(f"no tag has {min_owners} owners or more; lower --min-owners")
        column = {key: key_ids.get(key, len(key_ids)) for key in vocabulary}
        keys = sorted(vocabulary, key=lambda key: (-owners[column[key]], key))
        return cls(
            tags=[vocabulary[key] for key in keys],
            keys=keys,
            spellings=spellings,
            names=names,
            min_owners=min_owners,
            written=written,
            listed=keyed[:, [column[key] for key in keys]],
            owner=owner,
            named=named,
            source=source,
            tagged=numbers[2],
            taken=numbers[3],
            lat=numbers[4],
            lon=numbers[5],
            images=images,
        )

    def __len__(self) -> int:
        return len(self.owner)

    def subset(self, rows: Array) -> "Corpus":
        """These rows alone. Tags keep their ids, and their counts are taken anew."""
        by_row = ("written", "listed", "owner", "named", "source", "tagged", "taken", "lat", "lon")
        return replace(
            self,
            **{name: getattr(self, name)[rows] for name in by_row},
            images=[self.images[row] for row in rows],
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            seen=self.seen and [self.seen[row] for row in rows],
        )

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """``listed``, less the tags that have too few owners in these rows."""
        matrix = self.listed.copy()
        matrix.data *= (self.owners_of(matrix) >= self.min_owners)[matrix.indices]
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def votes(self) -> Array:
        """By row. Each owner has one vote, split over their photos."""
        return 1 / np.bincount(self.owner)[self.owner]

    @cached_property
    def tag_votes(self) -> Array:
        """By tag: the sum of the votes of its rows."""
        return self.votes @ self.matrix

    @property
    def by_owner(self) -> sparse.csr_array:
        """Owners × vocabulary: the share of the owner's photos that have the tag."""
        owner = np.unique(self.owner, return_inverse=True)[1]
        return sparse.csr_array((self.votes, (owner, np.arange(len(self))))) @ self.matrix

    @cached_property
    def vocabulary(self) -> Vocabulary:
        share = self.tag_votes / (self.votes.sum() + CROWD)
        share = np.where(share > 0, share, UNSEEN).astype(np.float32)
        owners = self.owners_of(self.matrix)
        return Vocabulary(self.tags, self.keys, self.matrix.sum(axis=0), owners, share)

    @cached_property
    def pictured(self) -> Array:
        """The rows that have a photo."""
        return np.flatnonzero([] if self.embeddings is None else self.embeddings.any(axis=1))

    def having(self, index: Mapping[str, int]) -> sparse.csr_array:
        """Rows × the tags of another vocabulary, whose ids ``index`` gives by identity."""
        ids = np.array([index.get(identity(tag), -1) for tag in self.spellings])
        known = np.flatnonzero(ids >= 0)
        shape = (len(ids), len(index))
        return self.written @ sparse.csr_array((np.ones(len(known)), (known, ids[known])), shape)

    def owners_of(self, matrix: sparse.csr_array) -> Array:
        """By column of a matrix over the rows: how many owners have it."""
        return _owners_by_column(self.owner, matrix)

    def tags_of(self, row: int) -> list[str]:
        cells = self.written.indices[self.written.indptr[row] : self.written.indptr[row + 1]]
        return [self.spellings[id] for id in cells.tolist()]

    def facts(self, row: int) -> Facts:
        facts = replace(self.seen[row] or Facts()) if self.seen else Facts()
        if np.isfinite(self.taken[row]):
            facts.taken = EPOCH + timedelta(seconds=self.taken[row])
        if np.isfinite(self.lat[row]):
            facts.lat, facts.lon = float(self.lat[row]), float(self.lon[row])
        return facts


def _columns(
    sources: Iterable[Iterable[Row]],
) -> tuple[list[str], list[str], sparse.csr_array, Array, list[Path | None]]:
    """Streams the rows that have a tag into spellings, names, ``written``, numbers and images.

    The numbers have shape (6, rows): named owner, source, tagged, taken, latitude and longitude.
    """
    spelling_ids: dict[str, int] = {}
    spellings: list[str] = []
    names: dict[str, int] = {}
    cells, starts, numbers, images = array("i"), array("q", [0]), array("d"), []
    for source, row in ((number, row) for number, rows in enumerate(sources) for row in rows):
        for tag in without_app_tags(row.tags):
            if (id := spelling_ids.get(tag)) is None:
                id = spelling_ids[tag] = -1 if is_noise(tag) else len(spellings)
                spellings += [tag] * (id >= 0)
            if id >= 0:
                cells.append(id)
        if len(cells) > starts[-1]:
            starts.append(len(cells))
            named = names.setdefault(row.owner, len(names)) if row.owner else -1
            where = (np.nan, np.nan) if row.lat is None or row.lon is None else (row.lat, row.lon)
            numbers.extend(
                (named, source, seconds(row.uploaded or row.taken), seconds(row.taken), *where)
            )
            images.append(row.image)
    if not images:
        raise BadInput("the corpus has no row with a tag")
    written = sparse.csr_array((np.ones(len(cells), np.float32), cells, starts))
    return spellings, list(names), written, np.array(numbers).reshape(-1, 6).T.copy(), images


def _owners(named: Array, keyed: sparse.csr_array, is_crowd: bool) -> Array:
    """Ids from 0 on: a row's named owner in a crowd, or else its owner's list of tags."""
    lists = keyed @ np.random.default_rng(0).integers(2**40, size=keyed.shape[1]).astype(float)
    voters = np.where((named >= 0) & is_crowd, -1 - named, lists + named + 1)
    return np.unique(voters, return_inverse=True)[1]


def _owners_by_column(owner: Array, matrix: sparse.csr_array) -> Array:
    rows = np.arange(len(owner))
    owned = sparse.csr_array((np.ones(len(owner), np.float32), (owner, rows))) @ matrix
    return np.bincount(owned.indices, minlength=matrix.shape[1])
