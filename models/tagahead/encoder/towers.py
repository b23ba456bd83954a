"""The model's two towers, loaded, checked on this processor, and running."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

from tagahead import arrays
from tagahead.arrays import Array, unit
from tagahead.encoder import model
from tagahead.encoder.model import SIDE, TOKENS, WIDTH
from tagahead.errors import Unavailable
from tagahead.facts import Floats
from tagahead.settings import DATA, Settings

log = logging.getLogger(__name__)

PROBES = DATA / "heads" / "probes.npz"
LEAST_COSINE = 0.97
END_TOKEN = 1
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Tower:
    """A call takes one thread; several threads may call at once.

    It runs in the fastest way that gives the right vector for a known input: fp32 on a GPU, int8,
    or fp32. With ``int8`` given, it runs so on the processor, unchecked.

    Attributes:
        cosine: Between that vector and the fp32 model's, or None if unchecked.
    """

    name: model.TowerName

    def __init__(self, settings: Settings, int8: bool | None = None) -> None:
        self.cosine: float | None = None
        if int8 is not None:
            self._load(settings, int8, _CPU)
            return
        expected = arrays.load(PROBES)[self.name]
        ways = [(False, _CUDA)] if _has_gpu() else []
        for int8, provider in (*ways, (True, _CPU), (False, _CPU)):
            self._load(settings, int8, provider)
            if provider not in self._session.get_providers():
                continue  # ONNX Runtime has logged why it can't use the GPU.
            self.cosine = float(self.probe() @ expected)
            if self.cosine >= LEAST_COSINE:
                return
            log.warning("%s is wrong on %s (cosine %.3f)", self._graph.name, provider, self.cosine)
        raise Unavailable("ONNX Runtime gives wrong results for the model on this machine")

    def probe(self) -> Floats:
        """The vector for a fixed input."""
        raise NotImplementedError

    def _load(self, settings: Settings, int8: bool, provider: str) -> None:
        self.int8 = int8
        self._graph = model.converted(settings, self.name, int8)
        unsigned = int8 and overflows(self._graph)
        self._session = _session(self._graph, provider, unsigned)

    def _run(self, batch: Array) -> Floats:
        return unit(self._session.run(None, {"input": batch})[0][:, 0])


class ImageTower(Tower):
    name = "image"

    def embed(self, pixels: Image.Image) -> Floats:
        """A unit vector, shape (768,), for upright RGB pixels of any size."""
        square = pixels.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        return self._run(np.asarray(square)[None])[0]

    def probe(self) -> Floats:
        y, x = np.indices((SIDE, SIDE))
        rings = ((x - 90) ** 2 + (y - 120) ** 2) // 40
        return self.embed(Image.fromarray(np.dstack([rings, x, x ^ y]).astype(np.uint8)))


class TextTower(Tower):
    name = "text"

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, shape (texts, 768). What is past 63 tokens of a text is left out."""
        ids = np.zeros((len(texts), TOKENS), np.intp)
        for row, text in zip(ids, texts, strict=True):
            tokens = [*self._tokenizer.encode(text.lower())[: TOKENS - 1], END_TOKEN]
            row[: len(tokens)] = tokens
        return self._run(self._table[ids].astype(np.float32))

    def probe(self) -> Floats:
        return self.embed(["a photo of a party on a friday night."])[0]

    def _load(self, settings: Settings, int8: bool, provider: str) -> None:
        from sentencepiece import SentencePieceProcessor

        super()._load(settings, int8, provider)
        self._tokenizer = SentencePieceProcessor(str(self._graph.with_suffix(".tokenizer")))
        self._table = np.memmap(self._graph.with_suffix(".tokens"), "<f2", "r").reshape(-1, WIDTH)


def overflows(graph: Path) -> bool:
    """Whether int8 products are summed in 16 bits here, as on x86 processors without VNNI."""
    test = _session(graph.with_suffix(".overflow"), _CPU, unsigned=False)
    return test.run(None, {"input": np.full((16, 64), 255, np.uint8)})[0].min() < 0.999


def _session(graph: Path, provider: str, unsigned: bool) -> onnxruntime.InferenceSession:
    """With ``unsigned`` weights the sums can't overflow, but take about twice as long."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep 10 MiB more, and gains no time.
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
    return onnxruntime.InferenceSession(graph, options, [provider])


def _has_gpu() -> bool:
    if _CUDA not in onnxruntime.get_available_providers():
        return False
    onnxruntime.preload_dlls()  # CUDA's libraries, where they came as wheels.
    return True
