"""The model's two towers, loaded and running."""

import numpy as np
import onnxruntime
from PIL import Image

from tagahead.arrays import Array, unit
from tagahead.encoder import model
from tagahead.encoder.model import SIDE, TOKENS, WIDTH
from tagahead.facts import Floats
from tagahead.settings import Settings

END_TOKEN = 1


class Tower:
    """One thread a call; several threads may call at once."""

    name: model.TowerName

    def __init__(self, settings: Settings, int8: bool = True) -> None:
        self.graph = model.converted(settings, self.name, int8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])

    def _run(self, one: Array) -> Floats:
        return unit(self.session.run(None, {"input": one[None]})[0][0, 0])


class ImageTower(Tower):
    name = "image"

    def embed(self, image: Image.Image) -> Floats:
        return self._run(np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)))


class TextTower(Tower):
    name = "text"

    def __init__(self, settings: Settings, int8: bool = True) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(settings, int8)
        self.tokenizer = SentencePieceProcessor(str(self.graph.with_suffix(".tokenizer")))
        self.table = np.memmap(self.graph.with_suffix(".tokens"), "<f2", "r").reshape(-1, WIDTH)

    def embed(self, text: str) -> Floats:
        tokens = [*self.tokenizer.encode(text.lower())[: TOKENS - 1], END_TOKEN]
        return self._run(self.table[tokens + [0] * (TOKENS - len(tokens))].astype(np.float32))
