"""Which model it is, and getting it ready: download, then conversion, each once a machine.

Importing this module loads nothing heavy.
"""

import json
import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tagahead.encoder.hub import HubFile, assets
from tagahead.errors import Unavailable, Unreadable
from tagahead.settings import Settings

log = logging.getLogger(__name__)

NAME = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
CHECKPOINT = HubFile(
    NAME,
    REVISION,
    "model.safetensors",
    1_500_800_904,
    "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)
TOKENIZER = HubFile(
    NAME,
    REVISION,
    "tokenizer.model",
    4_241_003,
    "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
)
CONVERSION = 5  # Raise it whenever the converted files change.

WIDTH = 768  # numbers in a vector
SIDE = 224  # pixels
PATCH = 16  # pixels
TOKENS = 64  # in a text, padding included

TowerName = Literal["image", "text"]
TOWERS: tuple[TowerName, ...] = ("image", "text")


@dataclass(frozen=True)
class Progress:
    """``done`` of ``total``: bytes while downloading, towers while converting."""

    stage: Literal["downloading", "converting"]
    done: int
    total: int


OnProgress = Callable[[Progress], None]


def is_ready(settings: Settings) -> bool:
    """Whether photos and words can be embedded without a download or a conversion first."""
    return all(_manifest(_graph(tower, int8=True)).exists() for tower in TOWERS)


def prepare(settings: Settings, on_progress: OnProgress | None = None) -> None:
    """Makes the model ready, or raises Unavailable or Unreadable with the cause.

    A download that was cut goes on where it stopped. If another process is at work already, this
    waits for it. Progress is drawn on standard error unless ``on_progress`` takes it.
    """
    if not is_ready(settings):
        _convert(settings, TOWERS, True, on_progress)


def converted(settings: Settings, tower: TowerName, int8: bool = True) -> Path:
    """The tower's ONNX file, with sound files beside it; made first if missing or damaged."""
    graph = _graph(tower, int8)
    if not _is_sound(graph):
        _convert(settings, TOWERS if int8 else (tower,), int8, None)
    return graph


def _graph(tower: TowerName, int8: bool) -> Path:
    folder = assets() / f"siglip2-{REVISION[:8]}-{CONVERSION}"
    return folder / f"{tower}-{'int8' if int8 else 'fp32'}.onnx"


def _manifest(graph: Path) -> Path:
    """The checksum of each of a tower's files. It is written last."""
    return graph.with_suffix(".json")


def _checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return crc


def _is_sound(graph: Path) -> bool:
    try:
        listed = json.loads(_manifest(graph).read_bytes())
        return all(_checksum(graph.with_name(name)) == crc for name, crc in listed.items())
    except (OSError, ValueError):
        return False


def _convert(
    settings: Settings, towers: tuple[TowerName, ...], int8: bool, on_progress: OnProgress | None
) -> None:
    _graph(towers[0], int8).parent.mkdir(parents=True, exist_ok=True)
    with _alone(), _progress_bar() as draw:
        report = on_progress or draw
        wanted = [tower for tower in towers if not _is_sound(_graph(tower, int8))]
        if not wanted:
            return
        for manifest in (_manifest(_graph(tower, int8)) for tower in wanted):
            if manifest.exists():
                log.warning("the files listed in %s are damaged; making them again", manifest)
                manifest.unlink()
        tokenizer = _source(settings, TOKENIZER, lambda _: None)
        checkpoint = _source(settings, CHECKPOINT, report)
        for done, tower in enumerate(wanted):
            report(Progress("converting", done, len(wanted)))
            _write(checkpoint, tokenizer, tower, int8)
        report(Progress("converting", len(wanted), len(wanted)))


def _write(checkpoint: Path, tokenizer: Path, tower: TowerName, int8: bool) -> None:
    from tagahead.encoder.conversion import convert

    graph = _graph(tower, int8)
    for old in graph.parent.glob(f"{graph.stem}.*"):
        old.unlink()  # Not overwritten: another process may have it mapped.
    files = convert(checkpoint, tower, int8, graph)
    if tower == "text":
        files.append(graph.with_suffix(".tokenizer"))
        files[-1].write_bytes(tokenizer.read_bytes())
    draft = graph.with_suffix(".draft")
    draft.write_text(json.dumps({file.name: _checksum(file) for file in files}))
    draft.replace(_manifest(graph))


def _source(settings: Settings, file: HubFile, report: OnProgress) -> Path:
    if settings.model_folder is None:
        try:
            return file.fetch(lambda size: report(Progress("downloading", size, file.size)))
        except Unavailable as error:
            raise Unavailable(
                f"{error} (to work offline, set TAGAHEAD_MODEL to a folder that holds "
                f"{CHECKPOINT.name} and {TOKENIZER.name})"
            ) from error
    path = settings.model_folder / file.name
    if not path.is_file():
        raise Unavailable(f"TAGAHEAD_MODEL names {path.parent}, which has no {file.name}")
    if not file.matches(path):  # Another model's vectors would mean nothing to any pack.
        raise Unreadable(f"{path} is damaged, or is not from {NAME} at revision {REVISION[:8]}")
    return path


@contextmanager
def _alone() -> Iterator[None]:
    from tagahead.locks import locked

    with locked(
        assets() / "siglip2.lock",
        "waiting for another tagahead process, which is getting the model ready",
    ):
        yield


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    from tqdm import tqdm

    bars: dict[str, tqdm] = {}

    def draw(progress: Progress) -> None:
        if progress.stage not in bars:
            in_bytes = progress.stage == "downloading"
            bars[progress.stage] = tqdm(
                desc=f"{progress.stage} the model",
                initial=progress.done,
                total=progress.total,
                unit="B" if in_bytes else " towers",
                unit_scale=in_bytes,
            )
        bar = bars[progress.stage]
        bar.update(progress.done - bar.n)
        if progress.done == progress.total:
            bar.close()

    try:
        yield draw
    finally:
        for bar in bars.values():
            bar.close()
